"""One URL's way through the crawler: choose, fetch, extract, judge, record."""
