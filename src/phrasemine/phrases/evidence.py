"""How far a difference is beyond chance, given how many phrases were looked at."""

import math
from statistics import NormalDist

import numpy as np

from phrasemine.kernels import Array

FALSE_SHARE = 0.05  # the false discovery rate
_MOST_BY_CHANCE = 20  # no row is shown that chance would match in more phrases
_PHRASES_PER_FINDING = 4  # a name counts with each of its parts
_STEPS = np.arange(0, 60, 0.25)
_CHANCES = np.array([math.erfc(math.sqrt(g2 / 2)) / 2 for g2 in _STEPS])  # one-sided


def g2_at(chance: float) -> float:
    """The G2 that chance exceeds this often."""
    return NormalDist().inv_cdf(min(chance, 0.05)) ** 2


class Evidence:
    def __init__(self, tests: int) -> None:
        self._tests = max(tests, 1)
        self.gate = g2_at(_MOST_BY_CHANCE / self._tests)
        self._labels = ((g2_at(0.001 / self._tests), "strong"), (g2_at(0.1 / self._tests), "good"))

    def settle(self, g2: Array) -> None:
        """Raise the gate by Benjamini and Hochberg's rule, given every G2 that passes it now."""
        reaching = (len(g2) - np.sort(g2).searchsorted(_STEPS)) / _PHRASES_PER_FINDING
        allowed = _STEPS[_CHANCES * self._tests <= FALSE_SHARE * np.maximum(reaching, 1)]
        self.gate = max(self.gate, allowed[0])

    def label(self, g2: float) -> str:
        labels = (label for least, label in self._labels if g2 >= least)
        return next(labels, "weak" if g2 >= self.gate else "none")
