"""Where a pattern stands: the positions of one word, the anchor, checked against the stream.

The time goes in waiting for memory, so each phase asks for what the next needs in every shard
before any of it is read.
"""

from collections.abc import Sequence

import numpy as np

from phrasemine.kernels import (
    Array,
    inlined,
    kernel,
    lower_bound,
    prefetch,
    signed,
    unsigned,
)
from phrasemine.query.scope import Scope
from phrasemine.store import shards as store
from phrasemine.store.shards import POSITION
from phrasemine.store.snapshot import Snapshot
from phrasemine.text import marks

# A pattern has a row for each word: the range of terms that may stand there, and the least
# token that may not, which is marks.RUN unless punctuation may come before the word.
Pattern = list[tuple[int, int, int]]
_FIRST_TERM, _END_TERM, _BARRIER = range(3)
_AHEAD = 32
_FIELD_COST = 40  # looking up one field takes as long as sifting so many positions
_TOKEN_COST = 60  # and so does reading the tokens at one document's positions
_NO_MASK = np.empty(0, np.bool_)


@kernel
def _locate(table: Array, terms: tuple[int, int], bounds: Array) -> None:
    """For each shard, where the positions of a range of terms start and end.

    The shards' binary searches go in step.
    """
    step = 1
    for shard in range(len(bounds)):
        bounds[shard, 0] = bounds[shard, 1] = 0
        while 2 * step <= len(store.terms_of(table, shard)):
            step *= 2
    while step:
        for shard in range(len(bounds)):
            own = store.terms_of(table, shard)
            for side in range(2):
                further = bounds[shard, side] + step
                is_below = own[unsigned(min(further, len(own)) - 1)] < terms[side]
                bounds[shard, side] += step * (is_below & (further <= len(own)))
        step >>= 1
    for shard in range(len(bounds)):
        starts = store.position_starts_of(table, shard)
        bounds[shard, 0], bounds[shard, 1] = starts[bounds[shard, 0]], starts[bounds[shard, 1]]
    for shard in range(len(bounds)):
        for use in range(bounds[shard, 0], min(bounds[shard, 1], bounds[shard, 0] + 64), 16):
            prefetch(store.positions_of(table, shard), use)


# A *spot* is a shard's number times 2**32 plus a position. The next three kernels write the spots
# where the anchor may stand, given the `bounds` of its positions, and return how many there are.


@kernel
def _take_all(table: Array, bounds: Array, spots: Array) -> int:
    size = 0
    for shard in range(len(bounds)):
        positions = store.positions_of(table, shard)[bounds[shard, 0] : bounds[shard, 1]]
        own = spots[size:]
        for use in range(len(positions)):
            own[use] = shard << 32 | positions[use]
        size += len(positions)
    return size


@kernel
def _take_by_level(
    table: Array, levels: Array, bits: int, highest: int, bounds: Array, spots: Array
) -> int:
    size = unsigned(0)
    for shard in range(len(bounds)):
        following = min(shard + 1, len(bounds) - 1)
        for use in range(bounds[following, 0], bounds[following, 1], 16):
            prefetch(store.positions_of(table, following), use)
        own = levels[shard]
        for at in store.positions_of(table, shard)[bounds[shard, 0] : bounds[shard, 1]]:
            spots[size] = shard << 32 | at
            size += unsigned(own[unsigned(at >> bits)] <= highest)
    return signed(size)


@kernel
def _take_by_fields(table: Array, fields: Array, bounds: Array, spots: Array) -> int:
    """It overwrites the ascending `fields`."""
    size = first = 0
    for shard in range(len(bounds)):
        positions = store.positions_of(table, shard)[bounds[shard, 0] : bounds[shard, 1]]
        starts, first_field = store.field_starts_of(table, shard), store.first_field(table, shard)
        own = fields[first:][: lower_bound(fields[first:], store.first_field(table, shard + 1))]
        first += len(own)
        if len(positions) < 64 * len(own):
            for use in range(0, len(positions), 16):
                prefetch(positions, use)
        for number in range(len(own)):  # no branch depends on the data, so the searches overlap
            field = own[number] - first_field
            own[number] = field << 32 | lower_bound(positions, starts[unsigned(field)])
        for found in own:
            end, use = starts[(found >> 32) + 1], found & POSITION
            while use < len(positions) and positions[use] < end:
                spots[size] = shard << 32 | positions[use]
                size, use = size + 1, use + 1
    return size


