"""Other phrases that a typed one may stand for: variants, typos, synonyms, romanizations."""
