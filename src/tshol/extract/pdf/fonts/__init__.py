"""Learning which letters the glyphs of one document stand for."""
