"""Running the scripts of a page in a Chromium that has no network of its own."""
