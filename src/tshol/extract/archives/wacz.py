"""The WARC files in a WACZ, which is a ZIP file."""

import zipfile
from collections.abc import Iterator
from typing import BinaryIO

from tshol.extract.extracted import Unreadable
from tshol.files.compressed_files import decompressed


def warc_members(file: BinaryIO) -> Iterator[tuple[str, BinaryIO]]:
    """Each one's name and plain bytes. Raises Unreadable if they cannot be reached."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = [m for m in archive.infolist() if ".warc" in m.filename.rpartition("/")[2]]
            if not members:
                raise Unreadable("the WACZ holds no WARC file: import the files that it lists")
            for member in members:
                # The library unpacks the other methods without a bound on memory.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise Unreadable("the WACZ is packed by a method that the format forbids")
                with archive.open(member) as raw:
                    yield member.filename, decompressed(raw).stream
    except (zipfile.BadZipFile, RuntimeError, ValueError, OSError):
        raise Unreadable("the WACZ is damaged, cut short or locked") from None
