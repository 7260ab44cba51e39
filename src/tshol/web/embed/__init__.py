"""The search box for other websites: its script, styles and model-written strings."""
