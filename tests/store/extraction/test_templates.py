import random

import pytest

from tests.support.collections import remove
from tests.support.documents import extract
from tests.support.websites import tibetan
from tshol.importing.storing import store_versions
from tshol.store import pages, versions
from tshol.store.database import Store
from tshol.store.page_types import Original, Page, pack_page

MOTTO = "དྲ་བ་འདི་ནི་གྲོང་ཚོའི་གཞོན་ནུ་རྣམས་ཀྱིས་དང་བླངས་ཀྱི་ཐོག་ནས་གཉེར་བཞིན་པ་ཡིན་པས་ཚང་མས་གཟིགས་རོགས།"
REFRAINS = [
    "དགེ་བ་འདི་ཡིས་འགྲོ་བ་ཀུན། །སངས་རྒྱས་གོ་འཕང་ཐོབ་པར་ཤོག །",
    "དགེ་བ་འདི་ཡིས་འགྲོ་བ་ཀུན།<br>སངས་རྒྱས་གོ་འཕང་ཐོབ་པར་ཤོག",
    "ཨོཾ་མ་ཎི་པདྨེ་ཧཱུྃ།",
]


def markup(text, *beside, links=""):
    others = "".join(f"<div class=x>{line}</div>" for line in beside)
    return f"<title>T</title><div class=entry-content><p>{text}</p></div>{others}{links}"


def save(store, path, body, host="a.example"):
    url = f"http://{host}/{path}"
    page = Page.from_extracted(url, extract(body, url=url), "2020-01-01T00:00:00Z")
    return store_versions(store, pack_page(page, Original("text/html", body.encode())), [])[0]


def texts(store):
    return [page.text for page in pages.searchable(store)]


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path) as opened:
        yield opened


def test_a_line_leaves_every_page_when_a_third_article_has_it(store):
    bodies = [markup(tibetan(n), tibetan(f"lead{n}", 1), MOTTO) for n in range(4)]
    for n in range(2):
        save(store, n, bodies[n])
    save(store, 0, bodies[2], host="b.example")
    cited = texts(store)[0]
    assert all(text.endswith(MOTTO) for text in texts(store))
    for n in (2, 3):
        save(store, n, bodies[n])
    assert texts(store)[:4] == [f"{tibetan(n)}\n\n{tibetan(f'lead{n}', 1)}" for n in range(4)]
    assert texts(store)[4].endswith(MOTTO)
    first = pages.find(store, "http://a.example/0")
    assert [version.text for version in versions.earlier(store, first.id, first.url)] == [cited]
    assert pages.original(store, first.id).body == bodies[0].encode()
    assert {save(store, n, body) for n, body in enumerate(bodies)} == {"unchanged"}


def test_reposts_and_revisions_are_one_article(store):
    for n in range(12):
        save(store, n % 8, markup(f"{tibetan('story')} {tibetan(n, 1)}", MOTTO))
    assert all(text.endswith(MOTTO) for text in texts(store))


@pytest.mark.parametrize("refrain", REFRAINS, ids=range(3))
def test_a_refrain_is_no_template(store, refrain):
    for n in range(5):
        save(store, n, markup(tibetan(n), refrain))
    assert all(text.endswith(refrain.replace("<br>", "\n")) for text in texts(store))


def test_main_text_is_never_taken_out(store):
    save(store, "about", markup(f"{tibetan('about')}<p>{MOTTO}", MOTTO))
    for n in range(3):
        save(store, n, markup(tibetan(n), MOTTO))
    assert [MOTTO in text for text in texts(store)] == [False, False, False, True]


def test_the_order_of_pages_makes_no_difference(tmp_path):
    rng = random.Random(14)
    for trial in range(5):
        lines = [tibetan(f"line{n}", 1) for n in range(8)]
        site = [
            (n, markup(tibetan(rng.randrange(7)), *rng.sample(lines, rng.randrange(5))))
            for n in range(12)
        ]
        outcomes = []
        for order in range(3):
            with Store(tmp_path / f"{trial}-{order}") as store:
                for path, body in rng.sample(site, len(site)):
                    save(store, path, body)
                outcomes.append(texts(store))
                assert {save(store, *page) for page in site} == {"unchanged"}
        assert outcomes[0] == outcomes[1] == outcomes[2]


def test_a_recrawl_changes_nothing_and_a_removal_leaves_no_text(operator):
    links = "".join(f"<li><a href=/{n}>{n}</a>" for n in range(5))
    served = {f"/{n}": markup(tibetan(n), MOTTO) for n in range(5)}
    site = operator.website({"/": markup(tibetan("home"), MOTTO, links=links), **served})
    operator.crawl(site)
    before = operator.texts(site)
    assert before == {"/": tibetan("home"), **{f"/{n}": tibetan(n) for n in range(5)}}
    change = operator.store.last_change()
    operator.crawl(refresh=True)
    assert (operator.texts(site), operator.store.last_change()) == (before, change)
    site.pages["/copy"] = served["/0"]
    site.pages["/"] += "<li><a href=/copy>copy</a>"
    operator.crawl(refresh=True)
    assert operator.explain(site, "/copy").outcome == "duplicate"
    remove(operator.settings, *(site.origin + path for path in served))
    stored = (operator.directory / "store.sqlite").read_bytes()
    assert MOTTO[:20].encode() not in stored
    operator.crawl(refresh=True)
    assert operator.texts(site) == {"/": tibetan("home")}


def test_a_removed_text_stays_out_after_its_template_is_learnt(operator):
    body = markup(tibetan("secret"), MOTTO)
    save(operator.store, "secret", body)
    remove(operator.settings, "http://a.example/secret")
    for n in range(3):
        save(operator.store, n, markup(tibetan(n), MOTTO))
    assert save(operator.store, "copy", body) == "removed"
