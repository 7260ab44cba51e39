"""The operator's work on stored pages: versions, removal, checks and repairs."""
