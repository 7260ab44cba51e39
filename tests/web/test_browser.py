"""The reader's main paths, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.web import MARKUP

LINE_STARTS = """element => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const starts = [];
    let before = "", left = 0;
    while (walker.nextNode()) {
        for (const {segment, index} of new Intl.Segmenter().segment(walker.currentNode.data)) {
            const range = new Range();
            range.setStart(walker.currentNode, index);
            range.setEnd(walker.currentNode, index + segment.length);
            const box = range.getBoundingClientRect();
            if (box.width && box.left < left - 30) starts.push([before, segment]);
            if (box.width) left = box.left;
            before = segment;
        }
    }
    return starts;
}"""
SMALL_TARGETS = """[...document.querySelectorAll("a, button, summary, input")]
    .filter(node => node.checkVisibility() && !node.closest(".text"))
    .filter(node => Math.min(node.offsetWidth, node.offsetHeight) < 44)
    .map(node => node.outerHTML)"""


@pytest.mark.parametrize("language", ["bo", "zh", "en"])
def test_every_page_fits_a_phone_and_passes_axe(site, open_tab, check_layout, language):
    festival = site.hit("ཞོ་སྟོན")
    tab = open_tab(site.url, "/")
    for path in (
        "/?",
        "/search?q=lha+sa+-site:zh.example",
        "/search?q=བཀྲ་ཤིས་བདེ་ལེགད",
        "/search?q=拉萨的夏天",
        "/search?q=" + "x" * 200,
        f"{festival['snapshot']}?q=ཞོ་སྟོན",
        f"{site.hit('拉萨的夏天')['snapshot']}?view=wylie",
        "/search?q=ལྷ་ས&view=concordance&mode=exact",
        f"/parallels?key={festival['key']}",
        "/help?",
        "/nowhere?",
    ):
        tab.goto(f"{path}&lang={language}")
        tab.evaluate("document.querySelectorAll('details').forEach(node => node.open = true)")
        check_layout(tab, desktop=language == "en")
        assert not tab.evaluate(SMALL_TARGETS), tab.url


def test_searching_and_jumping_work_without_javascript(site, open_tab):
    tab = open_tab(site.url, "/", java_script_enabled=False)
    tab.get_by_role("link", name="中文").click()
    tab.get_by_role("searchbox").fill("zho ston")
    tab.keyboard.press("Enter")
    tab.get_by_role("link", name="网页快照").first.click()
    tab.locator("#m1").click()
    expect(tab.locator(":target")).to_have_id("m2")
    tab.get_by_role("link", name="威利转写").click()
    expect(tab.locator("h1")).to_have_text("zho ston dus chen/")


def test_the_preview_and_completion_work_by_keyboard(site, open_tab, check_layout):
    tab = open_tab(site.url, "/help")
    tab.keyboard.press("/")
    tab.keyboard.type("zho ston")
    expect(tab.locator(".preview output")).to_have_text("ཞོ་སྟོན")
    check_layout(tab)
    first = tab.get_by_role("option").first.inner_text()
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    expect(tab.locator(".hit").first).to_be_visible()
    expect(tab.locator("[name=q]")).to_have_value(first)


def test_the_preview_and_completion_work_while_a_keyboard_composes(site, open_tab):
    tab = open_tab(site.url, "/", has_touch=True)
    box = tab.locator("[name=q]")
    box.focus()
    box.evaluate("box => box.addEventListener('compositionend', () => (window.ended = true))")
    keyboard = tab.context.new_cdp_session(tab)
    for text, shown in (("zha", "ཞ"), ("zho", "ཞོ")):
        keyboard.send(
            "Input.imeSetComposition", {"text": text, "selectionStart": 3, "selectionEnd": 3}
        )
        expect(tab.locator(".preview output")).to_have_text(shown)
    assert (box.input_value(), tab.evaluate("window.ended")) == ("zho", None)
    first = tab.get_by_role("option").first.inner_text()
    tab.get_by_role("option").first.tap()
    expect(tab.locator(".hit").first).to_be_visible()
    expect(box).to_have_value(first)


def test_tapping_the_preview_is_enter_and_the_mode_is_a_chip(site, open_tab):
    tab = open_tab(site.url, "/search?q=ཞོ&mode=exact", has_touch=True)
    tab.locator("[name=q]").fill("lha sa -dgon pa")
    tab.get_by_text("ལྷ་ས -དགོན་པ").tap()
    expect(tab).to_have_url(re.compile(r"q=lha\+sa\+-dgon\+pa&mode=exact"))
    tab.locator("[name=q]").fill("Lhasa")
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_have_text("Nothing found")
    tab.get_by_label("Remove Exact only").tap()
    expect(tab.locator(".hit").first).to_be_visible()


def test_a_slash_can_be_typed_in_any_field(site, open_tab):
    tab = open_tab(site.url, "/parallels")
    tab.locator("textarea").press_sequentially("ka/")
    expect(tab.locator("textarea")).to_have_value("ka/")


def test_keys_step_through_matches_and_back_returns_to_the_results(site, open_tab):
    tab = open_tab(
        site.url, "/search?q=zho+ston", permissions=["clipboard-read", "clipboard-write"]
    )
    tab.get_by_role("link", name="Saved copy").first.click()
    expect(tab.locator(".position")).to_have_text("1 /")
    tab.wait_for_load_state()  # The position comes with the page, before the script for the keys.
    for key, position in (("n", 2), ("n", 3), ("n", 1), ("p", 3), ("p", 2)):
        tab.keyboard.press(key)
        expect(tab.locator(".position")).to_have_text(f"{position} /")
    tab.get_by_role("button", name="Copy").click()
    expect(tab.get_by_role("button", name="Copied")).to_be_visible()
    assert "SHA-256" in tab.evaluate("navigator.clipboard.readText()")
    tab.go_back()
    expect(tab.locator(".hit").first).to_be_visible()


def test_tibetan_is_large_upright_and_in_the_bundled_font(site, open_tab):
    tab = open_tab(site.url, "/search?q=ཞོ་སྟོན")
    tab.evaluate("document.fonts.ready")
    assert tab.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
    for selector in ("[name=q]", ".snippet", ".hit h2"):
        size, height, style, family = tab.locator(selector).first.evaluate(
            """node => {
                const {fontSize, lineHeight, fontStyle, fontFamily} = getComputedStyle(node);
                return [parseFloat(fontSize), parseFloat(lineHeight), fontStyle, fontFamily];
            }"""
        )
        assert size >= 20 and 1.85 < height / size <= 2.25 and style == "normal"
        assert family.startswith('"Noto Serif Tibetan"')


def test_lines_break_after_a_tsheg_and_never_before_a_shad(site, open_tab):
    tab = open_tab(site.url, site.hit("ཞོ་སྟོན")["snapshot"] + "?q=ཞོ་སྟོན")
    tab.evaluate("document.fonts.ready")
    breaks = []
    for width in range(320, 480, 5):
        tab.set_viewport_size({"width": width, "height": 800})
        breaks += tab.locator(".text").evaluate(LINE_STARTS)
    assert len(breaks) > 100
    assert {before for before, _ in breaks} <= set("་། ")
    assert not {after for _, after in breaks} & set("་།")


def test_markup_is_shown_and_never_run(site, open_tab):
    tab = open_tab(site.url, "/search?q=markup")
    expect(tab.locator(".hit h2")).to_have_text(MARKUP)
    tab.locator(".hit h2 a").click()
    expect(tab.locator("h1")).to_have_text(MARKUP)
    tab.locator(".search [name=q]").fill(MARKUP)
    tab.keyboard.press("Enter")
    expect(tab.locator(".tally")).to_be_visible()
    assert tab.locator("img").count() == 0
