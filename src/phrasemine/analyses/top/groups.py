"""`top --by`: a list for each group of a slice."""

import dataclasses

import numpy as np
import polars as pl

from phrasemine.analyses.answer import Answer, Row
from phrasemine.analyses.top.top import Request, phrase_table, uses_near
from phrasemine.api.options import check_at_least
from phrasemine.counts.contrast import Contrast
from phrasemine.counts.groups import Step, grouped
from phrasemine.counts.phrase_counts import Counts, Sides, unit_for
from phrasemine.counts.totals import Totals
from phrasemine.query.places import Spans, places_of
from phrasemine.query.slices import Slice
from phrasemine.readable.keyness import Distinction
from phrasemine.readable.passages import first_uses, quoted
from phrasemine.readable.table import ReadableList
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.stats import scores
from phrasemine.stats.evidence import Evidence
from phrasemine.stats.scores import best_first
from phrasemine.text import marks

MOST_GROUPS = 2000
_SMALL_GROUP_DOCS, _SMALL_GROUP_WORDS = 100, 25_000
_SHARED_ROWS = 20


class _SlicePhrases:
    """The whole slice's phrases, to be counted in groups too small for lists of their own."""

    def __init__(self, contrast: Contrast, request: Request) -> None:
        self._request, snapshot = request, contrast.whole.snapshot
        wishes = dataclasses.replace(request.wishes, k=max(_SHARED_ROWS, request.wishes.k))
        sides = Sides(contrast, request.unit, request.near)
        distinction = Distinction(sides, request.score, wishes.evidence)
        readable = ReadableList(distinction, wishes)
        self._table = readable.table({}, examples=False)
        heads = readable.heads
        self._phrases = [head.terms for head in heads]
        self._uses = [(places_of(snapshot, h.terms, marks.RUN), len(h.terms)) for h in heads]

    def added_to(self, own: pl.DataFrame, group: Contrast) -> pl.DataFrame:
        if self._table.is_empty():
            return own
        sides = Sides(group, self._request.unit, self._request.near)
        each = [sides.of_places(*uses) for uses in self._uses]
        counts = Counts(*map(np.concatenate, zip(*each, strict=True)))
        values = scores.signed_g2(counts.scored, counts.background_scored, sides.n, sides.m)
        distinction = Distinction(sides, scores.g2, "weak")
        distinction.evidence = Evidence(len(values), "weak")  # only these phrases are tried
        listed = own["phrase"].str.to_lowercase().implode()
        is_new = ~self._table["phrase"].str.to_lowercase().is_in(listed).to_numpy()
        fit = (is_new & (counts.docs > 0)).nonzero()[0]
        best = fit[best_first(values[fit], self._request.wishes.k - len(own), fit)]
        figures = distinction.figures(self._phrases, counts, values)
        rows = self._table.with_columns(**figures, basis=pl.lit("slice"))[best]
        if self._request.examples:
            uses = (
                Spans(places, places + length)
                for places, length in map(self._uses.__getitem__, best)
            )
            cited = [first_uses(sides.snapshot, one, group.inside.docs, 1) for one in uses]
            rows = rows.with_columns(**quoted(sides.snapshot, cited))
        return pl.concat([own, rows], how="diagonal")


def top_by(
    contrast: Contrast,
    request: Request,
    by: str | None,
    every: Step | None,
    least: int,
    *,
    against: bool,
) -> Answer:
    """Each group is held against the rest of the slice, or its own part of `--against`."""
    if by is None:
        raise PhrasemineError("--every and --min-group need --by.")
    check_at_least(1, min_group=least)
    snapshot, inside = contrast.whole.snapshot, contrast.inside
    field = snapshot.value_field(by)
    scope = contrast.whole.mask if against else inside.mask
    groups, shared = grouped(field, scope, every), Totals(snapshot, inside.docs)
    sizes = groups.total(inside.mask)
    words = groups.total(snapshot.shards.doc_words * inside.mask)
    others = (groups.sizes if against else contrast.n) - sizes
    fit = ((sizes >= least) & ((others > 0) | (not request.needs_background))).nonzero()[0]
    if len(fit) > MOST_GROUPS:
        raise PhrasemineError(
            f"The field {field.name} makes over {MOST_GROUPS:,} groups. Raise --min-group."
        )
    if not len(fit):
        raise PhrasemineError(
            f"No group of {field.name} has both {notes.plural(least, 'document')} and others to "
            "hold them against. Try another field, or a lower --min-group."
        )
    if skipped := int(np.count_nonzero(sizes)) - len(fit):
        notes.warn(f"Left out {notes.plural(skipped, 'group')} too small, or with no background.")
    if request.is_readable:  # one unit for all, so that the groups compare
        unit = unit_for(request.unit, np.median(sizes[fit]), np.median(words[fit]))
        request = dataclasses.replace(request, unit=unit)

    def contrast_of(group: int) -> Contrast:
        mask = np.zeros_like(scope)
        mask[groups.members[group]] = True
        asked = list(inside.values)
        if groups.values is not None:
            asked.append((field.name, np.arange(len(field.labels)) == groups.values[group]))
        members = Slice(mask & inside.mask, inside.matches, inside.words, asked)
        return Contrast(members, Totals(snapshot, groups.members[group]) if against else shared)

    tables = [phrase_table(contrast_of(group), request) for group in fit.tolist()]
    if request.is_readable and not request.explain:
        tables = [table.with_columns(basis=pl.lit("group")) for table in tables]
        is_small = (sizes < _SMALL_GROUP_DOCS) & (words < _SMALL_GROUP_WORDS) & (contrast.m > 0)
        short = (is_small[fit] & (np.array(list(map(len, tables))) < request.wishes.k)).nonzero()[0]
        if len(short):
            fill = _SlicePhrases(contrast, request)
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
    return Answer(table, totals, docs_of, uses_near(contrast, request.near), chosen)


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
