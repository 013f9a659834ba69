"""A phrase's uses as they are written, with the words around them."""

import numpy as np
import polars as pl

from phrasemine.query.places import Spans, docs_of, only, originals
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.text import passages
from phrasemine.text.markup import readable

_EXAMPLE_WORDS = 10


def first_uses(snapshot: Snapshot, spans: Spans, docs: Array, count: int) -> Spans:
    """Uses to cite, one from each of the lowest ranked of some documents; originals if any are."""
    spans = only(spans, np.isin(docs_of(snapshot.shards, spans.starts), docs, kind="table"))
    is_original = np.isin(spans.starts, originals(snapshot.shards, spans.starts, 1))
    spans = only(spans, is_original) if is_original.any() else spans
    ranks = snapshot.ranks[docs_of(snapshot.shards, spans.starts)]
    return only(spans, np.unique(ranks, return_index=True)[1][:count])


def quoted(snapshot: Snapshot, uses: list[Spans]) -> dict[str, pl.Series]:
    """The columns `example` and `example_id`, for one use of each row."""
    spans = Spans(*np.array(uses, np.int64).reshape(-1, 2).T)
    found = passages(snapshot, *spans, _EXAMPLE_WORDS)
    examples = [readable(text) for text in found["left"] + found["match"] + found["right"]]
    return {"example": pl.Series(examples, dtype=pl.String), "example_id": found["id"]}
