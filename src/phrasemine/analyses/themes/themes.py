"""`themes`: the table of themes, of their counts in groups, or of each document's themes."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl

from phrasemine.analyses.answer import Answer, Row
from phrasemine.analyses.themes.evidence import LEVELS, excess_g2, level_of
from phrasemine.analyses.themes.listing import Theme
from phrasemine.counts.contrast import Contrast
from phrasemine.counts.groups import MOST_GROUPS, Step, grouped
from phrasemine.query.places import Spans
from phrasemine.query.slices import slice_of
from phrasemine.readable.passages import first_uses, quoted
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot

_SCHEMA: dict[str, Any] = {
    "theme": pl.String,
    "docs": pl.Int64,
    "background_docs": pl.Int64,
    "share": pl.Float64,
    "background_share": pl.Float64,
    "evidence": pl.String,
    "phrases": pl.List(pl.String),
    "query": pl.String,
    "example": pl.String,
    "example_id": pl.String,
}


def _counted(docs: int, background_docs: int, n: int, m: int) -> Row:
    return {
        "docs": docs,
        "background_docs": background_docs,
        "share": docs / n,
        "background_share": background_docs / m if m else None,
    }


def _described(theme: Theme) -> Row:
    return {"theme": theme.name, "phrases": theme.phrases, "query": theme.query}


def _uses_of(snapshot: Snapshot) -> Callable[[Row], Spans]:
    uses = functools.cache(lambda query: slice_of(snapshot, query).uses(snapshot))
    return lambda row: uses(row["query"])


def note_coverage(contrast: Contrast, themes: list[Theme]) -> None:
    subjects = [theme.matched for theme in themes if not theme.is_verdict]
    if not subjects:
        notes.warn("No subject comes up in three of these documents. Try a larger slice.")
        return
    covered = np.count_nonzero(np.any(subjects, axis=0) & contrast.inside.mask)
    notes.inform(
        f"The themes cover {covered:,} of {notes.plural(contrast.n, 'document')} "
        f"({covered / contrast.n:.0%})."
    )
    unproven = sum(theme.evidence == "none" for theme in themes)
    if not contrast.m:
        notes.inform("There is no background, so these are the main subjects, with no evidence.")
    elif unproven:
        notes.warn(
            f"{unproven} of {len(themes)} themes may be no commoner here than in the background. "
            "Their evidence is none."
        )


def theme_table(contrast: Contrast, themes: list[Theme]) -> Answer:
    snapshot = contrast.whole.snapshot
    rows = [
        _described(theme)
        | _counted(theme.docs, theme.background_docs, contrast.n, contrast.m)
        | {"evidence": theme.evidence}
        | {"example": theme.example, "example_id": snapshot.ids[theme.example_doc]}
        for theme in themes
    ]
    sizes = {"slice": contrast.n, "background": contrast.m}
    table = pl.DataFrame(rows, _SCHEMA)
    return Answer(table, sizes, lambda row: contrast.inside.docs, _uses_of(snapshot))


def assignments(contrast: Contrast, themes: list[Theme]) -> Answer:
    """A row for each theme of each document, and one with no theme for a document in none."""
    docs = contrast.inside.docs
    holds = np.zeros((len(docs), len(themes) + 1), np.bool_)
    for column, theme in enumerate(themes):
        holds[:, column] = theme.matched[docs]
    holds[:, -1] = ~holds.any(axis=1)
    rows, columns = holds.nonzero()
    names = pl.Series([*(theme.name for theme in themes), None], dtype=pl.String)
    ids = contrast.whole.snapshot.ids.gather(docs[rows])
    return Answer(pl.DataFrame({"id": ids, "theme": names.gather(columns)}), {"slice": contrast.n})


def by_group(
    contrast: Contrast, themes: list[Theme], by: str, every: Step | None, *, against: bool
) -> Answer:
    """The slice's themes in each group, against the rest of the slice or its own background."""
    snapshot = contrast.whole.snapshot
    in_slice = contrast.inside.mask
    in_background = contrast.whole.mask & ~in_slice
    field = snapshot.value_field(by)
    groups = grouped(field, contrast.whole.mask if against else in_slice, every)
    sizes = groups.total(in_slice)
    shown = sizes.nonzero()[0].tolist()
    if len(shown) > MOST_GROUPS:
        raise PhrasemineError(f"The field {field.name} makes over {MOST_GROUPS:,} groups.")
    others = groups.total(in_background) if against else contrast.n - sizes
    counts = []
    for theme in themes:
        inside = groups.total(theme.matched & in_slice)
        outside = groups.total(theme.matched & in_background) if against else theme.docs - inside
        counts.append((inside, outside))

    def docs_of(group: int) -> Array:
        members = groups.members[group]
        return members[in_slice[members]]

    uses_of = _uses_of(snapshot)
    rows = []
    for group in shown:
        n, m = int(sizes[group]), int(others[group])
        for theme, (inside, outside) in zip(themes, counts, strict=True):
            a, b = int(inside[group]), int(outside[group])
            evidence = level_of(excess_g2(a, b, n, m), len(shown) * len(themes))
            if against:  # the query was chosen for this very contrast
                evidence = max(evidence, theme.evidence, key=LEVELS.index)
            row = _described(theme) | _counted(a, b, n, m) | {"evidence": evidence}
            if a:
                cited = first_uses(snapshot, uses_of(row), docs_of(group), 1)
                row |= {name: values[0] for name, values in quoted(snapshot, [cited]).items()}
            rows.append(row)
    owners = np.repeat(np.array(shown, np.int64), len(themes))
    table = pl.DataFrame(rows, _SCHEMA)
    table.insert_column(0, groups.labels.gather(owners).alias("group"))
    table.insert_column(3, pl.Series("group_docs", sizes[owners]))
    totals = {"slice": contrast.n} | ({"background": contrast.m} if against else {})
    chosen = {"every": groups.step} if groups.step else {}
    return Answer(
        table,
        totals,
        lambda row: docs_of(groups.labels.index_of(row["group"]) or 0),
        uses_of,
        chosen,
    )
