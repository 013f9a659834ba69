"""`top `by=`: a list for each group of a slice."""

from dataclasses import replace

import numpy as np
import polars as pl

from phrasemine.analyses.answer import Answer, Row
from phrasemine.analyses.top.top import TopOptions, phrase_table, uses_near
from phrasemine.counts.contrast import Contrast
from phrasemine.counts.groups import Step, grouped
from phrasemine.counts.phrase_counts import Counts, PhraseCounts, unit_for
from phrasemine.counts.totals import Totals
from phrasemine.query.places import Spans, places_of
from phrasemine.query.slices import Slice
from phrasemine.readable.keyness import Keyness, tested
from phrasemine.readable.passages import first_uses, quoted
from phrasemine.readable.selection import select_rows
from phrasemine.readable.table import list_table
from phrasemine.runtime import notes
from phrasemine.runtime.checks import check_at_least
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.stats import scores
from phrasemine.stats.evidence import evidence_for
from phrasemine.stats.scores import best_first
from phrasemine.text.token import GAP_RUN

MOST_GROUPS = 2000
_SMALL_GROUP_DOCS = 100
_SMALL_GROUP_WORDS = 25_000
_SHARED_ROWS = 20


class _SlicePhrases:
    """The whole slice's phrases, to be counted in groups too small for lists of their own."""

    def __init__(self, contrast: Contrast, options: TopOptions) -> None:
        self._options, snapshot = options, contrast.whole.snapshot
        listing = replace(options.listing, k=max(_SHARED_ROWS, options.listing.k))
        counted = PhraseCounts(contrast, options.counting.unit, options.counting.near)
        selection = select_rows(tested(counted, options.counting.score, listing), listing)
        self._table = list_table(selection, {}, examples=False)
        heads = selection.heads
        self._phrases = [head.terms for head in heads]
        self._uses = [(places_of(snapshot, h.terms, GAP_RUN), len(h.terms)) for h in heads]

    def added_to(self, own: pl.DataFrame, group: Contrast) -> pl.DataFrame:
        if self._table.is_empty():
            return own
        counted = PhraseCounts(group, self._options.counting.unit, self._options.counting.near)
        each = [counted.of_places(*uses) for uses in self._uses]
        counts = Counts(*map(np.concatenate, zip(*each, strict=True)))
        values = scores.signed_g2(counts.scored, counts.background_scored, counted.n, counted.m)
        keyness = Keyness(
            counted, scores.g2, evidence_for(len(values), "weak")
        )  # only these are tried
        listed = own["phrase"].str.to_lowercase().implode()
        is_new = ~self._table["phrase"].str.to_lowercase().is_in(listed).to_numpy()
        fit = (is_new & (counts.docs > 0)).nonzero()[0]
        best = fit[best_first(values[fit], self._options.listing.k - len(own), fit)]
        figures = keyness.figures(self._phrases, counts, values)
        rows = self._table.with_columns(**figures, basis=pl.lit("slice"))[best]
        if self._options.examples:
            uses = (
                Spans(places, places + length)
                for places, length in map(self._uses.__getitem__, best)
            )
            cited = [first_uses(counted.snapshot, one, group.inside.docs, 1) for one in uses]
            rows = rows.with_columns(**quoted(counted.snapshot, cited))
        return pl.concat([own, rows], how="diagonal")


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
        tables = [table.with_columns(basis=pl.lit("group")) for table in tables]
        is_small = (sizes < _SMALL_GROUP_DOCS) & (words < _SMALL_GROUP_WORDS) & (contrast.m > 0)
        short = (is_small[fit] & (np.array(list(map(len, tables))) < options.listing.k)).nonzero()[
            0
        ]
        if len(short):
            fill = _SlicePhrases(contrast, options)
            for place in short.tolist():
                tables[place] = fill.added_to(tables[place], contrast_of(fit[place]))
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
    return Answer(table, totals, docs_of, uses_near(contrast, options.counting.near), chosen)


def _note(table: pl.DataFrame, n_groups: int) -> None:
    if "basis" in table and (small := table.filter(basis="slice")["group"].n_unique()):
        notes.inform(
            f"{small} of {n_groups} groups are too small for full lists of their own. They show "
            "the whole slice's phrases too, counted in the group; such a row's basis is 'slice'."
        )
    if bare := n_groups - table["group"].n_unique():
        notes.warn(
            f"In {bare} of {n_groups} groups no phrase stands out by more than chance would."
        )
