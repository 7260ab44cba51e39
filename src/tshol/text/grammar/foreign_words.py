"""English and Chinese, as far as a query's translation needs them. The lists are model-written."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from threading import Lock

_FUNCTION_WORDS = """
a an the this that these those some any each every all both either neither no not nor such
i me my we us our you your he him his she her it its they them their itself himself herself
themselves one's s t d ll re ve m don doesn didn isn aren wasn won't
am is are was were be been being do does did have has had having will would shall should can could
may might must get gets got
of in on at to for from by with without about into onto over under after before between among amid
through during against per via vs upon up out off as than like despite across around near toward
towards within since until till
and or but if then so because while though although whether also just only very too more most yet
still even ever again there here what who whom whose when where which why how
的 地 得 了 着 过 是 在 和 与 及 或 于 对 向 从 由 把 被 将 就 也 都 还 又 而 但
并 为 以 之 其 所 等 给 让 使 因
这 那 此 该 有 个 位 名 些 们 我 你 他 她 它 吗 呢 吧 啊 谁 哪 已 会 能 要 可 应
须 需 不 未 没 无 很 更 最 再 仍
中 上 下 里 内 后 前 时 到 至 来 去 起 出 一 非 据 遭 获 受 项 场 件 次
我们 你们 他们 她们 它们 这个 那个 这些 那些 这样 那样 一个 一些 一名 一位 什幺 怎幺 怎样
如何 为什幺 为何 哪里 哪些 是否
因为 所以 但是 而且 以及 或者 如果 虽然 已经 正在 可以 可能 应该 没有 不是 就是 还是 对于
关于 由于 为了 进行 然后 之后 之前
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
"""In their normal forms, in which 么 is 幺."""

_IRREGULAR = """
arise arose arisen, bear bore borne, beat beaten, become became, begin began begun, bite bit bitten,
bleed bled, blow blew blown, break broke broken, bring brought, build built, burn burnt, buy bought,
catch caught, choose chose chosen, come came, deal dealt, dig dug, draw drew drawn, drink drank,
drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found,
flee fled, fly flew flown, forbid forbade forbidden, forget forgot forgotten, freeze froze frozen,
give gave given, go went gone goes, grow grew grown, hang hung, hear heard, hide hid hidden,
hold held, keep kept, know knew known, lay laid, lead led, leave left, lend lent, lose lost,
make made, mean meant, meet met, pay paid, ride rode ridden, rise rose risen, run ran, say said,
see saw seen, seek sought, sell sold, send sent, shake shook shaken, shoot shot, show shown,
sing sang sung, sink sank sunk, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood,
steal stole stolen, strike struck, swear swore sworn, swim swam, take took taken, teach taught,
tear tore torn, tell told, think thought, throw threw thrown, understand understood, wake woke,
wear wore worn, weep wept, win won, withdraw withdrew withdrawn, write wrote written,
child children, man men, woman women, foot feet, tooth teeth, mouse mice, goose geese, ox oxen,
life lives, wife wives, knife knives, leaf leaves, wolf wolves, thief thieves, half halves,
crisis crises, phenomenon phenomena, good better best, bad worse worst, big bigger biggest,
large larger largest, high higher highest, old older oldest, young younger youngest,
small smaller smallest, long longer longest, low lower lowest, strong stronger strongest
"""
# Each group is named by the letters that America writes.
_BRITISH = re.compile(
    r"(?P<z>(?<=...[iy])s(?=e|ing|ation))|(?P<or>(?<=...)our)|(?P<er>(?<=..[bt])re(?=s?$))"
    r"|(?P<m>(?<=gra)mme)|(?P<se>(?<=fen)ce)|(?P<l>(?<=...e)ll(?=ed|ing|er|or))"
)
_ENDINGS = ("", "e", "y", "s", "es", "ies", "ed", "ied", "ing")
_ENDING = re.compile(f"(?<=...)(?:{'|'.join(_ENDINGS[1:])})$")
_STEMMING = Lock()


@cache
def _base_forms() -> dict[str, str]:
    groups = map(str.split, _IRREGULAR.split(","))
    return {form: base for base, *forms in groups for form in forms}


@cache
def _stemmer() -> Callable[[str], str]:
    from Stemmer import Stemmer

    stem_word: Callable[[str], str] = Stemmer("english", 0).stemWord
    return stem_word


def as_american(word: str) -> str:
    """Of a British spelling. It changes a few other words too, such as "surprise"."""
    return _BRITISH.sub(lambda match: match.lastgroup or "", word)


def base_form(word: str) -> str:
    """Of a lower-case word: spelt as in America, and without an irregular inflection."""
    return _base_forms().get(word) or as_american(word)


@lru_cache(maxsize=1 << 13)
def stem(word: str) -> str:
    """Equal for a lower-case English word, its inflections and some of its derivatives."""
    with _STEMMING:  # A stemmer has state.
        return _stemmer()(base_form(word))


@lru_cache(maxsize=1 << 12)
def inflections(word: str) -> list[str]:
    """What the other forms of a lower-case English word may be. Not all are real."""
    if not (word.isascii() and word.isalpha() and len(word) > 2):
        return []
    roots = {_ENDING.sub("", base_form(word)), _ENDING.sub("", word)}
    forms = {root + ending for root in roots for ending in _ENDINGS} | {base_form(word)}
    return sorted(form for form in forms - {word} if stem(form) == stem(word))
