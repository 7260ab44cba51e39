import http.client
import resource
import socket
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from urllib3 import encode_multipart_formdata

from tests.support.collections import build_collection
from tests.support.web import PAGES, PASSWORD, Client, served
from tshol.web.console.auth import Auth
from tshol.web.console.views import LARGEST_FORM, LARGEST_SIGN_IN
from tshol.web.server.supervisor import MAX_OPEN_REQUESTS

URLENCODED = "Content-Type: application/x-www-form-urlencoded"
MULTIPART = "Content-Type: multipart/form-data; boundary=x"
CHUNKED = "Transfer-Encoding: chunked"
SIZED = "Content-Length: 9000"


@pytest.fixture(scope="module")
def operator(tmp_path_factory):
    directory = tmp_path_factory.mktemp("console")
    build_collection(directory, PAGES)
    Auth(directory).set_password(PASSWORD)
    with served(directory) as client:
        yield client.sign_in()


@pytest.fixture
def send():
    """Sends bytes on a new connection, which stays open and has little room for an answer."""
    with ExitStack() as connections:

        def send(client, data):
            connection = connections.enter_context(socket.socket())
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            connection.settimeout(20)
            connection.connect(("127.0.0.1", urlsplit(client.url).port))
            connection.sendall(data)
            return connection

        yield send


def head(start, *headers):
    return "\r\n".join([f"{start} HTTP/1.1", "Host: a.example", *headers, "", ""]).encode()


def answer(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response.status, response.read().decode()


def assert_readers_are_served(send, client):
    for _ in range(5):
        assert answer(send(client, head("GET /api/search?q=lha+sa")))[0] == 200


@pytest.mark.parametrize("count", [3, 30, 3 * MAX_OPEN_REQUESTS + 12])
@pytest.mark.parametrize(
    ("page", "headers"),
    [("sign-in", (URLENCODED, SIZED)), ("vocabulary", (MULTIPART, CHUNKED))],
)
def test_slow_bodies_keep_out_neither_readers_nor_the_operator(
    operator, send, count, page, headers
):
    request = head(f"POST /console/{page}", f"Cookie: {operator.cookie}", *headers)
    slow = [send(operator, request) for _ in range(count)]
    assert_readers_are_served(send, operator)
    for connection in slow:
        connection.sendall(b"1\r\na\r\n")
    assert_readers_are_served(send, operator)
    Client(operator.url).sign_in()


@pytest.mark.parametrize("length", [SIZED, CHUNKED])
def test_a_body_that_nothing_needs_is_not_awaited(operator, site, send, length):
    for client, start, status in (
        (operator, "POST /console/vocabulary", 401),
        (operator, "PUT /console/sign-in", 405),
        (operator, "POST /search", 405),
        (operator, "POST /nowhere", 404),
        (operator, "GET /help", 200),
        (site, "POST /console/sign-in", 404),
    ):
        assert answer(send(client, head(start, URLENCODED, length)))[0] == status


def test_unfinished_headers_and_unread_answers_keep_out_no_reader(site, send):
    # Several megabytes, which is more than the system buffers for a connection.
    fonts = head("GET /static/noto-serif-tibetan.woff2") * 40
    for _ in range(MAX_OPEN_REQUESTS + 4):
        send(site, b"GET /search HTTP/1.1\r\nHo")
        send(site, fonts).recv(1)
    assert_readers_are_served(send, site)


def test_a_low_limit_on_open_files_is_raised(tmp_path, send):
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as server:
        resource.setrlimit(resource.RLIMIT_NOFILE, (200, limits[1]))
        try:
            client = server.enter_context(served(tmp_path))
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, limits)
        slow = [send(client, b"GET") for _ in range(300)]
        assert answer(send(client, head("GET /robots.txt")))[0] == 200
        for connection in slow:
            connection.close()


@pytest.mark.slow
def test_the_largest_upload_may_come_slowly(operator, send):
    padding = (b" " * 99_999 + b"\n") * (LARGEST_FORM // 100_000 - 1)
    file = ("terms.csv", "tibetan,english\nཞོ་སྟོན,yogurt feast\n".encode() + padding)
    body, kind = encode_multipart_formdata(
        {"token": operator.token, "action": "import", "file": file}
    )
    headers = f"Cookie: {operator.cookie}", f"Content-Type: {kind}", f"Content-Length: {len(body)}"
    upload = send(operator, head("POST /console/vocabulary", *headers))
    for start in range(0, len(body), 6_400_000):
        time.sleep(0.15)
        assert_readers_are_served(send, operator)
        upload.sendall(body[start : start + 6_400_000])
    upload.settimeout(120)
    assert answer(upload)[0] == 303
    assert "Entries changed: 1." in operator.page("/console/vocabulary").text()


def test_a_chunked_form_counts_only_if_whole_and_within_the_limit(operator, send):
    def status(form, end):
        chunk = f"{len(form):x}\r\n{form}\r\n{end}".encode()
        return answer(send(operator, head("POST /console/sign-in", CHUNKED) + chunk))[0]

    assert status(f"password={PASSWORD}", "0\r\n\r\n") == 303
    assert status(f"password={PASSWORD}", "broken\r\n") == 400
    assert status("x" * (LARGEST_SIGN_IN + 1), "") == 413
    assert b'status="100"' not in operator.get("/metrics").data


def test_repeated_headers_are_joined_and_a_host_is_not_needed(operator, send):
    request = head("GET /console", "Cookie: a=1", f"Cookie: {operator.cookie}", "Cookie: b=2")
    assert answer(send(operator, request))[0] == 200
    assert operator.url in answer(send(operator, b"GET /opensearch.xml HTTP/1.0\r\n\r\n"))[1]
