"""A query to ranked hits with snippets, through plans that either engine can run."""
