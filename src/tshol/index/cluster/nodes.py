"""The nodes that the settings name: where they are, and the way in.

No message here repeats what was typed, as a password may be anywhere in it.
"""

import re
from pathlib import Path
from urllib.parse import unquote

import urllib3

from tshol.errors import TsholError
from tshol.settings.opensearch import OpenSearchSettings

_BETWEEN_ADDRESSES = re.compile(r"[,\s](?=https?://)", re.IGNORECASE)
_KEPT_CONNECTIONS = 32


class Node:
    def __init__(self, typed: str, settings: OpenSearchSettings, directory: Path) -> None:
        scheme, _, rest = typed.strip(", \t\r\n").partition("://")
        # At the last @, so that a password may hold any character without being escaped.
        account, _, place = rest.rpartition("@")
        try:
            url = urllib3.util.parse_url(f"{scheme}://{place}")
        except ValueError:
            url = urllib3.util.Url()
        if url.scheme not in ("http", "https") or not url.host or url.query or "," in place:
            raise TsholError(
                "The OpenSearch address must look like https://HOST:9200 or http://HOST:9200; "
                "separate several with commas."
            )
        self.path = (url.path or "").rstrip("/")
        self.address = f"{url.scheme}://{url.netloc}{self.path}"
        self.avoided_until = float("-inf")
        """Until then it is asked only if the others fail."""

        user, _, password = map(unquote, account.partition(":"))
        user, password = user or settings.username, password or settings.password
        self.headers = urllib3.make_headers(
            basic_auth=f"{user}:{password}" if user else None, basic_auth_encoding="utf-8"
        )
        token = self.headers.get("authorization", "").removeprefix("Basic ")
        self.secrets = [secret for secret in (token, password) if secret]

        trust = {}
        if url.scheme == "https" and settings.ca_file:
            authority = directory / Path(settings.ca_file).expanduser()
            if not authority.is_file():
                raise TsholError(f"[opensearch] ca_file: there is no file {authority}.")
            trust["ca_certs"] = str(authority)
        self.pool = urllib3.connection_from_url(self.address, maxsize=_KEPT_CONNECTIONS, **trust)


def read_nodes(settings: OpenSearchSettings, directory: Path) -> list[Node]:
    addresses = _BETWEEN_ADDRESSES.split(settings.url.strip())
    return [Node(address, settings, directory) for address in addresses]
