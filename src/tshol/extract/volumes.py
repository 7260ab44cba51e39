"""A volume of an e-text as one page for each of its works."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import replace

from tshol.extract.extracted import Extracted, Part
from tshol.extract.titles import file_name_title
from tshol.text.editions.places import Place
from tshol.text.editions.works import Work, find_works, incipit, opening_titles
from tshol.text.language import detect_language

MOST_WORKS = 20_000
_LONGEST_TITLE_PAGE = 300


def split_volume(volume: Extracted) -> tuple[Part, ...]:
    """Nothing, unless it is Tibetan and has markers such as {D13}."""
    works = find_works(volume.text) if volume.language != "other" else []
    if len(works) > MOST_WORKS:
        volume.omissions += (f"its division into works, of which it has over {MOST_WORKS:,}",)
        return ()
    parts = []
    seen: Counter[str] = Counter()
    collections: dict[str, str] = {}
    for work in works:
        text = volume.text[work.start : work.end].rstrip()
        page = replace(volume, text=text, places=_places(volume, work), omissions=())
        page.language = detect_language(text)
        if work.number:
            _name(page, work.number, collections)
        seen[work.number] += 1
        repeat = f".{seen[work.number]}" if seen[work.number] > 1 else ""
        parts.append(Part(work.number + repeat, page))
    return tuple(parts)


def front_of(file: Extracted, url: str) -> Extracted:
    """What stands at the address of a file with parts: the text before them, or a list of them."""
    (fragment, first), *others = file.parts
    # A title out of a part would be found twice, and outlast that part's removal.
    title = file.title if file.title_is_file_name else file_name_title(url)
    if not fragment and others:
        if file.title in first.text or not any(file.title in part.text for _, part in others):
            title = file.title
        before = f" (before {others[0].fragment})" if len(first.text) > _LONGEST_TITLE_PAGE else ""
        return replace(first, title=title + before)
    # Markers match no query.
    works = [f"{{{part.fields['work']}}}" for _, part in file.parts if "work" in part.fields]
    text = " ".join(works) or file_name_title(url) or url
    return Extracted(title=title, text=text, date=file.date, language=file.language)


def _name(page: Extracted, number: str, collections: dict[str, str]) -> None:
    """A section such as D1-2 seldom has a formula, and takes the title of D1 from `collections`."""
    tibetan, sanskrit = opening_titles(page.text)
    whole = number.partition("-")[0]
    if tibetan:
        page.title = f"{tibetan} {sanskrit}".rstrip()
        collections.setdefault(whole, tibetan)
    else:
        page.title = f"{collections.get(whole) or incipit(page.text)} ({number})".lstrip()
    page.title_is_file_name = False
    shared = {name: value for name, value in page.fields.items() if "title" not in name}
    page.fields = shared | {"work": number} | ({"sanskrit_title": sanskrit} if sanskrit else {})


def _places(volume: Extracted, work: Work) -> tuple[Place, ...]:
    first = bisect_right(volume.places, work.start, key=lambda place: place.offset)
    last = bisect_left(volume.places, work.end, key=lambda place: place.offset)
    own = [Place(offset - work.start, label) for offset, label in volume.places[first:last]]
    in_force = work.folio or (Place(0, volume.places[first - 1].label) if first else None)
    return (in_force, *own) if in_force else tuple(own)
