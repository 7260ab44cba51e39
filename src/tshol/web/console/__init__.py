"""The operator's console: pages and forms over the same functions that the commands call."""
