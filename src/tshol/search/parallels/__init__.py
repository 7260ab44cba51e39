"""Where else a passage stands: seed by rare runs of syllables, then align."""
