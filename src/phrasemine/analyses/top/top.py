"""`top`: one of the three kinds of list for a slice."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from phrasemine.analyses.answer import Answer, Row
from phrasemine.analyses.top.explain import explained_list
from phrasemine.counts.contrast import Contrast
from phrasemine.counts.phrase_counts import windows_of
from phrasemine.counts.spans import inside_spans
from phrasemine.query.places import Spans, only
from phrasemine.query.slices import literal_spans
from phrasemine.readable.options import Counting, ListOptions
from phrasemine.readable.raw import check_raw, raw_top
from phrasemine.readable.remarks import note_confounders, note_shortfall
from phrasemine.readable.steps import readable_list
from phrasemine.runtime.checks import refuse
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.stats import scores


@dataclass(frozen=True)
class TopOptions:
    counting: Counting
    listing: ListOptions
    raw: bool = False
    quotes: bool = False
    explain: bool = False
    examples: bool = False

    def __post_init__(self) -> None:
        """No option is dropped in silence because of another."""
        given = set(self.listing.given())
        given |= {name for name in ("explain", "examples", "quotes") if getattr(self, name)}
        if self.raw:
            check_raw(given)
        elif self.quotes:
            given |= {
                name
                for name, value in vars(self.counting).items()
                if value != getattr(Counting, name)
            }
            refuse("`quotes=True`", given - {"quotes", "min_words", "examples"})

    @property
    def needs_background(self) -> bool:
        return self.counting.score is not scores.frequency and not self.quotes

    @property
    def is_readable(self) -> bool:
        return not self.raw and not self.quotes


def phrase_table(contrast: Contrast, options: TopOptions) -> pl.DataFrame:
    counting, listing = options.counting, options.listing
    if options.raw:
        return raw_top(contrast, counting, listing.k)
    if options.quotes:
        from phrasemine.analyses.top.quotes import quotes

        return quotes(contrast, listing.min_words, listing.k, examples=options.examples)
    if options.explain:
        return explained_list(contrast, counting, listing, examples=options.examples)
    return readable_list(contrast, counting, listing, examples=options.examples, with_variants=True)


def in_order(table: pl.DataFrame) -> pl.DataFrame:
    """With docs_with_variants after all other columns but the example's."""
    last = [name for name in ("docs_with_variants", "example", "example_id") if name in table]
    columns = [name for name in table.columns if name not in last] + last
    return table if columns == table.columns else table.select(columns)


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


def top(contrast: Contrast, options: TopOptions) -> Answer:
    if options.needs_background and contrast.m == 0:
        taken = "every document" if contrast.whole.docs is None else "every document of `against=`"
        raise PhrasemineError(
            f"The query selects {taken}, so there is nothing to hold it against. Narrow the "
            "query, or try keyphrases, `by=FIELD` or `score='frequency'`."
        )
    table = phrase_table(contrast, options)
    if options.is_readable:
        found = table["left_out"].null_count() if options.explain else len(table)
        note_shortfall(found, options.listing, contrast)
        note_confounders(contrast)
    sizes = {"slice": contrast.n, "background": contrast.m}
    return Answer(
        in_order(table),
        sizes,
        lambda row: contrast.inside.docs,
        uses_near(contrast, options.counting.near),
    )
