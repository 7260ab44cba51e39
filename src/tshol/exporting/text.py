"""Writing plain text, for reading and for tools that count words."""

from collections.abc import Iterable
from typing import BinaryIO

from tshol.exporting.items import ExportedPage


def write_text(pages: Iterable[ExportedPage], stream: BinaryIO) -> int:
    """Each page is its title, its address, a blank line and its text. A form feed parts them."""
    count = 0
    for page in pages:
        title = " ".join(page.version.title.split())
        state = f" ({page.state.value}, {page.version.fetched_at})" if page.state else ""
        start = "\f\n" if count else ""
        stream.write(f"{start}{title}\n{page.url}{state}\n\n{page.version.text}\n".encode())
        count += 1
    return count
