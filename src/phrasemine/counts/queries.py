"""The documents and uses of a user's own queries, in all or in each group."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from phrasemine.kernels import Array
from phrasemine.options import Query
from phrasemine.query.places import docs_of, union
from phrasemine.query.slices import Slice, slice_of
from phrasemine.store.snapshot import Snapshot


def _uses_by_doc(snapshot: Snapshot, found: Slice) -> Array:
    places = np.unique(union(found.matches).starts)
    return np.bincount(docs_of(snapshot.shards, places), minlength=snapshot.n_docs) * found.mask


def count_queries(
    snapshot: Snapshot,
    queries: Sequence[Query],
    by: str | None,
    within: Query | None,
    k: int | None,
) -> int | pl.DataFrame:
    scope = slice_of(snapshot, "*" if within is None else within).noted().mask
    slices = [slice_of(snapshot, query).noted() for query in queries]
    if len(slices) == 1 and by is None:
        return int(np.count_nonzero(slices[0].mask & scope))

    if by is None:
        labels, docs = pl.Series([None], dtype=pl.String), np.flatnonzero(scope)
        codes = np.zeros_like(docs)
    else:
        labels, docs, codes = snapshot.value_field(by).holdings
        docs, codes = docs[scope[docs]], codes[scope[docs]]

    def total(per_doc: Array) -> pl.Series:
        return pl.Series(np.bincount(codes, per_doc[docs], len(labels))).cast(pl.Int64)

    sizes, words = total(scope), total(snapshot.shards.doc_words)
    tables = []
    for query, found in zip(queries, slices, strict=True):
        uses = total(_uses_by_doc(snapshot, found)) if found.matches else pl.lit(None, pl.Int64)
        held = total(found.mask)
        table = pl.select(
            query=pl.lit(query if isinstance(query, str) else str(query)[:80]),
            group=labels,
            docs=held,
            group_docs=sizes,
            share=(held / sizes).fill_nan(0),
            uses=uses,
            uses_per_10k=(uses * 10_000 / words).fill_nan(0),
        )
        tables.append(table.filter(sizes > 0) if by else table)
    return pl.concat(tables)[:k]
