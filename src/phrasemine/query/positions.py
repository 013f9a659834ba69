"""Where a pattern of terms stands: the positions of its rarest word, checked against the stream.

The time goes in waiting for memory, so each phase asks for what the next needs in every shard
before any of it is read.
"""

from typing import NamedTuple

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
from phrasemine.store import shards as store
from phrasemine.store.shards import POSITION
from phrasemine.store.snapshot import Snapshot
from phrasemine.text import marks

# A pattern has a row for each word: the range of terms that may stand there, and the least
# token that may not, which is marks.RUN unless punctuation may come before the word.
Pattern = list[tuple[int, int, int]]
_FIRST_TERM, _END_TERM, _BARRIER = range(3)
_AHEAD = 16
_FIELD_COST = 3  # looking up one field takes as long as reading so many positions
_FIELDS_PER_POSITION = 12  # and reading one position as long as checking so many fields' ranks


class Scope(NamedTuple):
    """Some documents to search, for one thread."""

    fields: Array
    ranks: Array  # of each of those fields' documents
    priorities: Array  # the same for every field of the collection; above all ranks for the others
    chosen: Array  # room to work


EVERYWHERE = Scope(*(np.empty(0, kind) for kind in (np.int64, np.uint32, np.uint32, np.int64)))


def scope_of(snapshot: Snapshot, docs: Array) -> Scope:
    per_doc = snapshot.shards.fields_per_doc
    fields, ranks = snapshot.shards.fields_of(docs), snapshot.ranks[docs].repeat(per_doc)
    priorities = np.full(snapshot.n_docs * per_doc, POSITION, np.uint32)
    priorities[fields] = ranks
    return Scope(fields, ranks, priorities, np.empty_like(fields))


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


@inlined
def _by_positions(
    table: Array, shard: int, positions: Array, priorities: Array, limit: int, places: Array
) -> int:
    ranks, first_field = store.field_ranks_of(table, shard), store.first_field(table, shard)
    size = unsigned(0)
    for use in range(len(positions)):
        prefetch(
            ranks, 2 * (signed(positions[unsigned(min(use + 2 * _AHEAD, len(positions) - 1))]) >> 6)
        )
        at = positions[unsigned(use)]
        field = first_field + store.field_at(ranks, signed(at))
        places[size] = field << 32 | at
        size += unsigned(len(priorities) == 0 or priorities[unsigned(field)] < limit)
    return signed(size)


@inlined
def _by_fields(table: Array, shard: int, positions: Array, fields: Array, places: Array) -> int:
    starts, first_field = store.field_starts_of(table, shard), store.first_field(table, shard)
    size, last = 0, len(positions) - 1
    if last < 0:
        return 0
    if len(positions) < 32 * len(fields):
        for use in range(0, len(positions), 16):
            prefetch(positions, use)
    # No branch here depends on the data, so the searches overlap. Fields with no use drop out.
    for field in fields:
        use = min(lower_bound(positions, starts[unsigned(field - first_field)]), last)
        at = positions[unsigned(use)]
        fields[unsigned(size)] = field << 32 | use
        size += (starts[unsigned(field - first_field)] <= at) & (
            at < starts[unsigned(field - first_field + 1)]
        )
    holders, size = fields[:size], 0
    for holder in holders:
        field, use = holder >> 32, holder & POSITION
        while use < len(positions) and positions[use] < starts[field - first_field + 1]:
            places[size] = field << 32 | positions[use]
            prefetch(store.tokens_of(table, shard), signed(positions[use]))
            size, use = size + 1, use + 1
    return size


@inlined
def _confirm(
    table: Array, shard: int, pattern: Array, word: int, offset: int, places: Array
) -> int:
    """Keep the places that have a word of the pattern at an offset from them."""
    tokens, term_of = store.tokens_of(table, shard), store.term_map_of(table, shard)
    first, end = pattern[word, _FIRST_TERM], pattern[word, _END_TERM]
    barrier = pattern[word, _BARRIER] if word else 1 << 32
    size, last = unsigned(0), unsigned(len(tokens) - 1)
    for candidate in range(len(places)):
        prefetch(tokens, places[min(candidate + _AHEAD, len(places) - 1)] & POSITION)
        place = places[candidate]
        # Out of range at either end, it reads the last token, which holds no term.
        token = signed(tokens[min(unsigned((place & POSITION) + offset), last)])
        term = term_of[token & marks.SPELLING]
        places[size] = place
        size += unsigned((first <= term) & (term < end) & (token < barrier))
    return signed(size)


@kernel
def _find(
    table: Array,
    pattern: Array,
    anchor: int,
    scope: Scope,
    limit: int,
    bounds: Array,
    places: Array,
) -> int:
    """Write the places of a pattern in the fields whose priority is below `limit`.

    `bounds` comes with the anchor's positions in each shard.
    """
    n_fields = few = len(places) // _FIELD_COST
    if 0 < len(scope.fields) < _FIELDS_PER_POSITION * len(places):
        n_fields = 0
        for number in range(len(scope.fields)):
            scope.chosen[n_fields] = scope.fields[number]
            n_fields += scope.ranks[number] < limit
    size = first = 0
    for shard in range(len(bounds)):
        positions = store.positions_of(table, shard)[bounds[shard, 0] : bounds[shard, 1]]
        if n_fields < few:
            last = first + lower_bound(
                scope.chosen[first:n_fields], store.first_field(table, shard + 1)
            )
            found = _by_fields(table, shard, positions, scope.chosen[first:last], places[size:])
            first = last
        else:
            found = _by_positions(table, shard, positions, scope.priorities, limit, places[size:])
        for place in places[size : size + min(found, _AHEAD)]:
            prefetch(store.tokens_of(table, shard), place & POSITION)
        bounds[shard, 0], bounds[shard, 1] = size, size + found
        size += found
    size = 0
    for shard in range(len(bounds)):
        own = places[bounds[shard, 0] : bounds[shard, 1]]
        for word in range(len(pattern) - 1, -1, -1):
            if word != anchor or word:  # the anchor's own gap matters unless it comes first
                own = own[: _confirm(table, shard, pattern, word, word - anchor, own)]
        for place in own:
            places[size] = place - anchor
            size += 1
    return size


def find(snapshot: Snapshot, pattern: Pattern, scope: Scope = EVERYWHERE, limit: int = 0) -> Array:
    """The places of a pattern; within a scope, in its documents of rank below `limit`.

    They ascend, unless the pattern has a prefix.
    """
    before, shards = snapshot.vocabulary.uses_before.data, snapshot.shards
    uses = [before[end] - before[first] for first, end, _ in pattern]
    anchor = uses.index(min(uses))
    bounds, places = np.empty((len(shards), 2), np.int64), np.empty(uses[anchor], np.int64)
    _locate(shards.terms, pattern[anchor][:2], bounds)
    table, rows = shards.with_positions(bounds), np.array(pattern)
    if shards.is_large and len(pattern) > 1:  # the anchor alone tells which tokens will be read
        size = _find(table, rows[anchor : anchor + 1], 0, scope, limit, bounds.copy(), places)
        shards.with_tokens(places[:size], len(pattern))
    return places[: _find(table, rows, anchor, scope, limit, bounds, places)]
