"""Tibetan in Latin letters: strict Wylie, loose Wylie and phonetic spellings."""
