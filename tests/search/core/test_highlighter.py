from tests.support.collections import build_collection, marked

PADDING = "ཀ་ཁ་ག་ང་ཅ་ཆ་ཇ་ཉ། " * 200


def hit_for(tmp_path, text, query):
    return build_collection(tmp_path, [{"text": text}]).search(query).hits[0]


def test_the_passage_with_most_of_the_query_is_shown(tmp_path):
    hit = hit_for(tmp_path, f"བོད། {PADDING}བོད་ཀྱི་གངས་རི། {PADDING}གངས་རི།", "བོད གངས་རི")
    assert marked(hit.snippet, hit.highlights) == ["བོད", "གངས་རི"]
    assert len(hit.snippet) < 250


def test_a_long_quotation_is_highlighted_whole(tmp_path):
    verse = "། །".join(f"ཚིག་ {n} ཡིན" for n in range(60))
    hit = hit_for(tmp_path, f"{PADDING}{verse}། {PADDING}", f'"{verse}"')
    assert marked(hit.snippet, hit.highlights) == [verse]


def test_a_vast_gap_does_not_make_a_vast_snippet(tmp_path):
    hit = hit_for(tmp_path, f"ཀ{'-' * 100_000}བོད{'-' * 100_000}ཁ", "བོད")
    assert marked(hit.snippet, hit.highlights) == ["བོད"]
    assert len(hit.snippet) <= 6000


def test_offsets_count_code_points(tmp_path):
    hit = hit_for(tmp_path, "😀𠀀 བོད།", "བོད")
    assert hit.highlights == [(3, 6)]


def test_a_snapshot_bounds_its_highlights_and_an_export_does_not(tmp_path):
    searcher = build_collection(tmp_path, [{"text": "བོད་" * 50_100}])
    (page,) = searcher.matching_pages("བོད")
    assert len(page.highlights) == 50_100
    assert searcher.snapshot(page.key, "བོད").highlights == page.highlights[:50_000]
