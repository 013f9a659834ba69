"""A sample of a phrase's uses in a slice, with the words around each.

The sample is the uses in the documents of lowest rank, so no order of indexing changes it.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from phrasemine.counts.spans import inside_spans
from phrasemine.kernels import Array, kernel
from phrasemine.query.places import Spans, places_of
from phrasemine.store import shards as store
from phrasemine.store.shards import POSITION
from phrasemine.store.snapshot import Snapshot
from phrasemine.text import marks
from phrasemine.text.terms import tidy

Terms = tuple[int, ...]

# A cell of a window: a term, whether it has a capital, and the gap before it. 0 is past the run.
TERM_SHIFT, CAPITAL, GAP = 5, 1 << 4, 15
_SAMPLE_DOCS = 40
_OUTSIDE = (1 << 32) - 1
_JOINERS = np.frombuffer("".join(gap.ljust(2, "\0") for gap in marks.JOINERS).encode(), np.uint8)


@kernel
def _read_windows(
    table: Array, places: Array, length: int, barrier: int, with_copies: bool, windows: Array
) -> int:
    """Fill a zeroed row for each use, moving its place to the same row; return how many."""
    reach = (windows.shape[1] - length) // 2
    size, shard = 0, np.int64(0)
    for place in places:
        shard = store.shard_of_field(table, place >> 32, shard)
        tokens, term_of = store.tokens_of(table, shard), store.term_map_of(table, shard)
        copied, start = store.copied_of(table, shard), place & POSITION
        is_copy = 0
        for at in range(start, start + length):
            is_copy |= copied[at >> 3] >> (at & 7) & 1
        if is_copy and not with_copies:
            continue
        first, end = start, start + length
        while start - first < reach and tokens[first] < barrier:
            first -= 1
        while end - start - length < reach and tokens[end] < barrier:
            end += 1
        capitals = store.capitals_of(table, shard)
        for at in range(first, end):
            spelling = tokens[at] & marks.SPELLING
            cell = np.int64(term_of[spelling]) << TERM_SHIFT | capitals[spelling] * CAPITAL
            windows[size, reach + at - start] = cell | tokens[at] >> marks.GAP_SHIFT
        places[size] = place
        size += 1
    return size


@kernel
def _mark_overlaps(windows: Array, length: int, other: Array, overlapped: Array) -> int:
    """Mark the uses that share a word with a use of another phrase, and return how many do."""
    reach = (windows.shape[1] - length) // 2
    count = 0
    for use in range(len(windows)):
        for start in range(reach + 1 - len(other), reach + length):
            at, end = max(start, 0), min(start + len(other), windows.shape[1])
            while at < end and windows[use, at] >> TERM_SHIFT == other[at - start]:
                at += 1
            if at == end:
                overlapped[use] = True
                count += 1
                break
    return count


@kernel
def _write_uses(table: Array, places: Array, length: int, text: Array) -> int:
    """Write a line for each use as it is spelled, as far as there is room; return the size."""
    size, shard = 0, np.int64(0)
    for place in places:
        shard = store.shard_of_field(table, place >> 32, shard)
        tokens, spellings = store.tokens_of(table, shard), store.spellings_of(table, shard)
        starts = store.spelling_starts_of(table, shard)
        for word in range(length):
            token = tokens[(place & POSITION) + word]
            first, end = starts[token & marks.SPELLING], starts[(token & marks.SPELLING) + 1]
            if size + end - first + 3 > len(text):
                return 2 * len(text)
            for at in range(2 if word else 0):
                text[size] = _JOINERS[2 * (token >> marks.GAP_SHIFT) + at]
                size += text[size] != 0
            for at in range(first, end):
                text[size] = spellings[at]
                size += 1
        text[size] = 10
        size += 1
    return size


@dataclass(frozen=True)
class Usage:
    terms: Terms
    places: Array
    windows: Array  # a row of cells for each use, with the phrase in the middle

    @property
    def reach(self) -> int:
        return (self.windows.shape[1] - len(self.terms)) // 2

    def overlaps(self, other: Terms, overlapped: Array) -> float:
        """The share of uses that overlap another phrase's, which are marked in `overlapped`."""
        count = _mark_overlaps(self.windows, len(self.terms), np.array(other), overlapped)
        return count / len(self.places)

    def only(self, chosen: Array) -> "Usage":
        return Usage(self.terms, self.places[chosen], self.windows[chosen])


class Sampler:
    def __init__(self, snapshot: Snapshot, docs: Array, spans: Spans | None = None) -> None:
        """Samples the given documents, or only some spans of them."""
        self._snapshot, self._spans = snapshot, spans
        priorities = np.full((snapshot.n_docs, len(snapshot.text_fields)), _OUTSIDE, np.uint32)
        priorities[docs] = snapshot.ranks[docs, None]
        self._priorities = priorities.reshape(-1)

    def read(
        self,
        terms: Terms,
        places: Array,
        *,
        reach: int = 8,
        barrier: int = marks.RUN,
        with_copies: bool = False,
    ) -> Usage:
        windows = np.zeros((len(places), len(terms) + 2 * reach), np.int64)
        table, places = self._snapshot.shards.text, places.copy()
        size = _read_windows(table, places, len(terms), barrier, with_copies, windows)
        return Usage(terms, places[:size], windows[:size])

    def places(self, terms: Terms, docs: float, barrier: int = marks.RUN) -> Array:
        """A sample of the places of a phrase that about so many of the documents hold."""
        limit = self._snapshot.n_docs
        if docs > _SAMPLE_DOCS and self._spans is None:
            limit = int(limit * _SAMPLE_DOCS / docs)
        places = places_of(self._snapshot, terms, barrier, self._priorities, limit)
        if self._spans is not None:
            return places[inside_spans(self._spans, places, len(terms))]
        if limit < self._snapshot.n_docs and len(places) < _SAMPLE_DOCS // 4:
            return self.places(terms, 0, barrier)
        return places

    def typical(self, usage: Usage) -> Spans:
        """The use to cite: the first in the document of lowest rank."""
        place = usage.places[self._priorities[usage.places >> 32].argmin(), None]
        return Spans(place, place + len(usage.terms))

    def spelling(self, usage: Usage) -> str:
        """How the phrase is most often written. The capital that opens a sentence says nothing."""
        inner = usage.windows[:, usage.reach] & GAP < marks.SENTENCE >> marks.GAP_SHIFT
        places = usage.places[inner] if inner.any() else usage.places
        table, length = self._snapshot.shards.text, len(usage.terms)
        text = np.empty(16 * length * len(places), np.uint8)
        while (size := _write_uses(table, places, length, text)) > len(text):
            text = np.empty(size, np.uint8)
        counts = Counter(str(text[: size - 1].data, "utf-8").split("\n"))
        return tidy(max(counts, key=lambda written: (counts[written], written)))
