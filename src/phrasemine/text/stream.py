"""Fields of text to a stream of tokens, with the spellings and gaps that give the text back."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from phrasemine.runtime import limits
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import (
    Array,
    inlined,
    kernel,
    load_eight,
    offsets_of,
    prefetch,
    scrambled,
    signed,
    unsigned,
)
from phrasemine.text.characters import END_BYTE, first_bytes
from phrasemine.text.scan import Scanned, pad, scan
from phrasemine.text.token import MOST_SPELLINGS, has_plain_gap, spelling_of, with_spelling

_BATCH_BYTES = 1 << 17  # small enough for a batch's words to stay in the cache
_HEAD, _TAIL, _SPAN, _USES = range(4)  # columns of a spelling's entry
_HASH = 2  # in a word's key, which starts as an entry does
_SIZE = (1 << 32) - 1  # in a span, below the start
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(8)] + [-1], np.int64)
_AHEAD = 12


@dataclass(frozen=True)
class Stream:
    tokens: Array
    field_starts: Array  # in tokens
    field_hashes: Array  # of each field's words as written
    spellings: pl.Series  # by id
    uses: Array  # of each spelling
    gaps: Array  # every gap but a plain space, each closed by END_BYTE
    gap_starts: Array  # of each field


@inlined
def _same_rest(text: Array, first: int, second: int, size: int) -> bool:
    for offset in range(16, size, 8):
        difference = load_eight(text, first + offset) ^ load_eight(text, second + offset)
        if first_bytes(difference, size - offset):
            return False
    return True


@inlined
def _hash_words(text: Array, words: Scanned, keys: Array) -> None:
    """A row for each word: its first eight bytes, the next eight, and its hash."""
    for word in range(len(words.starts)):
        start, size = words.starts[word], words.ends[word] - words.starts[word]
        head = load_eight(text, start) & _MASKS[unsigned(min(size, 8))]
        tail = load_eight(text, start + 8) & _MASKS[unsigned(min(max(size - 8, 0), 8))]
        mixed = scrambled(head, size)
        mixed = scrambled(tail, mixed) if size > 8 else mixed
        for offset in range(16, size, 8):
            mixed = scrambled(first_bytes(load_eight(text, start + offset), size - offset), mixed)
        keys[word, _HEAD] = head
        keys[word, _TAIL] = tail
        keys[word, _HASH] = mixed


@inlined
def _slot(mixed: int, slots: Array) -> int:
    return unsigned((mixed >> 32 & 0xFFFFFFFF) * len(slots) >> 32)


@kernel
def _intern(
    text: Array,
    words: Scanned,
    slots: Array,
    entries: Array,
    known: int,
    keys: Array,
    hashes: Array,
) -> int:
    """Add each word's spelling id to its token, and return the number of spellings known.

    `slots` is a hash table of ids plus one, with room for every word to be new. Words are hashed
    first, so that their slots and entries can be fetched ahead.
    """
    starts, ends, tokens = words
    _hash_words(text, words, keys)
    field = field_hash = 0
    for word in range(len(starts)):
        prefetch(slots, signed(_slot(keys[word + 2 * _AHEAD, _HASH], slots)))
        prefetch(entries, 4 * signed(slots[_slot(keys[word + _AHEAD, _HASH], slots)]) - 4)
        head = keys[word, _HEAD]
        tail = keys[word, _TAIL]
        mixed = keys[word, _HASH]
        start = starts[word]
        size = ends[word] - starts[word]
        slot = _slot(mixed, slots)
        while True:
            if slots[slot] == 0:
                entry = entries[unsigned(known)]
                known = known + 1
                entry[_HEAD] = head
                entry[_TAIL] = tail
                entry[_SPAN] = start << 32 | size
                slots[slot] = known
                break
            entry = entries[unsigned(slots[slot] - 1)]
            differs = entry[_HEAD] ^ head | entry[_TAIL] ^ tail | entry[_SPAN] & _SIZE ^ size
            if not differs and _same_rest(text, entry[_SPAN] >> 32, start, size):
                break
            slot = slot + unsigned(1) & unsigned(len(slots) - 1)
        entry[_USES] += 1
        tokens[word] = with_spelling(tokens[word], slots[slot] - 1)
        field_hash = scrambled(mixed, field_hash)
        if size == 0:
            hashes[field] = field_hash
            field, field_hash = field + 1, 0
    return known


@inlined
def _append(text: Array, start: int, end: int, copy: Array, size: int) -> int:
    """Add a range of bytes, closed by END_BYTE, and return the new size."""
    for at in range(start, end):
        copy[size + at - start] = text[at]
    copy[size + end - start] = END_BYTE
    return size + end - start + 1


@kernel
def _join_ranges(text: Array, starts: Array, ends: Array, copy: Array) -> None:
    size = signed(0)
    for part in range(len(starts)):
        size = _append(text, starts[part], ends[part], copy, size)


@kernel
def _keep(text: Array, at: int, words: Scanned, tokens: Array, gaps: Array, ends: Array) -> None:
    """Add the tokens and gaps of a batch that starts at byte `at`.

    `ends` has the sizes of both so far in its first row, and gets them after each field.
    """
    n_tokens = ends[0, 0]
    n_gaps = ends[0, 1]
    field = 0
    for word in range(len(words.tokens)):
        token = tokens[n_tokens + word] = words.tokens[word]
        if not has_plain_gap(token):
            n_gaps = _append(text, at, words.starts[word], gaps, n_gaps)
        at = words.ends[word]
        if spelling_of(token) == 0:
            field, at = field + 1, at + 1
            ends[field, 0], ends[field, 1] = n_tokens + word + 1, n_gaps


class _Spellings:
    """The distinct spellings of a text, numbered as they first appear after the empty one."""

    def __init__(self, text: Array) -> None:
        self.text, self.known = text, 1
        self.entries = np.zeros((1, 4), np.int64)

    def ranges(self) -> tuple[Array, Array]:
        spans = self.entries[: self.known, _SPAN]
        return spans >> 32, (spans >> 32) + (spans & _SIZE)

    def lines(self) -> bytes:
        starts, ends = self.ranges()
        written = np.empty((ends - starts + 1).sum(), np.uint8)
        _join_ranges(self.text, starts, ends, written)
        return written[:-1].tobytes().replace(bytes([END_BYTE]), b"\n")

    def number(self, words: Scanned, hashes: Array) -> None:
        if self.known + len(words.starts) > len(self.entries):
            self._grow(1 << (self.known + len(words.starts)).bit_length())
        self.known = self._interned(words, self.known, hashes)
        if self.known > MOST_SPELLINGS:
            raise PhrasemineError("A document has over 16 million different words; split it.")

    def _interned(self, words: Scanned, known: int, hashes: Array) -> int:
        keys = np.empty((len(words.starts) + 2 * _AHEAD, 3), np.int64)
        return _intern(self.text, words, self.slots, self.entries, known, keys, hashes)

    def _grow(self, room: int) -> None:
        old = self.entries[: self.known]
        again = Scanned(*self.ranges(), np.zeros(self.known, "u4"))
        self.slots = np.zeros(2 * room, np.uint32)
        self.entries = np.zeros((room, 4), np.int64)
        self._interned(again, 0, np.empty(1, np.int64))
        self.entries[: self.known] = old


def split_lines(text: bytes) -> pl.Series:
    return pl.Series([text]).cast(pl.String).str.split("\n").item()


def stream_of(fields: pl.Series) -> Stream:
    """Tokenize one or more fields of text, none of them null."""
    byte_starts = offsets_of(fields.str.len_bytes().to_numpy() + 1)
    edges = np.searchsorted(byte_starts, np.arange(0, byte_starts[-1], _BATCH_BYTES))
    edges = np.unique(np.append(edges, len(fields))).tolist()
    # Joining all at once would make two more copies in fresh memory.
    parts = (fields[first:end] for first, end in pairwise([*edges[:-1:4], len(fields)]))
    text = pad((part.str.join(" ").cast(pl.Binary).item() for part in parts), byte_starts[1:] - 1)
    spellings = _Spellings(text)
    hashes = np.empty(len(fields), np.int64)
    tokens, gaps = np.empty(len(text), np.uint32), np.empty(2 * len(text), np.uint8)  # at most
    sizes = np.zeros((len(fields) + 1, 2), np.int64)
    for first, end in pairwise(edges):
        words = scan(text, byte_starts[first], byte_starts[end])
        spellings.number(words, hashes[first:end])
        _keep(text, byte_starts[first], words, tokens, gaps, sizes[first:])
    starts, ends = spellings.ranges()
    if (ends - starts).max() > limits.WORD_BYTES:
        opening = text[starts[(ends - starts).argmax()] :][:30].tobytes().decode(errors="ignore")
        raise PhrasemineError(
            f"A word, {opening}..., is over the limit of {limits.WORD_BYTES:,} bytes."
        )
    return Stream(
        tokens=tokens[: sizes[-1, 0]],
        field_starts=sizes[:, 0].copy(),
        field_hashes=hashes,
        spellings=split_lines(spellings.lines()),
        uses=spellings.entries[: spellings.known, _USES].copy(),
        gaps=gaps[: sizes[-1, 1]],
        gap_starts=sizes[:, 1].copy(),
    )


def words_of(fields: list[str]) -> tuple[bytes, Scanned, list[str]]:
    """For a small batch: the joined bytes, the words with their tokens, and the spellings."""
    encoded = [field.encode(errors="replace") for field in fields]
    joined = b" ".join(encoded)
    ends = np.cumsum([len(field) + 1 for field in encoded]) - 1
    spellings = _Spellings(text := pad([joined], ends))
    spellings.number(words := scan(text, 0, len(joined) + 1), np.empty(len(fields), np.int64))
    return joined, words, spellings.lines().decode().split("\n")
