"""The embedded engine: tantivy, one folder for each generation."""
