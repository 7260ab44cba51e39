"""What the store knows about extraction: templates, and which pages are due again."""
