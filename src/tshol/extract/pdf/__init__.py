"""The text of a PDF, whatever its fonts say that their glyphs are."""
