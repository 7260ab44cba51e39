"""Files to stored pages."""
