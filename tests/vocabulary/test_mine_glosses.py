import pytest

from tshol.vocabulary.mine_glosses import find_pairs


@pytest.mark.parametrize(
    ("text", "tibetan", "chinese"),
    [
        ("ཁ་སང་ཁོ་ཚོ་ཆབ་མདོ་(昌都)ལ་ཕེབས།", "ཆབ་མདོ", "昌都"),
        ("ང་ཚོ་ནི་གཞིས་ཀ་རྩེ།（日喀则 ri ka ze）", "གཞིས་ཀ་རྩེ", "日喀则"),
        ("དེབ་“གངས་རིའི་མེ་ཏོག་དཀར་པོ”(雪莲) ཀློག", "གངས་རིའི་མེ་ཏོག་དཀར་པོ", "雪莲"),
        ("拉萨（ལྷ་ས）是一座城市。", "ལྷ་ས", "拉萨"),
        ("我们明天到日喀则（藏语：གཞིས་ཀ་རྩེ།）去。", "གཞིས་ཀ་རྩེ", "日喀则"),
        ("ཐ་སྙད།\n12. དཔེ་མཛོད་ཁང་། 图书馆\n", "དཔེ་མཛོད་ཁང", "图书馆"),
        ("图书馆：དཔེ་མཛོད་ཁང་།", "དཔེ་མཛོད་ཁང", "图书馆"),
    ],
)
def test_names_side_by_side(text, tibetan, chinese):
    assert list(find_pairs(text)) == [(tibetan, chinese)]


@pytest.mark.parametrize("text", ["(昌都)", "Chamdo (昌都)", "ཁོ་སྡོད་སའི་(分局)", "hello（ལྷ་ས）中"])
def test_a_gloss_of_something_else(text):
    assert list(find_pairs(text)) == []
