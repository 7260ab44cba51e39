"""Write a data directory and its backup with the installed tshol, for later versions to open.

    python -m scripts.write_format_fixture tests/fixtures/format-N NEW_DIRECTORY

A backup names its machine and directory, so run this where neither name is private.
"""

import json
import sqlite3
import sys
import tarfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import fixture_sites
from tests.support.collections import run_tshol
from tests.support.web import PASSWORD
from tests.support.websites import Website

IMPORTED = [
    {
        "url": "https://library.example/tea",
        "title": "བོད་ཇ།",
        "text": "ཞོགས་པ་རེ་རེར་ཨ་མས་ཇ་སྲུབ་མ་དཀྲོག ལྷ་སའི་ཇ་ཁང་དུ་ཇ་མངར་མོ་འཐུང་། 拉薩的甜茶。",
        "date": "2019-03-04",
    },
    {"url": "urn:library:17", "title": "སྨོན་ལམ།", "text": "བཀྲ་ཤིས་བདེ་ལེགས།", "noarchive": True},
]
EDITED = {
    "url": "https://library.example/notes",
    "title": "ཟིན་བྲིས།",
    "author": "བསྟན་འཛིན",
    "shelf": {"room": 2},
    "places": [[0, "p. 1"], [12, "p. 2"]],
}
EDITIONS = [f"གངས་རིའི་རྩེ་ལ་ཉི་མ་ཤར། {line}" for line in ("ཆར་པ་བབས།", "ཁ་བ་བབས།", "རླུང་ལྡང་།")]
VOLUME = "[1b.1]{D13}ནགས་ཀྱི་བྱ་རྣམས་སྐད་སྙན་སྒྲོག [2a.1]{D14}མཚོ་ཡི་ཉ་རྣམས་རྩེད་མོ་རྩེ།"
QUERIES = ["ལྷ་ས", "ja srub ma", "拉萨", "buttertea", "tashi delek", "བཀྲ་ཤིས་བདེ་ལེག", "ཡིན་པ་རེད"]


def tshol(data: Path, *arguments: object, **options: object) -> str:
    done = run_tshol("--data", data, *arguments, **options)
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def fill(data: Path) -> None:
    data.mkdir(parents=True)
    with closing(Website(fixture_sites.first_state())) as proxy:
        (data / "tshol.toml").write_text(f'[crawl]\ndelay = 0\nproxy = "{proxy.origin}"\n')
        for site, options in fixture_sites.SITE_OPTIONS.items():
            tshol(data, "sites", "add", site, *options)
        tshol(data, "crawl")
        proxy.pages = fixture_sites.second_state()
        tshol(data, "crawl", "--refresh")
    (data / "tshol.toml").write_text('[server]\nname = "The library"\n')
    tshol(data, "import", "-", input="".join(json.dumps(page) + "\n" for page in IMPORTED))
    for text in EDITIONS:
        tshol(data, "import", "-", input=json.dumps(EDITED | {"text": text}))
    with TemporaryDirectory() as folder:
        Path(folder, "034.txt").write_text(VOLUME, "utf-8")
        tshol(data, "import", folder, "--base-url", "https://library.example/")
    tshol(data, "vocab", "add", "ཇ་སྲུབ་མ", "--en", "buttertea")
    tshol(data, "vocab", "remove", "ལྷ་ས", "Lhasa")
    tshol(data, "ranges", "add", "192.0.2.0/24", "--deny")
    tshol(data, "remove", f"{fixture_sites.NEWS}/erased")
    tshol(data, "password", input=PASSWORD)


def answers(data: Path) -> dict[str, object]:
    """What this version says of the data. Later versions must say the same."""
    with closing(sqlite3.connect(data / "store.sqlite")) as db:
        known = [url for (url,) in db.execute("SELECT url FROM urls ORDER BY url")]
    return {
        "export": list(map(json.loads, tshol(data, "export").splitlines())),
        "versions": list(map(json.loads, tshol(data, "export", "--all-versions").splitlines())),
        "sites": json.loads(tshol(data, "sites", "list", "--json")),
        "candidates": json.loads(tshol(data, "sites", "candidates", "--json")),
        "ranges": json.loads(tshol(data, "ranges", "list", "--json")),
        "explain": [json.loads(tshol(data, "explain", url, "--json")) for url in known],
        "search": {query: json.loads(tshol(data, "search", query, "--json")) for query in QUERIES},
    }


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main(target: Path, data: Path) -> None:
    fill(data)
    target.mkdir(parents=True, exist_ok=True)
    (target / "answers.json").write_text(json.dumps(answers(data), ensure_ascii=False) + "\n")
    tshol(data, "backup", target / "backup.tar.xz")
    with tarfile.open(target / "data.tar.xz", "w:xz") as archive:
        archive.add(data, "data", filter=without_owner)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
