"""What a crawl knows: the frontier, each URL's state, and the buffer that writes them."""
