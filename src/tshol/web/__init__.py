"""The reader's site, the API and the operator's console."""
