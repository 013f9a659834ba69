"""The ranking of `top`: how much more a slice says a phrase than its background does."""

from typing import Any

import numpy as np
import polars as pl

from phrasemine.counts.bunching import LEAST_INDEPENDENT
from phrasemine.counts.phrase_counts import Counts, Sides, like_for_like
from phrasemine.lang.lexicon import NUMBER, PRONOUN
from phrasemine.query.places import places_of
from phrasemine.readable.candidates import Wishes
from phrasemine.readable.contexts import Terms
from phrasemine.readable.shape import BROKEN, describe, with_whole_edges
from phrasemine.runtime.kernels import Array, kernel
from phrasemine.stats import scores
from phrasemine.stats.evidence import Evidence, corrected_g2, tests_in
from phrasemine.stats.screening import LEAST_LIFT, promising
from phrasemine.text import marks
from phrasemine.text.trie import terms_in

_CLEAR_LIFT, _FAINT_WEIGHT = 2, 0.1
_HINT = 2  # the most evidence that one document's habit gives
_BREADTH = 0.2  # of two phrases with equal evidence, the one that more of the slice uses says more


@kernel
def _weigh(counts: tuple[Array, ...], rule: tuple[float, ...], weighed: Array) -> None:
    """Fill in four rows: the background's size, like for like; G2 where the slice's share is
    higher; what is left of a score; and the G2 of independent uses, which is the evidence.

    The shares on show count if `shown_n` is above 0.
    """
    n, m, length_ratio, least, shown_n, shown_m = rule
    scored, background_scored, docs, background_docs, dispersion = counts
    for at in range(len(scored)):
        a, b = scored[at], background_scored[at]
        others = weighed[0, at] = like_for_like(b, m, length_ratio)
        is_higher = a * others >= LEAST_LIFT * n * b and a >= least
        weighed[1, at] = weighed[3, at] = corrected_g2(a, b, n, others) if is_higher else 0
        if is_higher and dispersion[at] > 1:
            a_apart, b_apart = a / dispersion[at], b / dispersion[at]
            weighed[3, at] = corrected_g2(a_apart, b_apart, n, others)
            if a_apart < LEAST_INDEPENDENT:
                weighed[3, at] = min(weighed[3, at], _HINT)
        inside, outside = docs[at] * shown_m, background_docs[at] * shown_n
        is_clear = a * others >= _CLEAR_LIFT * n * b and inside >= _CLEAR_LIFT * outside
        weighed[2, at] = 0 if shown_n and inside <= outside else 1 if is_clear else _FAINT_WEIGHT


class Distinction:
    def __init__(self, sides: Sides, score: scores.Score, evidence: str) -> None:
        self.sides, self._score = sides, score
        self.weighs_shape = score is not scores.frequency
        self.evidence = Evidence(tests_in(sides, sides.n / (sides.n + sides.m)), evidence)
        self._least = 1 if sides.contrast.n == 1 and not sides.by_uses else 2
        contrast, is_shown = sides.contrast, not sides.by_uses and sides.spans is None
        shown = (contrast.n, contrast.m) if is_shown else (0, 0)
        self._rule = tuple(map(float, (sides.n, sides.m, sides.length_ratio, self._least, *shown)))

    def _weighed(self, counts: Counts) -> Array:
        weighed = np.empty((4, len(counts.scored)))
        _weigh(tuple(counts), self._rule, weighed)
        return weighed

    def _uses(self, phrases: list[Terms]) -> dict[str, Array]:
        sides = self.sides
        found = (
            sides.true_uses(places_of(sides.snapshot, one, marks.RUN), len(one)) for one in phrases
        )
        inside, outside = np.array(list(found), np.int64).reshape(-1, 2).T
        return {
            "uses": inside,
            "background_uses": outside,
            "uses_per_10k": 10_000 * inside / sides.n,
            "background_uses_per_10k": 10_000 * outside / sides.m,
        }

    def figures(
        self, phrases: list[Terms], counts: Counts, values: Array | list[float]
    ) -> dict[str, Any]:
        """The columns that follow the phrase."""
        contrast = self.sides.contrast
        labels = list(map(self.evidence.label, self._weighed(counts)[3].tolist()))
        return {
            "score": np.array(values, np.float64),
            **(self._uses(phrases) if self.sides.by_uses else {}),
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
        if self._score is scores.frequency:
            return counts.scored
        a, b, n = counts.scored, counts.background_scored, self.sides.n
        m, g2, weights, evidence = self._weighed(counts)
        if settling:
            self.evidence.settle(evidence)
        weights[evidence < self.evidence.gate] = 0
        if self._score is scores.g2:
            return g2 * (a / n) ** _BREADTH * weights
        passes = weights > 0
        weights[passes] *= self._score(a[passes], b[passes], n, m[passes])
        return weights

    def candidates(self, wishes: Wishes) -> tuple[Array, Array]:
        phrases, values = self._single(any_edge=wishes.function_words)
        if wishes.abstract:
            phrases, values = map(np.append, (phrases, values), self._pooled(), strict=False)
        return phrases, values

    def _single(self, *, any_edge: bool) -> tuple[Array, Array]:
        sides, snapshot = self.sides, self.sides.snapshot
        if self._score is scores.frequency:
            phrases = (sides.scored > 0).nonzero()[0]
            return phrases, sides.scored[phrases].astype(np.float64)
        sizes = (sides.n, sides.m, sides.length_ratio)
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
        sums = (np.bincount(group, column) for column in counts[:-1])
        a, b, *docs = map(np.minimum, sums, sizes, strict=False)
        dispersion = np.bincount(group, counts.dispersion * counts.scored) / np.maximum(a, 1)
        docs = [column.astype(np.int64) for column in docs]
        pooled = Counts(a, b, docs[0], docs[1], np.maximum(dispersion, 1))
        values = self.rate(pooled)[group] * (counts.scored > 0)
        return phrases[values > 0], values[values > 0]
