"""A slice in groups: by a field's values, or by periods of a number or date field."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.store.fields import Field

type Step = int | float | str

# Each unit of time as a NumPy unit and a number of those.
_UNITS = {"hour": ("h", 1), "day": ("D", 1), "week": ("D", 7), "month": ("M", 1)}
_UNITS |= {"quarter": ("M", 3), "year": ("Y", 1), "decade": ("Y", 10)}
_DATE_STEPS = (*list(_UNITS)[:-1], *(f"{years} years" for years in (2, 5, 10, 20, 50, 100, 500)))
# for a step chosen by default
_MOST_PERIODS = 30
_FEWEST_PERIODS = 4
_PERIOD_DOCS = 20
MOST_GROUPS = 2000  # that an analysis answers for one by one


@dataclass(frozen=True)
class Groups:
    """Only groups that have documents. A list field may put a document in several."""

    labels: pl.Series  # ascending
    docs: Array
    codes: Array  # a place in `labels` for each of `docs`
    values: Array | None = None  # each label's place among the field's values, if it is one
    step: str | None = None

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.codes, minlength=len(self.labels))

    @cached_property
    def members(self) -> list[Array]:
        ordered = self.docs[np.argsort(self.codes, kind="stable")]
        return np.split(ordered, np.cumsum(self.sizes)[:-1]) if len(self.labels) else []

    def members_of(self, label: Any) -> Array:
        return self.members[self.labels.index_of(label) or 0]

    def total(self, per_doc: Array) -> Array:
        return np.bincount(self.codes, per_doc[self.docs], len(self.labels)).astype(np.int64)


def _date_periods(dates: Array, step: Step) -> tuple[Array, list[str]]:
    match = re.fullmatch(r"([1-9]\d{0,3})? *([a-z]+?)?s?", str(step).strip().lower())
    if not match or not any(match.groups()) or (match[2] or "year") not in _UNITS:
        raise PhrasemineError(
            f"{step!r} is not a step of time. Write one of {', '.join(_UNITS)}, or as in '5 years'."
        )
    unit, size = _UNITS[match[2] or "year"]
    # Count from year 0 and from a Monday, not from 1970.
    shift = {"Y": 1970, "M": 1970 * 12, "D": 3, "h": 0}[unit]
    size *= int(match[1] or 1)
    periods = (dates.astype(f"datetime64[{unit}]").astype(np.int64) + shift) // size
    starts, codes = np.unique(periods * size - shift, return_inverse=True)
    firsts, lasts = (
        np.datetime_as_string(ends.astype(f"M8[{unit}]")) for ends in (starts, starts + size - 1)
    )
    if (unit, size) == ("M", 3):
        return codes, [f"{first[:4]}-Q{int(first[5:]) // 3 + 1}" for first in firsts]
    return codes, list(map(span_label, firsts.tolist(), lasts.tolist(), strict=False))


def _number_periods(numbers: Array, step: Step) -> tuple[Array, list[str]]:
    try:
        size = float(step)
    except ValueError:
        size = 0
    if not 0 < size < math.inf:
        raise PhrasemineError(f"A number field takes a number above 0 as its step, not {step!r}.")
    periods, codes = np.unique(np.floor(np.round(numbers / size, 9)), return_inverse=True)
    if size.is_integer() and (numbers % 1 == 0).all():
        firsts = (periods * size).astype(np.int64).tolist()
        return codes, [span_label(str(first), str(first + int(size) - 1)) for first in firsts]
    return codes, [span_label(f"{p * size:.12g}", f"<{(p + 1) * size:.12g}") for p in periods]


def span_label(first: str, last: str) -> str:
    """From the start of one period to the end of another."""
    first = first.partition(" to ")[0]
    last = last.rpartition(" to ")[2]
    return first if first == last else f"{first} to {last}"


def _default_steps(field: Field, values: Array) -> Iterator[Step]:
    """Round steps, from fine to coarse."""
    if field.type == "date":
        yield from _DATE_STEPS[field.column.dtype == pl.Date :]
        return
    closest = np.diff(values).min() if len(values) > 1 else 1
    for power in range(math.floor(math.log10(max(closest, 1e-9))), 30):
        yield from (float(f"{digit}e{power}") for digit in (1, 2, 5))


def periods_of(field: Field, mask: Array, every: Step | None) -> Groups:
    if field.type not in ("number", "date"):
        raise PhrasemineError(
            f"The field {field.name} is a {field.type}; periods need numbers or dates."
        )
    each = groups_of(field, mask)
    values = field.sorted_values[each.values]
    if not np.isfinite(values).all():
        raise PhrasemineError(
            f"The field {field.name} has an infinite value, which is in no period."
        )
    most = min(_MOST_PERIODS, max(_FEWEST_PERIODS, len(each.docs) // _PERIOD_DOCS))
    cut = _date_periods if field.type == "date" else _number_periods
    for step in _default_steps(field, values) if every is None else [every]:
        codes, labels = cut(values, step)
        if len(labels) <= most:
            break
    name = f"{step:g}" if isinstance(step, float) else str(step)
    return Groups(pl.Series(labels, dtype=pl.String), each.docs, codes[each.codes], step=name)


def groups_of(field: Field, mask: Array) -> Groups:
    values, docs, codes = field.postings
    docs, codes = docs[mask[docs]], codes[mask[docs]]
    if missing := int(np.count_nonzero(mask)) - int(np.count_nonzero(np.diff(docs, prepend=-1))):
        notes.warn(f"Left out {notes.plural(missing, 'document')} with no {field.name}.")
    if values.dtype == pl.String and field.name != "id":
        # A query takes values that differ only in case for one, so they are one group.
        by_use = np.argsort(-np.bincount(codes, minlength=len(values)), kind="stable")
        folded = field.folded_labels.rank("dense").to_numpy() - 1
        usual = by_use[np.unique(folded[by_use], return_index=True)[1]][folded]
        pairs = docs << 32 | usual[codes]
        pairs = np.unique(pairs) if field.type == "list" else pairs
        docs, codes = pairs >> 32, pairs & 0xFFFFFFFF
    is_held = np.bincount(codes, minlength=len(values)) > 0
    held = is_held.nonzero()[0]
    return Groups(values.gather(held), docs, (np.cumsum(is_held) - 1)[codes], held)


def grouped(field: Field, mask: Array, every: Step | None) -> Groups:
    """By periods for a date, or if a step is given; otherwise by values."""
    if every is None and field.type != "date":
        return groups_of(field, mask)
    return periods_of(field, mask, every)
