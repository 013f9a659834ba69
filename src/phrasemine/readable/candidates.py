"""Candidates for a readable list, best first."""

import heapq
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from phrasemine.counts.lookup import Terms
from phrasemine.counts.phrase_counts import PhraseCounts
from phrasemine.lang.lexicon import NUMBER, PRONOUN
from phrasemine.readable import shape
from phrasemine.readable.options import ListOptions
from phrasemine.readable.patterns import matcher_of
from phrasemine.readable.word_lists import word_lists
from phrasemine.runtime.kernels import Array
from phrasemine.text.trie import terms_in

_BATCH = 300
_EMPTY_WEIGHT = 0.05  # of a phrase whose words say nothing alone: "told", "next day"
_VARIETY = 0.95  # each row leaves this much to the later ones of its kind: one word, or several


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
    def support(self) -> float:
        return -self.rarity

    def scaled(self, factor: float) -> Candidate:
        return Candidate(self.priority * factor, *self[1:])


class _Batch(NamedTuple):
    scores: Array
    counts: Array
    rows: Array
    phrases: Array
    keys: Array  # a row for each of the two

    def candidate(self, at: int) -> Candidate:
        terms = tuple(filter(None, self.rows[at].tolist()))
        keys = self.keys.item(0, at), self.keys.item(1, at)
        score = self.scores.item(at)
        count = self.counts.item(at)
        return Candidate(-score, -count, terms, self.phrases.item(at), keys)


_Entry = tuple[Candidate, int, Iterator[Candidate]]  # a number for ties; those that come after it


