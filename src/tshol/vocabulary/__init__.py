"""The operator's controlled vocabulary: editing it, its CSV form, and mining candidates."""
