"""Where a clause ends. Matching, near-duplicate detection and page comparison all use this.

A change here needs a new ANALYSER_VERSION, and a migration that remakes the stored sketches.
"""

import re

from tshol.text.characters import LETTERS, TSHEGS
from tshol.text.grammar.asides import without_asides

_MARKS = "\u0f06-\u0f08\u0f0d-\u0f12\u0f14.,;:!?。，、；：！？．｡…‼⁇⁈⁉।॥\u2029\f"
# What \s matches. `re` scans a third faster for a set that has no class in it.
_WHITE_SPACE = "\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_SPACES = r"[^\S\n\r]*+"
_ALPHANUMERIC = r"[\dA-Za-zÀ-ÖØ-öø-ɏ]"

# It takes one character and then looks back at it, since `re` scans for a leading set far faster
# than for a choice of patterns.
CLAUSE_END = re.compile(
    rf"""[{_MARKS}{_WHITE_SPACE}](?:
        # Punctuation, but not that of 3.14, 1,000, 10:30 or example.org.
        (?<=[{_MARKS}]) (?<!{_ALPHANUMERIC}[.,:](?={_ALPHANUMERIC}))
        # A line's end, unless it only wraps the line after a tsheg.
      | (?<=[^{TSHEGS}\s].) (?:(?<=[\n\r]) | {_SPACES}[\n\r])
        # An empty line.
      | (?:(?<=\n) | (?<=\r)(?!\n)) {_SPACES}[\n\r]
        # White space between two syllables.
      | (?<=[{LETTERS}].) \s*+ (?=[{LETTERS}])
    )[\s།]*+""",
    re.VERBOSE | re.DOTALL,
)


def distinct_clauses(text: str) -> set[str]:
    """The clauses as they are written, without their closing marks and asides."""
    return set(map(str.strip, CLAUSE_END.split(without_asides(text)))) - {""}
