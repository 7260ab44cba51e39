"""URLs: their normal form, their parts, and which of them belong to one site."""
