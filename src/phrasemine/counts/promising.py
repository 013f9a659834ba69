"""A quick first cut: the phrases that a slice holds clearly more often than chance predicts."""

import numpy as np

from phrasemine.kernels import Array, kernel

LEAST_LIFT = 1.2  # over the count that the slice's share predicts, as odds


@kernel
def _promising(counts: Array, totals: Array, rule: Array, passes: Array) -> None:
    """No branch, and 32-bit arithmetic throughout, so that it runs in vector registers."""
    share, lifted_share, slack, spread, fullness, least = rule
    for phrase in range(len(counts)):
        count, total = np.float32(counts[phrase]), np.float32(totals[phrase])
        excess = count - total * share - slack
        variance = total * spread * (np.float32(1) - total * fullness)
        stands_out = (excess > 0) & (excess * excess >= variance)
        passes[phrase] = stands_out & (count >= least) & (count >= total * lifted_share)


def promising(
    counts: Array, totals: Array, share: float, size: float, gate: float, least: int
) -> Array:
    """The phrases whose G2 may reach `gate`, judged by Pearson's statistic, which needs no logs.

    A slice has `counts` of `totals`, and `share` of the `size` of slice and background.
    """
    slack = max(0, 1 - 20 * share)  # Pearson overrates the few uses of a small slice
    lifted_share = LEAST_LIFT * share / (LEAST_LIFT * share + 1 - share)
    rule = [share, lifted_share, slack, 0.6 * gate * share * (1 - share), 1 / size, least]
    passes = np.empty(len(counts), np.bool_)
    _promising(counts, totals, np.array(rule, np.float32), passes)
    return passes.nonzero()[0]
