"""One hash for a sequence of numbers, the same in every release since models store it."""

import numpy as np

from phrasemine.runtime.kernels import Array, kernel, scrambled, signed


@kernel
def _hash_spans(values: Array, starts: Array, ends: Array, keys: Array) -> None:
    for span in range(len(starts)):
        key = 0
        for at in range(starts[span], ends[span]):
            key = scrambled(signed(values[at]), key)
        keys[span] = key


def span_keys(values: Array, starts: Array, ends: Array) -> Array:
    """A hash of the values in each span."""
    keys = np.empty(len(starts), np.int64)
    _hash_spans(values, starts, ends, keys)
    return keys
