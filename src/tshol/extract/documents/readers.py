"""The reader for each format, run in the sandbox."""

import zipfile
import zlib
from collections.abc import Callable
from xml.etree.ElementTree import ParseError

from tshol.extract.documents.composer import Composer
from tshol.extract.documents.docx import read_docx
from tshol.extract.documents.epub import read_epub
from tshol.extract.documents.odt import read_odt
from tshol.extract.documents.rtf import read_rtf
from tshol.extract.documents.tei import read_tei
from tshol.extract.extracted import Extracted, Unreadable
from tshol.extract.legacy_encodings import Tables
from tshol.files.file_types import FileType

READERS: dict[FileType, Callable[[bytes, Composer], None]] = {
    FileType.DOCX: read_docx,
    FileType.ODT: read_odt,
    FileType.RTF: read_rtf,
    FileType.EPUB: read_epub,
    FileType.TEI: read_tei,
}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, LookupError)


def read_document(kind: FileType, body: bytes, tables: Tables | None) -> Extracted:
    out = Composer()
    try:
        READERS[kind](body, out)
    except RecursionError:
        raise Unreadable(f"the {kind.name} file is nested too deeply") from None
    except ParseError as error:
        raise Unreadable(f"the XML of the {kind.name} file cannot be read: {error}") from None
    except (*_DAMAGE, NotImplementedError, OverflowError):
        raise Unreadable(f"the {kind.name} file is damaged or cut short") from None
    return out.finish(kind.name.lower(), tables)
