"""`top `by=`: a list for each group of a slice."""

from dataclasses import replace

import numpy as np
import polars as pl

from phrasemine.analyses.answer import Answer, Row
from phrasemine.analyses.top.top import TopOptions, in_order, phrase_table, uses_near
from phrasemine.counts.contrast import Contrast
from phrasemine.counts.groups import MOST_GROUPS, Step, grouped
from phrasemine.counts.phrase_counts import unit_for
from phrasemine.counts.totals import Totals
from phrasemine.query.slices import Slice
from phrasemine.runtime import notes
from phrasemine.runtime.checks import check_at_least
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array


def top_by(
    contrast: Contrast,
    options: TopOptions,
    by: str | None,
    every: Step | None,
    least: int,
    *,
    against: bool,
) -> Answer:
    """Each group is held against the rest of the slice, or its own part of `against=`."""
    if by is None:
        raise PhrasemineError("`every=` and `min_group=` need `by=`.")
    check_at_least(1, min_group=least)
    snapshot, inside = contrast.whole.snapshot, contrast.inside
    field = snapshot.value_field(by)
    scope = contrast.whole.mask if against else inside.mask
    groups = grouped(field, scope, every)
    shared = Totals(snapshot, inside.docs)
    sizes = groups.total(inside.mask)
    words = groups.total(snapshot.shards.doc_words * inside.mask)
    others = (groups.sizes if against else contrast.n) - sizes
    fit = ((sizes >= least) & ((others > 0) | (not options.needs_background))).nonzero()[0]
    if len(fit) > MOST_GROUPS:
        raise PhrasemineError(
            f"The field {field.name} makes over {MOST_GROUPS:,} groups. Raise `min_group=`."
        )
    if not len(fit):
        raise PhrasemineError(
            f"No group of {field.name} has both {notes.plural(least, 'document')} and others to "
            "hold them against. Try another field, or a lower `min_group=`."
        )
    if skipped := int(np.count_nonzero(sizes)) - len(fit):
        notes.warn(f"Left out {notes.plural(skipped, 'group')} too small, or with no background.")
    if options.is_readable:  # one unit for all, so that the groups compare
        unit = unit_for(options.counting.unit, np.median(sizes[fit]), np.median(words[fit]))
        options = replace(options, counting=replace(options.counting, unit=unit))

    def contrast_of(group: int) -> Contrast:
        mask = np.zeros_like(scope)
        mask[groups.members[group]] = True
        asked = list(inside.values)
        if groups.values is not None:
            asked.append((field.name, np.arange(len(field.labels)) == groups.values[group]))
        members = Slice(mask & inside.mask, inside.matches, inside.words, asked)
        return Contrast(members, Totals(snapshot, groups.members[group]) if against else shared)

    tables = [phrase_table(contrast_of(group), options) for group in fit.tolist()]
    if options.is_readable and not options.explain:
        # Programs read this column, so it stays, though every row is its group's own.
        tables = [table.with_columns(basis=pl.lit("group")) for table in tables]
    owners = np.repeat(fit, list(map(len, tables)))
    table = pl.concat(tables).insert_column(0, groups.labels.gather(owners).alias("group"))
    table = table.insert_column(
        table.get_column_index("docs") + 1, pl.Series("group_docs", sizes[owners])
    )
    _note(table, len(fit))

    def docs_of(row: Row) -> Array:
        members = groups.members_of(row["group"])
        return members[inside.mask[members]]

    totals = {"slice": contrast.n} | ({"background": contrast.m} if against else {})
    chosen = {"every": groups.step} if groups.step else {}
    return Answer(
        in_order(table), totals, docs_of, uses_near(contrast, options.counting.near), chosen
    )


def _note(table: pl.DataFrame, n_groups: int) -> None:
    if bare := n_groups - table["group"].n_unique():
        notes.warn(
            f"In {bare} of {n_groups} groups no phrase stands out by more than chance would. "
            "Try `themes`, which counts the different wordings of a thing together."
        )
