import random

from tshol.text.grammar.collation import sort_key

IN_ORDER = """
7 tea ཀ ཀག ཀང ཀར ཀརྨ ཀི ཀུ ཀུན ཀོ ཀྭ ཀྱང ཀྲ ཀླུ དཀའ དཀར དཀྱིལ བཀའ བཀྲ རྐང རྐྱང ལྐོག སྐད སྐྱ སྐྲ བརྐུས བསྐལ
ཁ མཁའ འཁོར ག གང གངས གད དགའ མགོ འགྲོ རྒྱ སྒོ བརྒྱད ང དང བདག མ མང ཡག གཡག ས སའི སར གསུམ ལྷ ཨ 中
""".split()


def test_dictionary_order():
    assert sorted(random.Random(1).sample(IN_ORDER, len(IN_ORDER)), key=sort_key) == IN_ORDER
