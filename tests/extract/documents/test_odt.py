from tests.support.office import located, odt, read


def test_what_a_person_sees():
    body = """
    <text:tracked-changes><text:deletion><text:p>old</text:p></text:deletion></text:tracked-changes>
    <text:h>ལེའུ།</text:h>
    <text:p>ས<text:span>ྒྲ</text:span><text:note><text:note-citation>1</text:note-citation>
    <text:note-body><text:p>མཆན།</text:p></text:note-body></text:note>ུབ་<draw:frame>
    <draw:text-box><text:p>སྒྲོམ།</text:p></draw:text-box></draw:frame><office:annotation>
    <text:p>comment</text:p></office:annotation>ཐབས།<text:s text:c="999999999"/>a<text:line-break/>b
    </text:p>
    <table:table><table:table-cell><text:p>ཀ</text:p></table:table-cell></table:table>"""
    meta = (
        "<dc:title>Book</dc:title><meta:initial-creator>Dawa</meta:initial-creator>"
        "<dc:creator>Typist</dc:creator>"
        '<meta:user-defined meta:name="Licence">CC0</meta:user-defined>'
    )
    found = read(odt(body, meta=meta))
    assert found.text == "ལེའུ།\n\nསྒྲུབ་ཐབས། a\nb\n\nསྒྲོམ།\n\nཀ\n\nམཆན།"
    assert (found.title, found.fields) == ("Book", {"author": "Dawa", "license": "CC0"})
    assert located(found) == [("ལེའུ།", "ལེའུ།"), ("Notes", "མཆན།")]
