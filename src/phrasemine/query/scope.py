"""A slice as tables in which a search finds the documents of lowest rank, for a sample."""

import math
from typing import NamedTuple

import numpy as np

from phrasemine.runtime.kernels import Array, inlined, kernel, prefetch, signed, unsigned
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.trie import NONE

_LEVELS = 255  # ranks are rounded down to so many; this level itself stands for no document
# so that the levels stay in the processor's cache
_LEAST_BLOCK_BITS = 6
_MOST_BLOCKS = 1 << 19
_EARLY_DOCS = 1000
_EARLY_SHARE = 1 / 16
_AT_ONCE = 8
_AHEAD = 24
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
        first = signed(row[_FIRST_BLOCK])
        last = signed(row[_LAST_BLOCK])
        level = np.uint8(row[_LEVEL])
        shared = min(levels[unsigned(first)], level)
        # Later blocks are still unmarked, so a fixed number is written and no branch is missed.
        for start in range(first, last + 1, _AT_ONCE):
            left = np.uint8(min(last - start, _AT_ONCE))
            for step in range(_AT_ONCE):
                levels[unsigned(start + step)] = level if np.uint8(step) <= left else _LEVELS
        levels[unsigned(first)], early[size] = shared, docs[number] << 32 | row[_RANK]
        size += unsigned(row[_RANK] < limit)
    return signed(size)


class Scope(NamedTuple):
    mask: Array  # for each document; empty for the whole collection
    ranks: Array
    per_doc: int  # fields
    levels: Array  # for each shard and block of tokens, the lowest level of the documents there
    block_bits: int
    early_limit: int
    early_docs: Array  # those of rank below `early_limit`, each above its rank in 32 bits
    held: Array  # a hint for speed: how many documents hold each phrase; or empty
    phrase_of: Array  # each term


def _no(kind: type[np.generic], *shape: int, writeable: bool = True) -> Array:
    nothing = np.empty((0, *shape), kind)
    nothing.flags.writeable = writeable  # as in a real scope, so that one compiled search serves
    return nothing


EVERYWHERE = Scope(
    mask=_no(np.bool_),
    ranks=_no(np.uint32, writeable=False),
    per_doc=1,
    levels=_no(np.uint8, 0),
    block_bits=0,
    early_limit=0,
    early_docs=_no(np.int64),
    held=_no(np.uint16),
    phrase_of=_no(np.int32, writeable=False),
)


def scope_of(snapshot: Snapshot, mask: Array, docs: Array, held: Array | None) -> Scope:
    """`mask` and the ascending `docs` give the same documents."""
    documents, bits, width = snapshot.derived(_documents)
    limit = math.ceil(len(mask) * max(_EARLY_SHARE, _EARLY_DOCS / max(len(docs), _EARLY_DOCS)))
    levels = np.full((len(snapshot.shards), width), _LEVELS, np.uint8)
    early = np.empty_like(docs)
    early = early[: _mark(documents, docs, limit, levels.reshape(-1), early)]
    if held is None or held.dtype != np.uint16:  # so large a slice is much like the collection
        held = EVERYWHERE.held
    mask = mask if mask.flags.carray else mask.copy()
    per_doc = snapshot.shards.fields_per_doc
    return Scope(
        mask, snapshot.ranks, per_doc, levels, bits, limit, early, held, snapshot.trie.of_term
    )


@inlined
def level_below(scope: Scope, limit: int) -> int:
    """The highest level that a rank below a limit can have."""
    return (limit - 1) * _LEVELS // len(scope.mask)


@inlined
def docs_below(scope: Scope, term: int, limit: int) -> float:
    """About how many documents below a limit hold a term; 0 if that is unknown."""
    if not len(scope.held) or scope.phrase_of[term] == NONE:
        return 0
    return scope.held[scope.phrase_of[term]] * limit / len(scope.mask)


@inlined
def fields_below(scope: Scope, limit: int, fields: Array) -> int:
    """List those of the documents below a limit of at most `early_limit`; return how many."""
    size = 0
    for entry in scope.early_docs:
        for field in range(scope.per_doc):
            fields[unsigned(size + field)] = (entry >> 32) * scope.per_doc + field
        size += scope.per_doc * (entry & 0xFFFFFFFF < limit)
    return size
