"""The shipped list of Tibetan words, with their English and Chinese."""
