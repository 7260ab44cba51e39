"""Wikitext as the wiki shows it, as far as that can be told without running its templates."""

import re
from collections import defaultdict
from collections.abc import Collection

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.definitions import is_single
from mwparserfromhell.wikicode import Wikicode

from tshol.extract.documents.composer import Composer, Kind
from tshol.files.file_types import FileType, type_by_name
from tshol.text.editions.places import page_label

_SKIPPED = {
    "includeonly",
    "math",
    "score",
    "timeline",
    "templatedata",
    "imagemap",
    "style",
    "graph",
}
_ITEMS = {"td", "th", "tr", "table", "caption", "li", "dt", "dd", "hr"}
_BLOCKS = {"p", "div", "blockquote", "center", "poem", "pre"}
_PEOPLE = {"author": "author", "translator": "translator", "རྩོམ་པ་པོ": "author"}
_SWITCH = re.compile(r"__[A-Z]+__|'{2,}")
_LANGUAGE_LINK = re.compile(r"(?:[a-z]{2,3}(?:-[a-z-]+)?|simple):")
_IMAGE_OPTION = re.compile(
    r"thumb(?:nail)?|frame\w*|border|left|right|cent\w+|none|upright.*|[\dx]+ ?px|\w+=.*"
)
_SHOWN_VALUE = re.compile(r"[\u0f40-\u0fbc\u4e00-\u9fff]|(?:\S+\s+){4}")
_BRACKET = re.compile(
    r"\[\[?|\]\]?|\{[{|]|\}\}|\|\}(?!\})|<!--|-->|<(/?)([a-zA-Z]\w*+)(?![^<>]*/>)"
)
_OPENERS = {"]": "[", "]]": "[[", "}}": "{{", "|}": "{|", "-->": "<!--"}
_MOST_UNCLOSED = 100


class WikitextReader:
    def __init__(self, out: Composer, files: Collection[str], categories: Collection[str]) -> None:
        """`files` and `categories` are this wiki's names for those namespaces, in lower case."""
        self._out, self._files, self._categories = out, files, categories
        self._in_item = False

    def read(self, wikitext: str) -> None:
        # Unbalanced italics would keep the parser from seeing the tags around them.
        self._code(mwparserfromhell.parse(_without_unclosed(wikitext), skip_style_tags=True))

    def _code(self, code: Wikicode | None) -> None:
        for node in code.nodes if code else ():
            if isinstance(node, nodes.Text):
                self._text(_SWITCH.sub("", str(node)))
            elif isinstance(node, nodes.HTMLEntity):
                self._out.write(node.normalize())
            elif isinstance(node, nodes.Heading):
                self._out.end_paragraph()
                self._code(node.title)
                self._out.end_paragraph(Kind.HEADING)
            elif isinstance(node, nodes.Wikilink):
                self._link(node)
            elif isinstance(node, nodes.ExternalLink):
                self._code(node.title if node.brackets else node.url)
            elif isinstance(node, nodes.Template):
                self._template(node)
            elif isinstance(node, nodes.Tag):
                self._tag(node)

    def _text(self, text: str) -> None:
        if self._in_item and "\n" in text:
            line, _, text = text.partition("\n")
            self._out.write(line)
            self._out.end_paragraph(Kind.ITEM)
            self._in_item = False
        first, *others = re.split(r"\n[ \t]*\n", text)
        self._out.write(first)
        for paragraph in others:
            self._out.end_paragraph()
            self._out.write(paragraph)

    def _link(self, link: nodes.Wikilink) -> None:
        target = str(link.title).strip()
        prefix, colon, name = target.partition(":")
        namespace = prefix.strip().lower() if colon else None
        if namespace in self._categories:
            self._out.describe("categories", name)
        elif namespace in self._files or (namespace and _is_picture(name)):
            self._caption(str(link.text or ""))
        elif link.text:
            self._code(link.text)
        elif not _LANGUAGE_LINK.match(target):
            self._out.write(target.lstrip(":"))

    def _caption(self, options: str) -> None:
        # As a template's parameters, the options are parted by their own bars only.
        for template in mwparserfromhell.parse(f"{{{{x|{options}}}}}").filter_templates()[:1]:
            for option in template.params[-1:]:
                if not _IMAGE_OPTION.fullmatch(str(option).strip()):
                    with self._out.aside(is_note=False):
                        self._code(option.value)

    def _template(self, template: nodes.Template) -> None:
        """Values that read as text are shown. The rest are taken for settings."""
        name = str(template.name).strip().lower()
        if name.startswith(("#", "defaultsort:", "displaytitle:")):
            return
        for parameter in template.params:
            key, value = str(parameter.name).strip().lower(), parameter.value.strip_code().strip()
            if name.startswith("header") and key in _PEOPLE:
                self._out.describe(_PEOPLE[key], value)
            if name in ("page", "pagenum") and key == "1" and re.fullmatch(r"\d+[ab]?", value):
                self._out.page(page_label(value))
            is_quoted = name.startswith(("lang", "nowrap")) and parameter is template.params[-1]
            if _is_picture(value) or not (is_quoted or _SHOWN_VALUE.search(value[:500])):
                continue
            if parameter.showkey and "\n" in str(parameter):
                with self._out.aside(is_note=False):
                    self._code(parameter.value)
            else:
                self._out.write("" if parameter is template.params[0] or is_quoted else " ")
                self._code(parameter.value)

    def _tag(self, tag: nodes.Tag) -> None:
        out, name = self._out, str(tag.tag).strip().lower()
        if name == "br":
            out.write("\n")
        elif name == "ref":
            with out.aside(is_note=True):
                self._code(tag.contents)
        elif name == "gallery":
            for line in str(tag.contents or "").split("\n"):
                self._caption(line.partition("|")[2])
        elif name in _ITEMS or name in _BLOCKS:
            out.end_paragraph(Kind.ITEM)
            self._in_item = bool(tag.wiki_markup and tag.self_closing)
            if name == "td" and str(tag).startswith("|+"):
                self.read(str(tag.contents).removeprefix("+"))
            else:
                self._code(tag.contents)
            out.end_paragraph(Kind.ITEM)
        elif name not in _SKIPPED:
            self._code(tag.contents)


def _without_unclosed(wikitext: str) -> str:
    """The parser reads to the end for each bracket or tag that is never closed, and then takes it
    for text. Where there are many, they are made text beforehand.
    """
    opened: dict[str, list[int]] = defaultdict(list)
    for found in _BRACKET.finditer(wikitext):
        name = (found[2] or _OPENERS.get(found[0], found[0])).lower()
        if found[1] or found[0] in _OPENERS:
            del opened[name][-1:]
        elif not is_single(name):
            opened[name].append(found.start())
    signs = {
        at + n
        for name, starts in opened.items()
        if len(starts) > _MOST_UNCLOSED
        for at in starts
        for n in range(2 if name in ("[[", "{{") else 1)
    }
    return re.sub("[\\[{<]", lambda s: f"&#{ord(s[0])};" if s.start() in signs else s[0], wikitext)


def _is_picture(name: str) -> bool:
    return type_by_name(name.strip()) is FileType.MEDIA
