"""Stored pages and hits to files."""
