import bz2

import pytest

from tests.support.import_export import TIBETAN, exported, import_into, write
from tests.support.office import wiki_dump, wiki_page
from tshol.errors import TsholError

DUMP = wiki_dump(
    wiki_page("A b?", "old", TIBETAN),
    wiki_page("Talk:A", "talk", namespace=1),
    wiki_page("C", "#REDIRECT [[A b?]]"),
)


def test_articles_get_the_wikis_addresses(tmp_path):
    report = import_into(tmp_path / "data", write(tmp_path / "a.xml.bz2", bz2.compress(DUMP)))
    (page,) = exported(tmp_path / "data")
    assert (page["url"], page["title"]) == ("https://wiki.example/wiki/A_b%3F", "A b?")
    assert (page["text"], page["fetched_at"]) == (TIBETAN, "2021-01-02T03:04:05Z")
    assert "(2)" in report.omissions[0].reason


def test_a_dump_that_is_cut_short(tmp_path):
    path = write(tmp_path / "a.xml", DUMP[:-30])
    with pytest.raises(TsholError, match="cut short"):
        import_into(tmp_path / "data", path)
    assert import_into(tmp_path / "data", path, skip_bad=True).added == 1
