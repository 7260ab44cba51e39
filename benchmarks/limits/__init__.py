"""Each stated limit, tried from both sides under caps on memory and time."""
