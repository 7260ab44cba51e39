"""Addresses, credentials and TLS."""

import socket
import ssl
from base64 import b64encode

import pytest
import trustme

from tests.support.cluster_proxy import cluster_proxy
from tests.support.collections import build_collection, run_tshol
from tests.support.opensearch import cluster_settings, numbered_pages
from tshol.errors import TsholError, UnavailableError
from tshol.index.factory import open_engine

PASSWORD = "s3cr@t/#?,:ཀ"
TOKEN = b64encode(f"keeper:{PASSWORD}".encode()).decode()


def engine_at(directory, url, **values):
    return open_engine(cluster_settings(directory, url, **values))


@pytest.fixture
def proxy():
    with cluster_proxy() as proxy:
        proxy.rules["/"] = lambda call: (200, {})
        yield proxy


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (" HTTP://Node:9200/ ", "http://node:9200"),
        ("https://a/search/, https://b:1", "https://a/search, https://b:1"),
        ("http://a http://[::1]:9200,", "http://a, http://[::1]:9200"),
        (f"https://keeper:{PASSWORD}@a,https://keeper:{PASSWORD}@b", "https://a, https://b"),
    ],
)
def test_addresses_are_shown_without_credentials(tmp_path, typed, shown):
    assert engine_at(tmp_path, typed).describe()["location"] == shown


@pytest.mark.parametrize(
    "typed",
    ["keeper:s3cr@a:9200", "ftp://keeper:s3cr@a", "http://keeper:s3cr", "http://", "http://a,b"],
)
def test_a_faulty_address_is_refused_without_being_repeated(tmp_path, typed):
    with pytest.raises(TsholError, match="must look like") as raised:
        engine_at(tmp_path, typed)
    assert "s3cr" not in str(raised.value)


@pytest.mark.parametrize("typed", [PASSWORD, "s3cr%40t%2F%23%3F,:%E0%BD%80", None])
def test_credentials_come_from_the_address_or_the_settings(tmp_path, proxy, typed):
    if typed:
        engine_at(tmp_path, proxy.url.replace("//", f"//keeper:{typed}@") + "/under").live()
    else:
        engine_at(tmp_path, proxy.url + "/under", username="keeper", password=PASSWORD).live()
    assert (proxy.calls[0].path, proxy.calls[0].headers["authorization"]) == (
        "/under/",
        f"Basic {TOKEN}",
    )


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((401, b"Unauthorized"), "does not accept the user name and password"),
        ((403, {"error": {"type": "security_exception", "reason": "keeper"}}), "the right"),
        ((400, {"error": {"type": "echo", "reason": f"\x1b[2J{TOKEN} {PASSWORD}"}}), "echo"),
        ((200, b"<html>"), "is not OpenSearch"),
        ((302, b""), "is not OpenSearch"),
        ((404, b"<html>"), "is not OpenSearch"),
    ],
)
def test_a_refusal_names_its_cause_and_no_credentials(tmp_path, proxy, answer, message):
    proxy.rules["/"] = lambda call: answer
    with pytest.raises(UnavailableError, match=message) as raised:
        engine_at(tmp_path, proxy.url, username="keeper", password=PASSWORD).live()
    assert not any(part in str(raised.value) for part in ("keeper", PASSWORD, TOKEN, "\x1b"))


@pytest.mark.parametrize("command", [["search", "bod"], ["index"], ["generations", "list"]])
def test_a_command_says_that_the_cluster_is_down(tmp_path, command):
    build_collection(tmp_path, numbered_pages([1]))
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{unused.getsockname()[1]}"
        url = f"http://keeper:{PASSWORD}@{place}"
        done = run_tshol(*command, "--data", tmp_path, "--opensearch", url)
    assert done.returncode == 1
    assert f"OpenSearch cannot be reached at http://{place} (Connection refused)" in done.stderr
    assert not any(part in done.stdout + done.stderr for part in ("s3cr", "keeper", "Traceback"))


def test_a_node_that_never_answers_is_given_up(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        (tmp_path / "tshol.toml").write_text("[search]\ndeadline = 0.1\n")
        with pytest.raises(UnavailableError, match="no answer in time"):
            engine_at(tmp_path, url, prefix="any").reader()


@pytest.mark.parametrize(
    ("named", "ca_file", "trusted"),
    [("127.0.0.1", "ca.pem", True), ("127.0.0.1", "", False), ("other.example", "ca.pem", False)],
)
def test_certificates_are_verified(tmp_path, named, ca_file, trusted):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(named).configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with cluster_proxy(tls) as proxy:
        proxy.rules["/"] = lambda call: (200, {})
        engine = engine_at(tmp_path, proxy.url, ca_file=ca_file)
        if trusted:
            engine.live()
        else:
            with pytest.raises(UnavailableError, match="certificate is not trusted"):
                engine.live()
    assert bool(proxy.calls) == trusted


def test_a_missing_ca_file_is_named(tmp_path):
    with pytest.raises(TsholError, match=r"no file .*absent\.pem"):
        engine_at(tmp_path, "https://127.0.0.1:9200", ca_file="absent.pem")
