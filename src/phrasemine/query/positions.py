"""Where a pattern stands: the positions of one word, the anchor, checked against the stream.

The time goes in waiting for memory, so each phase asks for what the next needs in every shard
before any of it is read.
"""

import numpy as np

from phrasemine.query.scope import EVERYWHERE, Scope, docs_below, fields_below, level_below
from phrasemine.runtime.kernels import (
    Array,
    helper,
    inlined,
    kernel,
    lower_bound,
    prefetch,
    signed,
    unsigned,
)
from phrasemine.store import shards as store
from phrasemine.store.shards import field_of, place_at, position_of
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.token import GAP_FIELD, gap_of, spelling_of

# A pattern has a row for each word: the range of terms that may stand there, and the weakest
# gap that may not, which is GAP_RUN unless punctuation may come before the word.
type Pattern = list[tuple[int, int, int]]
_FIRST_TERM, _END_TERM, _BARRIER = range(3)
_AHEAD = 32
_FIELD_COST = 40  # looking up one field takes as long as sifting so many positions
_TOKEN_COST = 60  # and so does reading the tokens at one document's positions
_BOUNDS, _SPOTS, _PLACES = range(3)  # the steps of a search


@helper
def _locate(table: Array, terms: tuple[int, int], bounds: Array) -> None:
    """For each shard, where the positions of a range of terms start and end.

    The shards' binary searches go in step.
    """
    step = 1
    for shard in range(len(bounds)):
        bounds[shard, 0] = bounds[shard, 1] = 0
        while 2 * step <= len(store.shard_terms_of(table, shard)):
            step *= 2
    while step:
        for shard in range(len(bounds)):
            own = store.shard_terms_of(table, shard)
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


# A *spot* is a place with a shard's number for its field's. The next three helpers write the spots
# where the anchor may stand, given the `bounds` of its positions, and return how many there are.


@helper
def _take_all(table: Array, bounds: Array, spots: Array) -> int:
    size = 0
    for shard in range(len(bounds)):
        positions = store.positions_of(table, shard)[bounds[shard, 0] : bounds[shard, 1]]
        own = spots[size:]
        for use in range(len(positions)):
            own[use] = shard << 32 | positions[use]
        size += len(positions)
    return size


@helper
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


@helper
def _take_by_fields(table: Array, fields: Array, bounds: Array, spots: Array) -> int:
    """It overwrites the ascending `fields`."""
    size = first = 0
    for shard in range(len(bounds)):
        positions = store.positions_of(table, shard)[bounds[shard, 0] : bounds[shard, 1]]
        starts = store.field_starts_of(table, shard)
        first_field = store.first_field(table, shard)
        own = fields[first:][: lower_bound(fields[first:], store.first_field(table, shard + 1))]
        first += len(own)
        if len(positions) < 64 * len(own):
            for use in range(0, len(positions), 16):
                prefetch(positions, use)
        for number in range(len(own)):  # no branch depends on the data, so the searches overlap
            field = own[number] - first_field
            own[number] = field << 32 | lower_bound(positions, starts[unsigned(field)])
        for found in own:
            end = starts[(found >> 32) + 1]
            use = position_of(found)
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
    barrier = pattern[word, _BARRIER] if word else GAP_FIELD + 1
    for number in range(len(spots)):
        tokens = store.tokens_of(table, spots[number] >> 32)
        # Out of range, it reads a field's edge, over which no pattern reaches.
        at = unsigned(min(max(position_of(spots[number]) + offset, 0), len(tokens) - 1))
        seen[number] = tokens[at]
    for number in range(len(spots)):
        term_of = store.spelling_terms_of(table, spots[number] >> 32)
        token = seen[number]
        seen[number] = term_of[unsigned(spelling_of(token))] * (gap_of(token) < barrier)
    size = unsigned(0)
    for number in range(len(spots)):
        spots[size] = spots[number]
        size += unsigned((first <= seen[number]) & (seen[number] < end))
    return signed(size)


@helper
def _keep_matches(table: Array, pattern: Array, anchor: int, spots: Array, seen: Array) -> int:
    """Turn the anchor's spots into the pattern's places, and return how many there are."""
    for word in range(len(pattern) - 1, -1, -1):
        if word != anchor or word:  # the anchor's own gap matters unless it comes first
            spots = spots[: _confirm(table, pattern, word, word - anchor, spots, seen)]
    for number in range(len(spots)):
        ahead = spots[unsigned(min(number + _AHEAD, len(spots) - 1))]
        prefetch(store.field_ranks_of(table, ahead >> 32), 2 * (position_of(ahead) >> 6))
        shard = spots[number] >> 32
        at = position_of(spots[number])
        field = store.field_at(store.field_ranks_of(table, shard), at)
        spots[number] = place_at(store.first_field(table, shard) + field, at - anchor)
    return len(spots)


