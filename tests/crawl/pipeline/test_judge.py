"""What is kept of real kinds of page, from the server to the store."""

import pytest

from tests.support.collections import remove
from tests.support.websites import Answer, article, chinese, html, tibetan
from tshol.crawl.admin.reextract import reextract
from tshol.store import removals

DZONGKHA = (
    "འབྲུག་རྒྱལ་ཁབ་ནང་ལུ་ སློབ་གྲྭ་ལེ་ཤ་ཡོདཔ་ཨིན། ཨ་ལོ་ཚུ་གིས་ ཉིནམ་ཨ་རྟག་ར་ རྫོང་ཁ་ལྷབ་དོ་ཡོདཔ་ཨིན་མས། "
    "ད་རེས་ ང་བཅས་ཀྱི་གཡུས་ཁར་ ཆརཔ་སྦོམ་སྦེ་རྐྱབ་སྟེ་ ལམ་ཚུ་ཆད་སོ་ནུག་ཟེར་ སླབ་ཨིན་པས། "
    "དེ་འབདཝ་ལས་ མི་ཚུ་ཁྱིམ་ནང་སྡོད་དགོཔ་ཨིན།"
)


def crawl_one(operator, page):
    site = operator.website({"/": page})
    operator.crawl(site)
    return operator.kept(site).get("/")


def test_the_text_decides_the_language(operator):
    menu = [(f"/menu/{n}", tibetan(n, 1)) for n in range(8)]
    site = operator.website(
        {
            "/": article(0, ["/chinese", "/dzongkha"], lang="en"),
            "/chinese": html(chinese(0), menu),
            "/dzongkha": html(DZONGKHA),
        }
    )
    operator.crawl(site)
    assert {path: page.language for path, page in operator.kept(site).items()} == {
        "/": "bo",
        "/dzongkha": "dz",
    }
    assert operator.report().tibetan_share == 0.667
    assert set(operator.report().markers) == {"bo", "en"}


def test_gb18030_under_a_late_gb2312_label(operator):
    head = f'<script>{"var a = 1;" * 2000}</script><meta charset="gb2312">'
    page = Answer(article(0, head=head).encode("gb18030"), headers={"Content-Type": "text/html"})
    assert crawl_one(operator, page).text == tibetan(0)


def test_numeric_character_references(operator):
    assert crawl_one(operator, article(0).encode("ascii", "xmlcharrefreplace")).text == tibetan(0)


def test_icon_characters_are_not_read_as_stacks(operator):
    page = crawl_one(operator, html(f'<i class="fa">\uf309</i> {tibetan(0)} \uf39e'))
    assert page.text.replace("\uf309", "").replace("\uf39e", "").strip() == tibetan(0)


def test_a_table_layout_with_unclosed_font_tags(operator):
    menu = "".join(f'<font><a href="/m{n}">དཀར་ཆག་{n}</a><br>' for n in range(300))
    page = crawl_one(
        operator, f"<table><tr><td>{menu}</td><td><font>{tibetan(0)}</td></tr></table>"
    )
    assert page.text == tibetan(0)


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("ཕྱི་ལོ་༢༠༡༧ ཟླ་༦ ཚེས་༢༢", "2017-06-22"),
        ("༢༠༡༧།༠༦།༢༢", "2017-06-22"),
        ("2017年06月22日", "2017-06-22"),
        ("", None),
    ],
)
def test_dates_beside_a_phone_number_and_a_copyright(operator, written, date):
    page = f"<h1>གསར་འགྱུར།</h1><div>{written}</div><p>{tibetan(0)}</p><div>0891-6322345 © 2009</div>"
    assert crawl_one(operator, page).date == date


def test_text_files_are_read_and_other_files_are_not(operator):
    site = operator.website(
        {
            "/": article(0, ["/a.txt", "/photo.JPG", "/download"]),
            "/a.txt": Answer(tibetan(1), headers={"Content-Type": "text/plain; charset=utf-8"}),
            "/download": Answer(b"PK\3\4", headers={"Content-Type": "application/zip"}),
        }
    )
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/", "/a.txt"}
    assert "/photo.JPG" not in site.paths
    assert operator.explain(site, "/download").outcome == "not a page"


def test_a_damaged_pdf_is_reported(operator):
    pdf = Answer(b"%PDF-1.4 nothing", headers={"Content-Type": "application/pdf"})
    site = operator.website({"/": article(0, ["/a.pdf"]), "/a.pdf": pdf})
    operator.crawl(site)
    assert operator.explain(site, "/a.pdf").outcome == "unreadable"


def test_an_unknown_encoding_is_reported_then_recovered_from_a_table(operator):
    syllables = tibetan(0, 20).replace("་", " ").replace("།", "").split()
    codes = {syllable: chr(0xF1800 + n) for n, syllable in enumerate(sorted(set(syllables)))}
    site = operator.website({"/": html("་".join(map(codes.get, syllables)) + "།")})
    operator.crawl(site)
    assert operator.kept() == {}
    assert operator.explain(site).outcome == "unreadable"

    site.close()
    (operator.directory / "encodings").mkdir()
    table = "".join(f"U+{ord(code):X}\t{syllable}\n" for syllable, code in codes.items())
    (operator.directory / "encodings" / "extra.tsv").write_text(table)
    assert reextract(operator.store, operator.settings) == {"recovered": 1}
    assert operator.kept(site)["/"].text == "་".join(syllables) + "།"
    assert operator.explain(site).outcome == "kept"
    assert reextract(operator.store, operator.settings) == {"unchanged": 1}


def test_the_operator_can_correct_a_sites_charset(operator):
    site = operator.website(
        {"/": Answer(article(0), headers={"Content-Type": "text/html; charset=gbk"})}
    )
    operator.crawl(site)
    assert operator.kept() == {}
    operator.add(site, encoding="utf-8")
    operator.crawl()
    assert operator.kept(site)["/"].text == tibetan(0)


def test_a_page_that_was_erased_is_fetched_whole(operator):
    def page(request):
        return (
            304 if request.headers["If-None-Match"] else Answer(article(0), headers={"ETag": "1"})
        )

    site = operator.website({"/": page})
    operator.crawl(site)
    remove(operator.settings, site.url, whole_site=False)
    removals.allow_again(operator.store, site.url)
    operator.crawl(refresh=True)
    assert "/" in operator.kept(site)


def test_a_removed_page_is_not_fetched_again_until_it_is_allowed(operator):
    site = operator.website(
        {"/": article(0, ["/a"]), "/a": Answer(article(1), headers={"ETag": '"1"'})}
    )
    operator.crawl(site)
    remove(operator.settings, f"{site.origin}/a")
    operator.crawl(refresh=True)
    assert site.paths.count("/a") == 1
    assert operator.explain(site, "/a").outcome == "removed"
    removals.allow_again(operator.store, f"{site.origin}/a")
    operator.crawl()
    assert "/a" in operator.kept(site)
    assert site.requests[-1].headers["If-None-Match"] is None