class CandidateQueue:
    """Weighs the dictionary's phrases a batch at a time, as far as a list needs them."""

    def __init__(
        self,
        counted: PhraseCounts,
        options: ListOptions,
        phrases: Array,
        scores: Array,
        asked: list[int],
        weighs_shape: bool,
    ) -> None:
        """`asked` has the query's terms. Unless it `weighs_shape`, scores stay as they are."""
        self._asked, self._weighs_shape = asked, weighs_shape
        self._snapshot = counted.snapshot
        self._options = options
        self._counts = counted.scored
        self._says_nothing = counted.snapshot.derived(word_lists).says_nothing
        if options.abstract:
            counted.snapshot.needs_english("`abstract=True`")
        self._fits = (
            matcher_of(options.pattern, counted, names=options.wants_names)
            if options.pattern
            else None
        )
        self._waiting, self._bound = (phrases, scores), np.inf
        self._batches: list[_Batch] = []
        self._heaps: tuple[list[_Entry], list[_Entry]] = ([], [])  # single words, and phrases
        self._numbers = itertools.count()
        self._factors = [1.0, 1.0]

    def is_wanted(self, terms: Terms) -> bool:
        if len(terms) < self._options.min_words:
            return False
        return self._fits is None or bool(self._fits(np.array([terms], np.int32))[0])

    def _weighed(
        self, phrases: Array, rows: Array, scores: Array, counts: Array, *, vouched: bool
    ) -> _Batch:
        forms, keys = shape.describe(self._snapshot, rows, abstract=self._options.abstract)
        if vouched or self._options.wants_names:
            forms[forms <= shape.NUMBERED] = shape.THING
        elif self._options.function_words or self._options.abstract:
            forms[forms == shape.NUMBERED] = shape.CLAUSE
        weights = shape.weights(self._snapshot, phrases, rows, forms, self._asked)
        if self._options.abstract:  # alike within a group, so that its commonest phrase heads it
            varying = self._snapshot.vocabulary.traits[rows] & (PRONOUN | NUMBER)
            weights[varying.any(axis=1)] = shape.MOST_WEIGHT / 2
        if not self._options.function_words:
            weights[self._says_nothing[rows].all(axis=1)] *= _EMPTY_WEIGHT
        if not self._weighs_shape:
            weights = np.sign(weights)
        if not self._options.function_words:
            weights[forms == shape.BROKEN] = 0
        if self._fits and not vouched:
            weights *= self._fits(rows)
        scores = scores * weights
        order = np.lexsort((phrases, -counts, -scores))[: np.count_nonzero(scores)]
        return _Batch(
            scores[order],
            counts[order],
            rows.take(order, axis=0),
            phrases[order],
            keys.T.take(order, axis=1),
        )

    def _load_batch(self) -> None:
        phrases, scores = self._waiting
        size = _BATCH << 2 * len(self._batches)
        least = np.partition(scores, -size)[-size] if len(scores) > size else 0
        now = scores >= least
        self._waiting, self._bound = (phrases[~now], scores[~now]), least
        phrases = phrases[now]
        rows = terms_in(self._snapshot.trie, phrases, self._snapshot.max_words)
        counts = self._counts[phrases].astype(np.float64)
        batch = self._weighed(phrases, rows, scores[now], counts, vouched=False)
        self._batches.append(batch)
        is_single = self._snapshot.trie.length[batch.phrases] == 1
        for kind in (is_single, ~is_single):
            self._push(map(batch.candidate, kind.nonzero()[0].tolist()))

    def _push(self, candidates: Iterator[Candidate]) -> None:
        if first := next(candidates, None):
            heapq.heappush(
                self._heaps[len(first.terms) > 1], (first, next(self._numbers), candidates)
            )

    def was_offered(self, terms: Terms) -> bool:
        """Whether the dictionary has put a phrase forward already, if it scores at all."""
        if len(terms) > self._snapshot.max_words:
            return False
        forms, _ = shape.describe(self._snapshot, np.array([terms], np.int32), abstract=False)
        return forms[0] > shape.NUMBERED

    def add(self, terms: Terms, phrase: int, score: float, count: float) -> None:
        """Put in a phrase whose edges the text has vouched for."""
        columns = (
            np.array([phrase]),
            np.array([terms], np.int32),
            np.array([score]),
            np.array([count]),
        )
        self.put_back(self._weighed(*columns, vouched=True).candidate(0))

    def unranked(self, phrases: Array) -> list[Candidate]:
        """Phrases of the dictionary that did not pass, and are to be another's variants."""
        rows = terms_in(self._snapshot.trie, phrases, self._snapshot.max_words)
        _, keys = shape.describe(self._snapshot, rows, abstract=False)
        counts = self._counts[phrases].astype(np.float64)
        batch = _Batch(np.zeros(len(phrases)), counts, rows, phrases, keys.T)
        return [batch.candidate(at) for at in range(len(phrases))]

    def put_back(self, candidate: Candidate) -> None:
        self._push(iter([candidate]))

    def take(self, candidate: Candidate) -> Candidate:
        """Note that a candidate became a row, and give it the score at which it did."""
        kind = len(candidate.terms) > 1
        taken = candidate.scaled(self._factors[kind])
        if self._weighs_shape:
            self._factors[kind] = max(self._factors[kind] * _VARIETY, _VARIETY**20)
        return taken

    def __iter__(self) -> Iterator[Candidate]:
        (words, phrases), factors = self._heaps, self._factors
        while words or phrases or len(self._waiting[0]):
            word = words[0][0].score * factors[0] if words else -1
            phrase = phrases[0][0].score * factors[1] if phrases else -1
            best_waiting = self._bound * max(factors[0], factors[1] * shape.MOST_WEIGHT)
            if len(self._waiting[0]) and max(word, phrase) < best_waiting:
                self._load_batch()
                continue
            candidate, _, following = heapq.heappop(words if word > phrase else phrases)
            self._push(following)
            yield candidate

    def alike(self, candidate: Candidate) -> Iterator[Candidate]:
        """The other candidates weighed so far that have the same loose key."""
        for batch in self._batches:
            for at in (batch.keys[1] == candidate.keys[1]).nonzero()[0].tolist():
                if batch.phrases.item(at) != candidate.phrase:
                    yield batch.candidate(at)
