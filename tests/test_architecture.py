"""The rules of docs/architecture.md that import-linter cannot hold."""

import ast
from pathlib import Path

TESTS = Path(__file__).parent
SOURCE = TESTS.parent / "src" / "tshol"
MOST_MODULES = 15
URL_STATE = {"due", "etag", "last_modified", "visited_at", "revisit", "failures"}


def modules_where(folder, condition):
    return {
        path.relative_to(SOURCE).as_posix()
        for path in (SOURCE / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Attribute) and condition(node)
    }


def test_no_package_is_a_long_flat_list():
    packages = [marker.parent for marker in SOURCE.rglob("__init__.py")]
    assert [p.name for p in packages if len(list(p.glob("[!_]*.py"))) > MOST_MODULES] == []


def test_the_tests_mirror_the_source():
    folders = {path.parent.relative_to(TESTS) for path in TESTS.rglob("test_*.py")}
    assert [folder for folder in folders if not (SOURCE / folder / "__init__.py").exists()] == []


def test_one_module_decides_a_urls_next_state():
    setters = modules_where("", lambda n: n.attr in URL_STATE and isinstance(n.ctx, ast.Store))
    assert setters == {"crawl/state/url_state.py"}


def test_the_crawler_and_the_fronts_run_no_sql():
    for folder in ("cli", "web", "crawl"):
        assert modules_where(folder, lambda node: node.attr in ("db", "execute")) == set()
