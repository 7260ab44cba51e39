"""How Chinese characters write the sounds of Tibetan and foreign names: 扎西, 奥巴马.

The lists of characters are model-written. Costs are as in `phonetics`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from math import inf
from pathlib import Path

from tshol.text.romanization.loans import pinyin_syllables
from tshol.text.romanization.phonetics import priced

_DATA = Path(__file__).parents[1] / "data"
_PINYIN = re.compile("([zcs]h|[^aeiouv]?)(.*)")

# Characters that seldom stand for their meaning in a run that no lexicon knows.
_FOR_SOUND = frozenset(
    "阿昂敖巴芭坝班邦卜才仓措丹旦德迭敦顿多朵俄额尔噶嘎尕甘冈岗格贡哈罕吉嘉伽迦杰晋卡喀堪坎科克"
    "库奎拉喇兰朗郎勒雷楞隆鲁碌伦仑罗洛珞玛麦迈芒梅蒙弥米姆穆莫纳奈囊尼聂努庞培佩彭蓬普浦齐恰乾"
    "羌钦琼丘邱曲冉让饶仁茹瑞若萨撒塞桑瑟森沙苏索塔唐塘汤陶廷图吐托妥陀娃瓦旺汪唯翁乌希锡夏雅亚"
    "央依尤雍裕泽则增曾扎札詹珍卓孜宗珠赞藏仲佐慈盖杜琅乍绛降崔翠聪岱堆甫姬基凯里林凌龙乃宁珀青"
    "秋绒荣松谢秀彦扬益英约哲智朱祖侃豆次波达布西"
)
# The same, but seldom in Tibetan names.
_FOR_FOREIGN_SOUND = frozenset(
    "奥埃艾菲斐芬弗戈赫柯莱蕾莉丽琳卢曼默娜妮涅诺帕潘莎斯丝泰坦韦维沃娅耶伊兹茨孚霍肯欧黛迪蒂逊"
)
# Those that serve for both sound and meaning.
_FOR_EITHER = frozenset(
    "爱安白百柏拜宝保堡贝本比毕彼边宾伯博勃不策查察昌长称臣陈成程赤茶楚促村错大代戴当党道登邓地"
    "典蝶丁定东冬都度端恩法凡费分夫佛福伏富干刚高哥歌各根更工公恭共古谷固官关光广贵桂滚郭果国海"
    "汉豪合河亨宏洪侯胡华怀惠及加家甲贾坚建江姜将交角教觉洁结金津锦京井景九久居举均君俊开康考可"
    "空孔昆来赖蓝浪劳老乐累冷黎礼理力历立利连联良列烈灵岭令留刘流路露律马满毛茂美门孟密棉苗民敏"
    "明摩墨木目那拿南内年念纽农奴女派盘配朋皮片平坡朴奇其琪祺千谦前强乔切且茄勤清庆求区却确群然"
    "壤热人日容如三色僧山善尚绍舍申深升生圣胜施诗什史士舒司思四孙太台谭特腾提天铁通同桐土团拖完"
    "万王威卫温文吾五伍武悉喜先贤相香向项肖辛新欣兴雄休修许宣学雪牙严岩延羊阳杨洋样尧叶也一义意"
    "因音银印永勇优友有于玉元原悦越云杂载再占章正支芝知直志治中忠周洲州主助追准子足尊左作差冲赛"
)
_SURNAMES = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖萧田董袁潘于蒋蔡余杜叶程"
    "苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦付傅方白邹孟熊秦邱江尹薛闫阎段雷侯龙史陶黎贺顾毛"
    "郝龚邵万钱严覃武戴莫孔向汤常温康施文牛樊葛邢安齐易乔伍庞颜倪庄聂章鲁岳翟殷詹申欧耿关兰焦俞"
    "左柳甘祝包宁尚符舒阮柯纪梅童凌毕单季裴霍涂成苗谷盛曲翁冉骆蓝路游辛靳管柴蒙鲍华喻祁蒲房滕屈"
    "饶解牟艾尤阳时穆农司卓古吉缪简车项连芦麦褚娄窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂全佟应臧闵苟"
    "邬边卞姬师和仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩明佘池查麻苑迟邝习薄栗令"
)
_COST_FOR_EITHER, _COST_FOR_MEANING, _COST_UNMARKED = 0.8, 3.5, 2.6
_COST_NOT_TIBETAN, _COST_NOT_FOREIGN = 1.5, 0.7
_FULL_NAME_COSTS = {2: 4.0, 3: 0.7, 4: 4.5}
"""By length: many ordinary words of two characters begin with a surname."""

# The sounds are those of `phonetics`.
_ONSETS = {
    "": "_ ng:.5 W:.5", "b": "p b V ph:2", "p": "ph p:1 b:1.5", "m": "m", "f": "f ph:1",
    "d": "t d th:2 dr:2", "t": "th t:1 d:1.5", "n": "n ny:.5 ng:2", "l": "l lh:.3 r:1 n:1.2",
    "g": "k g kh:2", "k": "kh k:1 g:1.5", "h": "h lh:1.5 p:2", "j": "j c ky gy ch:2 k:2 g:2",
    "q": "ch khy j:.7 c:1 ky:1.5 gy:1.5", "x": "sh zh s:2", "zh": "tr dr c:1.2 j:1.2 thr:2",
    "ch": "thr ch:.3 tr:1 dr:1.5 tsh:1.5", "sh": "sh hr zh:.7 sr:1", "r": "r dz:2.5",
    "z": "ts dz z:.5 tsh:1", "c": "tsh ts:1", "s": "s z sr:.3", "y": "y W:1.5 _:1.5",
    "w": "w W V _:.3 ng:1.5 b:2 p:2",
}  # fmt: skip
_OPEN = "_ ས:.2 ག:.3 ད:.3 ལ:.3 ར:.4 བ:.4 འི:1 འུ:1 ན:1.3 མ:2 ང:2"
_N = "ན མ:.3 ང:1 ལ:1 ས:2 ད:2 ར:1.5 ག:2"
_NG = "ང མ:.5 ན:.5 ལ:1.5 ག:2 བ:2"
_I, _U, _E, _O = "\u0f72", "\u0f74", "\u0f7a", "\u0f7c"
_VOWELS = {
    "a": "_", "ai": f"{_E} _:.5", "an": f"_ {_E}:.7 {_O}:2", "ang": f"_ {_O}:1.5",
    "ao": f"{_O} _:.7", "e": f"{_E} _:1 {_O}:1 {_I}:1.2 {_U}:1.5", "ei": f"{_E} _:1 {_O}:1 {_I}:1",
    "en": f"{_E} {_I}:.3 {_U}:.7 {_O}:.7 _:1", "i": f"{_I} {_E}:.7 {_U}:1 _:2",
    "ia": "_", "ian": f"_ {_E}:.3", "iao": f"{_O} _:1", "ie": f"{_E} _:.5",
    "in": f"{_I} {_E}:.7 _:1 {_U}:1.5", "iu": f"{_U} {_O}:.7 {_I}:1.5", "o": f"{_O} {_U}:1 _:2",
    "ong": f"{_O} {_U}", "ou": f"{_O} {_U}:.3 {_E}:1.5", "u": f"{_U} {_O}:.7", "ua": "_",
    "uan": f"{_O} _:1 {_U}:1", "ue": f"{_O} {_E}:1 {_U}:1", "ui": f"{_U} {_O}:.3 {_E}:1.5",
    "un": f"{_U} {_O}:.3",
}  # fmt: skip
_SAME_VOWEL = {
    "eng": "en", "iang": "ang", "ing": "in", "iong": "ong", "uai": "ai", "uang": "uan", "uo": "o",
    "v": "u", "ve": "ue",
}  # fmt: skip
_CODAS = {
    "尔": "ར ལ:.3 _:1.5", "日": "ར:.5 ས:1", "勒": "ལ:.5", "姆": "མ",
    "木": "མ", "布": "བ:.5", "卜": "བ _:1",
    "普": "བ:.5", "克": "ག", "格": "ག:.7", "斯": "ས:.5", "恩": "ན", "德": "ད:1", "特": "ད:1",
}  # fmt: skip
"""Characters that may write only the last letter of the syllable before them."""
_UNWRITTEN_CODAS = "_ ར:1.5 ལ:2 ག:2"
_SANSKRIT = {"ཀརྨ": ("gama", "kama"), "པདྨ": ("baima", "bama", "banma", "beima", "wanma")}
_DEAREST = 4.0


@cache
def _table() -> str:
    return (_DATA / "pinyin.tsv").read_text("utf-8").split("\n", 2)[2]


@cache
def _customs() -> dict[str, str]:
    lines = (_DATA / "transcriptions.tsv").read_text("utf-8").splitlines()[1:]
    rows = (line.split("\t") for line in lines)
    return {character: syllables for characters, syllables in rows for character in characters}


def pinyin(character: str) -> tuple[str, str] | None:
    """The initial and the final; None for a rare character, or for anything else."""
    table = _table()
    if len(character) != 1 or character.isascii() or (place := table.find(character)) < 0:
        return None
    said = table[table.rfind("\n", 0, place) + 1 : table.rfind("\t", 0, place)]
    match = _PINYIN.fullmatch(said)
    return (match[1], match[2]) if match else None


def name_costs(characters: Sequence[str]) -> tuple[float, float]:
    """How unlikely these are to write a Tibetan name, and how unlikely to write another."""
    foreign = not _FOR_FOREIGN_SOUND.isdisjoint(characters)
    cost = 0 if foreign or not _FOR_SOUND.isdisjoint(characters) else _COST_UNMARKED
    cost += sum(
        _COST_FOR_EITHER
        if character in _FOR_EITHER or character in _customs()
        else _COST_FOR_MEANING
        for character in characters
        if character not in _FOR_SOUND and character not in _FOR_FOREIGN_SOUND
    )
    chinese = _FULL_NAME_COSTS.get(len(characters), inf) if characters[0] in _SURNAMES else inf
    if foreign:
        return cost + _COST_NOT_TIBETAN, min(cost, chinese)
    return cost, min(cost + _COST_NOT_FOREIGN, chinese)


def transcribed_keys(characters: str) -> Iterator[tuple[str, float]]:
    """The `phonetic_keys` of the syllables that one character, or two, may write, with costs."""
    if not (said := pinyin(characters[0])):
        return
    initial, final = said
    codas = _NG if final.endswith("ng") else _N if final.endswith("n") else _OPEN
    for onset, onset_cost in priced(_ONSETS[initial]):
        for vowel, vowel_cost in priced(_VOWELS.get(_SAME_VOWEL.get(final, final), "")):
            for coda, cost in priced(_CODAS.get(characters[1], "") if characters[1:] else codas):
                if (cost := onset_cost + vowel_cost + cost) <= _DEAREST:
                    yield f"{onset or '_'}-{vowel}{coda}", cost


def borrowed_syllables(characters: str) -> Iterator[tuple[str, float]]:
    """How Tibetan may write one character, or two, of a Chinese or foreign name as a syllable."""
    codas = _CODAS.get(characters[1]) if characters[1:] else _UNWRITTEN_CODAS
    if codas and (said := pinyin(characters[0])):
        yield from pinyin_syllables(*said, codas)


def customary_syllables(characters: str) -> list[str]:
    """What one character, or two, usually write in a Tibetan name."""
    if len(characters) == 1:
        return _customs().get(characters, "").split()
    said = "".join("".join(pinyin(character) or ()) for character in characters)
    sanskrit = [name for name, spellings in _SANSKRIT.items() if said in spellings]
    closed = tuple(letter for letter, _ in priced(_CODAS.get(characters[1], "")) if letter)
    return sanskrit + [
        found for found in customary_syllables(characters[0]) if found.endswith(closed)
    ]
