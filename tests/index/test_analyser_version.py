"""An index is reused while ANALYSER_VERSION stands, so what goes into one must stand too."""

from hashlib import sha256
from importlib.resources import files
from itertools import product

from tshol.files.zstd_blocks import pack_text
from tshol.index.building.analysis import Analyser
from tshol.index.building.counting import FrequencyCounter
from tshol.index.building.documents import make_documents
from tshol.index.building.syllable_keys import with_syllables
from tshol.index.stored_fields import Record
from tshol.index.terms import ANALYSER_VERSION
from tshol.store.page_types import StoredPage
from tshol.text.names import identity, key_part
from tshol.text.structure import onsets

FINGERPRINTS = {
    1: "d8bfe24186a5fd3e",
    2: "e81ab9b4dce04d0b",
}
"""Add a line for each new version, and never change one."""

RHYMES = ["", "ག", "ངས", "ད", "ིན", "ུབ", "ེམ", "ོར", "ལ", "ོས", "འ", "འི", "འིས", "ེའུ", "ོའོ", "འང"]
WORDS = (
    "པདྨ ཀརྨའི སྭཱ་ཧཱ ཧཱུྃ ༀ བཛྲ གྷ ཌྷི ཀྵ ཀིུ ཀེེ མྱི གྱུརད ཐཾས ན་མཿས ཅ༹ ཀ༵ ༧གོང ༢༠༡༧ 2017 ２０ "
    "ཚེས་༧ལ ༸རྒྱལ [12b.3] {D13} བཞུགསྷོ {བཟངས་,བཟང་} (མི་,མེ་) (ལྷ་ས,ཆབ་མདོ) "
    "Lhasa ÉCOLE Straße Lāsà lv4 拉薩 麼 西藏 かな संस्कृत " + "x" * 70
).split()
GAPS = [*"་༌࿒།༎༏༐༑༒༔༈༄ \t\n\r\f\xa0\u200b\u2029.,:;!?。，、！…-/()“༼×ཿ\u0301", "\r\n", ""]
URLS = [
    "https://www.example.org/",
    "http://bo.example.org:8080/a/%E0%BD%80/c/d?e=1",
    "https://example.org./x#part",
    "https://xn--cfd.example/",
    "file:///saved/page.html",
    "urn:library:17",
]


def sample_texts():
    yield "་".join(map("".join, product(sorted(onsets()), RHYMES)))
    yield "་".join(WORDS)
    yield "་".join(chr(code) + "ཀ" + chr(code) for code in range(0x0F00, 0x0FDB))
    for before, after in product(["", "ཀ", "中", "a", "1"], repeat=2):
        yield from (before + gap + after for gap in GAPS)
        yield " x ".join(before + "".join(gaps) + after for gaps in product(GAPS, repeat=2))


def indexed_values():
    analyser, when = Analyser(), "2024-01-01T00:00:00Z"
    pages = (
        StoredPage(n, URLS[n % 6], text[:9], when[:10], "bo", when, "", 0, None, 0, pack_text(text))
        for n, text in enumerate(sample_texts(), 1)
    )
    for document in make_documents(pages, analyser, counter := FrequencyCounter()):
        record = Record(document.record)
        yield tuple(document._replace(record=b"", tags=sorted(document.tags.split())))
        yield tuple(record.metadata), record.stream, list(record.checkpoints), record.text()
        yield bytes(record.codes)
    yield counter.table()
    yield with_syllables(b"", b"", analyser.syllables)
    starter = (files("tshol.index.word_lists") / "starter_vocabulary.tsv").read_text("utf-8")
    rows = [line for line in starter.splitlines() if not line.startswith("#")]
    yield rows, [key_part(word) for word in identity(" ".join([*rows, *WORDS])).split()]


def test_terms_change_only_with_the_version():
    fingerprint = sha256(ascii(list(indexed_values())).encode()).hexdigest()[:16]
    assert FINGERPRINTS.get(ANALYSER_VERSION) == fingerprint, (
        "What the index holds has changed. Raise ANALYSER_VERSION and add its fingerprint."
    )
