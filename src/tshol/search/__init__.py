"""A query to readings, to an engine-neutral plan, to ranked hits with snippets."""
