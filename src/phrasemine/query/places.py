"""Where a phrase is used: from the positions of its rarest word, checked against the stream."""

from typing import NamedTuple

import numpy as np

from phrasemine.kernels import Array, helper, inlined, kernel, lower_bound, prefetch
from phrasemine.store import shards as store
from phrasemine.store.shards import POSITION, Shards
from phrasemine.text import marks

# A pattern has a row for each word: the range of terms that may stand there, and the least
# token that may not, which is marks.RUN unless punctuation may come before the word.
FIRST_TERM, END_TERM, BARRIER = range(3)
_BATCH = 64


class Spans(NamedTuple):
    """Uses, as the place of each one's first word and the place after its last."""

    starts: Array
    ends: Array


@inlined
def _uses_in_shard(table: Array, shard: int, pattern: Array, word: int) -> tuple[int, int]:
    terms, starts = store.terms_of(table, shard), store.position_starts_of(table, shard)
    first = lower_bound(terms, pattern[word, FIRST_TERM])
    end = first + (first < len(terms) and terms[first] == pattern[word, FIRST_TERM])
    if pattern[word, END_TERM] != pattern[word, FIRST_TERM] + 1:
        end = lower_bound(terms, pattern[word, END_TERM])
    return np.int64(starts[first]), np.int64(starts[end])


@helper
def find_uses(
    table: Array, pattern: Array, anchor: int, priorities: Array, limit: int, places: Array
) -> int:
    """Write the places of a pattern, as many as fit, and return how many were written.

    Only fields whose priority is below `limit` are searched; no priorities means all fields.
    """
    size = 0
    for shard in range(len(table) - 1):
        tokens, term_of = store.tokens_of(table, shard), store.term_map_of(table, shard)
        positions, ranks = store.positions_of(table, shard), store.field_ranks_of(table, shard)
        first_field = store.first_field(table, shard)
        use, end = _uses_in_shard(table, shard, pattern, anchor)
        while use < end and size < len(places):
            # First ask for a batch of candidates' tokens, then read them.
            asked, room = size, min(size + _BATCH, len(places))
            while use < end and asked < room:
                at = np.int64(positions[np.uint64(use)])
                field = first_field + store.field_at(ranks, at)
                places[np.uint64(asked)] = (field << 32) + at - anchor
                wanted = len(priorities) == 0 or priorities[np.uint64(field)] < limit
                wanted &= (at >= anchor) & (at - anchor + len(pattern) <= len(tokens))
                prefetch(tokens, at * wanted * (len(pattern) > 1))
                asked += wanted
                use += 1
            for candidate in range(size, asked):
                place, fits = places[candidate], True
                for word in range(len(pattern) if len(pattern) > 1 else 0):
                    token = np.int64(tokens[(place & POSITION) + word])
                    term = term_of[token & marks.SPELLING]
                    fits &= (pattern[word, FIRST_TERM] <= term) & (term < pattern[word, END_TERM])
                    fits &= (word == 0) | (token < pattern[word, BARRIER])
                places[size] = place
                size += fits
    return size


@kernel
def _find(table: Array, pattern: Array, anchor: int, priorities: Array, places: Array) -> int:
    return find_uses(table, pattern, anchor, priorities, np.int64(1), places)


def spans_of(shards: Shards, pattern: Array, uses_before: Array) -> Spans:
    """Every use of a pattern, in order. `uses_before` sums the uses of the terms below each id."""
    uses = uses_before[pattern[:, END_TERM]] - uses_before[pattern[:, FIRST_TERM]]
    anchor = int(uses.argmin())
    places = np.empty(uses[anchor], np.int64)
    places = places[: _find(shards.words, pattern, anchor, np.empty(0, np.uint32), places)]
    if pattern[anchor, END_TERM] - pattern[anchor, FIRST_TERM] > 1:
        places.sort()
    return Spans(places, places + len(pattern))


def union(parts: list[Spans]) -> Spans:
    starts, ends = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((ends, starts))
    starts, ends = starts[order], ends[order]
    is_new = np.ones(len(starts), np.bool_)
    is_new[1:] = (starts[1:] != starts[:-1]) | (ends[1:] != ends[:-1])
    return Spans(starts[is_new], ends[is_new])


def near(spans: Spans, others: Spans, words: int) -> Spans:
    """The spans that have one of the others within so many words, on either side."""
    starts, ends = others.starts, np.sort(others.ends)
    after = starts.searchsorted(spans.ends + words) > starts.searchsorted(spans.ends)
    before = ends.searchsorted(spans.starts + 1) > ends.searchsorted(spans.starts + 1 - words)
    return only(spans, after | before)


def only(spans: Spans, chosen: Array) -> Spans:
    return Spans(spans.starts[chosen], spans.ends[chosen])


def docs_of(shards: Shards, places: Array) -> Array:
    fields: Array = places >> 32
    return fields if shards.fields_per_doc == 1 else fields // shards.fields_per_doc
