"""Stage 4, rerank: the candidates' features, and one order over all the pages."""
