"""HTTP: the client, the IP filter, robots.txt, redirects and politeness."""
