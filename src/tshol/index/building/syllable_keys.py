"""The syllables of a generation, keyed by lenient spelling, sound, phonetics and Sanskrit.

Near matching expands the query over these, so the index holds one form of each syllable.
"""

from collections import defaultdict
from collections.abc import Iterable

from tshol.index.table import Table, build_table
from tshol.text.pronunciation import sound_key
from tshol.text.romanization.phonetics import phonetic_keys
from tshol.text.romanization.sanskrit import sanskrit_keys
from tshol.text.variants import lenient_key


def with_syllables(syllables: bytes, keys: bytes, seen: Iterable[str]) -> tuple[bytes, bytes]:
    """The `syllables` and `syllable-keys` assets, with the syllables that they lacked."""
    new = sorted(set(seen).difference(syllables.decode().split()))
    if not new:
        return syllables, keys
    by_key = defaultdict(list)
    for syllable in new:
        by_key["l:" + lenient_key(syllable)].append(syllable)
        by_key["s:" + sound_key(syllable)].append(syllable)
        for key in phonetic_keys(syllable):
            by_key["p:" + key].append(syllable)
        for key in sanskrit_keys(syllable):
            by_key["k:" + key].append(syllable)
    return build_table(dict.fromkeys(new, ()), syllables), build_table(by_key, keys)


def without_syllables(syllables: bytes, keys: bytes, gone: set[str]) -> tuple[bytes, bytes]:
    """The two assets, less the syllables that no page has any more."""
    if not gone:
        return syllables, keys
    by_key: dict[str, list[str]] = defaultdict(list)
    for key, values in Table(keys).starting_with(""):
        by_key[key] += (syllable for syllable in values if syllable not in gone)
    kept = dict.fromkeys(set(syllables.decode().split()) - gone, ())
    return build_table(kept), build_table({key: found for key, found in by_key.items() if found})
