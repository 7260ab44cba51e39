"""The record: sites, URLs with their outcomes, pages and vocabulary."""