@inlined
def _confirm(
    table: Array, pattern: Array, word: int, offset: int, spots: Array, seen: Array
) -> int:
    """Keep the spots that have a word of the pattern at an offset from them.

    In the short loops many reads are under way at once, which is several times quicker.
    """
    first, end = pattern[word, _FIRST_TERM], pattern[word, _END_TERM]
    barrier = pattern[word, _BARRIER] if word else 1 << 32
    for number in range(len(spots)):
        tokens = store.tokens_of(table, spots[number] >> 32)
        # Out of range at either end, it reads the last token, which holds no term.
        at = min(unsigned((spots[number] & POSITION) + offset), unsigned(len(tokens) - 1))
        seen[number] = tokens[at]
    for number in range(len(spots)):
        term_of, token = store.term_map_of(table, spots[number] >> 32), seen[number]
        seen[number] = term_of[unsigned(token & marks.SPELLING)] * (token < barrier)
    size = unsigned(0)
    for number in range(len(spots)):
        spots[size] = spots[number]
        size += unsigned((first <= seen[number]) & (seen[number] < end))
    return signed(size)


@kernel
def _keep_matches(
    table: Array,
    pattern: Array,
    anchor: int,
    wanted: tuple[Array, Array, int, int],
    spots: Array,
    seen: Array,
) -> int:
    """Turn the anchor's spots into the pattern's places, and return how many there are.

    Unless the mask in `wanted` is empty, a document must be in it and rank below the limit.
    """
    mask, ranks, limit, per_doc = wanted
    for word in range(len(pattern) - 1, -1, -1):
        if word != anchor or word:  # the anchor's own gap matters unless it comes first
            spots = spots[: _confirm(table, pattern, word, word - anchor, spots, seen)]
    for number in range(len(spots)):
        ahead = spots[unsigned(min(number + _AHEAD, len(spots) - 1))]
        prefetch(store.field_ranks_of(table, ahead >> 32), 2 * ((ahead & POSITION) >> 6))
        shard, at = spots[number] >> 32, spots[number] & POSITION
        field = store.field_at(store.field_ranks_of(table, shard), at)
        spots[number] = store.first_field(table, shard) + field << 32 | at - anchor
    if not len(mask):
        return len(spots)
    size = 0
    for place in spots:
        doc = (place >> 32) // per_doc
        spots[size] = place
        size += mask[doc] & (ranks[doc] < limit)
    return size


def _take_within(table: Array, scope: Scope, limit: int, bounds: Array, spots: Array) -> int:
    """By whichever is quicker: the anchor's positions, or the fields that may hold it."""
    share = limit / scope.early_limit
    if share <= 1 and _FIELD_COST * share * len(scope.early_docs) < len(spots):
        return _take_by_fields(table, scope.fields_below(limit), bounds, spots)
    highest = scope.level_below(limit)
    return _take_by_level(table, scope.levels, scope.block_bits, highest, bounds, spots)


def find(snapshot: Snapshot, pattern: Pattern, scope: Scope | None = None, limit: int = 0) -> Array:
    """The places of a pattern; within a scope, in its documents of rank below `limit`.

    They ascend, unless the pattern has a prefix, which no scope goes with.
    """
    before, shards = snapshot.vocabulary.uses_before.data, snapshot.shards
    uses = [before[end] - before[first] for first, end, _ in pattern]
    costs: Sequence[float] = uses
    if scope is not None and len(pattern) > 1:  # a slice's own words are rare, but not in it
        costs = [
            n + _TOKEN_COST * scope.holders(row[0], limit)
            for n, row in zip(uses, pattern, strict=True)
        ]
    anchor = costs.index(min(costs))
    bounds, spots = np.empty((len(shards), 2), np.int64), np.empty(uses[anchor], np.int64)
    _locate(shards.terms, pattern[anchor][:2], bounds)
    table = shards.with_positions(bounds)
    if scope is None:
        mask, spots = _NO_MASK, spots[: _take_all(table, bounds, spots)]
    else:
        mask, spots = scope.mask, spots[: _take_within(table, scope, limit, bounds, spots)]
    if shards.is_large and len(pattern) > 1:
        shards.verify_tokens(spots >> 32, spots & POSITION, len(pattern))
    wanted = (mask, snapshot.ranks, limit, shards.fields_per_doc)
    return spots[
        : _keep_matches(
            table, np.array(pattern), anchor, wanted, spots, np.empty(len(spots), np.uint32)
        )
    ]
