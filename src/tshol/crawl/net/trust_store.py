"""Where this machine keeps its trusted roots. The libcurl in a wheel cannot know."""

import os
import ssl
from pathlib import Path
from typing import NamedTuple

_BUNDLES = (
    "/etc/ssl/certs/ca-certificates.crt",  # Debian, Ubuntu, Arch, Alpine
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  # Fedora, Red Hat
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",  # SUSE
    "/etc/ssl/cert.pem",  # macOS, the BSDs
)


class TrustStore(NamedTuple):
    file: str | None
    folder: str | None

    def read(self) -> bytes:
        """Every root, as PEM."""
        paths = [Path(self.file)] if self.file else []
        paths += Path(self.folder).glob("????????.[0-9]") if self.folder else ()
        return b"\n".join(path.read_bytes() for path in paths if os.access(path, os.R_OK))


def find_trust_store() -> TrustStore:
    """What Python trusts, with SSL_CERT_FILE and SSL_CERT_DIR, or else the system's bundle."""
    python = ssl.get_default_verify_paths()
    file = python.cafile or next((name for name in _BUNDLES if Path(name).is_file()), None)
    # With a folder, libcurl parses the bundle again for each connection.
    is_chosen = "SSL_CERT_FILE" in os.environ or "SSL_CERT_DIR" in os.environ
    return TrustStore(file, python.capath if is_chosen or not file else None)
