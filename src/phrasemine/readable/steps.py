"""The way from a contrast to a readable list. Each step takes the last one's result."""

import polars as pl

from phrasemine.counts.contrast import Contrast
from phrasemine.counts.phrase_counts import PhraseCounts
from phrasemine.readable.keyness import Keyness, tested
from phrasemine.readable.options import Counting, ListOptions
from phrasemine.readable.selection import Selection, select_rows
from phrasemine.readable.table import list_table


def chosen_rows(
    contrast: Contrast, counting: Counting, options: ListOptions
) -> tuple[Keyness, Selection]:
    counted = PhraseCounts(contrast, counting.unit, counting.near)
    keyness = tested(counted, counting.score, options)
    return keyness, select_rows(keyness, options, keyness.pools)


def readable_list(
    contrast: Contrast,
    counting: Counting,
    options: ListOptions,
    *,
    examples: bool = False,
    with_variants: bool = False,
) -> pl.DataFrame:
    """`with_variants` adds the column docs_with_variants."""
    keyness, selection = chosen_rows(contrast, counting, options)
    return list_table(
        selection, keyness.figures_of(selection), examples=examples, with_variants=with_variants
    )
