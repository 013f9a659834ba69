"""A sample of a phrase's uses in a slice, with the words around each.

The sample is the uses in the documents of lowest rank, so no order of indexing changes it.
"""

from typing import Any, NamedTuple

import numpy as np

from phrasemine.counts.lookup import Terms
from phrasemine.counts.spans import inside_spans
from phrasemine.query.places import Spans, docs_of
from phrasemine.query.positions import Search, pattern_of
from phrasemine.query.scope import scope_of
from phrasemine.query.slices import Slice
from phrasemine.runtime.kernels import Array, formula, helper, kernel, prefetch, signed
from phrasemine.store import shards as store
from phrasemine.store.shards import field_of, position_of
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.token import GAP_RUN, gap_of, spelling_of

# A cell of a window: a term, whether it has a capital, and the gap before it. 0 is past the run.
_TERM_SHIFT = 5
_CAPITAL = 1 << 4
_GAP = 15
_SAMPLE_DOCS = 20
_UNMARKED = np.empty(0, np.bool_)


@formula
def term_in(cell: Any) -> Any:
    return cell >> _TERM_SHIFT


@formula
def gap_in(cell: Any) -> Any:
    return cell & _GAP


@formula
def has_capital(cell: Any) -> Any:
    return cell & _CAPITAL != 0


@helper
def _fetch(table: Array, places: Array, before: int, after: int) -> None:
    """Ask for what will be read around some places, so that the waits for memory overlap."""
    shard = signed(0)
    for place in places:
        shard = store.shard_of_field(table, field_of(place), shard)
        start = position_of(place)
        prefetch(store.tokens_of(table, shard), start - before)
        prefetch(store.tokens_of(table, shard), start + after)
        prefetch(store.copied_of(table, shard), start >> 3)
    for place in places:
        shard = store.shard_of_field(table, field_of(place), shard)
        start = position_of(place)
        for token in store.tokens_of(table, shard)[max(start - before, 0) : start + after]:
            prefetch(store.spelling_terms_of(table, shard), spelling_of(token))
            prefetch(store.capitals_of(table, shard), spelling_of(token))


@kernel
def _read_windows(
    table: Array, places: Array, length: int, barrier: int, with_copies: bool, windows: Array
) -> int:
    """Fill a zeroed row for each use, moving its place to the same row; return how many."""
    reach = (windows.shape[1] - length) // 2
    size = 0
    shard = signed(0)
    _fetch(table, places, reach, length + reach)
    for place in places:
        shard = store.shard_of_field(table, field_of(place), shard)
        tokens = store.tokens_of(table, shard)
        term_of = store.spelling_terms_of(table, shard)
        start = position_of(place)
        if not with_copies and store.is_copied(table, shard, start, length):
            continue
        first, end = start, start + length
        while start - first < reach and gap_of(tokens[first]) < barrier:
            first -= 1
        while end - start - length < reach and gap_of(tokens[end]) < barrier:
            end += 1
        capitals = store.capitals_of(table, shard)
        for at in range(first, end):
            spelling = spelling_of(tokens[at])
            cell = signed(term_of[spelling]) << _TERM_SHIFT | capitals[spelling] * _CAPITAL
            windows[size, reach + at - start] = cell | gap_of(tokens[at])
        places[size] = place
        size += 1
    return size


@kernel
def _mark_overlaps(windows: Array, length: int, other: Array, overlapped: Array) -> int:
    """Mark the uses that share a word with a use of another phrase, if `overlapped` has room.

    Return how many do, or were marked before.
    """
    reach = (windows.shape[1] - length) // 2
    count = 0
    for use in range(len(windows)):
        found = len(overlapped) > 0 and overlapped[use]
        for start in range(reach + 1 - len(other), reach + length):
            at = max(start, 0)
            end = min(start + len(other), windows.shape[1])
            while at < end and term_in(windows[use, at]) == other[at - start]:
                at += 1
            found |= at == end
        if len(overlapped):
            overlapped[use] = found
        count += found
    return count


class Contexts(NamedTuple):
    terms: Terms
    places: Array
    windows: Array  # a row of cells for each use, with the phrase in the middle

    @property
    def reach(self) -> int:
        return (self.windows.shape[1] - len(self.terms)) // 2

    def column(self, at: int) -> Array:
        """Each use's cell at so many words from the phrase's first."""
        return self.windows[:, self.reach + at]

    def overlaps(self, other: Terms, overlapped: Array = _UNMARKED) -> float:
        """The share of uses that overlap another phrase's, or that `overlapped` has marked so."""
        count = _mark_overlaps(self.windows, len(self.terms), np.array(other), overlapped)
        return count / len(self.places)

    def only(self, chosen: Array) -> Contexts:
        return Contexts(self.terms, self.places[chosen], self.windows[chosen])


class Sampler:
    def __init__(
        self,
        snapshot: Snapshot,
        inside: Slice,
        spans: Spans | None = None,
        held: Array | None = None,
    ) -> None:
        """Samples a slice, or only some spans of it. For `held`, see `Scope`."""
        self._snapshot, self._spans = snapshot, spans
        self._search = Search(snapshot, scope_of(snapshot, inside.mask, inside.docs, held))

    def read(
        self,
        terms: Terms,
        places: Array,
        *,
        reach: int = 8,
        barrier: int = GAP_RUN,
        with_copies: bool = False,
    ) -> Contexts:
        windows = np.zeros((len(places), len(terms) + 2 * reach), np.int64)
        table = self._snapshot.shards.text_at(places)
        places = places.copy()
        size = _read_windows(table, places, len(terms), barrier, with_copies, windows)
        return Contexts(terms, places[:size], windows[:size])

    def places(
        self, terms: Terms, docs: float, barrier: int = GAP_RUN, sample: int = _SAMPLE_DOCS
    ) -> Array:
        """The places of a phrase in about `sample` of the `docs` documents that hold it."""
        limit = self._snapshot.n_docs
        if docs > sample and self._spans is None:
            limit = int(limit * sample / docs)
        places = self._search.find(pattern_of(terms, barrier), limit).copy()
        if self._spans is not None:
            return places[inside_spans(self._spans, places, len(terms))]
        if limit < self._snapshot.n_docs and 4 * len(places) < sample:
            return self.places(terms, docs / 4, barrier, sample)
        return places

    def all_places(self, terms: Terms) -> Array:
        """Every place of a phrase in the slice's documents, also outside the spans."""
        return self._search.find(pattern_of(terms, GAP_RUN), self._snapshot.n_docs).copy()

    def typical(self, contexts: Contexts) -> Spans:
        """The use to cite: the first in the document of lowest rank."""
        ranks = self._snapshot.ranks[docs_of(self._snapshot.shards, contexts.places)]
        place = contexts.places[ranks.argmin(), None]
        return Spans(place, place + len(contexts.terms))
