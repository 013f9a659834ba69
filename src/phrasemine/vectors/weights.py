"""From counts to the weights of the vector space model."""

from typing import Any, NamedTuple

import numpy as np

from phrasemine.runtime.errors import unknown
from phrasemine.runtime.kernels import Array, kernel
from phrasemine.vectors.rows import Rows

WEIGHTS = ("tf", "binary", "tfidf")


def doc_frequencies(counts: Any) -> Array:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def with_values(matrix: Any, values: Array) -> Any:
    return type(matrix)((values, matrix.indices, matrix.indptr), matrix.shape)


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
    idf: Array | None = None
    is_unit: bool = False

    def of_rows(self, rows: Rows) -> Rows:
        """In the precision of the counts."""
        values = rows.counts.copy() if self.damping == "tf" else np.ones_like(rows.counts)
        if self.damping == "log":
            values += np.log(rows.counts)
        if self.idf is not None:
            values *= self.idf[rows.features]
        if self.is_unit:
            _to_unit_rows(values, rows.starts)
        return rows._replace(counts=values)

    def of(self, counts: Any) -> Any:
        """The same for a SciPy matrix."""
        rows = self.of_rows(Rows(counts.data, counts.indices, counts.indptr))
        return with_values(counts, rows.counts)


def plain_idf(n_docs: int, frequencies: Array) -> Array:
    return np.log(n_docs / np.maximum(frequencies, 1))


def for_cosine(counts: Any) -> Weighting:
    """Sublinear TF-IDF at unit length, smoothed so that a word in every document still counts."""
    return Weighting(
        "log",
        (np.log((counts.shape[0] + 1) / (doc_frequencies(counts) + 1)) + 1).astype(np.float32),
        True,
    )


def weighting_named(name: str, counts: Any) -> Weighting:
    if (name := name.lower().replace("-", "")) not in WEIGHTS:
        raise unknown("weight", name, WEIGHTS)
    if name != "tfidf":
        return Weighting(name)
    return Weighting("tf", plain_idf(counts.shape[0], doc_frequencies(counts)).astype(np.float32))
