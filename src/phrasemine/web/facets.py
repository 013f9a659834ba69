"""What a collection is made of, and the clauses that narrow a slice of it."""

import re
from typing import Any, NamedTuple

import numpy as np

from phrasemine.api import options as opt
from phrasemine.api.index import Index
from phrasemine.counts.groups import periods_of
from phrasemine.counts.values import value_counts
from phrasemine.query.slices import slice_of
from phrasemine.runtime import notes
from phrasemine.runtime.kernels import Array
from phrasemine.store.fields import Field
from phrasemine.store.snapshot import Snapshot

_VALUES, _MOST_FACETS, _LONGEST_VALUE, _FEW_NUMBERS, _MOST_GROUPS, _FEW_BARS = 8, 12, 80, 12, 300, 3


def _quoted(text: str) -> str:
    if re.fullmatch(r"[\w.-]+", text) and not re.fullmatch("AND|OR|NOT|NEAR|and|or|-.*", text):
        return text
    return '"{}"'.format(re.sub('(["\u201c\u201d\\\\*])', r"\\\1", text))


def field_prefix(field: Field) -> str:
    return f"{field.name}:" if re.fullmatch(r"[^\W\d][\w.-]*", field.name) else f'"{field.name}":'


def clause(field: Field, value: str) -> str:
    return field_prefix(field) + _quoted(value)


class Roles(NamedTuple):
    facets: list[str]  # values that many documents share
    ordered: list[str]  # numbers and dates, the likeliest to tell the time first


def _roles(snapshot: Snapshot) -> Roles:
    facets, ordered = [], []
    for name, field in list(snapshot.fields.items())[1:]:
        size = len(field.holdings.values)
        if field.type in ("number", "date") and size > 1 and np.isfinite(field.sorted_values).all():
            ordered.append(name)
        is_named = field.type in ("category", "list") or (
            field.type == "number" and size <= _FEW_NUMBERS
        )
        if (
            is_named
            and size > 1
            and 2 * size <= len(field.holdings.docs)
            and field.totals.max() >= 3
        ):
            facets += [name] * bool(np.median(field.labels.str.len_chars()) <= _LONGEST_VALUE)
    ordered.sort(
        key=lambda name: (snapshot.fields[name].type != "date", "year" not in name.lower())
    )
    facets.sort(key=lambda name: len(snapshot.fields[name].holdings.values) > _MOST_GROUPS)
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
    codes[groups.docs], values[field.holdings.docs] = groups.codes + 1, field.holdings.codes
    bars = []
    for label, docs in zip(groups.labels, groups.members, strict=True):
        first, last = (field.labels[int(end)] for end in (values[docs].min(), values[docs].max()))
        if field.type == "date":
            first, last = first[:19], last[:19]
        query = field_prefix(field) + (_quoted(first) if first == last else f"[{first} TO {last}]")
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


def facets(index: Index, query: opt.Slice = "*") -> dict[str, Any]:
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
            {"value": label, "docs": count, "query": clause(field, label)}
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
        if own["field"] != "split"
        for value in own["values"][:2]
        if value["docs"] < 0.8 * whole["docs"]
    )
    queries = [*shared][:4] + [bar["query"] for bar in (whole["histogram"] or [])[-1:]]
    roles = roles_of(snapshot)
    groups = [
        name for name in roles.facets if len(snapshot.fields[name].holdings.values) <= _MOST_GROUPS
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
        "groups": sorted(groups, key=lambda name: name == "split"),
        "ordered": roles.ordered,
    }
