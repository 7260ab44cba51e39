"""The bytes of a page or PDF to title, main text, date and links."""
