"""Input of an exact size."""

import random
from itertools import accumulate, product

MB = 1 << 20
SYLLABLES = [
    *"པ བ ལ དང ནས ཀྱི པའི མ ནི དེ བོད ཡིན".split(),
    *map("".join, product("ཀཁགཅཆཏཐདནཔཕབམཙཞཟརལཤས", "ིེོུ", ["", *"གངདནབམརལས"])),
]
"""The commonest first."""
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(SYLLABLES) + 1)))


def tibetan(clauses: int, seed: int = 0) -> str:
    rng = random.Random(seed)
    drawn = (rng.choices(SYLLABLES, cum_weights=_WEIGHTS, k=9) for _ in range(clauses))
    return "".join("་".join(clause) + "། " for clause in drawn)


def chinese(length: int) -> str:
    characters = [chr(0x4E00 + rank) for rank in range(4000)]
    weights = [1 / rank for rank in range(1, len(characters) + 1)]
    return "".join(random.Random(0).choices(characters, weights, k=length))


def filled(size: int, unit: str, head: str = "", tail: str = "") -> bytes:
    """`unit` repeated between `head` and `tail`, and padded with spaces."""
    room = size - len(head.encode()) - len(tail.encode())
    return (
        head.encode() + (unit.encode() * (room // len(unit.encode()))).ljust(room) + tail.encode()
    )


def json_line(size: int, unit: str) -> bytes:
    return filled(size, unit, '{"url": "https://example.org/", "text": "ལྷ་ས། ', '"}\n')


def html(size: int, unit: str) -> bytes:
    return filled(size, unit, f"<!doctype html><meta charset=utf-8><p>{tibetan(20)}")


def wet_record(size: int) -> bytes:
    head = (
        "WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: https://example.org/\r\n"
        f"Content-Type: text/plain\r\nContent-Length: {size}\r\n\r\n"
    )
    return head.encode() + filled(size, tibetan(2000) + "\n") + b"\r\n\r\n"


def sitemap(urls: list[str], kind: str = "url") -> str:
    root = "urlset" if kind == "url" else "sitemapindex"
    return f"<{root}>{''.join(f'<{kind}><loc>{url}</loc></{kind}>' for url in urls)}</{root}>"
