"""`top`: one of the three kinds of list for a slice."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from phrasemine.analyses.answer import Answer, Row
from phrasemine.api.options import refuse
from phrasemine.counts.contrast import Contrast
from phrasemine.counts.phrase_counts import Sides, windows_of
from phrasemine.counts.spans import inside_spans
from phrasemine.counts.values import lopsided
from phrasemine.query.places import Spans, only
from phrasemine.query.slices import literal_spans
from phrasemine.readable.candidates import Wishes
from phrasemine.readable.keyness import Distinction
from phrasemine.readable.raw import raw_top
from phrasemine.readable.table import ReadableList
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.stats import scores


@dataclass(frozen=True)
class Request:
    wishes: Wishes
    score: scores.Score = scores.g2
    unit: str | None = None
    near: int | str | None = None
    raw: bool = False
    quotes: bool = False
    explain: bool = False
    examples: bool = False

    def __post_init__(self) -> None:
        """No option is dropped in silence because of another."""
        given = self.wishes.given()
        given += [name for name in ("explain", "examples", "quotes") if getattr(self, name)]
        if self.raw:
            refuse("--raw", set(given) - {"function_words"})
        elif self.quotes:
            given += [name for name in ("unit", "near") if getattr(self, name)]
            if self.score is not scores.g2:
                given.append("score")
            refuse("--quotes", set(given) - {"quotes", "min_words", "examples"})

    @property
    def needs_background(self) -> bool:
        return self.score is not scores.frequency and not self.quotes

    @property
    def is_readable(self) -> bool:
        return not self.raw and not self.quotes


def note_shortfall(found: int, wishes: Wishes, subject: str = "this slice") -> None:
    if wishes.given() and found < wishes.k:
        notes.inform(f"With these options, {notes.plural(found, 'phrase')} set {subject} apart.")
    elif found == 0:
        notes.warn(
            f"No phrase sets {subject} apart by more than chance would. Try a larger slice, or "
            "--evidence none for the best phrases whatever the evidence."
        )
    elif found < wishes.k:
        notes.inform(
            f"Only {notes.plural(found, 'phrase')} set {subject} apart beyond chance, the query's "
            "own words aside."
        )


def note_lopsided(contrast: Contrast, subject: str = "") -> None:
    asked = {name for name, _ in contrast.inside.values}
    for sentence in lopsided(contrast.whole.snapshot, contrast.inside.docs, contrast.whole, asked):
        notes.warn(subject + sentence)


def phrase_table(contrast: Contrast, request: Request) -> pl.DataFrame:
    wishes, unit, near = request.wishes, request.unit, request.near
    if request.raw:
        return raw_top(contrast, request.score, wishes.k, unit, near)
    if request.quotes:
        from phrasemine.analyses.top.quotes import quotes

        return quotes(contrast, wishes.min_words, wishes.k, examples=request.examples)
    distinction = Distinction(Sides(contrast, unit, near), request.score, wishes.evidence)
    readable = ReadableList(distinction, wishes)
    heads = readable.heads
    figures = distinction.figures(
        [head.terms for head in heads], readable.counts(heads), [head.score for head in heads]
    )
    table = readable.table(figures, examples=request.examples)
    if request.explain:
        from phrasemine.analyses.top.explain import left_out

        with_copies = Sides(contrast, distinction.sides.unit, near, with_copies=True)
        return pl.concat([table, left_out(readable, distinction, with_copies)], how="diagonal")
    return table


def uses_near(contrast: Contrast, near: int | str | None) -> Callable[[Row], Spans] | None:
    """For a report, which is to cite only the uses that were counted."""
    if near is None:
        return None
    snapshot = contrast.whole.snapshot
    windows = functools.cache(lambda: windows_of(snapshot, contrast.inside, near))

    def uses(row: Row) -> Spans:
        spans = literal_spans(snapshot, row["phrase"])
        return only(spans, inside_spans(windows(), spans.starts, spans.ends - spans.starts))

    return uses


def top(contrast: Contrast, request: Request) -> Answer:
    if request.needs_background and contrast.m == 0:
        taken = "every document" if contrast.whole.docs is None else "every document of --against"
        raise PhrasemineError(
            f"The query selects {taken}, so there is nothing to hold it against. Narrow the "
            "query, or try keyphrases, --by FIELD or --score frequency."
        )
    table = phrase_table(contrast, request)
    if request.is_readable:
        found = table["left_out"].null_count() if request.explain else len(table)
        note_shortfall(found, request.wishes)
        note_lopsided(contrast)
    sizes = {"slice": contrast.n, "background": contrast.m}
    return Answer(table, sizes, lambda row: contrast.inside.docs, uses_near(contrast, request.near))