@inlined
def _keep_within(scope: Scope, limit: int, places: Array) -> int:
    size = 0
    for place in places:
        doc = field_of(place) // scope.per_doc
        places[size] = place
        size += scope.mask[doc] & (scope.ranks[doc] < limit)
    return size


@inlined
def _anchor(pattern: Array, uses_before: Array, scope: Scope, limit: int) -> tuple[int, int]:
    """The word that is cheapest to start from, and its uses.

    That need not be the rarest: a query's own word is rare, but not in its slice.
    """
    best = (np.inf, 0, 0)
    for word in range(len(pattern)):
        first, end = pattern[word, _FIRST_TERM], pattern[word, _END_TERM]
        uses = uses_before[end] - uses_before[first]
        cost = uses + _TOKEN_COST * docs_below(scope, first, limit)
        if cost < best[0]:
            best = (cost, word, uses)
    return best[1], best[2]


@kernel
def _find(
    table: Array,
    pattern: Array,
    uses_before: Array,
    scope: Scope,
    limit: int,
    last_step: int,
    bounds: Array,
    room: Array,
) -> int:
    """Write the places at the start of `room`, and return how many; or else the room needed,
    negated. An earlier `last_step` gives only the `bounds`, or only the spots."""
    anchor, uses = _anchor(pattern, uses_before, scope, limit)
    spare = max(uses * (len(pattern) > 1), (len(scope.early_docs) + 1) * scope.per_doc)
    if len(room) < uses + spare:
        return -uses - spare
    spots, seen = room[:uses], room[uses:]
    _locate(table, (pattern[anchor, _FIRST_TERM], pattern[anchor, _END_TERM]), bounds)
    if last_step == _BOUNDS:
        return 0
    n_fields = len(scope.early_docs) * scope.per_doc * limit / max(scope.early_limit, 1)
    if not len(scope.mask):
        size = _take_all(table, bounds, spots)
    elif limit <= scope.early_limit and _FIELD_COST * n_fields < uses:
        size = _take_by_fields(table, seen[: fields_below(scope, limit, seen)], bounds, spots)
    else:
        highest = level_below(scope, limit)
        size = _take_by_level(table, scope.levels, scope.block_bits, highest, bounds, spots)
    if last_step == _SPOTS:
        return size
    size = _keep_matches(table, pattern, anchor, spots[:size], seen)
    return _keep_within(scope, limit, spots[:size]) if len(scope.mask) else size


class Search:
    """For one thread. Its calls share their room."""

    def __init__(self, snapshot: Snapshot, scope: Scope = EVERYWHERE) -> None:
        self._shards = snapshot.shards
        self._table = snapshot.shards.terms
        self._scope = scope
        self._uses_before = snapshot.vocabulary.uses_before
        self._bounds = np.empty((len(snapshot.shards), 2), np.int64)
        self._room = np.empty(0, np.int64)

    def _run(self, rows: Array, limit: int, last_step: int) -> Array:
        settings = (self._table, rows, self._uses_before, self._scope, limit, last_step)
        while (size := _find(*settings, self._bounds, self._room)) < 0:
            self._room = np.empty(-size, np.int64)
        return self._room[:size]

    def find(self, pattern: Pattern, limit: int = 0) -> Array:
        """The places of a pattern, until the next search; in a scope, those in its documents of
        rank below `limit`. They ascend, unless the pattern has a prefix, which no scope goes with.
        """
        rows = np.array(pattern)
        shards = self._shards
        # In a large index, each step tells what the next will read, which must be verified.
        if shards.lacks("positions"):
            self._run(rows, limit, _BOUNDS)
            shards.verify_positions(self._bounds)
        if len(rows) > 1 and shards.lacks("tokens"):
            spots = self._run(rows, limit, _SPOTS)
            shards.verify_tokens(spots >> 32, position_of(spots), len(rows))
        return self._run(rows, limit, _PLACES)


def pattern_of(terms: tuple[int, ...], barrier: int) -> Pattern:
    return [(term, term + 1, barrier) for term in terms]
