"""A server that sends the very bytes given, and one that only notes that it was reached."""

import socket
import socketserver
import threading
from contextlib import suppress


class RawServer(socketserver.ThreadingTCPServer):
    """`answers` maps a path to bytes, or to a function from the request's head to bytes."""

    daemon_threads = True

    def __init__(self, answers, tls=None):
        self.answers, self.paths, self.tls = answers, [], tls
        super().__init__(("127.0.0.1", 0), None)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_address[1]}"
        self.url = f"{self.origin}/"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def finish_request(self, connection, address):
        with suppress(OSError, IndexError):
            if self.tls:
                connection = self.tls.wrap_socket(connection, server_side=True)
            with connection:
                head = connection.recv(65536)
                self.paths.append(path := head.split()[1].decode())
                answer = self.answers.get(path, b"HTTP/1.0 404 Not Found\r\n\r\n")
                connection.sendall(answer(head) if callable(answer) else answer)

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class Tripwire:
    """Listens for TCP and UDP on one port of a loopback address."""

    def __init__(self, address):
        self._tcp = socket.create_server((address, 0))
        self._udp = socket.socket(type=socket.SOCK_DGRAM)
        self._udp.bind(self._tcp.getsockname())
        self.place = "{}:{}".format(*self._tcp.getsockname())

    def reached_by(self):
        found = []
        for name, listener in (("tcp", self._tcp), ("udp", self._udp)):
            listener.setblocking(False)
            with suppress(BlockingIOError):
                listener.accept()[0].close() if name == "tcp" else listener.recv(1)
                found.append(name)
        return found

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._tcp.close()
        self._udp.close()
