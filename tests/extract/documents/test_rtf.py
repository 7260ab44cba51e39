import pytest

from tests.support.office import read, rtf_text

FONTS = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset134 SimSun{\*\falt x};}{\f2 Dedris-a;}}"


def rtf(body):
    return read(rf"{{\rtf1\ansi\deff0{FONTS}{body}}}".encode("latin-1"))


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (rtf_text("སྒྲུབ 😀"), "སྒྲུབ 😀"),
        (r"\u3904\'3f{\uc2\u3905 ??}\u3906?a{\uc0\u3908 b}", "ཀཁགaངb"),
        (r"caf\'e9 {\f1\'c0\'ad\'c8\'f8\'81@}{\dbch\af1\'c0\'ad}", "café 拉萨丂拉"),
        (r"a{\deleted b\par}{\v c}{\*\unknown d}{\pict\bin2 }}}{\header e}\{f", "a{f"),
        (r"a{\*\footnote n}b{\shp{\*\shpinst{\sp{\sn x}}{\shptxt t\par}}{\shprslt t}}c", "abc|t|n"),
        (r"a\cell b\cell\row c\line d", "a|b|c\nd"),
        (r"{\field{\*\fldinst HYPERLINK}{\fldrslt a}}{\upr{?}{\*\ud{\u3904?}}}", "aཀ"),
    ],
)
def test_text(body, text):
    assert rtf(body).text == text.replace("|", "\n\n")


def test_properties():
    found = rtf(r"{\info{\title Book}{\author Dawa}{\operator X}{\creatim\yr2019\mo5\dy6}}a")
    assert (found.title, found.date, found.fields) == ("Book", "2019-05-06", {"author": "Dawa"})


def test_libreoffice_names_the_author_twice():
    assert rtf(r"{\info{\author Dawa}{\creatim}{\author Dawa}}a").fields == {"author": "Dawa"}


def test_word_may_set_a_font_without_f():
    assert "Dedris-a" in rtf(r"\loch\af2\hich\af2\dbch\af1{\rtlch\af0\ltrch 2R.-}").unreadable


def test_a_file_that_is_cut_short_says_so():
    found = read(rb"{\rtf1 a{\footnote b")
    assert (found.text, found.omissions) == ("a\n\nb", ("its end: the file is cut short",))
