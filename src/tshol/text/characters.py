"""Classes of characters, as parts of regular expressions."""

LETTERS = "\u0f00\u0f39\u0f40-\u0f6c\u0f71-\u0f7e\u0f80-\u0f84\u0f8d-\u0fbc"
HEAD_SIGNS = "\u0f88-\u0f8c"
"""Letters where they head a Sanskrit stack, as in ྈྐ. Anywhere else they are stray."""
IDEOGRAPHS = (
    "\u2e80-\u2fdf\u3005\u3007\u3041-\u3096\u30a1-\u30fa\u3400-\u9fff\uf900-\ufaff"
    "\U00020000-\U000323af"
)
# \w leaves out combining marks, which Latin diacritics and the Indic scripts need.
COMBINING = "\u0300-\u036f\u0900-\u0963\u0981-\u0df3\u1dc0-\u1dff"
ALPHANUMERIC = f"[^\\W_\u0f00-\u0f1f\u0f2a-\u0fff{IDEOGRAPHS}]"
TSHEGS = "་༌࿒"
