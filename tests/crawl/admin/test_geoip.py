import random
import struct
from ipaddress import ip_address, ip_network

import pytest

from tshol.crawl.admin.geoip import region_spans
from tshol.crawl.admin.qqwry import read_qqwry
from tshol.errors import TsholError


def qqwry():
    """Six ranges, one for each way in which a record can give its two strings."""
    data, index = bytearray(8), bytearray()

    def put(content):
        data.extend(content)
        return len(data) - len(content)

    def text(value):
        return value.encode("gbk") + b"\0"

    def to(kind, offset):
        return bytes([kind]) + offset.to_bytes(3, "little")

    lhasa = put(text("西藏拉萨市"))
    telecom = put(text("电信"))
    indirect = put(to(2, lhasa) + to(2, telecom))
    bodies = [
        text("北京市") + text("联通"),
        to(1, lhasa),
        to(2, lhasa) + text("移动"),
        to(1, indirect),
        text("青海省") + to(1, telecom),
        text("西藏日喀则") + to(2, 0),
    ]
    for number, body in enumerate(bodies):
        first = int(ip_address(f"192.0.2.{number * 10}"))
        record = put(struct.pack("<I", first + 9) + body)
        index += struct.pack("<I", first) + record.to_bytes(3, "little")
    data[:8] = struct.pack("<II", len(data), len(data) + len(index) - 7)
    return bytes(data + index)


