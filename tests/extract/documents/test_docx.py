from tests.support.office import docx, located, paragraph, read, run

STYLES = (
    '<w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>'
    '<w:style w:styleId="Mine"><w:basedOn w:val="1"/></w:style>'
    '<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>'
)


def test_nothing_comes_between_the_pieces_of_a_sentence():
    box = f"<w:txbxContent>{paragraph(run('སྒྲོམ།'))}</w:txbxContent>"
    body = paragraph(
        run("ས"),
        run("ྒྲ", "Jomolhari"),
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
        "<w:del><w:r><w:delText>old</w:delText><w:tab/></w:r></w:del>",
        f"<w:moveFrom>{run('moved')}</w:moveFrom><w:ins>{run('ུབ་')}</w:ins>",
        run("hidden", properties="<w:vanish/>"),
        f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice>",
        f"<mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>",
        f"<w:r><w:instrText>HYPERLINK</w:instrText></w:r><w:hyperlink>{run('ཐབས།')}</w:hyperlink>",
        style="Loop",
    )
    note = f'<w:footnote w:id="2">{paragraph(run("མཆན།"))}</w:footnote>'
    assert read(docx(body, footnotes=note, styles=STYLES)).text == "སྒྲུབ་ཐབས།\n\nསྒྲོམ།\n\nམཆན།"


def test_a_phrase_runs_on_past_a_typed_line_end_but_not_past_a_cell():
    line = "བོད་ཀྱི་" * 6
    cells = f"<w:tc>{paragraph(run(line))}</w:tc>" * 2
    body = paragraph(run(line)) + paragraph(run("ས།")) + f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>"
    assert read(docx(body)).text == f"{line}\nས།\n\n{line}\n\n{line}"


def test_headings_are_places_and_stand_in_for_a_false_title():
    body = "".join(
        paragraph(run(heading), style="Mine") + paragraph(run("\uf300་ཁ་ག།"))
        for heading in ("དང་པོ།", "གཉིས་པ།")
    )
    core = r"<title>C:\Users\a\b.doc</title><creator>Dawa</creator><created>2016-07-29</created>"
    found = read(docx(body, core, styles=STYLES))
    assert (found.title, found.date, found.fields) == ("དང་པོ།", "2016-07-29", {"author": "Dawa"})
    assert "\uf300" not in found.text
    assert located(found) == [("དང་པོ།", "དང"), ("གཉིས་པ།", "གཉིས")]


def test_the_files_name_is_the_last_resort():
    found = read(docx(paragraph(run("བོད་ཀྱི་" * 30)), "<title>~1~</title><creator>User</creator>"))
    assert (found.title, found.title_is_file_name, found.fields) == ("My file", True, {})
