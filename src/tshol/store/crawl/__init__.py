"""The crawler's tables: sites, hosts, URLs, IP ranges, candidates and pending changes."""
