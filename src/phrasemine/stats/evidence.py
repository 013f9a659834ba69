"""How far a difference is beyond chance, given how many phrases were looked at."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from phrasemine.runtime.errors import unknown
from phrasemine.runtime.kernels import Array, formula
from phrasemine.stats import scores
from phrasemine.stats.scores import Size

FALSE_SHARE = 0.15  # the false discovery rate among the weakest rows
_FALSE_LISTS = 0.05  # how often chance alone may give a row
_MOST_BY_CHANCE = 20  # no row is shown that chance would match in more phrases
# A finding passes with each of its parts, so that one long name must not lower the bar.
_PHRASES_PER_FINDING = 4
_PHRASES_IN_A_NAME = 12
_LOWEST_BAR = 10  # the G2 that a list of any size will ask for
_CONTINUITY = 0.25
_STEPS = np.arange(0, 60, 0.25)
_CHANCES = np.array([math.erfc(math.sqrt(g2 / 2)) / 2 for g2 in _STEPS])  # one-sided


def g2_at(chance: float) -> float:
    """The G2 that chance exceeds this often."""
    return NormalDist().inv_cdf(min(chance, 0.05)) ** 2


@formula
def corrected_g2(a: Array, b: Array, n: Size, m: Size) -> Array:
    """G2 for a slice's count that is the higher, close to the exact mid-p test for a few uses."""
    shift = _CONTINUITY * ((a > 0) & (b + _CONTINUITY <= m))
    return scores.g2(a - shift, b + shift, n, m)


@formula
def length_adjusted(b: Array, m: Size, length_ratio: Size) -> Array:
    """How many documents as long as the slice's a background of `m` is worth, for each phrase.

    The `b` documents that hold the phrase stay; those that lack it shrink by the ratio of lengths.
    """
    return b + (m - b) / length_ratio


def least_testable(share: float) -> int:
    """The count below which a phrase could never pass (Tarone 1990), in a slice of some share."""
    return math.ceil(_LOWEST_BAR / (-2 * math.log(min(share, 0.5))))


@dataclass(frozen=True)
class Evidence:
    """The G2 that each label needs, strongest first; and the label that a row needs."""

    tests: int
    bars: dict[str, float]
    least: str

    @property
    def gate(self) -> float:
        return self.bars[self.least]

    def settled(self, g2: Array) -> Evidence:
        """With the bar for "weak" raised by Benjamini and Hochberg's rule, given the G2s."""
        reaching = len(g2) - np.sort(g2).searchsorted(_STEPS)
        findings = (reaching - _PHRASES_IN_A_NAME) / _PHRASES_PER_FINDING
        allowed = _STEPS[_CHANCES * self.tests <= np.maximum(FALSE_SHARE * findings, _FALSE_LISTS)]
        weak = max(self.bars["weak"], allowed[0])
        return Evidence(self.tests, self.bars | {"weak": weak}, self.least)

    def label(self, g2: float) -> str:
        return next((label for label, bar in self.bars.items() if g2 >= bar), "none")


def evidence_for(tests: int, least: str) -> Evidence:
    """The bars that so many tests call for."""
    tests = max(tests, 1)
    by_chance = {"strong": 0.001, "good": 0.1, "weak": _MOST_BY_CHANCE}
    bars = {label: g2_at(count / tests) for label, count in by_chance.items()} | {"none": 1}
    if least not in bars:
        raise unknown("level of evidence", least, bars)
    return Evidence(tests, bars, least)
