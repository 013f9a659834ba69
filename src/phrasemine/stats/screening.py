"""A quick first cut: the phrases that a slice holds clearly more often than chance predicts."""

import numpy as np

from phrasemine.runtime import threads
from phrasemine.runtime.kernels import (
    VECTOR,
    Array,
    above,
    append_bits,
    inlined,
    kernel,
    prefetch,
    signed,
)

LEAST_LIFT = 1.2  # the slice's share of a phrase, over the background's
_PART = 1 << 20
_AHEAD = 32 * VECTOR


@inlined
def _judge(counts: Array, totals: Array, rule: tuple[float, ...], passes: Array) -> None:
    """No branch, no division and 32-bit arithmetic, so that it runs in vector registers."""
    n, m, growth, unit, slack, gate, least = rule
    for phrase in range(len(counts)):
        a, total = np.float32(counts[phrase]), np.float32(totals[phrase])
        b = total - a
        other = m + b * growth  # as in `length_adjusted`
        size = n + other
        excess = a * other - b * n - slack * size
        is_high = excess * abs(excess) * size >= gate * n * other * total * (size - total * unit)
        passes[phrase] = is_high & (a >= least) & (a * other >= np.float32(LEAST_LIFT) * b * n)


@kernel
def _screen(counts: Array, totals: Array, settings: Array, passes: Array, kept: Array) -> int:
    n, m, growth, unit, slack, gate, least = settings
    rule = (n, m, growth, unit, slack, gate, least)
    size = signed(0)
    whole = len(counts) - len(counts) % VECTOR
    for first in range(0, whole, VECTOR):
        ahead = min(first + _AHEAD, whole - VECTOR)
        is_needed = above(counts, ahead, signed(least) - 1) != 0
        for line in range(0, VECTOR, 16):  # skipping would defeat the processor's own guess
            prefetch(totals, (ahead + line) * is_needed)
        if above(counts, first, signed(least) - 1):
            _judge(counts[first:][:VECTOR], totals[first:], rule, passes)
            size = append_bits(above(passes, 0, 0), first, kept, size)
    _judge(counts[whole:], totals[whole:], rule, passes)
    for at in range(len(counts) - whole):
        size = append_bits(signed(passes[at]), whole + at, kept, size)
    return size


def screened(
    counts: Array, totals: Array, n: float, m: float, length_ratio: float, gate: float, least: int
) -> Array:
    """The phrases whose G2 may reach `gate`, judged by Pearson's statistic, which needs no logs.

    The slice has `counts` of `totals`, and documents `length_ratio` times as long as the rest.
    """
    unit = 1 / (n + m / length_ratio)  # sizes go in as shares, which cannot overflow
    slack = max(0, 1 - 20 * n * unit)  # Pearson overrates the few uses of a small slice
    rule = [
        n * unit,
        m / length_ratio * unit,
        (1 - 1 / length_ratio) * unit,
        unit,
        slack,
        0.85 * gate,
        least,
    ]
    single = np.array(rule, np.float32)

    def passing(first: int) -> Array:
        own = counts[first : first + _PART]
        passes = np.empty(VECTOR, np.uint8)
        kept = np.empty(len(own), np.int64)
        return kept[: _screen(own, totals[first:], single, passes, kept)] + first

    return np.concatenate(list(threads.spread(passing, range(0, len(counts) + 1, _PART))))
