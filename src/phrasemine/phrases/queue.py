"""Candidates for a readable list, best first."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phrasemine.kernels import Array
from phrasemine.options import check_at_least
from phrasemine.phrases import shape
from phrasemine.phrases.patterns import class_matcher
from phrasemine.phrases.usage import Terms
from phrasemine.store.snapshot import Snapshot
from phrasemine.trie import terms_in

_BATCH = 600


@dataclass(frozen=True)
class Wishes:
    """What the user asked of a list."""

    k: int = 20
    min_words: int = 1
    pattern: str | None = None
    abstract: bool = False
    function_words: bool = False
    stop: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_at_least(1, k=self.k, min_words=self.min_words)


class Candidate(NamedTuple):
    priority: float  # the negated score, so that the best comes first
    rarity: float  # the negated count, to settle ties
    terms: Terms
    phrase: int  # in the dictionary, or NONE
    keys: tuple[int, int]  # see shape.describe

    @property
    def score(self) -> float:
        return -self.priority

    @property
    def count(self) -> float:
        return -self.rarity


class _Batch(NamedTuple):
    scores: Array
    counts: Array
    rows: Array
    phrases: Array
    keys: Array

    def candidate(self, at: int) -> Candidate:
        terms = tuple(filter(None, self.rows[at].tolist()))
        key, loose = self.keys[at].tolist()
        score, count = self.scores.item(at), self.counts.item(at)
        return Candidate(-score, -count, terms, self.phrases.item(at), (key, loose))


class Queue:
    """Weighs the dictionary's phrases a batch at a time, as far as a list needs them."""

    def __init__(
        self, snapshot: Snapshot, wishes: Wishes, phrases: Array, scores: Array, counts: Array
    ) -> None:
        """`counts` has a count in the slice for every phrase of the dictionary."""
        self._snapshot, self._wishes, self._counts = snapshot, wishes, counts
        classes = snapshot.vocabulary.classes
        self._fits = class_matcher(wishes.pattern, classes) if wishes.pattern else None
        self._waiting, self._bound = (phrases, scores), np.inf
        self._batches: list[_Batch] = []
        self._heap: list[tuple[Candidate, int, int]] = []  # with its batch and place, or -1

    def is_wanted(self, terms: Terms) -> bool:
        if len(terms) < self._wishes.min_words:
            return False
        return self._fits is None or bool(self._fits(np.array([terms], np.int32))[0])

    def _weighed(
        self, phrases: Array, rows: Array, scores: Array, counts: Array, *, vouched: bool
    ) -> _Batch:
        forms, keys = shape.describe(self._snapshot, rows, abstract=self._wishes.abstract)
        if vouched:
            forms[forms <= shape.NUMBERED] = shape.THING
        elif self._wishes.function_words or self._wishes.abstract:
            forms[forms == shape.NUMBERED] = shape.CLAUSE
        weights = shape.weights(self._snapshot, phrases, rows, forms)
        if not self._wishes.function_words:
            weights[forms == shape.BROKEN] = 0
        if self._fits and not vouched:
            weights *= self._fits(rows)
        scores = scores * weights
        order = np.lexsort((phrases, -counts, -scores))[: np.count_nonzero(scores)]
        return _Batch(scores[order], counts[order], rows[order], phrases[order], keys[order])

    def _load_batch(self) -> None:
        phrases, scores = self._waiting
        size = _BATCH << len(self._batches)
        least = np.partition(scores, -size)[-size] if len(scores) > size else 0
        now = scores >= least
        self._waiting, self._bound = (phrases[~now], scores[~now]), least * shape.MOST_WEIGHT
        phrases = phrases[now]
        rows = terms_in(self._snapshot.trie, phrases, self._snapshot.max_words)
        counts = self._counts[phrases].astype(np.float64)
        self._batches.append(self._weighed(phrases, rows, scores[now], counts, vouched=False))
        self._advance(len(self._batches) - 1, 0)

    def _advance(self, batch: int, at: int) -> None:
        if at < len(self._batches[batch].scores):
            heapq.heappush(self._heap, (self._batches[batch].candidate(at), batch, at))

    def add(self, terms: Terms, phrase: int, score: float, count: float) -> Candidate:
        """Put in a phrase whose edges the text has vouched for."""
        columns = (
            np.array([phrase]),
            np.array([terms], np.int32),
            np.array([score]),
            np.array([count]),
        )
        candidate = self._weighed(*columns, vouched=True).candidate(0)
        self.put_back(candidate)
        return candidate

    def put_back(self, candidate: Candidate) -> None:
        heapq.heappush(self._heap, (candidate, -1, -1))

    def __iter__(self) -> Iterator[Candidate]:
        while True:
            while len(self._waiting[0]) and (
                not self._heap or self._heap[0][0].score < self._bound
            ):
                self._load_batch()
            if not self._heap:
                return
            candidate, batch, at = heapq.heappop(self._heap)
            if batch >= 0:
                self._advance(batch, at + 1)
            yield candidate

    def alike(self, loose_key: int) -> Iterator[Candidate]:
        """Every candidate weighed so far that has this loose key."""
        for batch in self._batches:
            yield from map(batch.candidate, (batch.keys[:, 1] == loose_key).nonzero()[0].tolist())
