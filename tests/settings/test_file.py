import random
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field

import pytest

from tshol.errors import TsholError
from tshol.settings import load_settings
from tshol.settings.file import read_sections
from tshol.settings.record import setting


@dataclass
class Crawl:
    delay: float = setting(2.0, "")
    max_pages: int = field(default=1, metadata={"minimum": 1, "maximum": 99})
    polite: bool = setting(False, "")
    contact: str = setting("", "")
    languages: tuple[str, ...] = setting((), "")
    timeout: float = setting(1.0, "")


@dataclass
class Cluster:
    url: str = setting("", "", secret=True)
    timeout: float = setting(1.0, "")


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        path = tmp_path / "tshol.toml"
        path.write_bytes(text.encode(encoding))
        return read_sections(path, {"crawl": Crawl, "cluster": Cluster})

    return read


CLEAN = '[crawl]\ndelay = 1.5\nmax_pages = 7\npolite = true\ncontact = "图书馆 #2"\n'
EXPECTED = {"crawl": {"delay": 1.5, "max_pages": 7, "polite": True, "contact": "图书馆 #2"}}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_notepads_encodings(read, encoding):
    assert read(CLEAN.replace("\n", "\r\n"), encoding) == EXPECTED


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("\n", "\r"),
        ("[crawl]", "[Crawl]"),
        ("[crawl]", ""),
        ("[crawl]", "```toml\n; mine\n[crawl]"),
        ("max_pages", "MAX-PAGES"),
        (" = ", " =\xa0"),
        (" = ", "＝"),
        ("1.5", '"1.5"'),
        ("1.5", "1.5  # seconds"),
        ("7", "07"),
        ("7", "7.0"),
        ("true", "Yes # please"),
        ("true", '"on"'),
        ("true", "True"),
        ('"图书馆 #2"', "“图书馆 #2”"),
    ],
)
def test_slips_with_one_reading_change_nothing(read, clean, typed):
    values = read(CLEAN.replace(clean, typed))
    assert values == EXPECTED
    assert type(values["crawl"]["max_pages"]) is int


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        (r'"C:\Users\me\ca.pem"', r"C:\Users\me\ca.pem"),
        ("Tashi's library", "Tashi's library"),
        (r'"C:\\temp"', r"C:\temp"),
        ("https://example.org/#a  # mine", "https://example.org/#a"),
    ],
)
def test_text_is_read_as_it_was_meant(read, typed, value):
    assert read(f"contact = {typed}") == {"crawl": {"contact": value}}


STRING_PIECES = [
    *("a", "བོད", " ", "\t", "\n", "\r\n", "\u2028", "\x85", "\xa0", "#", "'", '"', "“", "\\\\"),
    *("\\t", "\\\n", "\n  x = y", "\n; b", "\n// c", "\n```", "\n[cluster]", "C:", "＝"),
]


def valid_settings(seed):
    rng = random.Random(seed)
    for _ in range(300):
        quote = rng.choice(['"', "'", '"""', "'''"])
        content = "".join(rng.choices(STRING_PIECES, k=rng.randint(0, 6)))
        text = f'[crawl]\ncontact = {quote}{content}{quote}  # it\'s """ mine\ndelay = 3\n'
        with suppress(tomllib.TOMLDecodeError):
            if (values := tomllib.loads(text)).keys() == {"crawl"} and len(values["crawl"]) == 2:
                yield text, values


@pytest.mark.parametrize("seed", range(3))
def test_valid_toml_is_read_as_tomllib_reads_it(read, seed):
    for text, values in valid_settings(seed):
        assert read(text) == values, text


@pytest.mark.parametrize("seed", range(3))
def test_mending_one_line_leaves_the_strings_of_the_others_alone(read, seed):
    for text, values in valid_settings(seed):
        mended = read(f'; a """ b\n{text}polite = Yes\n')
        assert mended == {"crawl": values["crawl"] | {"polite": True}}, text


@pytest.mark.parametrize("typed", ['["bo", "dz"]', '[\n"bo",\n"dz",\n]', '"bo, dz"', "bo dz"])
def test_lists(read, typed):
    assert read(f"languages = {typed}") == {"crawl": {"languages": ("bo", "dz")}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[crawler]\ndelay = 1", r"no section \[crawler\]. Did you mean crawl\?"),
        ("[crawl]\ndealy = 1", r"no setting 'dealy' in \[crawl\]. Did you mean delay\?"),
        ("[cluster]\nzzz = 1", "There are: timeout, url"),
        ("timeout = 1", r"belongs under \[crawl\] or \[cluster\]"),
        ("[cluster]\ndelay = 1", r"delay belongs under \[crawl\]"),
        ('url = "https://a.example"', r"url belongs under \[cluster\]"),
        ("delay = -1", "must be a number of at least 0, not -1"),
        ("delay = nan", "must be a number"),
        ("delay = true", "must be a number"),
        ("delay = 1,5", "must be a number of at least 0, not '1,5'"),
        ("delay =", "must be a number"),
        ("max_pages = 2.5", "whole number from 1 to 99"),
        ("max_pages = 100", "whole number from 1 to 99"),
        ("polite = maybe", "true or false"),
        ("languages = [1]", "a list"),
        ("delay = 1\n[crawl]\nDelay = 2", "set twice"),
        ("delay = 1\ndelay = 2", "set twice.*line 2"),
        ("[crawl]\n\ndelay 1", "line 3"),
        ("delay = " + "[" * 5000, "nested too deeply"),
    ],
)
def test_a_mistake_is_named(read, text, message):
    with pytest.raises(TsholError, match=f"tshol.toml: .*{message}"):
        read(text)


@pytest.mark.parametrize("line", ['url = ["hunter2"]', 'url = "hunter2', 'ulr = "hunter2"'])
def test_a_secret_is_never_echoed(read, line):
    with pytest.raises(TsholError) as caught:
        read(f"[cluster]\n{line}")
    assert "hunter2" not in str(caught.value)


def test_the_real_settings_are_read(tmp_path):
    (tmp_path / "tshol.toml").write_text('[Server]\nPort = "8123"\n', "utf-16")
    assert load_settings(tmp_path).server.port == 8123
