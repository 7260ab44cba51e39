"""The command and the console follow the same rules."""

import pytest

import tshol
from tests.support.collections import build_collection, run_tshol
from tests.support.web import PASSWORD, served, texts
from tests.support.websites import tree
from tshol.collection import Collection
from tshol.errors import TsholError
from tshol.settings import load_settings
from tshol.web.console.auth import Auth


@pytest.mark.parametrize("edit", ["sites confirm", "console confirm", "vocab add", "reextract"])
def test_an_edit_does_not_undo_a_rollback(operator, edit):
    directory, site = operator.directory, operator.website(tree(5))
    build_collection(directory, [{"text": "ལྷ་ས།"}])
    operator.crawl(site)
    site.pages = {}
    operator.crawl(refresh=True)
    with Collection(operator.settings) as collection:
        collection.publish()
        collection.rollback()
        if edit == "console confirm":
            Auth(directory).set_password(PASSWORD)
            with served(directory) as console:
                page = console.sign_in().submit("sites", "confirm", url=site.url)
            assert "Readers will see it when you publish" in texts(page, ".notice")[0]
        else:
            argument = "ཀ་ཁ་ག" if edit == "vocab add" else site.url
            done = run_tshol(*edit.split(), argument, "--data", directory)
            assert (done.returncode, "rolled back" in done.stderr) == (0, edit != "reextract")
        assert collection.publishing_paused
        assert tshol.open(directory).generation().number == 1
        assert collection.publish_in_child().pages == (1 if "confirm" in edit else 6)


def test_a_failure_in_the_child_is_told_in_plain_words(tmp_path):
    with Collection(load_settings(tmp_path)) as collection:
        (tmp_path / "index").write_text("in the way")
        with pytest.raises(TsholError, match="File exists"):
            collection.publish_in_child()
