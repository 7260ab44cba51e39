"""Rules with no I/O: scope, traps, link priority, revisit times and page similarity."""
