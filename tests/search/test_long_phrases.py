"""The embedded engine runs a phrase on some of its pairs, chosen by how rare they are."""

import pytest

SYLLABLES = "ཀ ཁ ག ང ཅ ཆ ཇ".split()


@pytest.mark.parametrize("length", [6, 7])
@pytest.mark.parametrize("rarest", [0, 1, 4])
def test_every_syllable_counts_wherever_the_rarest_pair_is(collect, length, rarest):
    phrase = SYLLABLES[:length]
    pairs = ["་".join(phrase[at : at + 2]) for at in range(length - 1)]
    texts = ["་".join(phrase), "། ".join(pairs[:rarest] + pairs[rarest + 1 :])]
    # Each of these has every pair, and the phrase but for one syllable.
    for at in range(length):
        texts.append("། ".join(["་".join([*phrase[:at], "ཉ", *phrase[at + 1 :]]), *pairs]))
    pages = [{"url": f"https://a.test/{n}", "text": text} for n, text in enumerate(texts)]
    results = collect(*pages).search(texts[0], mode="exact", collapse=False)
    assert [hit.url for hit in results.hits] == ["https://a.test/0"]
    assert results.total == 1
