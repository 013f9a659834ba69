"""How many documents of a slice hold each value of a field."""

import numpy as np
import polars as pl

from phrasemine.kernels import Array
from phrasemine.store.fields import Field
from phrasemine.store.snapshot import Snapshot


def value_counts(field: Field, mask: Array) -> Array:
    holdings = field.holdings
    return np.bincount(holdings.codes[mask[holdings.docs]], minlength=len(holdings.values))


def commonest_values(snapshot: Snapshot, mask: Array, names: list[str], k: int) -> pl.DataFrame:
    schema = {"field": pl.String, "value": pl.String, "docs": pl.Int64}
    rows: list[tuple[str, str, int]] = []
    for name in names:
        field = snapshot.fields[name]
        docs = value_counts(field, mask)
        best = np.argsort(-docs, kind="stable")[: min(k, np.count_nonzero(docs))]
        rows += zip([name] * len(best), field.labels.gather(best), docs[best].tolist(), strict=True)
    return pl.DataFrame(rows, schema, orient="row")
