"""How a phrase is most often written."""

import functools

import numpy as np

from phrasemine.runtime.kernels import GOLDEN, Array, helper, kernel, mix, prefetch, signed, written
from phrasemine.store import shards as store
from phrasemine.store.shards import Shards, field_of, position_of
from phrasemine.text.terms import tidy
from phrasemine.text.token import GAP_SENTENCE, JOINERS, gap_of, spelling_of

_JOINERS = np.frombuffer("".join(gap.ljust(2, "\0") for gap in JOINERS).encode(), np.uint8)
_NEWLINE = ord("\n")


@helper
def _write_use(table: Array, shard: int, start: int, length: int, text: Array) -> tuple[int, int]:
    """Write a use as it is spelled, if there is room. Return its size and a hash of it."""
    tokens = store.tokens_of(table, shard)
    spellings = store.spellings_of(table, shard)
    starts = store.spelling_starts_of(table, shard)
    size = mixed = 0
    for word in range(start, start + length):
        gap = gap_of(tokens[word])
        spelling = spelling_of(tokens[word])
        for at in range(-2 if word > start else 0, starts[spelling + 1] - starts[spelling]):
            byte = _JOINERS[2 * gap + 2 + at] if at < 0 else spellings[starts[spelling] + at]
            if size < len(text):
                text[size] = byte
            size += byte != 0
            mixed = mix(mixed, GOLDEN, byte)
    return size, mixed


@helper
def _write_usual(table: Array, places: Array, length: int, votes: Array, text: Array) -> int:
    """Write the commonest spelling of some uses, as `_write_use` does.

    `votes` is a zeroed hash table. The capital that opens a sentence says little, so such uses
    only settle ties.
    """
    shard = signed(0)
    for place in places:
        shard = store.shard_of_field(table, field_of(place), shard)
        for token in store.tokens_of(table, shard)[position_of(place) :][:length]:
            prefetch(store.spelling_starts_of(table, shard), spelling_of(token))
    best = (0, 0, shard, places[0])
    for place in places:
        shard = store.shard_of_field(table, field_of(place), shard)
        mixed = _write_use(table, shard, position_of(place), length, text[:0])[1]
        slot = (mixed & 0xFFFFFFFF) % len(votes)
        while votes[slot, 1] and votes[slot, 0] != mixed:
            slot = (slot + 1) % len(votes)
        opens = gap_of(store.tokens_of(table, shard)[position_of(place)]) >= GAP_SENTENCE
        votes[slot, 0] = mixed
        votes[slot, 1] += 1 if opens else 1 << 32
        if votes[slot, 1] > best[0] or (votes[slot, 1] == best[0] and mixed > best[1]):
            best = (votes[slot, 1], mixed, shard, place)
    return _write_use(table, best[2], position_of(best[3]), length, text)[0]


@kernel
def _write_lines(table: Array, places: Array, phrases: Array, votes: Array, text: Array) -> int:
    """A line for each phrase, given as a row of its uses and its words. Return the size needed."""
    size = first = 0
    for row in range(len(phrases)):
        end = first + phrases[row, 0]
        own = votes[2 * first : 2 * end]
        for slot in range(len(own)):
            own[slot, 1] = 0
        size += _write_usual(table, places[first:end], phrases[row, 1], own, text[size:])
        if size < len(text):
            text[size] = _NEWLINE
        size, first = size + 1, end
    return size


def usual_spellings(shards: Shards, phrases: list[tuple[Array, int]]) -> list[str]:
    """For phrases given as some of their places, at least one, and their length."""
    if not phrases:
        return []
    assert all(len(own) for own, _ in phrases)
    places = np.concatenate([own for own, _ in phrases])
    rows = np.array([(len(own), length) for own, length in phrases])
    votes = np.empty((2 * len(places), 2), np.int64)
    fill = functools.partial(_write_lines, shards.text_at(places), places, rows, votes)
    return list(map(tidy, written(fill, 64 * len(phrases)).split("\n")[:-1]))