def encoded(value):
    """MaxMind's data format, for small values."""
    if isinstance(value, str):
        return bytes([2 << 5 | len(value.encode())]) + value.encode()
    if isinstance(value, dict):
        return bytes([7 << 5 | len(value)]) + b"".join(
            encoded(k) + encoded(v) for k, v in value.items()
        )
    if isinstance(value, list):
        return bytes([len(value), 4]) + b"".join(map(encoded, value))
    bits, number = value
    return {16: b"\xa2", 32: b"\xc4", 64: b"\x08\x02"}[bits] + number.to_bytes(bits // 8)


def mmdb(networks):
    nodes, data = [[None, None]], b""
    for typed, record in networks.items():
        network, node = ip_network(typed), nodes[0]
        length = network.prefixlen + (96 if network.version == 4 else 0)
        *path, last = map(int, f"{int(network[0]):0128b}"[:length])
        for bit in path:
            if node[bit] is None:
                node[bit] = len(nodes)
                nodes.append([None, None])
            node = nodes[node[bit]]
        node[last] = (len(data),)
        data += encoded(record)

    def pointer(target):
        return (
            len(nodes)
            if target is None
            else target
            if type(target) is int
            else len(nodes) + 16 + target[0]
        )

    metadata = {
        "node_count": (32, len(nodes)),
        "record_size": (16, 24),
        "ip_version": (16, 6),
        "database_type": "Test",
        "languages": ["en"],
        "binary_format_major_version": (16, 2),
        "binary_format_minor_version": (16, 0),
        "build_epoch": (64, 1),
        "description": {"en": "Test"},
    }
    tree = b"".join(pointer(target).to_bytes(3) for node in nodes for target in node)
    return tree + bytes(16) + data + b"\xab\xcd\xefMaxMind.com" + encoded(metadata)


def spans(tmp_path, data, region):
    (tmp_path / "database").write_bytes(data)
    return [f"{first}-{last}" for first, last in region_spans(tmp_path / "database", region)]


def test_qqwry_redirect_records():
    assert [label for _, _, label in read_qqwry(qqwry(), "test")] == [
        *("北京市", "西藏拉萨市", "西藏拉萨市", "西藏拉萨市", "青海省", "西藏日喀则")
    ]


def test_a_region_in_qqwry(tmp_path):
    assert spans(tmp_path, qqwry(), "西藏") == ["192.0.2.10-192.0.2.39", "192.0.2.50-192.0.2.59"]
    with pytest.raises(TsholError, match="no region called"):
        spans(tmp_path, qqwry(), "云南")


@pytest.mark.parametrize("region", ["tibet", "西藏", "XZ"])
def test_a_region_in_maxminds_format(tmp_path, region):
    names = {"en": "Tibet Autonomous Region", "zh-CN": "西藏自治区"}
    tibet = {"subdivisions": [{"iso_code": "XZ", "names": names}]}
    other = {"country": {"names": {"en": "Bhutan"}}, "registered_country": {"iso_code": "XZ"}}
    data = mmdb({"192.0.2.0/25": tibet, "192.0.2.128/25": other, "2001:db8::/126": tibet})
    assert spans(tmp_path, data, region) == ["192.0.2.0-192.0.2.127", "2001:db8::-2001:db8::3"]


@pytest.mark.parametrize(
    "data", [b"", b"<html>not a database</html>", qqwry()[:-9], b"\xab\xcd\xefMaxMind.com"]
)
def test_another_kind_of_file_is_named(tmp_path, data):
    with pytest.raises(TsholError, match="database"):
        spans(tmp_path, data, "西藏")


def test_a_redirect_to_itself_ends():
    data = struct.pack("<III", 16, 16, 9) + b"\1\x0c\0\0" + struct.pack("<I", 0) + b"\x08\0\0"
    with pytest.raises(TsholError, match="go round"):
        list(read_qqwry(data, "test"))


def test_a_damaged_qqwry_is_read_or_refused_but_never_crashes():
    rng, whole, refused = random.Random(7), qqwry(), 0
    for _ in range(5000):
        data = bytearray(whole[: rng.choice([len(whole), len(whole), rng.randint(1, len(whole))])])
        for _ in range(rng.randint(1, 5)):
            data[rng.randrange(len(data))] = rng.choice([0, 1, 2, 255, rng.randrange(256)])
        try:
            assert all(first <= last for first, last, _ in read_qqwry(bytes(data), "test"))
        except TsholError:
            refused += 1
    assert 1000 < refused < 5000


def last_bytes(found):
    return [n for span in found for n in range(*(int(a.split(".")[3]) for a in span.split("-")), 2)]


WORDINGS = [
    ("西藏拉萨市城关区", "中国–西藏–拉萨–城关区"),
    ("陕西省咸阳市", "中国–陕西–咸阳"),
    ("上海市西藏南路", "中国–上海–上海–西藏南路"),
    ("青海省海南州共和县", "中国–青海–海南藏族自治州–共和县"),
    ("海南省海口市", "中国–海南–海口"),
    ("青海省黄南州河南县", "中国–青海–黄南藏族自治州–河南蒙古族自治县"),
    ("河南省郑州市", "中国–河南–郑州"),
    ("内蒙古包头市", "中国–内蒙古–包头"),
    ("蒙古乌兰巴托", "蒙古–乌兰巴托"),
    ("印度西孟加拉邦加尔各答", "印度–西孟加拉邦–加尔各答"),
    ("印度尼西亚雅加达", "印度尼西亚–雅加达"),
    ("英属印度洋领地", "英属印度洋领地"),
    ("孟加拉达卡", "孟加拉国–达卡"),
    ("甘肃省兰州市城关区", "中国–甘肃–兰州–城关区"),
]


@pytest.mark.parametrize("wording", [0, 1])
@pytest.mark.parametrize(
    ("regions", "rows"),
    [
        (
            ["西藏", "西藏自治区", "拉萨", "拉萨市", "西藏拉萨", "中国–西藏–拉萨", "西藏 城关区"],
            [0],
        ),
        (["印度", "India", "西孟加拉邦"], [9]),
        (["印度尼西亚", "印尼"], [10]),
        (["孟加拉", "孟加拉国"], [12]),
        (["海南", "海南省"], [4]),
        (["海南州", "海南藏族自治州", "青海海南"], [3]),
        (["河南"], [6]),
        (["河南县"], [5]),
        (["蒙古"], [8]),
        (["青海"], [3, 5]),
        (["城关区"], [0, 13]),
        (["中国"], [0, 1, 2, 3, 4, 5, 6, 7, 13]),
    ],
)
def test_a_region_is_a_place_and_not_any_text_in_qqwry(tmp_path, wording, regions, rows):
    data, index = bytearray(8), b""
    for number, place in enumerate(WORDINGS):
        index += struct.pack("<I", 2 * number) + len(data).to_bytes(3, "little")
        data += struct.pack("<I", 2 * number + 1)
        data += f"{place[wording]}\0西藏民族大学印度中心\0".encode("gbk")
    data[:8] = struct.pack("<II", len(data), len(data) + len(index) - 7)
    for region in regions:
        assert last_bytes(spans(tmp_path, bytes(data + index), region)) == [2 * n for n in rows]


def named(code, english, chinese="某地"):
    return {"iso_code": code, "names": {"en": english, "zh-CN": chinese}}


INDIA = named("IN", "India", "印度")
RECORDS = [
    {"country": INDIA, "subdivisions": [named("HP", "Himachal Pradesh")]},
    {"country": named("ID", "Indonesia", "印度尼西亚"), "subdivisions": [named("BT", "Banten")]},
    {"country": named("US", "United States"), "subdivisions": [named("IN", "Indiana")]},
    {"country_code": "BT"},
    {"country": named("US", "United States"), "city": {"names": {"en": "India Hook"}}},
    {"country": INDIA, "subdivisions": [named("PB", "Punjab")]},
    {"country_code": "PK", "state1": "Punjab"},
    {"continent": {"code": "NA"}, "country": named("MX", "Mexico")},
    {"country": named("NA", "Namibia")},
]


@pytest.mark.parametrize(
    ("region", "rows"),
    [
        *((india, [0, 5]) for india in ("印度", "india", "IN")),
        *((bhutan, [3]) for bhutan in ("BT", "Bhutan", "不丹")),
        ("Himachal", [0]),
        ("Punjab", [5, 6]),
        ("Pakistan/Punjab", [6]),
        ("US/IN", [2]),
        ("NA", [8]),
    ],
)
def test_a_name_means_the_largest_place_in_maxminds_format(tmp_path, caplog, region, rows):
    data = mmdb({f"192.0.2.{2 * n}/31": record for n, record in enumerate(RECORDS)})
    assert last_bytes(spans(tmp_path, data, region)) == [2 * n for n in rows]
    assert ("takes India/Punjab, PK/Punjab" in caplog.text) == (region == "Punjab")
