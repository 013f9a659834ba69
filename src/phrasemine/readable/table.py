"""The last step of a readable list: its rows as a table, with their spellings and passages."""

from itertools import islice
from typing import Any

import numpy as np
import polars as pl

from phrasemine.query.places import docs_of
from phrasemine.readable.candidates import Candidate
from phrasemine.readable.passages import quoted
from phrasemine.readable.selection import Selection
from phrasemine.readable.spelling import usual_spellings
from phrasemine.runtime.kernels import Array

_NO_STRINGS = pl.Series(dtype=pl.String)


def _lists_column(lists: list[list[str]]) -> pl.Series:
    """Polars would make a Series of each list, and most are empty."""
    rows = [pl.Series(strings, dtype=pl.String) if strings else _NO_STRINGS for strings in lists]
    return pl.Series(rows) if rows else pl.Series(dtype=pl.List(pl.String))


def _short_table(columns: dict[str, Array | pl.Series]) -> pl.DataFrame:
    """From series and arrays of numbers. For a few rows, this way takes Polars half of the time."""
    return pl.DataFrame(
        [
            column.alias(name)
            if isinstance(column, pl.Series)
            else pl.Series(
                name, column.tolist(), pl.Float64 if column.dtype.kind == "f" else pl.Int64
            )
            for name, column in columns.items()
        ]
    )


def _few_uses(selection: Selection, candidate: Candidate) -> tuple[Array, int]:
    terms = candidate.terms
    n_docs = selection.lookup.original_docs(terms, candidate.phrase)
    return selection.sampler.places(terms, n_docs, sample=2), len(terms)


def written_forms(selection: Selection, candidates: list[Candidate]) -> list[str]:
    uses = [_few_uses(selection, candidate) for candidate in candidates]
    return usual_spellings(selection.lookup.snapshot.shards, uses)


def _docs_with_any(selection: Selection, forms: list[Candidate]) -> int:
    """How many of the slice's documents hold at least one of some phrases."""
    snapshot = selection.lookup.snapshot
    has_one = np.zeros(snapshot.n_docs, np.bool_)
    for form in forms:
        has_one[docs_of(snapshot.shards, selection.sampler.all_places(form.terms))] = True
    return int(np.count_nonzero(has_one))


def list_table(
    selection: Selection, figures: dict[str, Any], *, examples: bool, with_variants: bool = False
) -> pl.DataFrame:
    """Each row's phrase, the given columns, its variants, and the columns that are asked for."""
    rows, snapshot = selection.rows, selection.lookup.snapshot
    variants = [row.common_variants for row in rows]
    uses = [(row.contexts.places, len(row.head.terms)) for row in rows]
    uses += [_few_uses(selection, variant) for own in variants for variant in own]
    spellings = iter(usual_spellings(snapshot.shards, uses))
    columns = {"phrase": pl.Series(list(islice(spellings, len(rows))), dtype=pl.String), **figures}
    columns["variants"] = _lists_column([list(islice(spellings, len(own))) for own in variants])
    if with_variants:
        columns["docs_with_variants"] = np.array(
            [
                _docs_with_any(selection, [row.head, *own]) if own else docs
                for row, own, docs in zip(rows, variants, figures["docs"].tolist(), strict=True)
            ],
            np.int64,
        )
    if examples:
        columns |= quoted(snapshot, [selection.sampler.typical(row.contexts) for row in rows])
    return _short_table(columns)
