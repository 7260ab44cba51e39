"""From typed text to a tree of phrases, and filters."""
