"""What the operator changes and asks about: sites, IP ranges, status and explanations."""
