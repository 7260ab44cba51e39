import pytest

from tests.support.office import read, wiki_dump, wiki_page


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("'''བོད'''་[[a|ཀྱི]]་[[ས]]<ref>མཆན</ref><!-- x -->། &amp;__NOTOC__", "བོད་ཀྱི་ས། &|མཆན"),
        ("== ཀ ==\nཁ\n\n* ག\n* ང\nཅ", "ཀ|ཁ|ག|ང|ཅ"),
        ("ཀ[[File:a.jpg|thumb|9px|[[b|པར]]]]ཁ[[དབྱེ་བ:ག]][[en:A]]", "ཀཁ|པར"),
        ('{| class="t"\n|+ ཀ\n|-\n! ཁ\n|-\n| style="x" | ག || ང\n|}', "ཀ|ཁ|ག|ང"),
        (
            "{{Infobox\n| name = ལྷ་ས\n| size = 9px\n| image = པར.jpg\n}}ཀ་{{lang|bo|ཁ}}{{stub}}",
            "ཀ་ཁ|ལྷ་ས",
        ),
        ("[https://a.example ཀ]<br>ཁ <nowiki>[[ག]]</nowiki><math>x^2</math>", "ཀ\nཁ [[ག]]"),
    ],
)
def test_markup(wikitext, text):
    (part,) = read(wiki_dump(wiki_page("A b", wikitext))).parts
    assert (part.fragment, part.document.text) == ("A_b", text.replace("|", "\n\n"))


@pytest.mark.parametrize("unclosed", ["[[a|", "{{a|", "<div>", "{|", "<!--"])
def test_markup_that_is_never_closed_is_text_however_much_there_is(unclosed):
    """The parser alone would pass its limit on time."""
    text = f"{unclosed}ཀ\n" * 30_000
    (part,) = read(wiki_dump(wiki_page("A", f"[[a|ཁ]]<b>ག</b>{text}"))).parts
    assert part.document.text == f"ཁག{text}".strip()
