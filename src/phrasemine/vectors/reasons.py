"""The phrases that weigh most in each document's verdict."""

from typing import NamedTuple

import numpy as np
import polars as pl

from phrasemine.runtime.kernels import Array, kernel, span_rows
from phrasemine.store.vocabulary import Vocabulary

REASONS = 3


class Verdicts(NamedTuple):
    scores: Array
    phrases: pl.Series  # a list for each document


@kernel
def _strongest(
    values: Array, kinds: Array, ends: Array, scores: Array, best: Array, places: Array
) -> None:
    """Keep each row of `best` descending. Each kind is taken once, given one value for it."""
    start = 0
    for doc in range(len(ends)):
        for at in range(start, ends[doc]):
            value = values[at] if scores[doc] > 0 else -values[at] * (scores[doc] < 0)
            if value > best[doc, REASONS - 1]:
                slot = 0
                while best[doc, slot] >= value and kinds[places[doc, slot]] != kinds[at]:
                    slot += 1
                if best[doc, slot] < value:
                    for later in range(REASONS - 1, slot, -1):
                        best[doc, later] = best[doc, later - 1]
                        places[doc, later] = places[doc, later - 1]
                    best[doc, slot], places[doc, slot] = value, at
        start = ends[doc]


def strongest(values: Array, kinds: Array, sizes: Array, scores: Array) -> tuple[Array, Array]:
    """The offsets in a stream whose values most bear out the scores, and how many each has."""
    best = np.zeros((len(sizes), REASONS))
    places = np.zeros((len(sizes), REASONS), np.int64)
    _strongest(values.astype(np.float64, copy=False), kinds, np.cumsum(sizes), scores, best, places)
    return places[best > 0], (best > 0).sum(axis=1)


def reasons_as_text(
    vocabulary: Vocabulary, terms: Array, starts: Array, ends: Array, counts: Array
) -> pl.Series:
    """Spans of a stream, as a list for each document."""
    furthest = np.zeros(len(terms), np.int64)  # spans that share an edge are one phrase
    np.maximum.at(furthest, starts, ends)
    ends = furthest[starts]
    earliest = np.full(len(terms) + 1, len(terms))
    np.minimum.at(earliest, ends, starts)
    starts = earliest[ends]
    rows = span_rows(terms, starts, ends, int((ends - starts).max(initial=1)))
    return (
        as_lists(vocabulary.column(rows), counts).list.unique(maintain_order=True).alias("phrases")
    )


def as_lists(values: pl.Series, counts: Array) -> pl.Series:
    """Consecutive values, as lists of some sizes."""
    grouped = (
        values.to_frame().group_by(row=pl.Series(np.repeat(np.arange(len(counts)), counts))).all()
    )
    rows = pl.DataFrame({"row": np.arange(len(counts))}).join(
        grouped, "row", "left", maintain_order="left"
    )
    return rows[values.name].fill_null([])
