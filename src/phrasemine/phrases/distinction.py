"""The ranking of `top`: how much more a slice says a phrase than its background does."""

import numpy as np

from phrasemine import scores
from phrasemine.counts.promising import LEAST_LIFT, promising
from phrasemine.kernels import Array
from phrasemine.phrases.evidence import Evidence
from phrasemine.phrases.shape import BROKEN, describe, with_whole_edges
from phrasemine.phrases.sides import Counts, Sides
from phrasemine.text.lexicon import NUMBER, PRONOUN
from phrasemine.trie import terms_in

_CLEAR_LIFT, _FAINT_WEIGHT = 2, 0.1
_CONTINUITY = 0.25  # taken off a count, G2 comes close to the exact mid-p test for a few uses
_BREADTH = 0.2  # of two phrases with equal evidence, the one that more of the slice uses says more
_WHOLE_SHARE = 1 / 3  # about this many of a dictionary's longer phrases have whole edges


class Distinction:
    def __init__(self, sides: Sides, score: scores.Score) -> None:
        self.sides, self._score = sides, score
        phrases = len(sides.scored)
        words = min(len(sides.snapshot.vocabulary), phrases)
        self.evidence = Evidence(int(words + (phrases - words) * _WHOLE_SHARE))
        self._least = 1 if sides.contrast.n == 1 and not sides.by_uses else 2

    def _weigh(self, counts: Counts) -> tuple[Array, Array]:
        """The background's size, like for like; and G2 where the slice's share is higher."""
        a, b, n = counts.scored, counts.background_scored, self.sides.n
        m = self.sides.background_size(b)
        is_higher = (a * m >= LEAST_LIFT * n * b) & (a >= self._least)
        shift = _CONTINUITY * (is_higher & (b + _CONTINUITY <= m))
        return m, scores.g2(a - shift, b + shift, n, m) * is_higher

    def g2(self, counts: Counts) -> Array:
        """The evidence for each phrase."""
        return self._weigh(counts)[1]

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

    def candidates(self, *, any_edge: bool) -> tuple[Array, Array]:
        """The dictionary's phrases that are worth a look, and their scores."""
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

    def pooled(self) -> tuple[Array, Array]:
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
