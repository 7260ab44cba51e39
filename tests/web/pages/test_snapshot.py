import hashlib
import random
from urllib.parse import urljoin

from tests.support.collections import build_collection, run_tshol
from tests.support.import_export import write
from tests.support.web import FESTIVAL, link, served, texts
from tests.support.websites import tibetan
from tshol.web.pages import snapshot


def test_the_citation_has_the_fetch_date_and_the_hash_of_the_plain_text(site):
    address = site.hit("ཞོ་སྟོན")["snapshot"]
    page = site.page(address)
    plain = site.get(urljoin(address, link(page, "Plain text")))
    assert (plain.data.decode(), plain.headers["X-Content-Type-Options"]) == (FESTIVAL, "nosniff")
    citation = texts(page, "#citation")[0]
    for fact in ("2024-01-01", site.url + address, hashlib.sha256(plain.data).hexdigest()):
        assert fact in citation
    assert texts(page, ".text p") == FESTIVAL.split("\n")


def test_the_wylie_view_keeps_the_highlights(site):
    page = site.page(site.hit("ཞོ་སྟོན")["snapshot"], q="ཞོ་སྟོན", view="wylie")
    assert texts(page, "h1") == ["zho ston dus chen/"]
    assert texts(page, ".text mark") == ["zho ston"] * 3
    assert [a.attrs["href"] for a in page.css(".text a")] == ["#m2", "#m3", "#m1"]


def test_a_page_that_forbids_archiving_has_no_copy(site):
    hit = site.hit("གཡག་དང་འབྲི")
    assert hit["snapshot"] is None
    assert "Saved copy" not in site.page("/search", q="གཡག་དང་འབྲི", mode="exact").text()
    for view in ("original", "wylie", "text"):
        assert site.get(f"/snapshot/{hit['key']}", view=view).status == 404


def test_an_address_survives_a_new_generation(tmp_path):
    build_collection(tmp_path, [{"text": "ལྷ་ས།"}])
    with served(tmp_path) as client:
        address = client.hit("ལྷ་ས")["snapshot"]
        build_collection(tmp_path, [{"text": "ལྷ་ས་གསར་པ།"}])
        assert texts(client.page(address), ".text") == ["ལྷ་ས་གསར་པ།"]


def test_a_long_page_opens_at_its_match_and_links_across_parts(tmp_path):
    filler = "ཀ་ཁ་ག་ང་། " * 20_000
    build_collection(tmp_path, [{"text": f"{filler}ཟམ་པ། {filler}ཟམ་པ།"}])
    with served(tmp_path) as client:
        address = client.hit("ཟམ་པ")["snapshot"]
        page = client.page(address, q="ཟམ་པ")
        assert texts(page, ".part label, .pager span") == ["Part 4 of 7"] * 2
        onward = client.page(urljoin(address, page.css_first("#m1").attrs["href"]))
        assert texts(onward, "#m2") == ["ཟམ་པ"]
        assert len(client.get(address, view="wylie", part=999).data) < 200_000


def test_parts_lose_no_text_and_no_highlight(monkeypatch):
    monkeypatch.setattr(snapshot, "PART_LENGTH", 40)
    for seed in range(200):
        generator = random.Random(seed)
        alphabet = generator.choice(["ཀ", "ཀ་", "ཀཁ་། \n"])
        text = "".join(generator.choices(alphabet, k=generator.randrange(2, 400)))
        edges = sorted(generator.sample(range(len(text)), len(text) // 20 * 2))
        highlights = list(zip(edges[::2], edges[1::2], strict=True))
        parts = snapshot.Parts(text, highlights)
        each = [parts.part(number + 1) for number in range(len(parts))]
        assert "".join(part.text for part in each) == text
        assert max(len(part.text) for part in each) <= 50
        holders = [part.number for part in each for _ in part.highlights]
        assert holders == [parts.at(start) for start, _ in highlights]


def test_no_reader_sees_the_folders_of_an_imported_file(tmp_path):
    for folder in ("private-a", "private-b"):
        write(tmp_path / "books" / folder / "tea.txt", f"ཇ་སྲུབ་མ། {tibetan(folder)}")
    run_tshol("import", tmp_path / "books", "--data", tmp_path / "data")
    with served(tmp_path / "data") as site:
        hits = site.get("/api/search", q="ཇ་སྲུབ་མ").json()["hits"]
        assert len({hit["url"] for hit in hits}) == 2
        paths = ["/search", "/feed", "/api/search", hits[0]["snapshot"]]
        for path in (*paths, f"/similar/{hits[0]['key']}", f"/api/similar/{hits[0]['key']}"):
            answer = site.get(path, q="ཇ་སྲུབ་མ")
            assert (answer.status, b"private-" in answer.data) == (200, False)


def test_the_wylie_view_has_the_same_text_with_a_query(tmp_path):
    build_collection(tmp_path, [{"title": "འདུག དེ", "text": "ཡོད་འདུག དེ་ནི་འདུག འདུག"}])
    with served(tmp_path) as client:
        page = client.page(client.hit("འདུག")["snapshot"], q="འདུག", view="wylie")
    assert texts(page, "h1, .text") == ["'dug_de", "yod 'dug_de ni 'dug_'dug"]
