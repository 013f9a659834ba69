"""A slice as tables in which a search finds the documents of lowest rank, for a sample."""

import math

import numpy as np

from phrasemine.kernels import Array, kernel, prefetch, signed, unsigned
from phrasemine.store.snapshot import Snapshot
from phrasemine.trie import NONE

_LEVELS = 255  # ranks are rounded down to so many; this level itself stands for no document
_LEAST_BLOCK_BITS, _MOST_BLOCKS = 6, 1 << 19  # so that the levels stay in the processor's cache
_EARLY_DOCS, _EARLY_SHARE = 1000, 1 / 16
_AT_ONCE, _AHEAD = 8, 24
_FIRST_BLOCK, _LAST_BLOCK, _LEVEL, _RANK = range(4)


def _documents(snapshot: Snapshot) -> tuple[Array, int, int]:
    """A row for each document; the bits of a block's size; and the blocks given to each shard."""
    shards, ranks = snapshot.shards, snapshot.ranks
    spans = shards.field_spans.reshape(snapshot.n_docs, -1)[:, [0, -1]]
    bits = max(_LEAST_BLOCK_BITS, (int(spans.max()) * len(shards) // _MOST_BLOCKS).bit_length())
    width = (int(spans.max()) >> bits) + 1 + _AT_ONCE
    blocks = (spans >> bits) + np.repeat(np.arange(len(shards)) * width, shards.sizes)[:, None]
    levels = ranks.astype(np.int64) * _LEVELS // len(ranks)
    return np.column_stack([blocks, levels, ranks]).astype(np.uint32), bits, width


@kernel
def _mark(documents: Array, docs: Array, limit: int, levels: Array, early: Array) -> int:
    """Lower the blocks of ascending documents to their levels, and list those below a rank."""
    size = unsigned(0)
    for number in range(len(docs)):
        prefetch(documents, 4 * docs[unsigned(min(number + _AHEAD, len(docs) - 1))])
        row = documents[unsigned(docs[number])]
        first, last, level = (
            signed(row[_FIRST_BLOCK]),
            signed(row[_LAST_BLOCK]),
            np.uint8(row[_LEVEL]),
        )
        shared = min(levels[unsigned(first)], level)
        # Later blocks are still unmarked, so a fixed number is written and no branch is missed.
        for start in range(first, last + 1, _AT_ONCE):
            left = np.uint8(min(last - start, _AT_ONCE))
            for step in range(_AT_ONCE):
                levels[unsigned(start + step)] = level if np.uint8(step) <= left else _LEVELS
        levels[unsigned(first)], early[size] = shared, docs[number]
        size += unsigned(row[_RANK] < limit)
    return signed(size)


class Scope:
    """`levels` has the lowest level of its documents in each block of each shard's tokens.

    `early_docs` are those of rank below `early_limit`.
    """

    def __init__(self, snapshot: Snapshot, mask: Array, docs: Array, held: Array | None) -> None:
        """`mask` and the ascending `docs` give the same documents. `held` is a hint, for speed:
        how many of them hold each frequent phrase."""
        self._snapshot, self.mask = snapshot, mask
        self._held, self._phrase_of = (
            None if held is None else held.data,
            snapshot.trie.of_term.data,
        )
        documents, self.block_bits, width = snapshot.derived(_documents)
        share = max(_EARLY_SHARE, _EARLY_DOCS / max(len(docs), _EARLY_DOCS))
        self.early_limit, early = math.ceil(len(mask) * share), np.empty_like(docs)
        self.levels = np.full((len(snapshot.shards), width), _LEVELS, np.uint8)
        size = _mark(documents, docs, self.early_limit, self.levels.reshape(-1), early)
        self.early_docs = early[:size]
        self._early_ranks = snapshot.ranks.take(self.early_docs)

    def holders(self, term: int, limit: int) -> float:
        """About how many documents below a limit hold a term; 0 if that is unknown."""
        if self._held is None or (phrase := self._phrase_of[term]) == NONE:
            return 0
        return self._held[phrase] * limit / len(self.mask)

    def level_below(self, limit: int) -> int:
        """The highest level that a rank below a limit can have."""
        return (limit - 1) * _LEVELS // len(self.mask)

    def fields_below(self, limit: int) -> Array:
        """Of the documents that rank below a limit of at most `early_limit`."""
        return self._snapshot.shards.fields_of(self.early_docs[self._early_ranks < limit])
