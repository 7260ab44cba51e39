"""Making a generation: stored pages to terms, records and tables."""
