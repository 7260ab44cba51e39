"""Stage 5, present: why each page matched, its snippet, and the ways to narrow."""
