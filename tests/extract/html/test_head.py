import pytest

from tests.support.documents import extract


@pytest.mark.parametrize(
    ("meta", "flags"),
    [
        ("<meta name=ROBOTS content='NoIndex,NOFOLLOW'>", (True, True, False)),
        ("<meta name=robots content=none>", (True, True, False)),
        (
            "<meta name=robots content=all><p><meta name=tshol content=noarchive>",
            (False, False, True),
        ),
        ("<meta name=googlebot content=noindex>", (False, False, False)),
        ("<meta name=robots content='index, max-image-preview: none'>", (False, False, False)),
    ],
)
def test_robots(meta, flags):
    found = extract(meta)
    assert (found.noindex, found.nofollow, found.noarchive) == flags


def test_language_markers():
    page = "<html lang=bo_CN><meta http-equiv=Content-Language content='zh-CN, bo-cn'>"
    assert extract(page).language_markers == ("bo-cn", "zh-cn")


def test_tibetan_fonts():
    found = extract(
        "<style>p{font: bold 14px/2 'Monlam Uni OuChan2', serif}</style>"
        "<p style='FONT-FAMILY: \"Microsoft Himalaya\", Arial'><font face=BZDBT>ཀ</font>"
    )
    assert found.fonts == ("BZDBT", "Microsoft Himalaya", "Monlam Uni OuChan2")


def test_a_css_variable_gives_its_font_and_not_its_name():
    css = ":root{--font-tibetan: Jomolhari} p{font-family: var(--font-tibetan, Kailasa)}"
    assert extract(f"<style>{css}</style>").fonts == ("Jomolhari", "Kailasa")
