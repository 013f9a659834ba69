"""From counts to the weights of the vector space model."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from phrasemine.runtime.errors import unknown
from phrasemine.runtime.kernels import Array, kernel

WEIGHTS = ("tf", "binary", "tfidf")


def holders(counts: Any) -> Array:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def with_values(matrix: Any, values: Array) -> Any:
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


@kernel
def _to_unit_rows(values: Array, starts: Array) -> None:
    for row in range(len(starts) - 1):
        own, squares = values[starts[row] : starts[row + 1]], 1e-30
        for value in own:
            squares += value * value
        for at in range(len(own)):
            own[at] /= np.sqrt(squares)


class Weighting(NamedTuple):
    damping: str  # "tf", "log" or "binary"
    rarities: Array | None = None
    is_unit: bool = False

    def of(self, counts: Any) -> Any:
        values = counts.data.copy() if self.damping == "tf" else np.ones_like(counts.data)
        if self.damping == "log":
            values += np.log(counts.data)
        if self.rarities is not None:
            values *= self.rarities[counts.indices]
        if self.is_unit:
            _to_unit_rows(values, counts.indptr)
        return with_values(counts, values)


def for_cosine(counts: Any) -> Weighting:
    """Sublinear TF-IDF at unit length, smoothed so that a word in every document still counts."""
    return Weighting(
        "log", (np.log((counts.shape[0] + 1) / (holders(counts) + 1)) + 1).astype(np.float32), True
    )


def weighting_named(name: str, counts: Any) -> Weighting:
    if (name := name.lower().replace("-", "")) not in WEIGHTS:
        raise unknown("weight", name, WEIGHTS)
    if name != "tfidf":
        return Weighting(name)
    return Weighting(
        "tf", np.log(counts.shape[0] / np.maximum(holders(counts), 1)).astype(np.float32)
    )
