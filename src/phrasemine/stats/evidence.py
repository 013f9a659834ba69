"""How far a difference is beyond chance, given how many phrases were looked at."""

import math
from statistics import NormalDist

import numpy as np

from phrasemine.counts.phrase_counts import Sides
from phrasemine.runtime.errors import unknown
from phrasemine.runtime.kernels import Array, formula
from phrasemine.stats import scores
from phrasemine.stats.scores import Size

FALSE_SHARE = 0.15  # the false discovery rate among the weakest rows
_FALSE_LISTS = 0.05  # how often chance alone may give a row
_MOST_BY_CHANCE = 20  # no row is shown that chance would match in more phrases
# A finding passes with each of its parts, so that one long name must not lower the bar.
_PHRASES_PER_FINDING, _PHRASES_IN_A_NAME = 4, 12
_WHOLE_SHARE = 1 / 3  # about this many of a dictionary's longer phrases have whole edges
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


def tests_in(sides: Sides, share: float) -> int:
    """About how many phrases could be rows: not those too rare ever to pass (Tarone 1990).

    `share` is the slice's part of the whole.
    """
    snapshot = sides.snapshot
    least = math.ceil(_LOWEST_BAR / (-2 * math.log(min(share, 0.5))))
    if sides.contrast.whole.docs is None and not sides.by_uses:
        phrases = len(sides.totals) - int(snapshot.trie.docs.searchsorted(np.uint32(least)))
    else:
        phrases = int(np.count_nonzero(sides.totals >= least))
    words = min(len(snapshot.vocabulary), phrases)
    return int(words + (phrases - words) * _WHOLE_SHARE)


class Evidence:
    """`gate` is the G2 that a row needs."""

    def __init__(self, tests: int, least: str) -> None:
        self._tests, self._least = max(tests, 1), least
        by_chance = {"strong": 0.001, "good": 0.1, "weak": _MOST_BY_CHANCE}
        self._bars = {label: g2_at(count / self._tests) for label, count in by_chance.items()}
        self._bars["none"] = 1
        if least not in self._bars:
            raise unknown("level of evidence", least, self._bars)

    @property
    def gate(self) -> float:
        return self._bars[self._least]

    def settle(self, g2: Array) -> None:
        """Raise the bar for "weak" by Benjamini and Hochberg's rule, given the G2s above it."""
        reaching = len(g2) - np.sort(g2).searchsorted(_STEPS)
        findings = (reaching - _PHRASES_IN_A_NAME) / _PHRASES_PER_FINDING
        allowed = _STEPS[_CHANCES * self._tests <= np.maximum(FALSE_SHARE * findings, _FALSE_LISTS)]
        self._bars["weak"] = max(self._bars["weak"], allowed[0])

    def label(self, g2: float) -> str:
        return next((label for label, bar in self._bars.items() if g2 >= bar), "none")
