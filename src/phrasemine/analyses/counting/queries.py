"""The documents and uses of a user's own queries, in all or in each group."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from phrasemine.analyses.answer import Answer
from phrasemine.counts.groups import Groups, Step, grouped
from phrasemine.query.places import docs_of
from phrasemine.query.slices import Slice, kept, labels_of, mask_within, slice_of
from phrasemine.runtime import notes
from phrasemine.runtime.checks import check_if_given
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.runtime.types import Query
from phrasemine.store.snapshot import Snapshot


def _uses_by_doc(snapshot: Snapshot, found: Slice) -> Array:
    places = found.uses(snapshot).starts
    places = places[np.diff(places, prepend=-1) > 0]  # two phrases may start at one word
    return np.bincount(docs_of(snapshot.shards, places), minlength=snapshot.n_docs)


def _by_name(given: Sequence[Query | Mapping[str, Query]]) -> dict[str, Query]:
    """A query is named by its text, unless it comes in a mapping from names to queries."""
    names, queries = list[Query](), list[Query]()
    for one in given:
        if isinstance(one, Mapping):
            names += map(str, one)
            queries += map(kept, one.values())
        else:
            queries.append(kept(one))
            names.append(queries[-1])
    return dict(zip(labels_of(names), queries, strict=True))


def count_queries(
    snapshot: Snapshot,
    queries: Sequence[Query | Mapping[str, Query]],
    by: str | None = None,
    every: Step | None = None,
    within: Query | None = None,
    k: int | None = None,
) -> Answer:
    check_if_given(1, k=k)
    if every is not None and by is None:
        raise PhrasemineError("`every=` needs `by=`, with a number or date field.")
    scope = Slice(mask_within(snapshot, within))
    slices = {name: slice_of(snapshot, query).noted() for name, query in _by_name(queries).items()}
    if not slices:
        raise PhrasemineError("There is no query to count.")
    if by is None:
        groups = Groups(pl.Series([None], dtype=pl.String), scope.docs, np.zeros_like(scope.docs))
    else:
        groups = grouped(snapshot.value_field(by), scope.mask, every)
    sizes = groups.sizes
    words = groups.total(snapshot.shards.doc_words)
    tables = []
    for label, found in slices.items():
        docs = groups.total(found.mask)
        uses = groups.total(_uses_by_doc(snapshot, found))
        columns = {"group": groups.labels, "docs": docs, "group_docs": sizes}
        columns |= {"share": docs / np.maximum(sizes, 1), "uses": uses}
        table = pl.DataFrame(columns | {"uses_per_10k": uses * 10_000 / np.maximum(words, 1)})
        if not found.matches:
            table = table.with_columns(
                pl.when(False).then(pl.col("uses", "uses_per_10k")).name.keep()
            )
        tables.append(table.select(pl.lit(label).alias("query"), pl.all()))
    shown = tables[:k] if by is None else tables
    if by is not None and k is not None:
        shown = [table.sort("docs", descending=True, maintain_order=True)[:k] for table in tables]
        if k < len(sizes):
            notes.inform(f"Of {len(sizes):,} groups, each query lists the {k} with most documents.")
    listed = pl.concat(shown)
    return Answer(
        listed,
        {"documents": len(scope.docs)},
        lambda row: groups.members_of(row["group"]),
        lambda row: slices[row["query"]].uses(snapshot),
        {"every": groups.step} if groups.step else {},
        drawn=lambda: pl.concat(tables).join(listed, "group", "semi", maintain_order="left"),
    )


def count_documents(snapshot: Snapshot, query: Query, within: Query | None) -> int:
    mask = slice_of(snapshot, query).noted().mask & mask_within(snapshot, within)
    return int(np.count_nonzero(mask))
