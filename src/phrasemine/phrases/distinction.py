"""The ranking of `top`: how much more a slice says a phrase than its background does."""

import numpy as np

from phrasemine import scores
from phrasemine.counts.promising import LEAST_LIFT, promising
from phrasemine.kernels import Array
from phrasemine.phrases.evidence import Evidence
from phrasemine.phrases.shape import BROKEN, describe
from phrasemine.phrases.sides import Counts, Sides
from phrasemine.text.lexicon import FUNCTION, NUMBER, PARTICLE, PRONOUN
from phrasemine.trie import terms_in

_CLEAR_LIFT, _FAINT_WEIGHT = 2, 0.1
_WHOLE_SHARE = 1 / 3  # about this many of a dictionary's phrases have whole edges


class Distinction:
    def __init__(self, sides: Sides, score: scores.Score) -> None:
        self.sides, self._score = sides, score
        self.evidence = Evidence(int(len(sides.scored) * _WHOLE_SHARE))
        self._least = 1 if sides.contrast.n == 1 and not sides.by_uses else 2

    def g2(self, counts: Counts) -> Array:
        """The evidence for each phrase; 0 where the slice does not use it clearly more."""
        n, m = self.sides.n, self.sides.m
        a, b = counts.scored, self.sides.like_for_like(counts.background_scored)
        return scores.g2(a, b, n, m) * ((a * m >= LEAST_LIFT * b * n) & (a >= self._least))

    def rate(self, counts: Counts, g2: Array | None = None) -> Array:
        """Each phrase's score, or 0 if chance explains it. Under twice as common, it is cut."""
        sides, contrast = self.sides, self.sides.contrast
        if self._score is scores.frequency:
            return counts.scored
        g2 = self.g2(counts) if g2 is None else g2
        a, b, n, m = counts.scored, sides.like_for_like(counts.background_scored), sides.n, sides.m
        passes, is_clear = g2 >= self.evidence.gate, a * m >= _CLEAR_LIFT * b * n
        if not sides.by_uses and not sides.spans:  # the shares on show must bear it out too
            inside, outside = counts.docs * contrast.m, counts.background_docs * contrast.n
            passes &= inside > outside
            is_clear &= inside >= _CLEAR_LIFT * outside
        values = np.zeros(len(a))
        if self._score is scores.g2:
            values[passes] = g2[passes]
        else:
            values[passes] = self._score(a[passes], b[passes], n, m)
        return values * np.where(is_clear, 1, _FAINT_WEIGHT)

    def candidates(self, *, any_edge: bool) -> tuple[Array, Array]:
        """The dictionary's phrases that are worth a look, and their scores."""
        sides, snapshot = self.sides, self.sides.snapshot
        if self._score is scores.frequency:
            phrases = (sides.scored > 0).nonzero()[0]
            return phrases, sides.scored[phrases].astype(np.float64)
        # Longer documents raise the bar later; raising it here would lose the commonest phrases.
        share = sides.n * min(sides.stretch, 1) / (sides.n * min(sides.stretch, 1) + sides.m)
        size, gate = sides.n + sides.m, self.evidence.gate
        phrases = promising(sides.scored, sides.totals, share, size, gate, self._least)
        if not any_edge:
            last = snapshot.vocabulary.traits[snapshot.trie.last[phrases]]
            phrases = phrases[last & (FUNCTION | PARTICLE) != FUNCTION]
        counts = sides.of_phrases(phrases)
        g2 = self.g2(counts)
        self.evidence.settle(g2)
        values = self.rate(counts, g2)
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
