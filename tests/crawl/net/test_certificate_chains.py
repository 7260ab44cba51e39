import datetime
import ipaddress
import socket
import ssl
import threading
from contextlib import suppress

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7

from tests.support.legacy_tls import legacy_server
from tests.support.raw_server import RawServer, Tripwire
from tests.support.websites import Answer, article, tibetan


class Party:
    """A key and its certificate. One with an address is a server, and any other an authority."""

    def __init__(self, name, issuer=None, *, address=None, found_at=None, key=None, days=1):
        self.key = key or ec.generate_private_key(ec.SECP256R1())
        self.name = x509.Name.from_rfc4514_string(f"CN={name}")
        issuer, now = issuer or self, datetime.datetime.now(datetime.UTC)
        builder = x509.CertificateBuilder(
            issuer.name,
            self.name,
            self.key.public_key(),
            x509.random_serial_number(),
            now - datetime.timedelta(days=9),
            now + datetime.timedelta(days=days),
        ).add_extension(x509.BasicConstraints(not address, None), True)
        if address:
            names = [x509.IPAddress(ipaddress.ip_address(address))]
            builder = builder.add_extension(x509.SubjectAlternativeName(names), False)
        if found_at:
            access = x509.AccessDescription(
                x509.AuthorityInformationAccessOID.CA_ISSUERS,
                x509.UniformResourceIdentifier(found_at),
            )
            builder = builder.add_extension(x509.AuthorityInformationAccess([access]), False)
        self.certificate = builder.sign(issuer.key, hashes.SHA256())
        self.pem, self.der = map(self.certificate.public_bytes, (Encoding.PEM, Encoding.DER))


@pytest.fixture
def root(tmp_path, monkeypatch):
    root = Party("root")
    (tmp_path / "root.pem").write_bytes(root.pem)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
    return root


@pytest.fixture
def tls(tmp_path):
    def context(issuer, address="127.0.0.1", **options):
        leaf = Party("site", issuer, address=address, **options)
        plain = (serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        (tmp_path / "site.pem").write_bytes(leaf.key.private_bytes(Encoding.PEM, *plain) + leaf.pem)
        made = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        made.load_cert_chain(tmp_path / "site.pem")
        return made

    return context


@pytest.mark.parametrize("is_trusted", [True, False])
def test_a_server_may_lack_secure_renegotiation(operator, root, is_trusted):
    key, issuer = rsa.generate_private_key(65537, 2048), root if is_trusted else Party("other")
    with legacy_server(Party("site", issuer, address="127.0.0.1", key=key), article(0)) as url:
        summary = operator.crawl(url)
    assert operator.texts() == ({url: tibetan(0)} if is_trusted else {})
    assert is_trusted or "certificate is not valid" in str(summary)


@pytest.mark.parametrize("cipher", ["AES128-GCM-SHA256", "ECDHE-RSA-AES128-SHA", "AES256-SHA"])
def test_older_ciphers_are_spoken(operator, root, tls, cipher):
    context = tls(root, key=rsa.generate_private_key(65537, 2048))
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    context.set_ciphers(cipher)
    site = operator.website({"/": article(0)}, tls=context)
    operator.crawl(site)
    assert "/" in operator.kept(site)


@pytest.mark.parametrize("odd", [b"", b"no colon here\r\n"])
def test_a_body_may_end_with_the_connection(operator, root, tls, odd):
    answer = b"HTTP/1.0 200 OK\r\n" + odd + b"\r\n" + article(0).encode()
    site = operator.enter_context(RawServer({"/": answer}, tls(root)))
    operator.crawl(site)
    assert operator.texts() == {site.url: tibetan(0)}


@pytest.mark.parametrize("form", ["der", "pem", "pkcs7"])
def test_missing_intermediates_are_fetched_once(operator, root, tls, form):
    authority = operator.website()
    upper = Party("upper", root)
    lower = Party("lower", upper, found_at=f"{authority.url}upper")
    for path, party in (("/upper", upper), ("/lower", lower)):
        bundle = pkcs7.serialize_certificates([party.certificate], Encoding.DER)
        authority.pages[path] = Answer(getattr(party, form, bundle))
    context = tls(lower, found_at=f"{authority.url}lower")
    site = operator.website({"/": article(0, ["/a"]), "/a": article(1)}, tls=context)
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/", "/a"}
    assert authority.paths == ["/lower", "/upper"]


@pytest.mark.parametrize(
    "fault", ["own root", "root's name", "no authority", "expired", "other host", "refused address"]
)
def test_a_fetched_certificate_earns_no_trust(operator, root, tls, fault):
    authority = operator.website()
    inside = operator.enter_context(Tripwire("127.0.0.2"))
    issuer = {
        "own root": Party("own"),
        "root's name": Party("middle", Party("root")),
        "no authority": Party("middle", root, address="127.0.0.9"),
        "expired": Party("middle", root, days=-1),
    }.get(fault) or Party("middle", root)
    authority.pages["/"] = Answer(issuer.der)
    found_at = f"http://{inside.place}/" if fault == "refused address" else authority.url
    address = "127.0.0.9" if fault == "other host" else "127.0.0.1"
    site = operator.website({"/": article(0)}, tls=tls(issuer, address, found_at=found_at))
    (problem,) = operator.crawl(site).problems
    assert "TLS certificate is not valid" in problem.reason
    assert site.requests == inside.reached_by() == []


def test_tls_goes_through_a_proxy_s_tunnel(operator, root, tls):
    authority, middle = operator.website(), Party("middle", root)
    site = operator.website({"/": article(0)}, tls=tls(middle, found_at=authority.url))

    def relay(source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)

    class Proxy(RawServer):
        def finish_request(self, client, address):
            self.paths.append(target := client.recv(65536).split()[1].decode())
            if target == authority.url:
                client.sendall(b"HTTP/1.0 200 OK\r\n\r\n" + middle.der)
                return
            server = socket.create_connection(("127.0.0.1", site.port))
            client.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
            threading.Thread(target=relay, args=(client, server), daemon=True).start()
            relay(server, client)

    proxy = operator.enter_context(Proxy({}))
    operator.configure(proxy=proxy.origin)
    operator.crawl(site)
    assert operator.texts() == {site.url: tibetan(0)}
    assert set(proxy.paths) == {authority.url, f"127.0.0.1:{site.port}"}


def test_a_server_with_no_usable_tls_is_named_as_such(operator):
    class Plain(RawServer):
        def finish_request(self, client, address):
            client.recv(65536)
            client.sendall(b"HTTP/1.0 400 Bad Request\r\n\r\n")

    site = operator.enter_context(Plain({}))
    (problem,) = operator.crawl(site.url.replace("http:", "https:")).problems
    assert "try its http:// address" in problem.reason
