import pytest

from tests.support.collections import build_collection
from tests.support.web import PAGES, served
from tshol.web.assets import FONT

LISTED = "https://news.example"
SHARED = ("/api/search?q=bod", "/api/search", "/api/nothing", f"/tibetan/static/{FONT}")


@pytest.fixture(scope="module")
def sharing(tmp_path_factory):
    directory = tmp_path_factory.mktemp("sharing")
    build_collection(directory, PAGES[:1])
    (directory / "tshol.toml").write_text('[server]\nallowed_origins = "https://News.example/"')
    with served(directory, public_url="https://library.example/tibetan/") as client:
        yield client


def cors(client, path, origin=LISTED, method="GET"):
    headers = client.request(method, path, {"Origin": origin} if origin else {}).headers
    assert "Set-Cookie" not in headers
    prefix = "access-control-"
    granted = {n.lower().removeprefix(prefix): v for n, v in headers.items() if prefix in n.lower()}
    return granted, headers.get("Vary", "")


def test_it_is_off_by_default(site):
    for path in ("/api/search?q=bod", f"/static/{FONT}"):
        assert cors(site, path) == ({}, "Origin")


def test_a_listed_origin_reads_the_api_its_errors_and_the_font(sharing):
    for path in SHARED:
        granted, vary = cors(sharing, path)
        assert (granted["allow-origin"], vary) == (LISTED, "Origin")
        assert "allow-credentials" not in granted
    assert cors(sharing, "/api/parallels", method="OPTIONS")[0]["allow-headers"] == "Content-Type"


def test_no_other_origin_does(sharing):
    for origin in ("", "null", "http://news.example", f"{LISTED}:8443", f"{LISTED}.other.example"):
        for path in SHARED:
            assert cors(sharing, path, origin) == ({}, "Origin")


def test_nothing_else_is_shared(sharing):
    copy = sharing.hit("ཞོ་སྟོན")["snapshot"]
    for path in ("/console", "/console/sign-in", "/metrics", "/healthz", "/", copy, "/embed.js"):
        for method in ("GET", "OPTIONS"):
            assert cors(sharing, path, method=method)[0] == {}


def test_the_script_is_checked_at_each_use_and_does_not_publish_the_list(site, sharing):
    response = sharing.get("/embed.js")
    assert response.headers["Cache-Control"] == "public, no-cache"
    assert b"news.example" not in response.data
    cached = {"If-None-Match": response.headers["ETag"]}
    assert [client.get("/embed.js", cached).status for client in (sharing, site)] == [304, 200]
