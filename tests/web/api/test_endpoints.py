import socket
from urllib.parse import urlsplit

import pytest

from tests.support.collections import build_collection, run_tshol
from tests.support.web import PAGES, served


def test_search_has_the_fixed_shape(site):
    answer = site.get("/api/search", q="lha sa", limit=3).json()
    assert (answer["exact_total"], answer["searched_as"][0]) == (12, "ལྷ་ས")
    assert answer["misspelled"] == answer["suggestions"] == []
    assert len(answer["hits"]) == 3
    hit = answer["hits"][0]
    assert (hit["match"], hit["in_title"]) == ("exact", True)
    assert [hit["snippet"][start:end] for start, end in hit["highlights"]] == ["ལྷ་ས"]
    assert site.get(hit["snapshot"]).status == 200


def test_the_command_prints_the_same_answer(tmp_path):
    build_collection(tmp_path, PAGES)
    printed = run_tshol("search", "ཞོ་སྟོན", "--json", "--data", tmp_path).stdout
    with served(tmp_path) as client:
        assert client.get("/api/search", q="ཞོ་སྟོན").data.decode() == printed.strip()


def test_options_reach_the_search(site):
    def hits(query, **options):
        return site.get("/api/search", q=query, mode="exact", **options).json()["hits"]

    assert [len(hits("ཞོ་སྟོན", collapse=value)) for value in ("true", "False")] == [1, 2]
    assert [hit["date"][:4] for hit in hits("ལྷ་ས", sort="date", offset=10)] == ["2011", "2010"]


def test_facets_come_only_when_asked_for(site):
    assert site.get("/api/search", q="ལྷ་ས").json()["facets"] is None
    facets = site.get("/api/search", q="ལྷ་ས", mode="exact", narrow="true").json()["facets"]
    assert facets["site"] == {"news.example": 8, "library.example": 4}


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("q", " ", "empty"),
        ("q", "ཀ་" * 2500, "limit"),
        ("q", "ལྷ་ས after:soon", "soon"),
        ("limit", "101", "limit"),
        ("limit", "-1", "limit"),
        ("limit", "²", "limit"),
        ("offset", "9" * 5000, "offset"),
        ("mode", "fuzzy", "mode"),
        ("sort", "size", "sort"),
        ("collapse", "maybe", "collapse"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_parameter_is_named(site, name, value, cause):
    response = site.get("/api/search", **{"q": "ལྷ་ས", name: value})
    assert response.status == 400
    assert cause in response.json()["error"]


def test_tibetan_that_is_sent_unescaped_is_understood(site):
    address = urlsplit(site.url)
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall("GET /api/search?q=ལྷ་ས HTTP/1.0\r\n\r\n".encode())
        assert b'"exact_total":12' in connection.makefile("rb").read()


def test_odd_query_strings_get_an_answer(site):
    for query in ("q=%ff%fe", "q=%", "q=a&q=b", "q=a%00b", "&&=", "q=a,b&limit="):
        for path in ("/api/search", "/search", "/feed", "/api/complete", "/api/wylie"):
            assert site.get(f"{path}?{query}").status in (200, 400), (path, query)


def test_completion_and_the_wylie_preview(site):
    completions = site.get("/api/complete", q="ཞོ་སྟ").json()["completions"]
    assert completions[0].startswith("ཞོ་སྟོན")
    assert site.get("/api/suggest", q="ཞོ་སྟ").json() == ["ཞོ་སྟ", completions]
    assert site.get("/api/complete").json() == {"completions": []}
    assert site.get("/api/wylie", q="bka' 'gyur").json() == {"tibetan": "བཀའ་འགྱུར"}
    assert site.get("/api/wylie", q="a" * 301).status == 400


def test_similar_pages(site):
    hit = site.hit("ལྷ་སའི་དགོན་པ")
    response = site.get(f"/api/similar/{hit['key']}")
    assert hit["url"] not in [other["url"] for other in response.json()["hits"]]
    assert "no such page" in site.get("/api/similar/nothing").json()["error"]


def test_unknown_paths_and_methods_get_json(site):
    assert site.get("/api/nothing").status == 404
    refused = site.post("/api/search", q="a")
    assert (refused.status, list(refused.json())) == (405, ["error"])
    assert "GET" in refused.headers["Allow"]


def test_health_and_head(site):
    assert site.get("/healthz").json() == {"status": "ok", "generation": 1, "pages": len(PAGES)}
    response = site.request("HEAD", "/healthz")
    assert (response.status, response.data) == (200, b"")


def test_openapi_describes_every_field_and_real_paths(site):
    description = site.get("/openapi.json").json()
    answer = site.get("/api/search", q="ཞོ་སྟོན").json()
    results = description["components"]["schemas"]["Results"]["properties"]
    assert list(results) == list(answer)
    assert list(results["hits"]["items"]["properties"]) == list(answer["hits"][0])
    assert description["servers"] == [{"url": site.url}]
    for path, item in description["paths"].items():
        defaults = {p["name"]: p["schema"].get("default", "") for p in item["get"]["parameters"]}
        defaults["q"] = "ka kha ga nga"
        assert site.get(path.format(key=answer["hits"][0]["key"]), **defaults).status == 200
