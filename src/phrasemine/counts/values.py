"""How many documents of a slice hold each value of a field."""

import numpy as np
import polars as pl

from phrasemine.runtime.kernels import Array
from phrasemine.store.fields import Field
from phrasemine.store.snapshot import Snapshot


def value_counts(field: Field, docs: Array | None) -> Array:
    """For some documents, or all."""
    values, postings_docs, codes = field.postings
    if docs is None:
        return field.totals
    if field.type != "list" and len(codes) == len(field.column):
        codes = codes[docs]
    else:
        mask = np.zeros(len(field.column), np.bool_)
        mask[docs] = True
        codes = codes[mask[postings_docs]]
    return np.bincount(codes, minlength=len(values))


def commonest_values(snapshot: Snapshot, docs: Array, names: list[str], k: int) -> pl.DataFrame:
    schema = {"field": pl.String, "value": pl.String, "docs": pl.Int64}
    rows: list[tuple[str, str, int]] = []
    for name in names:
        field = snapshot.fields[name]
        counts = value_counts(field, docs)
        best = np.argsort(-counts, kind="stable")[: min(k, np.count_nonzero(counts))]
        labels = field.labels.gather(best)
        rows += zip([name] * len(best), labels, counts[best].tolist(), strict=True)
    return pl.DataFrame(rows, schema, orient="row")
