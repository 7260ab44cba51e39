import pytest

from tests.support.office import epub, located, read
from tshol.extract.extracted import Unreadable

CHAPTERS = {
    "b.xhtml": '<html><head><title/></head><body><p>བོད་<a epub:type="noteref">1</a>ཀྱི་'
    '<sup><a href="n#2">2</a></sup>ས།</p><aside epub:type="footnote">མཆན།</aside></body></html>',
    "a.xhtml": '<h2>ཀ</h2><p id="x">ཁ&nbsp;ག<br/>ང</p>',
}


def test_the_spine_gives_the_order_and_the_contents_the_places():
    metadata = (
        '<title>Book</title><title>དཔེ་ཆ།</title><creator id="t">Adam</creator>'
        '<creator>Dawa</creator><meta refines="#t" property="role">trl</meta><rights>CC0</rights>'
    )
    found = read(epub(CHAPTERS, metadata, {"b.xhtml": "One", "a.xhtml#x": "Two"}))
    assert found.text == "བོད་ཀྱི་ས།\n\nཀ\n\nཁ\xa0ག\nང\n\nམཆན།"
    assert located(found) == [("One", "བོད"), ("Two", "ཁ"), ("Notes", "མཆན།")]
    assert (found.title, found.fields) == (
        "Book",
        {"other_titles": "དཔེ་ཆ།", "translator": "Adam", "author": "Dawa", "license": "CC0"},
    )


def test_a_printed_page_is_a_place():
    found = read(epub({"a": '<p>ཀ་<span epub:type="pagebreak" title="139"/>ཁ</p>'}))
    assert (found.text, located(found)) == ("ཀ་ཁ", [("p. 139", "ཁ")])


def test_drm_is_reported():
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="OPS/a.xhtml"/></e>'}
    with pytest.raises(Unreadable, match="DRM"):
        read(epub(CHAPTERS, **lock))
