"""Tibetan itself. Pure: imports no other package of tshol."""
