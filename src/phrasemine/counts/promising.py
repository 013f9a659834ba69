"""A quick first cut: the phrases that a slice holds clearly more often than chance predicts."""

import numpy as np

from phrasemine import threads
from phrasemine.kernels import Array, kernel

LEAST_LIFT = 1.2  # the slice's share of a phrase, over the background's
_PART = 1 << 20


@kernel
def _promising(counts: Array, totals: Array, rule: Array, passes: Array) -> None:
    """No branch, no division and 32-bit arithmetic, so that it runs in vector registers."""
    n, m, growth, unit, slack, gate, least = rule
    for phrase in range(len(counts)):
        a, total = np.float32(counts[phrase]), np.float32(totals[phrase])
        b = total - a
        other = m + b * growth  # as in Sides.background_size
        size = n + other
        excess = a * other - b * n - slack * size
        is_high = excess * abs(excess) * size >= gate * n * other * total * (size - total * unit)
        passes[phrase] = is_high & (a >= least) & (a * other >= np.float32(LEAST_LIFT) * b * n)


def promising(
    counts: Array, totals: Array, n: float, m: float, stretch: float, gate: float, least: int
) -> Array:
    """The phrases whose G2 may reach `gate`, judged by Pearson's statistic, which needs no logs.

    The slice has `counts` of `totals`, and documents `stretch` times as long as the background's.
    """
    unit = 1 / (n + m / stretch)  # sizes go in as shares, which cannot overflow
    slack = max(0, 1 - 20 * n * unit)  # Pearson overrates the few uses of a small slice
    rule = [n * unit, m / stretch * unit, (1 - 1 / stretch) * unit, unit, slack, 0.85 * gate, least]
    passes = np.empty(len(counts), np.bool_)
    single = np.array(rule, np.float32)

    def passing(first: int) -> Array:
        part = slice(first, first + _PART)
        _promising(counts[part], totals[part], single, passes[part])
        return passes[part].nonzero()[0] + first

    return np.concatenate(list(threads.spread(passing, range(0, len(counts) + 1, _PART))))
