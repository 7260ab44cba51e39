"""Whether a comma lies between two English names, or inside one."""

import re
from functools import cache

_COMMA = re.compile(r"(?:，|(?<!\d),|,(?!\d{3}))(?![^()]{0,300}\))")
_GOES_ON = re.compile(
    r"(?:(?:son|daughter|wife|mother|father|king|queen|prince|duke|lord) of|and|or|with) "
    r"|(?:jr|sr|inc|ltd|etc)\b|[a-z]\.[a-z]\.|\d"
)
# Model-written. Countries come from the Unicode CLDR.
_REGIONS = """alabama, alaska, arizona, arkansas, california, colorado, connecticut, delaware,
florida, hawaii, idaho, illinois, indiana, iowa, kansas, kentucky, louisiana, maine, maryland,
massachusetts, michigan, minnesota, mississippi, missouri, montana, nebraska, nevada, new hampshire,
new jersey, new mexico, new york, north carolina, north dakota, ohio, oklahoma, oregon,
pennsylvania, rhode island, south carolina, south dakota, tennessee, texas, utah, vermont, virginia,
washington, west virginia, wisconsin, wyoming, usa, uk, england, scotland, wales, ontario, quebec,
british columbia, tibet, amdo, kham, qinghai, sichuan, gansu, yunnan, xinjiang, inner mongolia,
shanxi, shaanxi, ladakh, sikkim, himachal pradesh, arunachal pradesh, uttar pradesh, uttarakhand,
karnataka, bihar, west bengal"""


@cache
def _places() -> frozenset[str]:
    from babel import Locale

    names = ",".join([_REGIONS, *Locale("en").territories.values()])
    return frozenset(name.strip().casefold() for name in re.split("[,&]", names))


def split_at_commas(cell: str) -> list[str]:
    """ "law, doctrine" is two names. "Muscat, Oman" and "James, son of Zebedee" are one each."""
    first, *others = _COMMA.split(cell)
    names = [first]
    for part in others:
        bare = part.strip().casefold()
        # In "Xizang, Tibet, Land of Snows" the place is one more name.
        is_where = len(others) == 1 and bare in _places() and first.strip()[:1].isupper()
        if is_where or _GOES_ON.match(bare):
            names[-1] += f",{part}"
        else:
            names.append(part)
    return names
