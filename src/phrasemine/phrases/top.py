"""`top`: one of the three kinds of list for a slice."""

from dataclasses import dataclass

import polars as pl

from phrasemine import notes, scores
from phrasemine.errors import PhrasemineError
from phrasemine.phrases.contrast import Contrast
from phrasemine.phrases.queue import Wishes
from phrasemine.phrases.raw import raw_top
from phrasemine.phrases.readable import ReadableList
from phrasemine.phrases.sides import Sides
from phrasemine.store.snapshot import Snapshot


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
        plain = Wishes(self.wishes.k)
        given = [name for name, value in vars(self.wishes).items() if value != vars(plain)[name]]
        given += [name for name in ("explain", "examples", "quotes") if getattr(self, name)]
        if self.raw:
            kind, unfit = "--raw", set(given) - {"function_words"}
        elif self.quotes:
            given += [name for name in ("unit", "near") if getattr(self, name)]
            given += ["score"] * (self.score is not scores.g2)
            kind, unfit = "--quotes", set(given) - {"quotes", "min_words", "examples"}
        else:
            return
        if unfit:
            raise PhrasemineError(f"{kind} does not go with --{min(unfit).replace('_', '-')}.")

    @property
    def needs_background(self) -> bool:
        return self.score is not scores.frequency and not self.quotes


def _note_shortfall(readable: ReadableList, wishes: Wishes) -> None:
    found = len(readable.rows)
    if wishes != Wishes(wishes.k) and found < wishes.k:
        notes.inform(f"Only {notes.plural(found, 'phrase')} both fit the options and stand out.")
    elif found == 0:
        notes.warn(
            "No phrase sets this slice apart by more than chance would. Try a larger slice, or "
            "--raw for the best phrases whatever the evidence."
        )
    elif found < wishes.k:
        notes.inform(f"Only {notes.plural(found, 'phrase')} stood out by more than chance would.")


def top(snapshot: Snapshot, contrast: Contrast, request: Request) -> pl.DataFrame:
    wishes, unit, near = request.wishes, request.unit, request.near
    if request.raw:
        return raw_top(snapshot, contrast, request.score, wishes.k, unit, near)
    if request.quotes:
        from phrasemine.phrases.quotes import quotes

        return quotes(snapshot, contrast, wishes.min_words, wishes.k, examples=request.examples)
    sides = Sides(snapshot, contrast, unit, near, with_copies=False)
    readable = ReadableList(sides, request.score, wishes)
    _note_shortfall(readable, wishes)
    if request.explain:
        from phrasemine.phrases.explain import explained

        unit = "uses" if sides.by_uses else "docs"
        with_copies = Sides(snapshot, contrast, unit, near, with_copies=True)
        return explained(readable, with_copies, examples=request.examples)
    return readable.table(examples=request.examples)
