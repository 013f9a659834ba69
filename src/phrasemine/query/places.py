"""Spans of words: the uses of a phrase, and how they combine."""

from typing import NamedTuple

import numpy as np

from phrasemine.query.positions import Pattern, Search, pattern_of
from phrasemine.runtime import effort
from phrasemine.runtime.kernels import Array, kernel, signed
from phrasemine.store import shards as store
from phrasemine.store.shards import Shards, field_of, place_at, position_of
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.token import GAP_SENTENCE, gap_of


class Spans(NamedTuple):
    """Uses, as the place of each one's first word and the place after its last."""

    starts: Array
    ends: Array


def spans_of(snapshot: Snapshot, pattern: Pattern) -> Spans:
    """Every use of a pattern, in order."""
    places = Search(snapshot).find(pattern)
    if len(pattern) > 1:  # most of the search's room is not needed any more
        places = places.copy()
    if any(end - first > 1 for first, end, _ in pattern):
        effort.expect(len(places), 20)
        places.sort()
    return Spans(places, places + len(pattern))


def places_of(snapshot: Snapshot, terms: tuple[int, ...], barrier: int) -> Array:
    """The places of some terms in a row."""
    return Search(snapshot).find(pattern_of(terms, barrier)).copy()


@kernel
def _keep_originals(table: Array, places: Array, length: int) -> int:
    size = 0
    shard = signed(0)
    for place in places:
        shard = store.shard_of_field(table, field_of(place), shard)
        places[size] = place
        size += not store.is_copied(table, shard, position_of(place), length)
    return size


def originals(shards: Shards, places: Array, length: int) -> Array:
    """The places of a phrase at which none of its words is copied."""
    kept = places.copy()
    return kept[: _keep_originals(shards.spellings, kept, length)]


def union(parts: list[Spans]) -> Spans:
    if len(parts) == 1:
        return parts[0]
    effort.expect(sum(len(part.starts) for part in parts), 100)
    starts, ends = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((ends, starts))
    starts, ends = starts[order], ends[order]
    is_new = np.ones(len(starts), np.bool_)
    is_new[1:] = (starts[1:] != starts[:-1]) | (ends[1:] != ends[:-1])
    return Spans(starts[is_new], ends[is_new])


@kernel
def _widen_to_sentences(table: Array, starts: Array, ends: Array) -> None:
    shard = signed(0)
    for span in range(len(starts)):
        shard = store.shard_of_field(table, field_of(starts[span]), shard)
        tokens = store.tokens_of(table, shard)
        if span and starts[span - 1] <= starts[span] < ends[span - 1]:  # no need to walk it again
            starts[span] = starts[span - 1]
            ends[span] = max(ends[span], ends[span - 1])
        while gap_of(tokens[position_of(starts[span])]) < GAP_SENTENCE:
            starts[span] -= 1
        while gap_of(tokens[position_of(ends[span])]) < GAP_SENTENCE:
            ends[span] += 1


def surroundings(shards: Shards, spans: Spans, words: int | None) -> Spans:
    """Ascending spans, widened by so many words within their fields, or to their sentences."""
    if words is None:
        starts, ends = spans.starts.copy(), spans.ends.copy()
        _widen_to_sentences(shards.text_at(starts), starts, ends)
        return Spans(starts, ends)
    fields = field_of(spans.starts)
    first, last = place_at(fields[:, None], shards.field_spans[fields]).T
    return Spans(np.maximum(spans.starts - words, first), np.minimum(spans.ends + words, last))


def near(shards: Shards, spans: Spans, others: Spans, words: int | None) -> Spans:
    """The spans that have one of the others in their `surroundings`, on either side."""
    effort.expect(len(spans.starts), 100)
    around = surroundings(shards, spans, words)
    starts = others.starts
    ends = np.sort(others.ends)
    after = starts.searchsorted(around.ends) > starts.searchsorted(spans.ends)
    before = ends.searchsorted(spans.starts + 1) > ends.searchsorted(around.starts + 1)
    return only(spans, after | before)


def only(spans: Spans, chosen: Array) -> Spans:
    return Spans(spans.starts[chosen], spans.ends[chosen])


def docs_of(shards: Shards, places: Array) -> Array:
    fields: Array = field_of(places)
    return fields if shards.fields_per_doc == 1 else fields // shards.fields_per_doc


def distinct_docs(shards: Shards, places: Array) -> Array:
    """The distinct documents of ascending places."""
    docs = docs_of(shards, places)
    return np.concatenate([docs[:1], docs[1:][docs[1:] > docs[:-1]]])
