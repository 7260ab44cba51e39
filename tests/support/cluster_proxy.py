"""A loopback proxy in front of the real cluster, through which a test makes things go wrong."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from math import inf

import urllib3

from tests.support.opensearch import cluster_url


@dataclass
class Call:
    method: str
    path: str
    headers: dict
    body: bytes

    def forward(self, body=None):
        """The cluster's status and JSON."""
        response = urllib3.request(
            self.method,
            cluster_url().split(",")[0] + self.path,
            body=body or self.body or None,
            headers={"content-type": self.headers["content-type"]},
            timeout=120,
        )
        return response.status, response.json()

    def bulk_items(self):
        """Each item's id and its lines."""
        lines = iter(self.body.splitlines(keepends=True))
        for line in lines:
            ((action, target),) = json.loads(line).items()
            yield target["_id"], line if action == "delete" else line + next(lines)


class Proxy(ThreadingHTTPServer):
    """`rules` maps part of a path to a function of the Call. It gives a status and JSON, or
    None to hang up."""

    def __init__(self, tls):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.rules, self.calls = {}, []
        self.largest_request = inf

    def sent(self, part):
        return [call for call in self.calls if part in call.path]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        call = Call(self.command, self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        self.server.calls.append(call)
        rules = [rule for part, rule in self.server.rules.items() if part in call.path]
        if len(body) > self.server.largest_request:
            answer = 413, b""
        else:
            answer = rules[0](call) if rules else call.forward()
        if answer is None:
            self.close_connection = True
            return
        content = answer[1] if isinstance(answer[1], bytes) else json.dumps(answer[1]).encode()
        with suppress(ConnectionError):
            self.send_response(answer[0])
            self.send_header("content-length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, *_):
        pass


@contextmanager
def cluster_proxy(tls=None):
    with Proxy(tls) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
