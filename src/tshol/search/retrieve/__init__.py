"""Stage 3, retrieve: the pages that match, counted, with the likeliest as candidates."""
