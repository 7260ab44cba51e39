"""tshol and OpenSearch side by side, on the same pages and the same queries."""
