"""The ranking of `top`: how much more a slice says a phrase than its background does."""

from typing import Any

import numpy as np
import polars as pl

from phrasemine import scores
from phrasemine.counts.promising import LEAST_LIFT, promising
from phrasemine.kernels import Array
from phrasemine.phrases.evidence import Evidence, corrected_g2, tests_in
from phrasemine.phrases.queue import Wishes
from phrasemine.phrases.shape import BROKEN, describe, with_whole_edges
from phrasemine.phrases.sides import Counts, Sides, like_for_like
from phrasemine.phrases.usage import Terms
from phrasemine.text.lexicon import NUMBER, PRONOUN
from phrasemine.trie import terms_in

_CLEAR_LIFT, _FAINT_WEIGHT = 2, 0.1
_BREADTH = 0.2  # of two phrases with equal evidence, the one that more of the slice uses says more


class Distinction:
    def __init__(self, sides: Sides, score: scores.Score, evidence: str) -> None:
        self.sides, self._score = sides, score
        self.weighs_shape = score is not scores.frequency
        self.evidence = Evidence(tests_in(sides, sides.n / (sides.n + sides.m)), evidence)
        self._least = 1 if sides.contrast.n == 1 and not sides.by_uses else 2

    def _weigh(self, counts: Counts) -> tuple[Array, Array]:
        """The background's size, like for like; and G2 where the slice's share is higher."""
        a, b, n = counts.scored, counts.background_scored, self.sides.n
        m = like_for_like(b, self.sides.m, self.sides.stretch)
        is_higher = (a * m >= LEAST_LIFT * n * b) & (a >= self._least)
        return m, corrected_g2(a, b, n, m) * is_higher

    def figures(self, counts: Counts, values: Array | list[float]) -> dict[str, Any]:
        """The columns that follow the phrase."""
        contrast = self.sides.contrast
        labels = list(map(self.evidence.label, self._weigh(counts)[1].tolist()))
        return {
            "score": np.array(values, np.float64),
            "docs": counts.docs,
            "background_docs": counts.background_docs,
            "share": counts.docs / contrast.n,
            "background_share": counts.background_docs / max(contrast.m, 1),
            f"scored_{self.sides.unit}": counts.scored.astype(np.int64),
            "evidence": pl.Series(labels, dtype=pl.String),
        }

    def rate_one(self, terms: Terms, counts: Counts) -> float:
        return self.rate(counts)[0]

    def rate(self, counts: Counts, *, settling: bool = False) -> Array:
        """Each phrase's score, or 0 if chance explains it. Under twice as common, it is cut."""
        sides, contrast = self.sides, self.sides.contrast
        if self._score is scores.frequency:
            return counts.scored
        a, b, n, (m, g2) = counts.scored, counts.background_scored, sides.n, self._weigh(counts)
        if settling:
            self.evidence.settle(g2)
        passes, is_clear = g2 >= self.evidence.gate, a * m >= _CLEAR_LIFT * n * b
        if not sides.by_uses and not sides.spans:  # the shares on show must bear it out too
            inside, outside = counts.docs * contrast.m, counts.background_docs * contrast.n
            passes &= inside > outside
            is_clear &= inside >= _CLEAR_LIFT * outside
        if self._score is scores.g2:
            values = g2 * passes * (a / n) ** _BREADTH
        else:
            values = np.zeros(len(a))
            values[passes] = self._score(a[passes], b[passes], n, m[passes])
        return np.where(is_clear, values, values * _FAINT_WEIGHT)

    def candidates(self, wishes: Wishes) -> tuple[Array, Array]:
        phrases, values = self._single(any_edge=wishes.function_words)
        if wishes.abstract:
            phrases, values = map(np.append, (phrases, values), self._pooled())
        return phrases, values

    def _single(self, *, any_edge: bool) -> tuple[Array, Array]:
        sides, snapshot = self.sides, self.sides.snapshot
        if self._score is scores.frequency:
            phrases = (sides.scored > 0).nonzero()[0]
            return phrases, sides.scored[phrases].astype(np.float64)
        sizes = (sides.n, sides.m, sides.stretch)
        phrases = promising(sides.scored, sides.totals, *sizes, self.evidence.gate, self._least)
        if not any_edge:
            phrases = with_whole_edges(snapshot, phrases)
        values = self.rate(sides.of_phrases(phrases), settling=True)
        return phrases[values > 0], values[values > 0]

    def _pooled(self) -> tuple[Array, Array]:
        """Phrases that differ only in a pronoun or a number, each scored as their whole group."""
        sides, snapshot = self.sides, self.sides.snapshot
        phrases = (sides.totals > 0).nonzero()[0]
        rows = terms_in(snapshot.trie, phrases, snapshot.max_words)
        varying = (snapshot.vocabulary.traits[rows] & (PRONOUN | NUMBER)).any(axis=1)
        forms, keys = describe(snapshot, rows[varying], abstract=True)
        phrases = phrases[varying][forms != BROKEN]
        group = np.unique(keys[forms != BROKEN, 0], return_inverse=True)[1]
        counts = sides.of_phrases(phrases)
        sizes = (sides.n, sides.m, sides.contrast.n, sides.contrast.m)
        sums = (np.bincount(group, column) for column in counts)
        values = self.rate(Counts(*map(np.minimum, sums, sizes)))[group] * (counts.scored > 0)
        return phrases[values > 0], values[values > 0]
