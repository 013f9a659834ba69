"""`trends`: phrases that rise, fall or burst over the periods of a field.

A phrase's score is the G2 of its best stretch of periods against all the others. The stretch is
a rise if it runs to the end, a fall if it runs from the start, and otherwise a burst.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from phrasemine.analyses.answer import Answer, Row
from phrasemine.counts.bunching import LEAST_INDEPENDENT
from phrasemine.counts.contrast import Contrast
from phrasemine.counts.groups import Groups, Step, periods_of, span_label
from phrasemine.counts.lookup import Terms
from phrasemine.counts.phrase_counts import Counts, PhraseCounts, length_ratio_of, unit_for
from phrasemine.counts.totals import Totals
from phrasemine.query.places import distinct_docs, docs_of, originals, places_of
from phrasemine.query.slices import Slice
from phrasemine.readable.keyness import tests_in
from phrasemine.readable.options import ListOptions
from phrasemine.readable.selection import select_rows
from phrasemine.readable.shape import with_whole_edges
from phrasemine.readable.table import list_table
from phrasemine.runtime import notes, threads
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.runtime.kernels import Array, offsets_of
from phrasemine.stats.evidence import corrected_g2, evidence_for, length_adjusted
from phrasemine.stats.scores import best_first
from phrasemine.text.token import GAP_RUN

KINDS = ("rise", "fall", "burst")
MOST_PERIODS = 500
_POOL = 2500
_LEAST_LIFT = 2
_BURST_WIDTHS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)


class _Best(NamedTuple):
    """For some phrases: the best stretch, and its G2."""

    stretch: Array
    g2: Array


class _Timeline:
    """The periods' sizes, the stretches to try, and the phrases that vary most among periods."""

    def __init__(self, counted: PhraseCounts, periods: Groups, options: ListOptions) -> None:
        self.counted, self.periods = counted, periods
        snapshot = counted.snapshot
        count = len(periods.labels)
        self.words = periods.total(snapshot.shards.doc_words)
        self.sizes = self.words if counted.by_uses else periods.sizes
        self._period_of = np.full(snapshot.n_docs, count)
        self._period_of[periods.docs] = periods.codes
        spans = [(first, count, 0) for first in range(1, count)]
        spans += [(0, end, 1) for end in range(1, count)]
        widths = [width for width in _BURST_WIDTHS if 3 * width <= count]
        spans += [(at, at + width, 2) for width in widths for at in range(1, count - width)]
        self.firsts, self.ends, self.kinds = np.array(spans).T
        evidence = evidence_for(
            tests_in(counted, max(self.sizes.min(), 1) / max(self.sizes.sum(), 2)) * count,
            options.evidence,
        )
        self.phrases = self._most_varying(options)
        columns = threads.spread(lambda docs: self._count(docs)[self.phrases], periods.members)
        dispersion = counted.bunching.of_phrases(self.phrases) if counted.by_uses else 1
        self.best = self.best_of((np.stack(list(columns)) / dispersion).T)
        self.evidence = evidence.settled(self.best.g2)

    def _count(self, docs: Array) -> Array:
        return Totals(self.counted.snapshot, docs).counts(
            by_uses=self.counted.by_uses, with_copies=False
        )

    def _most_varying(self, options: ListOptions) -> Array:
        """The phrases with the highest Poisson deviance, over all periods or in one."""
        phrases = (self.counted.scored > 1).nonzero()[0]
        if not options.function_words:
            phrases = with_whole_edges(self.counted.snapshot, phrases)
        totals = self.counted.scored[phrases].astype(np.float32)

        def deviance(period: int) -> tuple[Array, Array]:
            seen = self._count(self.periods.members[period])[phrases].astype(np.float32)
            expected = totals * np.float32((self.words[period] + 1) / (self.words.sum() + 1))
            return seen * np.log((seen + 1e-9) / expected) - seen + expected, seen > expected

        overall, highest = np.zeros((2, len(phrases)), np.float32)
        for part, is_above in threads.spread(deviance, range(len(self.words))):
            overall += part
            np.maximum(highest, part * is_above, out=highest)
        size = _POOL + 20 * options.k
        return phrases[np.union1d(*(best_first(one, size, phrases) for one in (overall, highest)))]

    def split(self, per_period: Array) -> tuple[Array, Array]:
        """The sums inside and outside each stretch, along the last axis."""
        sums = np.insert(np.cumsum(per_period, axis=-1, dtype=np.float64), 0, 0, axis=-1)
        inside = sums[..., self.ends] - sums[..., self.firsts]
        return inside, sums[..., -1:] - inside

    def best_of(self, counts: Array) -> _Best:
        """From a row of independent counts by period for each phrase."""
        (n, m) = self.split(np.maximum(self.sizes, 1))
        (words, other_words) = self.split(self.words)
        length_ratio = np.maximum(length_ratio_of(n, words, m, other_words), 1)
        found = []
        for rows in np.array_split(counts, len(counts) * len(n) // 50_000 + 1):
            a, b = self.split(rows)
            others = length_adjusted(b, m, length_ratio)
            g2 = corrected_g2(a, b, n, others) * (
                (a * others >= _LEAST_LIFT * b * n) & (a >= LEAST_INDEPENDENT)
            )
            found.append((g2.argmax(axis=1), g2.max(axis=1)))
        return _Best(*map(np.concatenate, zip(*found, strict=True)))

    def by_period(self, terms: Terms, *, by_uses: bool, with_copies: bool) -> Array:
        snapshot = self.counted.snapshot
        places = places_of(snapshot, terms, GAP_RUN)
        places = places if with_copies else originals(snapshot.shards, places, len(terms))
        docs = docs_of(snapshot.shards, places)
        periods = self._period_of[docs if by_uses else distinct_docs(snapshot.shards, places)]
        return np.bincount(periods, minlength=len(self.sizes) + 1)[:-1]

    def best_for(self, terms: Terms) -> _Best:
        counted, snapshot = self.counted, self.counted.snapshot
        counts = self.by_period(terms, by_uses=counted.by_uses, with_copies=False)
        if counted.by_uses:
            places = originals(snapshot.shards, places_of(snapshot, terms, GAP_RUN), len(terms))
            counts = counts / counted.bunching.of_places(places)
        return self.best_of(counts[None])

    def describe(self, terms: Terms) -> Row:
        (stretch,), (g2,) = self.best_for(terms)
        first = self.firsts.item(stretch)
        end = self.ends.item(stretch)
        docs = self.by_period(terms, by_uses=False, with_copies=True)
        (a, b), (n, m) = (
            [side[stretch] for side in self.split(x)] for x in (docs, self.periods.sizes)
        )
        series, shown_uses = docs / self.periods.sizes, {}
        if self.counted.by_uses:
            uses = self.by_period(terms, by_uses=True, with_copies=True)
            series = uses * 10_000 / np.maximum(self.words, 1)
            inside, outside = (int(side[stretch]) for side in self.split(uses))
            shown_uses = {"uses": inside, "background_uses": outside}
        return {
            "trend": KINDS[self.kinds[stretch]],
            "period": span_label(self.periods.labels[first], self.periods.labels[end - 1]),
            "series": series.tolist(),
            **shown_uses,
            "docs": int(a),
            "background_docs": int(b),
            "share": a / n,
            "background_share": b / m,
            "g2": g2,
            "evidence": self.evidence.label(g2),
        }


@dataclass(frozen=True)
class _Trend:
    """The ranking of one kind of trend."""

    counted: PhraseCounts
    timeline: _Timeline
    kind: int
    weighs_shape = True

    def _scores(self, best: _Best) -> Array:
        fits = self.timeline.kinds[best.stretch] == self.kind
        return best.g2 * (fits & (best.g2 >= self.timeline.evidence.gate))

    @property
    def passed(self) -> tuple[Array, Array]:
        values = self._scores(self.timeline.best)
        return self.timeline.phrases[values > 0], values[values > 0]

    def rate_one(self, terms: Terms, counts: Counts) -> float:
        return self._scores(self.timeline.best_for(terms))[0]


_SCHEMA: dict[str, Any] = {"trend": pl.String, "period": pl.String, "series": pl.List(pl.Float64)}
_USES = ("uses", "background_uses")
_SCHEMA |= {"score": pl.Float64} | dict.fromkeys((*_USES, "docs", "background_docs"), pl.Int64)
_SCHEMA |= dict.fromkeys(("share", "background_share", "g2"), pl.Float64) | {"evidence": pl.String}


def _dated(asked: Slice, periods: Groups, over: str) -> Slice:
    if not 2 <= len(periods.labels) <= MOST_PERIODS:
        raise PhrasemineError(
            f"In steps of {periods.step}, {over} has {notes.plural(len(periods.labels), 'period')}"
            f"; trends need 2 to {MOST_PERIODS}. Change `every=` or the query."
        )
    mask = np.zeros_like(asked.mask)
    mask[periods.docs] = True
    return Slice(mask, asked.matches, asked.words, asked.values)


def trends(
    contrast: Contrast,
    over: str,
    every: Step | None,
    unit: str | None,
    kind: str | None,
    options: ListOptions,
    *,
    examples: bool,
) -> Answer:
    if kind not in (None, *KINDS):
        raise unknown("kind of trend", str(kind), KINDS)
    snapshot = contrast.whole.snapshot
    periods = periods_of(snapshot.value_field(over), contrast.inside.mask, every)
    inside = _dated(contrast.inside, periods, over)
    words = periods.total(snapshot.shards.doc_words)
    unit = unit_for(unit, np.median(periods.sizes), np.median(words))
    counted = PhraseCounts(Contrast(inside, contrast.whole), unit)
    timeline = _Timeline(counted, periods, options)
    tables = []
    for number in range(len(KINDS)) if kind is None else [KINDS.index(kind)]:
        selection = select_rows(_Trend(counted, timeline, number), options)
        rows = [timeline.describe(head.terms) | {"score": head.score} for head in selection.heads]
        figures = pl.DataFrame(rows, _SCHEMA).drop(() if counted.by_uses else _USES).to_dict()
        tables.append(list_table(selection, figures, examples=examples).with_row_index("turn"))
    # The kinds take turns, or slow changes would crowd out the bursts.
    table = pl.concat(tables).sort("turn", -pl.col("score"), "phrase").head(options.k)
    table = table.sort(-pl.col("score"), "phrase").drop("turn")

    labels = periods.labels.to_list()
    measure = "uses per 10,000 words" if counted.by_uses else "share of documents"
    notes.inform(
        f"{len(labels)} periods of {over}, in steps of {periods.step}: {labels[0]} first, "
        f"{labels[-1]} last. The series shows each period's {measure}."
    )
    if table.is_empty():
        notes.warn(
            "No phrase changes by more than chance would. Try longer steps or a larger slice."
        )
    starts = offsets_of(periods.sizes)
    ordered = np.concatenate(periods.members)
    named = {
        span_label(labels[first], labels[end - 1]): slice(starts[first], starts[end])
        for first, end in zip(timeline.firsts, timeline.ends, strict=True)
    }
    return Answer(
        table,
        {"documents": len(periods.docs)},
        lambda row: np.sort(ordered[named[row["period"]]]),
        chosen={"every": str(periods.step), "unit": measure},
        periods=labels,
    )
