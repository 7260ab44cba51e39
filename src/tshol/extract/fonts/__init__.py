"""Text in legacy fonts, which draw Tibetan in the place of Latin letters."""
