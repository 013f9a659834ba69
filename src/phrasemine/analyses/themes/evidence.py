"""How far a theme's excess is beyond chance, judged on documents that did not choose its query."""

import numpy as np

from phrasemine.analyses.themes.cover import choose
from phrasemine.analyses.themes.sample import Sample
from phrasemine.analyses.themes.wordings import Candidates
from phrasemine.runtime.kernels import Array
from phrasemine.stats.evidence import corrected_g2, g2_at

# The most rows of each level that chance alone may give in one answer. The bound is a loose one.
_BY_CHANCE = {"strong": 0.001, "good": 0.05, "weak": 4.0}
_FOLDS = 5
LEVELS = (*_BY_CHANCE, "none")


def excess_g2(a: int, b: int, n: int, m: int) -> float:
    """0 unless the slice's share is the higher."""
    if a * m <= b * n:
        return 0.0
    return float(corrected_g2(np.array(a), np.array(b), n, m))


def cross_validated_g2(sample: Sample, candidates: Candidates) -> float:
    """Each fold of the documents is counted with the wordings that the other folds choose."""
    folds = sample.owners[candidates.sentences] % _FOLDS
    is_matched = np.zeros(len(folds), np.bool_)
    for fold in range(_FOLDS):
        is_seen = folds != fold
        chosen = choose(sample, candidates, is_seen)
        is_matched |= candidates.matches[chosen].any(axis=0) & ~is_seen
    a, b = sample.count_docs(candidates.sentences[is_matched])
    return excess_g2(a, b, sample.n_slice_docs, len(sample.docs) - sample.n_slice_docs)


def g2_between(matched: Array, in_slice: Array, in_background: Array) -> float:
    """From masks of documents."""
    masks = (matched & in_slice, matched & in_background, in_slice, in_background)
    a, b, n, m = (int(np.count_nonzero(mask)) for mask in masks)
    return excess_g2(a, b, n, m)


def level_of(g2: float, tests: int) -> str:
    """With Bonferroni's correction for so many tests."""
    return next((level for level, rows in _BY_CHANCE.items() if g2 >= g2_at(rows / tests)), "none")
