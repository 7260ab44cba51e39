"""Stage 2, interpret: the phrases and terms that a parsed query may mean."""
