"""An HTML page to its title, main text, date and links."""
