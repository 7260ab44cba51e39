"""The elements that are read outside the text, found in one walk over the tree."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

EMBEDDING = frozenset({"area", "frame", "iframe", "embed", "object"})
_TAGS = ("a", "meta", "link", "script", "style", "title", "base")
_SELECTOR = ",".join((*_TAGS, *sorted(EMBEDDING), "[onclick]"))


class Elements:
    """Each list is in the page's order."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self.by_tag: dict[str | None, list[LexborNode]] = {tag: [] for tag in _TAGS}
        self.others: list[LexborNode] = []
        """Those that embed a document, or have a click handler and no list of their own."""
        list_for, others = self.by_tag.get, self.others
        for node in tree.css(_SELECTOR):
            list_for(node.tag, others).append(node)


def is_note_mark(link: LexborNode) -> bool:
    """A raised number that leads to a note, or the arrow that leads back."""
    if "#" not in (link.attrs.get("href") or ""):
        return False
    is_raised = link.css_first("sup") or (link.parent and link.parent.tag == "sup")
    return bool(re.fullmatch(r"\W*\d*\W*" if is_raised else r"\[\d+\]|↩\W?", link.text()[:20]))
