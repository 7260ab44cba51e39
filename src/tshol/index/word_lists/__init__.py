"""The lexicon and the vocabulary, and the tables in which a generation carries them."""
