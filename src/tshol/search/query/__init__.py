"""Stage 1, parse: from typed text to terms and filters; and the tree of phrases they become."""
