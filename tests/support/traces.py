"""Looking for a text in every file of a data directory, compressed or not."""

import io
import subprocess
import tarfile

import zstandard

_FRAME = b"\x28\xb5\x2f\xfd"


def _readings(content):
    yield content
    at = content.find(_FRAME)
    while at >= 0:
        # A frame that is cut short or half overwritten still gives its first blocks.
        try:
            yield zstandard.ZstdDecompressor().decompressobj().decompress(content[at : at + 2**17])
        except zstandard.ZstdError:
            yield b""
        at = content.find(_FRAME, at + 1)


def traces(directory, *marks):
    """The marks that some file holds, each with that file's name."""
    needles = {mark.encode(codec): mark for mark in marks for codec in ("utf-8", "utf-16-le")}
    found = {}
    # Another process reads them: closing the store's file here would drop this one's locks on it.
    packed = subprocess.run(["tar", "-cf", "-", "."], cwd=directory, capture_output=True).stdout
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        for file in filter(tarfile.TarInfo.isreg, archive):
            everything = b"\0".join(_readings(archive.extractfile(file).read()))
            found |= {mark: file.name for needle, mark in needles.items() if needle in everything}
    return found
