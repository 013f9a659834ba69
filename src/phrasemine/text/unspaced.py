"""Word breaks for scripts that write none: Chinese, Japanese, Thai and their neighbours."""

import re
from itertools import chain

import numpy as np
import polars as pl

from phrasemine.runtime.kernels import Array, offsets_of
from phrasemine.text.characters import UNSPACED_BLOCKS

_RANGES = "".join(f"{chr(first)}-{chr(end - 1)}" for first, end in UNSPACED_BLOCKS)
_LETTER = f"[{_RANGES}\U00020000-\U0003ffff]"
_SPACE_BESIDE = re.compile(f"(?<={_LETTER}) | (?={_LETTER})")


def without_spaces(phrases: str) -> str:
    if phrases.isascii() or not pl.Series([phrases]).str.contains(_LETTER).item():
        return phrases
    return _SPACE_BESIDE.sub("", phrases)


def inner_breaks(text: Array, starts: Array, ends: Array) -> Array:
    """The offsets inside some runs of bytes at which ICU's dictionaries start a word."""
    from icu4py.breakers import WordBreaker

    view = text.data
    joined = b"\n".join(
        [view[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    )
    spans = np.fromiter(
        chain.from_iterable(WordBreaker(joined.decode(), "und").segments()), np.int64
    )
    # ICU counts UTF-16 units, of which a character of four bytes has two.
    encoded = np.frombuffer(joined, np.uint8)
    leads = np.flatnonzero(encoded & 0xC0 != 0x80)
    breaks = leads.repeat(1 + (encoded[leads] >= 0xF0))[spans[::2]]
    firsts = offsets_of(ends - starts + 1)
    run = firsts.searchsorted(breaks, side="right") - 1
    offsets = breaks - firsts[run] + starts[run]
    return offsets[(offsets > starts[run]) & (offsets < ends[run])]
