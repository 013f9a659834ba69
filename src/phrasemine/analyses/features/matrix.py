"""`Index.matrix`."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl

from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot
from phrasemine.vectors.columns import Columns, narrowed
from phrasemine.vectors.weights import doc_frequencies, weighting_named


class Matrix(NamedTuple):
    """`values` is a SciPy CSR array, with a row for each of `ids` and a column for each feature."""

    values: Any
    ids: pl.Series
    features: pl.Series


def matrix(snapshot: Snapshot, docs: Array, columns: Columns, weight: str, min_docs: int) -> Matrix:
    counts = columns.in_index(snapshot, docs)
    columns, counts = narrowed(columns, counts, doc_frequencies(counts) >= min_docs)
    counts.sort_indices()
    return Matrix(
        weighting_named(weight, counts).of(counts),
        snapshot.ids.gather(docs),
        columns.names(np.arange(counts.shape[1])).alias("feature"),
    )
