"""The table of scores: how much more a slice uses a phrase than its background does.

Each takes the phrase's counts in the slice and the background, `a` and `b`, and their sizes, `n`
and `m`. Where a/n exceeds b/m, each is finite, never falls as `a` grows and never rises as `b`
grows. `counts.contenders` relies on that.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from phrasemine.runtime.errors import unknown
from phrasemine.runtime.kernels import Array, formula

type Size = Any  # a number, or an array of them
type Score = Callable[[Array, Array, Size, Size], Array]


@formula
def _cell(observed: Array, expected: Array) -> Array:
    return observed * np.log((observed + 1e-300) / (expected + 1e-300))


@formula
def g2(a: Array, b: Array, n: Size, m: Size) -> Array:
    """The log-likelihood ratio of the 2x2 table (Dunning 1993)."""
    held = (a + b) / (n + m)
    present = _cell(a, n * held) + _cell(b, m * held)
    return 2 * (present + _cell(n - a, n - n * held) + _cell(m - b, m - m * held))


def signed_g2(a: Array, b: Array, n: Size, m: Size) -> Array:
    """G2, below 0 where the slice's share is the lower."""
    return np.sign(a * m - b * n) * g2(a, b, n, m)


def ratio(a: Array, b: Array, n: Size, m: Size) -> Array:
    """The share of the phrase's documents that are in the slice (Bedathur et al. 2010)."""
    return np.divide(a, a + b)


def pmi(a: Array, b: Array, n: Size, m: Size) -> Array:
    """Pointwise mutual information of phrase and slice, in bits."""
    return np.log2(ratio(a, b, n, m) * ((n + m) / n))


def chi2(a: Array, b: Array, n: Size, m: Size) -> Array:
    """Pearson's statistic of the 2x2 table, with no continuity correction."""
    return np.divide((n + m) * (a * m - b * n) ** 2, (a + b) * (n + m - a - b) * n * m)


def jlh(a: Array, b: Array, n: Size, m: Size) -> Array:
    """The difference of the shares times their ratio; there, an absent phrase counts once."""
    return np.divide((a / n - b / m) * (a / n), np.maximum(b, 1) / m)


def kl(a: Array, b: Array, n: Size, m: Size) -> Array:
    """Pointwise KL divergence of the slice from slice and background together, in bits."""
    return np.multiply(a / n, pmi(a, b, n, m))


def log_odds(a: Array, b: Array, n: Size, m: Size) -> Array:
    """The natural log of the odds ratio, with a half added to each cell."""
    return np.log((a + 0.5) * (m - b + 0.5) / ((b + 0.5) * (n - a + 0.5)))


def frequency(a: Array, b: Array, n: Size, m: Size) -> Array:
    return a


SCORES: dict[str, Score] = {
    score.__name__.replace("_", "-"): score
    for score in (g2, ratio, pmi, chi2, jlh, kl, log_odds, frequency)
}


def score_named(name: str) -> Score:
    if (score := SCORES.get(name.lower().replace("_", "-"))) is None:
        raise unknown("score", name, SCORES)
    return score


def best_first(scores: Array, k: int, *ties: Array) -> Array:
    """The places of the k highest scores. Ties go to the lowest of each key in turn."""
    chosen = np.arange(len(scores))
    if len(scores) > k:
        chosen = (scores >= np.partition(scores, -k)[-k]).nonzero()[0]
    return chosen[np.lexsort([key[chosen] for key in reversed(ties)] + [-scores[chosen]])[:k]]
