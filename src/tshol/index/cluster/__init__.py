"""The cluster engine: stock OpenSearch, one index for each generation."""
