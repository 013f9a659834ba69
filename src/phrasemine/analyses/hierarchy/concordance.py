"""`context`: a phrase's uses, sorted and paged."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from phrasemine.analyses.hierarchy.expansions import Expansions
from phrasemine.analyses.hierarchy.rules import records_at, rules_of
from phrasemine.analyses.hierarchy.tree import uses_of_phrase
from phrasemine.query.places import Spans, docs_of, only
from phrasemine.query.slices import phrase_spans, slice_of
from phrasemine.runtime import effort, notes
from phrasemine.runtime.checks import check_at_least, check_if_given
from phrasemine.runtime.errors import unknown
from phrasemine.runtime.types import Query
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.text import passages, with_fields
from phrasemine.text.token import GAP_FIELD

SORTS = ("id", "left", "right")
_SORTING_WORDS = 6
_PAGE_ROWS = 20


def uses_to_show(snapshot: Snapshot, phrase: str, within: Query | None, *, alone: bool) -> Spans:
    if alone:
        rules = rules_of(snapshot, within)
        places, length = uses_of_phrase(rules, phrase)
        return only(Spans(places, places + length), Expansions(rules, places, length).alone())
    spans = phrase_spans(snapshot, phrase)
    if within is not None:
        mask = slice_of(snapshot, within).noted().mask
        spans = only(spans, mask[docs_of(snapshot.shards, spans.starts)])
    if not len(spans.starts):
        notes.inform("The phrase is not used there. To look in a slice, pass it as `within=`.")
    return spans


def paged(total: int, page: int, k: int | None) -> slice:
    check_at_least(1, page=page)
    check_if_given(1, k=k)
    size = k or (total if page == 1 else _PAGE_ROWS)
    if total > size or (total and page > 1):
        notes.inform(f"Page {page:,} of {-(-total // size):,}, for {notes.plural(total, 'use')}.")
    return slice((page - 1) * size, page * size)


def concordance(
    snapshot: Snapshot, spans: Spans, sort: str, rows: slice, words: int, show: Sequence[str]
) -> pl.DataFrame:
    """Ties go by the documents' ids, whatever the order of indexing."""
    if sort not in SORTS:
        raise unknown("way to sort", sort, SORTS)
    effort.expect(len(spans.starts), 300)
    shards = snapshot.shards
    docs = docs_of(snapshot.shards, spans.starts)
    keys = {}
    if sort != "id":  # the ids of terms are in alphabetical order
        places, left = (spans.starts, _SORTING_WORDS) if sort == "left" else (spans.ends - 1, 0)
        records = records_at(shards, places, left, 1 + _SORTING_WORDS - left, GAP_FIELD)
        nearest_first = records[:, left:0:-1] if left else records[:, 2:]
        keys = {
            str(number): np.ascontiguousarray(key) for number, key in enumerate(nearest_first.T)
        }
    table = pl.DataFrame({**keys, "id": snapshot.ids.gather(docs)})
    by = pl.arg_sort_by(
        *keys, pl.col("id").str.len_bytes(), "id", maintain_order=True
    )  # 9 before 10
    order = table.select(by).to_series().to_numpy()[rows]
    return with_fields(snapshot, passages(snapshot, *only(spans, order), words), docs[order], show)
