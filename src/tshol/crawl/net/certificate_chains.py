"""Completes a chain that lacks its intermediates, from the addresses in its certificates."""

import re
import warnings
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.x509.oid import AuthorityInformationAccessOID

_MOST_INTERMEDIATES = 4
_MOST_ADDRESSES = 2
_MOST_BYTES = 100_000
_PEM = re.compile(rb"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")
_MALFORMED = (
    ValueError,
    TypeError,
    InvalidSignature,
    UnsupportedAlgorithm,
    x509.DuplicateExtension,
    x509.ExtensionNotFound,
    x509.InvalidVersion,
    x509.UnsupportedGeneralNameType,
)


async def complete_chain(
    served: bytes, trusted: bytes, download: Callable[[str], Awaitable[bytes]]
) -> bytes | None:
    """The issuers of the first certificate served, up to a trusted root, as PEM; or None.

    Each is an authority that the next has signed, so nothing downloaded is trusted by itself.
    Names, dates and constraints are left to the handshake.
    """
    with warnings.catch_warnings(action="ignore"):  # Some old roots break today's rules.
        roots, sent = _certificates(trusted), _certificates(served)
    chain = sent[:1]
    while 0 < len(chain) <= _MOST_INTERMEDIATES + 1:
        last = chain[-1]
        if root := _issuer(last, roots):
            return b"".join(link.public_bytes(Encoding.PEM) for link in (*chain[1:], root))
        issuer = _issuer(last, filter(_is_intermediate, sent))
        for url in _issuer_addresses(last):
            if issuer is None:
                offered = _certificates((await download(url))[:_MOST_BYTES])
                issuer = _issuer(last, filter(_is_intermediate, offered))
                sent += offered
        if issuer is None:
            break
        chain.append(issuer)
    return None


def _certificates(data: bytes) -> list[x509.Certificate]:
    """From PEM, DER or PKCS #7."""
    found = []
    for block in _PEM.findall(data):
        with suppress(*_MALFORMED):
            found.append(x509.load_pem_x509_certificate(block))
    with suppress(*_MALFORMED):
        return found or [x509.load_der_x509_certificate(data)]
    with suppress(*_MALFORMED):
        return pkcs7.load_der_pkcs7_certificates(data)
    return []


def _issuer(
    certificate: x509.Certificate, candidates: Iterable[x509.Certificate]
) -> x509.Certificate | None:
    for candidate in candidates:
        with suppress(*_MALFORMED):
            certificate.verify_directly_issued_by(candidate)
            return candidate
    return None


def _is_intermediate(certificate: x509.Certificate) -> bool:
    with suppress(*_MALFORMED):
        constraints = certificate.extensions.get_extension_for_class(x509.BasicConstraints)
        return constraints.value.ca and certificate.subject != certificate.issuer
    return False


def _issuer_addresses(certificate: x509.Certificate) -> list[str]:
    with suppress(*_MALFORMED):
        access = certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess)
        return [
            entry.access_location.value
            for entry in access.value
            if entry.access_method == AuthorityInformationAccessOID.CA_ISSUERS
            and isinstance(entry.access_location, x509.UniformResourceIdentifier)
        ][:_MOST_ADDRESSES]
    return []
