"""What a collection is made of, and the clauses that narrow a slice of it."""

from typing import Any, NamedTuple

import numpy as np

from phrasemine.api.command import local_command
from phrasemine.api.index import Index
from phrasemine.api.options import Option
from phrasemine.counts.groups import periods_of
from phrasemine.counts.values import value_counts
from phrasemine.query.clauses import phrase_clause, range_clause, value_clause
from phrasemine.query.slices import slice_of
from phrasemine.runtime import notes
from phrasemine.runtime.kernels import Array
from phrasemine.runtime.types import Query
from phrasemine.store.fields import Field
from phrasemine.store.snapshot import Snapshot

_VALUES = 8
_MOST_FACETS = 12
_LONGEST_VALUE = 80
_FEW_NUMBERS = 12
_MOST_GROUPS = 300
_FEW_BARS = 3


class Roles(NamedTuple):
    facets: list[str]  # values that many documents share
    ordered: list[str]  # numbers and dates, the likeliest to tell the time first


def _roles(snapshot: Snapshot) -> Roles:
    facets, ordered = [], []
    for name, field in list(snapshot.fields.items())[1:]:
        size = len(field.postings.values)
        if field.type in ("number", "date") and size > 1 and np.isfinite(field.sorted_values).all():
            ordered.append(name)
        is_named = field.type in ("category", "list") or (
            field.type == "number" and size <= _FEW_NUMBERS
        )
        if (
            is_named
            and size > 1
            and 2 * size <= len(field.postings.docs)
            and field.totals.max() >= 3
        ):
            facets += [name] * bool(np.median(field.labels.str.len_chars()) <= _LONGEST_VALUE)
    ordered.sort(
        key=lambda name: (snapshot.fields[name].type != "date", "year" not in name.lower())
    )
    facets.sort(key=lambda name: len(snapshot.fields[name].postings.values) > _MOST_GROUPS)
    return Roles(
        [name for name in facets if name != "parent"][:_MOST_FACETS],
        [name for name in ordered if name != "paragraph"],
    )


def roles_of(snapshot: Snapshot) -> Roles:
    return snapshot.derived(_roles)


def _periods(field: Field, mask: Array) -> tuple[list[dict[str, Any]], Array]:
    """Each period's label, size and clause; and each document's period, from 1."""
    with notes.withheld():
        groups = periods_of(field, mask, None)
    codes, values = np.zeros(len(mask), np.int64), np.zeros(len(mask), np.int64)
    codes[groups.docs], values[field.postings.docs] = groups.codes + 1, field.postings.codes
    bars = []
    for label, docs in zip(groups.labels, groups.members, strict=True):
        first, last = (field.labels[int(end)] for end in (values[docs].min(), values[docs].max()))
        if field.type == "date":
            first, last = first[:19], last[:19]
        query = range_clause(field.name, first, last)
        bars.append({"label": label, "all_docs": len(docs), "query": query})
    return bars, codes


def _all_periods(snapshot: Snapshot, name: str) -> tuple[list[dict[str, Any]], Array]:
    return _periods(snapshot.fields[name], np.ones(snapshot.n_docs, np.bool_))


def _histogram(snapshot: Snapshot, name: str, docs: Array) -> list[dict[str, Any]]:
    """Over the collection's periods; or finer ones, where the slice lies in a few of them."""
    bars, codes = snapshot.derived(_all_periods, name)
    held = np.flatnonzero(np.bincount(codes[docs])[1:]) + 1
    if 0 < len(held) <= _FEW_BARS < len(bars):
        finer = _periods(snapshot.fields[name], np.isin(codes, held))
        bars, codes = finer if len(finer[0]) > _FEW_BARS else (bars, codes)
    counts = np.bincount(codes[docs], minlength=len(bars) + 1)[1:].tolist()
    return [bar | {"docs": count} for bar, count in zip(bars, counts, strict=True)]


@local_command()
def facets(index: Index, query: Query = "*") -> dict[str, Any]:
    """Give a slice's size, its commonest values and its histogram, each with a clause to add."""
    snapshot = index._snapshot
    docs = slice_of(snapshot, query).docs
    roles = roles_of(snapshot)
    fields = []
    for field in map(snapshot.fields.__getitem__, roles.facets):
        counts = value_counts(field, docs)
        best = np.argsort(-counts, kind="stable")[: min(_VALUES, np.count_nonzero(counts))]
        best = np.sort(best) if field.type == "number" else best
        values = [
            {"value": label, "docs": count, "query": value_clause(field.name, label)}
            for label, count in zip(field.labels.gather(best), counts[best].tolist(), strict=True)
        ]
        fields.append(
            {"field": field.name, "distinct": int(np.count_nonzero(counts)), "values": values}
        )
    over = next((name for name in roles.ordered if name not in roles.facets), None)
    return {
        "docs": len(docs),
        "fields": fields,
        "over": over,
        "histogram": over and _histogram(snapshot, over, docs),
    }


def overview(index: Index) -> dict[str, Any]:
    """Give the collection's size and fields, and some queries to try."""
    snapshot = index._snapshot
    info = index.info()
    whole = facets(index)
    shared = (
        value["query"]
        for own in whole["fields"]
        for value in own["values"][:2]
        if value["docs"] < 0.8 * whole["docs"]
    )
    queries = [*shared][:4] + [bar["query"] for bar in (whole["histogram"] or [])[-1:]]
    roles = roles_of(snapshot)
    groups = [
        name for name in roles.facets if len(snapshot.fields[name].postings.values) <= _MOST_GROUPS
    ]
    sizes = {name: info[name] for name in ("docs", "words", "phrases", "language", "fields")}
    with notes.withheld():
        step = (
            roles.ordered
            and periods_of(
                snapshot.fields[roles.ordered[0]], np.ones(len(index), np.bool_), None
            ).step
        )
    return {
        "name": index.path.name,
        **sizes,
        "step": step or None,
        "queries": queries,
        "groups": groups,
        "ordered": roles.ordered,
    }


@local_command(phrase=Option("a phrase as a list shows it", "PHRASE", repeats=True))
def clauses(index: Index, *phrase: str) -> dict[str, Any]:
    """Give the query for each phrase, with nothing in it taken as syntax."""
    return {"queries": [phrase_clause(one) for one in phrase]}
