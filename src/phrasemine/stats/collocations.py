"""How strongly two parts of a phrase hold together.

Each takes the uses of the phrase, of its first part and of its second, and the number of words.
"""

from collections.abc import Callable

import numpy as np

from phrasemine.runtime.kernels import Array
from phrasemine.stats import scores

type Collocation = Callable[[Array, Array, Array, float], Array]


def blrt(both: Array, first: Array, second: Array, words: float) -> Array:
    """The second part's rate after the first, against its rate elsewhere (Dunning 1993)."""
    elsewhere = np.maximum(words - first, second - both)
    return scores.signed_g2(both, second - both, first, elsewhere)


def pmi(both: Array, first: Array, second: Array, words: float) -> Array:
    """Pointwise mutual information, in bits (Church and Hanks 1990)."""
    return np.log2(both * words / (first * second))


def npmi(both: Array, first: Array, second: Array, words: float) -> Array:
    """PMI scaled to between -1 and 1 (Bouma 2009)."""
    return pmi(both, first, second, words) / np.log2(words / both)


def t(both: Array, first: Array, second: Array, words: float) -> Array:
    return (both - first * second / words) / np.sqrt(both)


def dice(both: Array, first: Array, second: Array, words: float) -> Array:
    return 2 * both / (first + second)


def scp(both: Array, first: Array, second: Array, words: float) -> Array:
    """Symmetric conditional probability (da Silva and Lopes 1999)."""
    return both**2 / (first * second)


COLLOCATIONS: dict[str, Collocation] = {f.__name__: f for f in (blrt, pmi, npmi, t, dice, scp)}
