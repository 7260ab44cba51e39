"""Tesseract, with its model for Tibetan."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tesserocr import PSM, RIL, PyTessBaseAPI, iterate_level

DPI = 300
Pixels = NDArray[np.uint8]
"""Rows of grey values, black on white."""


class Character(NamedTuple):
    text: str
    middle: float
    starts_word: bool = False


class OcrLine(NamedTuple):
    text: str
    confidence: float
    left: int
    top: int
    right: int
    bottom: int


@cache
def _tesseract() -> Any:
    api = PyTessBaseAPI(path=str(Path(__file__).parent / "tessdata"), lang="bod")
    api.SetVariable("tessedit_do_invert", "0")
    # It would take lines that are full of tshegs for specks of dirt.
    api.SetVariable("textord_noise_rejrows", "0")
    api.SetVariable("textord_noise_rejwords", "0")
    return api


def _recognise(image: Pixels, mode: int, level: int) -> Iterator[Any]:
    """Tesseract's cursor, at each thing of that level which it has found."""
    height, width = image.shape
    api = _tesseract()
    api.SetPageSegMode(mode)
    api.SetImageBytes(image.tobytes(), width, height, 1, width)
    api.SetSourceResolution(DPI)
    api.Recognize()
    if (cursor := api.GetIterator()) is not None:
        yield from (found for found in iterate_level(cursor, level) if not found.Empty(level))


def read_line(image: Pixels) -> list[Character]:
    characters = []
    for found in _recognise(image, PSM.RAW_LINE, RIL.SYMBOL):
        left, _, right, _ = found.BoundingBox(RIL.SYMBOL)
        text = found.GetUTF8Text(RIL.SYMBOL)
        characters.append(Character(text, (left + right) / 2, found.IsAtBeginningOf(RIL.WORD)))
    return characters


def read_page(image: Pixels, *, as_one_block: bool) -> list[OcrLine]:
    level = RIL.TEXTLINE
    return [
        OcrLine(
            found.GetUTF8Text(level).strip(), found.Confidence(level), *found.BoundingBox(level)
        )
        for found in _recognise(image, PSM.SINGLE_BLOCK if as_one_block else PSM.AUTO, level)
    ]
