"""A TLS 1.2 server that knows no extensions, which OpenSSL cannot be made to be."""

import hashlib
import hmac
import os
import socketserver
import threading
from contextlib import contextmanager

from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_RSA_AES128_GCM = b"\x00\x9c"
_CHANGE_CIPHER, _HANDSHAKE, _DATA = b"\x14", b"\x16", b"\x17"
_VERSION = b"\x03\x03"


def _sized(content, width):
    return len(content).to_bytes(width) + content


def _prf(secret, seed, length):
    chain, output = seed, b""
    while len(output) < length:
        chain = hmac.digest(secret, chain, "sha256")
        output += hmac.digest(secret, chain + seed, "sha256")
    return output[:length]


class _Handler(socketserver.StreamRequestHandler):
    def receive(self):
        return self.rfile.read(int.from_bytes(self.rfile.read(5)[3:]))

    def send(self, kind, content):
        self.wfile.write(kind + _VERSION + _sized(content, 2))

    def handle(self):
        party, page = self.server.party, self.server.page
        hello, ours = self.receive(), os.urandom(32)
        theirs = hello[6:38]
        answer = b"\x02" + _sized(_VERSION + ours + b"\0" + _RSA_AES128_GCM + b"\0", 3)
        answer += b"\x0b" + _sized(_sized(_sized(party.der, 3), 3), 3) + b"\x0e\0\0\0"
        self.send(_HANDSHAKE, answer)
        exchange, _, finished = self.receive(), self.receive(), self.receive()
        master = _prf(
            party.key.decrypt(exchange[6:], PKCS1v15()), b"master secret" + theirs + ours, 48
        )
        keys = _prf(master, b"key expansion" + ours + theirs, 40)

        def opened(number, kind, record):
            about = number.to_bytes(8) + kind + _VERSION + (len(record) - 24).to_bytes(2)
            return AESGCM(keys[:16]).decrypt(keys[32:36] + record[:8], record[8:], about)

        def send_sealed(number, kind, content):
            nonce = number.to_bytes(8)
            about = nonce + kind + _VERSION + len(content).to_bytes(2)
            self.send(kind, nonce + AESGCM(keys[16:32]).encrypt(keys[36:] + nonce, content, about))

        said = hashlib.sha256(hello + answer + exchange + opened(0, _HANDSHAKE, finished)).digest()
        self.send(_CHANGE_CIPHER, b"\x01")
        send_sealed(0, _HANDSHAKE, b"\x14" + _sized(_prf(master, b"server finished" + said, 12), 3))
        is_page = opened(1, _DATA, self.receive()).startswith(b"GET / ")
        head = b"HTTP/1.1 %b\r\nContent-Type: text/html; charset=utf-8\r\nConnection: close\r\n"
        head %= b"200 OK" if is_page else b"404 Not Found"
        send_sealed(1, _DATA, head + b"Content-Length: %d\r\n\r\n%b" % (len(page), page))


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def handle_error(self, request, client_address):
        """A client may refuse the handshake."""


@contextmanager
def legacy_server(party, page):
    """Yields its URL. The `party` has an RSA `key`, and a certificate as `der`."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.party, server.page = party, page.encode()
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"https://127.0.0.1:{server.server_address[1]}/"
        finally:
            server.shutdown()
