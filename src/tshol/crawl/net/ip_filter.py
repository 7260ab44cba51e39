"""IP ranges, and the filter that keeps the crawler off addresses that it must not reach."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from tshol.errors import TsholError
from tshol.store.crawl.ranges import RangeRecord, Use

Address = IPv4Address | IPv6Address
Span = tuple[Address, Address]

_BETWEEN = re.compile(r"[-~\u2010-\u2015\s]+")
_LEADING_ZEROS = re.compile(r"(?<![0-9])0+(?=[0-9])")
_TRANSLATED = (ip_network("64:ff9b::/96"), ip_network("::ffff:0:0/96"))
_LOOPBACK = ("127.0.0.1", "::1")


def parse_range(typed: str) -> Span:
    """One address, a CIDR block, 10.1.*.*, or the first and last address with a dash between."""
    text = unicodedata.normalize("NFKC", typed).replace("。", ".").strip()
    if ":" not in text:
        text = _LEADING_ZEROS.sub("", text)
    try:
        if "/" in text:
            network = ip_network("".join(text.split()), strict=False)
            return network[0], network[-1]
        ends = _BETWEEN.split(text)
        if len(ends) > 2 or re.search(r"\*\.[0-9]", text):
            raise ValueError
        first, last = (
            ip_address(ends[0].replace("*", "0")),
            ip_address(ends[-1].replace("*", "255")),
        )
    except ValueError:
        raise TsholError(
            f"{typed!r} is not an IP range. Write 192.0.2.0/24 or 192.0.2.1-192.0.2.99."
        ) from None
    if first.version != last.version:
        raise TsholError(f"{typed!r} mixes IPv4 and IPv6.")
    if int(first) > int(last):
        raise TsholError(f"{typed!r} ends before it starts.")
    return first, last


def span_of(record: RangeRecord) -> Span:
    return ip_address(record.first), ip_address(record.last)


def real_address(text: str) -> Address:
    """The address that a packet ends up at: IPv4 inside IPv6 counts as IPv4."""
    address = ip_address(text.partition("%")[0])
    if isinstance(address, IPv4Address):
        return address
    if any(address in network for network in _TRANSLATED):
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.sixtofour or address


def _number(address: Address) -> int:
    return int(address) + (0 if address.version == 4 else 1 << 32)


class RangeSet:
    def __init__(self, spans: Iterable[Span]) -> None:
        self._firsts: list[int] = []
        self._lasts: list[int] = []
        for first, last in sorted((_number(first), _number(last)) for first, last in spans):
            if self._lasts and first <= self._lasts[-1]:
                self._lasts[-1] = max(self._lasts[-1], last)
            else:
                self._firsts.append(first)
                self._lasts.append(last)

    def __bool__(self) -> bool:
        return bool(self._firsts)

    def __contains__(self, address: Address) -> bool:
        place = bisect_right(self._firsts, _number(address))
        return place > 0 and _number(address) <= self._lasts[place - 1]


def named_ranges(names: Iterable[str], registry: list[RangeRecord]) -> RangeSet:
    """Each name is one from the registry, or a range written out."""
    spans: list[Span] = []
    for name in names:
        known = [span_of(record) for record in registry if record.name.lower() == name.lower()]
        try:
            spans += known or [parse_range(name)]
        except TsholError:
            raise TsholError(
                f"{name!r} is neither an IP range nor a name in `tshol ranges list`."
            ) from None
    return RangeSet(spans)


class IpFilter:
    """Public addresses pass; others only if the operator gave them as a site or allowed them."""

    def __init__(self, given_hosts: Iterable[str] = (), registry: Iterable[RangeRecord] = ()):
        spans: dict[str, list[Span]] = {use: [] for use in Use}
        for record in registry:
            spans[record.use].append(span_of(record))
        for host in given_hosts:
            for name in _LOOPBACK if host == "localhost" else [host.strip("[]")]:
                try:
                    spans[Use.ALLOW].append((real_address(name), real_address(name)))
                except ValueError:
                    continue
        self._allowed = RangeSet(spans[Use.ALLOW])
        self._denied = RangeSet(spans[Use.DENY])
        self._only = RangeSet(spans[Use.ONLY])

    def refusal(self, text: str) -> str | None:
        address = real_address(text)
        if address in self._denied:
            return f"{address} is in a denied IP range"
        if self._only and address not in self._only:
            return f"{address} is outside the IP ranges that the crawl keeps to"
        if not is_public(address) and address not in self._allowed:
            return f"{address} is not a public address (`tshol ranges add --allow` permits one)"
        return None


def is_public(address: Address) -> bool:
    site_local = isinstance(address, IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_multicast or address.is_reserved or site_local)
