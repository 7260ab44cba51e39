import pytest

from tests.support.office import located, read, tei
from tshol.extract.extracted import Unreadable


def test_the_apparatus_follows_the_edited_text():
    body = """<p>བོད་<app>
        <rdg wit="#P">གྱི་</rdg>
        <lem>ཀྱི་</lem>
      </app><del>ཀ་</del>རྒྱ
      <lb break="no"/>ལ་<note>མཆན།</note><choice><sic>ཤ</sic><corr>ས</corr></choice><fw>1</fw></p>
      <lg><l>ཀ</l> <l>ཁ</l></lg>"""
    assert read(tei(body)).text == "བོད་ཀྱི་རྒྱལ་ས\n\nཀ\nཁ\n\nགྱི་ (P)\n\nམཆན།\n\nཤ"


def test_pages_folios_and_lines():
    body = """<head>མགོ</head><p><pb n="139" ed="D"/>ཀ་<pb n="7" ed="P"/>ཁ་<pb n="57a"/>ག་
        <milestone unit="line" n="3"/> ང་<ref type="folio" cRef="F.60.b"/></p><head>ཅ</head>"""
    assert located(read(tei(body))) == [
        ("མགོ", "མགོ"),
        ("p. 139", "ཀ"),
        ("f. 57a", "ག"),
        ("f. 57a.3", "ང"),
        ("f. 60b", "ཅ"),
    ]


def test_the_header():
    header = """<titleStmt><title>Sutra</title><title xml:lang="sa">Sūtra</title>
        <author>Dawa</author><respStmt><resp>Translated by</resp><name>Adam</name></respStmt>
        </titleStmt><publicationStmt><publisher>Press</publisher><date when="2020-03-04"/>
        <availability><licence target="https://l.example/"/></availability></publicationStmt>
        <sourceDesc><bibl><ref>Toh 251</ref></bibl></sourceDesc>"""
    found = read(tei("<p>ཀ</p>", header))
    assert (found.title, found.date) == ("Sutra", "2020-03-04")
    assert found.fields == {
        **{"sanskrit_title": "Sūtra", "author": "Dawa", "translator": "Adam"},
        **{"publisher": "Press", "license": "https://l.example/", "work": "D251"},
    }


def test_a_volume_is_split_at_its_milestones():
    words = "བོད་ཀྱི་རྒྱལ་ས་ལྷ་ས་ཡིན།"
    works = "".join(f'<milestone unit="text" toh="{number}"/>{words}' for number in (7, 8))
    parts = read(tei(f'<p><pb n="2b"/>{works}</p>')).parts
    assert [(part.fragment, part.document.places) for part in parts] == [
        ("D7", ((0, "f. 2b"),)),
        ("D8", ((0, "f. 2b"),)),
    ]


def test_entities_are_expanded_within_bounds_and_never_fetched(tmp_path):
    (own := tmp_path / "own.txt").write_text("private")
    doctype = f'<!DOCTYPE TEI SYSTEM "tei.dtd" [<!ENTITY k "ཀ"><!ENTITY f SYSTEM "{own}">]>'
    found = read(tei("<p>&k;&eacute;&f;</p>", doctype=doctype))
    assert found.text == "ཀé[…]"
    assert "entity f" in found.omissions[0]
    nested = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
    with pytest.raises(Unreadable, match="amplification"):
        read(tei("<p>&e11;</p>", doctype=f'<!DOCTYPE TEI [<!ENTITY e0 "ha ha ha">{nested}]>'))


@pytest.mark.parametrize("encoding", ["utf-16", "gb18030"])
def test_other_encodings(encoding):
    xml = tei("<p>ལྷ་ས 拉萨</p>").decode().replace("?>", f' encoding="{encoding}"?>')
    assert read(xml.encode(encoding)).text == "ལྷ་ས 拉萨"
