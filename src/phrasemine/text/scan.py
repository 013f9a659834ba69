"""The tokenizer: UTF-8 bytes to the start, end and token of each word."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from phrasemine.runtime.kernels import (
    Array,
    inlined,
    kernel,
    load_eight,
    mix,
    signed,
    trailing_zeros,
)
from phrasemine.text import characters as c
from phrasemine.text.characters import character_at
from phrasemine.text.gaps import read_gap
from phrasemine.text.token import (
    GAP_ATTACHED,
    GAP_HYPHEN,
    GAP_SLASH,
    PLAIN_TOKEN,
    gap_of,
    spelling_of,
    token_of,
    with_spelling,
)
from phrasemine.text.unspaced import inner_breaks
from phrasemine.text.words import word_end

# An update cuts the whole text into words again if its index was made by other rules.
TOKENIZER = f"2, Unicode {unicodedata.unidata_version}"
_EACH_BYTE = 0x0101010101010101
_HIGH_BITS = 0x80 * _EACH_BYTE - (1 << 64)
_SPACE, _DOT = b" ."
_UNBROKEN = (
    1  # as a spelling, it stands for a run of a script without spaces, until it is cut into words
)


class Scanned(NamedTuple):
    """Byte ranges, and tokens that have no spelling yet. An empty word closes each field."""

    starts: Array
    ends: Array
    tokens: Array


@inlined
def _leading_letters(eight: int) -> int:
    """How many of eight bytes, from the first on, are ASCII letters."""
    small = eight & 0x7F * _EACH_BYTE | 0x20 * _EACH_BYTE
    from_a, past_z = mix(_EACH_BYTE, 0x80 - 97, small), mix(_EACH_BYTE, 0x80 - 123, small)
    return trailing_zeros((~from_a | past_z | eight) & _HIGH_BITS) >> 3


@kernel
def _scan(text: Array, at: int, stop: int, starts: Array, ends: Array, found: Array) -> int:
    """Fill in the words of whole fields from `at` to `stop`, and return how many there are."""
    size = 0
    start = at
    while at < stop:
        letters = _leading_letters(load_eight(text, at + 1))
        if text[at] == _SPACE and letters > 0 and start < at and text[at - 1] != _DOT:
            start, token = at + 1, PLAIN_TOKEN
            at = start + letters
            if letters == 8:
                at += _leading_letters(load_eight(text, at))
            kind = c.LOWER
        else:
            start, token = read_gap(text, start, at)
            kind, at = character_at(text, start)
            if kind <= c.UPPER:
                at += _leading_letters(load_eight(text, at))
        if kind <= c.DIGIT:
            if text[at] != _SPACE:
                at, is_mail = word_end(text, start, at)
                # Take back the parts of an address such as john.smith@example.org.
                while (
                    is_mail
                    and GAP_HYPHEN <= gap_of(token) < GAP_SLASH
                    and ends[size - 1] == start - 1
                ):
                    size -= 1
                    start = starts[size]
                    token = signed(found[size])
        elif kind == c.APOSTROPHE:
            at += 1
        elif kind == c.UNSPACED and text[start] >= 128:  # an entity stays a word by itself
            token = with_spelling(token, _UNBROKEN)
            while text[at] >= 128 and character_at(text, at)[0] == c.UNSPACED:
                at = character_at(text, at)[1]
        starts[size] = start
        ends[size] = at
        found[size] = token
        size += 1
        if kind == c.END:
            start = at = at + 1
    return size


def scan(text: Array, start: int, stop: int) -> Scanned:
    """The words of the fields in a byte range of a buffer made by `pad`."""
    most = stop - start
    words = Scanned(np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most, np.uint32))
    size = _scan(text, start, stop, *words)
    words = Scanned(words.starts[:size], words.ends[:size], words.tokens[:size])
    has_unbroken = spelling_of(np.bitwise_or.reduce(words.tokens)) == _UNBROKEN
    return _with_breaks(text, words) if has_unbroken else words


def _with_breaks(text: Array, words: Scanned) -> Scanned:
    runs = np.flatnonzero(spelling_of(words.tokens) == _UNBROKEN)
    breaks = inner_breaks(text, words.starts[runs], words.ends[runs])
    after = words.starts.searchsorted(breaks)
    return Scanned(
        np.insert(words.starts, after, breaks),
        np.insert(words.ends, after - 1, breaks),
        np.insert(
            with_spelling(words.tokens, 0), after, token_of(GAP_ATTACHED, False, False, False)
        ),
    )


def pad(parts: Iterable[bytes], ends: Array | Sequence[int]) -> Array:
    """A buffer to scan, from fields that end at the given offsets.

    Each part has one or more, joined by one byte.
    """
    text = np.empty(ends[-1] + c.PADDING, np.uint8)
    size = 0
    for part in parts:
        text[size : size + len(part)] = np.frombuffer(part, np.uint8)
        size += len(part) + 1
    text[ends[-1] :] = c.END_BYTE
    text[ends] = c.END_BYTE
    return text


def split_words(text: str) -> tuple[list[str], list[int]]:
    """The words of a short text as written, and the gap before each."""
    encoded = text.encode(errors="replace")
    words = scan(pad([encoded], [len(encoded)]), 0, len(encoded) + 1)
    spans = zip(words.starts[:-1].tolist(), words.ends[:-1].tolist(), strict=True)
    return [encoded[start:end].decode() for start, end in spans], gap_of(words.tokens[:-1]).tolist()
