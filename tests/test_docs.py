import re
from pathlib import Path

from scripts.write_settings_page import PAGE, tables
from tshol.cli.app import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_every_setting_is_documented():
    assert PAGE.read_text("utf-8").endswith(tables()), "run scripts/write_settings_page.py"


def test_every_command_is_documented():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in COMMANDS if f"tshol {name}" not in manual] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_links_lead_somewhere():
    for page in [*PAGES, ROOT / "CONTRIBUTING.md"]:
        for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall("^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
                names = {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}
                assert anchor in names, f"{page.name}: {path}#{anchor}"


def test_the_modules_that_the_docs_name_exist():
    modules = [
        path.as_posix()
        for name in ("src", "tests", "scripts")
        for path in (ROOT / name).rglob("*.py")
    ]
    for page in [*PAGES, ROOT / "CONTRIBUTING.md"]:
        for named in re.findall(r"`([\w/]+\.py)`", page.read_text("utf-8")):
            assert any(module.endswith(f"/{named}") for module in modules), f"{page.name}: {named}"
