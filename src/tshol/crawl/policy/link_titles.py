"""A document that names no title takes the text of a link to it."""

import re

from tshol.extract.extracted import Extracted, Link
from tshol.files.file_types import FileType, type_by_name
from tshol.urls.parts import path_of

# Model-written: the words of links that say what to do, and not what the document is.
_NO_TITLE = re.compile(
    r"\b(?:click|here|download|view|open|read|more|full|text|link|file|attachment|the|this|to|as"
    r"|pdf|docx?|epub|odt|rtf|txt|word|[km]b)\b|\d[\d.,]*\s*[km]b\b"
    r"|点击|點擊|这里|此处|下载|下載|查看|附件|全文|阅读"
    r"|ཕབ་ལེན|འདིར|འདི་ནས|སྣུན|གནོན|ནོན|ཀློག|གཟིགས|རོགས|གནང|བྱེད|བྱོས|ཡིག་ཆ",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|[!-~]+\.[a-z]{3,4}", re.IGNORECASE)


def title_from(link: Link) -> str | None:
    """None if the link says nothing of its target, or leads to HTML, which has its own title."""
    if not link.text or type_by_name(path_of(link.url)) is FileType.HTML:
        return None
    says_more = any(map(str.isalpha, _NO_TITLE.sub("", link.text)))
    return link.text if says_more and not _ADDRESS.fullmatch(link.text) else None


def apply_link_title(document: Extracted, link_text: str | None) -> None:
    if document.title_is_file_name and link_text:
        document.title = link_text
