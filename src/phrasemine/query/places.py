"""Where a phrase is used: from the positions of its rarest word, checked against the stream."""

from typing import NamedTuple

import numpy as np

from phrasemine.kernels import Array, inlined, kernel, lower_bound, prefetch
from phrasemine.store import shards as store
from phrasemine.store.shards import POSITION, Shards
from phrasemine.store.snapshot import Snapshot
from phrasemine.text import marks

# A pattern has a row for each word: the range of terms that may stand there, and the least
# token that may not, which is marks.RUN unless punctuation may come before the word.
FIRST_TERM, END_TERM, BARRIER = range(3)
_BATCH = 64
_EVERYWHERE = np.empty(0, np.uint32)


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


@kernel
def _find(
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


def _search(
    snapshot: Snapshot, rows: list[tuple[int, int, int]], priorities: Array, limit: int
) -> Array:
    before = snapshot.vocabulary.uses_before.data
    uses, anchor = min((before[end] - before[first], n) for n, (first, end, _) in enumerate(rows))
    places = np.empty(uses, np.int64)
    size = _find(snapshot.shards.words, np.array(rows), anchor, priorities, limit, places)
    first, end, _ = rows[anchor]
    return np.sort(places[:size]) if end - first > 1 else places[:size]


def spans_of(snapshot: Snapshot, pattern: list[tuple[int, int, int]]) -> Spans:
    """Every use of a pattern, in order."""
    places = _search(snapshot, pattern, _EVERYWHERE, 0)
    return Spans(places, places + len(pattern))


def places_of(
    snapshot: Snapshot,
    terms: tuple[int, ...],
    barrier: int,
    priorities: Array = _EVERYWHERE,
    limit: int = 0,
) -> Array:
    """The places of some terms in a row, in the fields whose priority is below `limit`."""
    return _search(snapshot, [(term, term + 1, barrier) for term in terms], priorities, limit)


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
