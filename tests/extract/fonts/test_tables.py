import pytest

from tests.support.import_export import write
from tshol.errors import TsholError
from tshol.extract.fonts.tables import load_font_tables


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    table = (
        "My table\r\nText;Font;Hex;Unicode\r\nཀ;Dedris-a;0x21\r\n;Dedris-a;20\r\n;B;F041;0F41\r\n"
    )
    write(tmp_path / "a.csv", table.encode("utf-16"))
    assert load_font_tables(tmp_path) == {"dedrisa": {0x21: "ཀ", 0x20: ""}, "b": {0x41: "ཁ"}}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("Dedris-a,33,ཀ\n", "needs rows under the headings"),
        ("code,text\n" + "".join(f"{code},ཀ\n" for code in range(33, 60)), "look decimal"),
        ("code,text\n21,ཀ\n21,ཁ\n", "line 3: 21 of a already stands for"),
        ("code,text\nxyz,ཀ\n", "line 2: 'xyz' is not the code"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, table, cause):
    write(tmp_path / "a.csv", table)
    with pytest.raises(TsholError, match=cause):
        load_font_tables(tmp_path)
