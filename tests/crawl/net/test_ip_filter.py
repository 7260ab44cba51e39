"""Judgements on addresses. Nothing here opens a socket."""

import random
from ipaddress import ip_address

import pytest

from tshol.crawl.net.ip_filter import IpFilter, RangeSet, parse_range
from tshol.errors import TsholError


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.2",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.0.9",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "::",
        "fe80::1%eth0",
        "fd00::1",
        "fec0::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
        "::10.0.0.1",
    ],
)
def test_addresses_that_are_not_public(address):
    assert "not a public address" in IpFilter(["127.0.0.1", "example.org"]).refusal(address)


@pytest.mark.parametrize(
    "address", ["93.184.0.1", "2400:1234::1", "::ffff:93.184.0.1", "127.0.0.1", "::1"]
)
def test_public_and_given_addresses_pass(address):
    assert IpFilter(["localhost"]).refusal(address) is None


@pytest.mark.parametrize(
    "typed",
    [
        "192.0.2.0/24",
        " 192.0.2.77 / 24",
        "192.0.2.0/255.255.255.0",
        "192.0.2.0-192.0.2.255",
        "192.0.2.*",
        "192.000.002.000 – 192.000.002.255",
        "１９２.０.２.０～192。0。2。255",
        "192.0.2.0 192.0.2.255",
    ],
)
def test_a_range_as_people_type_it(typed):
    assert parse_range(typed) == (ip_address("192.0.2.0"), ip_address("192.0.2.255"))


@pytest.mark.parametrize(
    "typed", ["", "192.0.2", "192.0.2.9-192.0.2.1", "192.0.2.1-::1", "192.*.2.1", "::/200"]
)
def test_a_bad_range_is_named(typed):
    with pytest.raises(TsholError, match="'"):
        parse_range(typed)


def test_a_range_set_agrees_with_a_scan():
    rng = random.Random(3)
    for _ in range(100):
        ends = [sorted(rng.sample(range(60), 2)) for _ in range(rng.randint(0, 5))]
        held = RangeSet((ip_address(first), ip_address(last)) for first, last in ends)
        for number in range(60):
            assert (ip_address(number) in held) == any(a <= number <= b for a, b in ends)
            assert ip_address(f"::{number:x}") not in held
