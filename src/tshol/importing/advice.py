"""Why a file is not imported, and what to do about it."""

from tshol.files.file_types import FileType, suffix_of, type_by_name

MEDIA = "a picture, sound, film or font"
SITE_PART = "a part of a saved site, not a page"
HIDDEN = "hidden"
EXPECTED = (MEDIA, SITE_PART, HIDDEN)
"""Nobody misses these, and there may be thousands."""

_SUFFIXES = {
    "an old Word file: save it as .docx, as `soffice --convert-to docx *.doc` does": "doc dot",
    "a word processor's own format: save it as .docx": "wps wpd wri pages abw sxw fodt dct",
    "a layout program's file: export it as PDF": "indd idml pmd p65 qxd qxp pub cdr",
    "slides: export them as PDF": "ppt pptx pps ppsx odp key",
    "a spreadsheet: save it as text, or write JSON Lines from it": "xls xlsx ods csv tsv numbers",
    "an e-book format that is not read: convert it to EPUB": "mobi azw azw3 fb2 chm",
    "a format for scans or print that is not read: convert it to PDF": "djvu djv xps ps caj",
    "a page saved as one file: save it as HTML": "mht mhtml webarchive",
    "an archive: unpack it first": "zip rar 7z tar tgz",
    "XML that is neither TEI nor a MediaWiki dump": "xml",
    "JSON: if it holds pages, name it on the command line": "json",
    SITE_PART: "css js mjs map webmanifest",
}
_BY_SUFFIX = {suffix: reason for reason, listed in _SUFFIXES.items() for suffix in listed.split()}


def reason_not_imported(name: str) -> str:
    # wget keeps a query in the file's name.
    name = name.partition("?")[0]
    if type_by_name(name) is FileType.MEDIA:
        return MEDIA
    unknown = "not a format that is read: if it is plain text, give it a name that ends in .txt"
    return _BY_SUFFIX.get(suffix_of(name), unknown)
