"""The few phrases that could be among the best k, under any score.

Go through the phrases from rare in the background to common. One that k earlier phrases match or
beat in the slice cannot win: they score at least as high, and ties go their way.
"""

import numpy as np

from phrasemine.runtime.kernels import VECTOR, Array, above, kernel


@kernel
def _top_k_candidates(counts: Array, k: int, tally: Array, kept: Array) -> int:
    """`threshold` is the k-th highest count so far, and `higher` of those seen exceed it."""
    size = threshold = higher = 0
    for first in range(0, len(counts), VECTOR):
        if first + VECTOR <= len(counts) and not above(counts, first, threshold):
            continue
        block = counts[first : first + VECTOR]
        for at in range(len(block)):
            if block[at] > threshold:
                kept[size] = first + at
                size += 1
                tally[block[at]] += 1
                higher += 1
                while higher >= k:
                    threshold += 1
                    higher -= tally[threshold]
    return size


def top_k_candidates(counts: Array, k: int, most: int) -> Array:
    """The places in `counts` that fewer than k earlier ones reach. No count exceeds `most`."""
    kept = np.empty(min(len(counts), k * (most + 1)), np.int64)
    return kept[
        : _top_k_candidates(counts, min(k, len(counts) + 1), np.zeros(most + 2, np.uint32), kept)
    ]
