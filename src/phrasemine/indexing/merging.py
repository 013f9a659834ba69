"""An index's fields together with those of new rows. Each field keeps its type."""

import numpy as np
import polars as pl

from phrasemine.read.field_types import without_midnights
from phrasemine.read.fields import Fields, Values, category, stored_values, unwritten
from phrasemine.read.missing import only_values, says_nothing
from phrasemine.read.numbers import are_versions, units_of
from phrasemine.read.plain_columns import as_text, in_one_type, nulls
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.store.fields import type_of
from phrasemine.store.snapshot import Snapshot


def _unfit(name: str, problem: str) -> PhrasemineError:
    return PhrasemineError(
        f"The field {name} {problem}. Mend them, or index everything again. Nothing was added."
    )


def _check_fit(name: str, old: Values, new: Values) -> None:
    kind = type_of(old.typed)
    if kind not in ("number", "date") or not new.typed.count():
        return
    if type_of(new.typed) != kind:
        raise _unfit(name, f"holds {kind}s, and not all of the new values are {kind}s")
    if kind == "date":
        return
    before, after = only_values(old.written), only_values(new.written)
    before = before.fill_null(as_text(old.typed))
    if are_versions(pl.concat([before, after])) and not are_versions(before):
        raise _unfit(name, "holds numbers, and the new values are versions such as 3.10")


def _units(values: Values) -> set[str]:
    """A number that came typed has no written text, and no unit."""
    if not values.typed.dtype.is_numeric():
        return set()
    return units_of(values.written.fill_null("").filter(values.typed.is_not_null()))


def _check_units(name: str, parts: list[Values], *, was_format_1: bool) -> None:
    """The first part has the index's values. Format 1 did not keep their units."""
    old, *added = parts
    if was_format_1:
        old = old.gather(old.written.is_not_null().arg_true())
    held = _units(old)
    for units in map(_units, added):
        if held and (others := units - held):
            before = f"amounts in {max(held)}" if max(held) else "plain numbers"
            after = f"are in {max(others)}" if max(others) else "have no unit"
            raise _unfit(name, f"holds {before}, and the new values {after}")
        held = held or units


def _say_something(cells: Values) -> pl.Series:
    """Whether each cell is neither blank nor a marker such as R's NA."""
    if cells.typed.dtype == pl.List:
        items = cells.typed.cast(pl.List(pl.String))
        return ~says_nothing(items.list.join(" "))
    return cells.typed.is_not_null() | ~says_nothing(cells.written)


def _joined(name: str, parts: list[Values]) -> Values:
    written = pl.concat([part.written for part in parts]).alias(name)
    filled = [part.typed for part in parts if part.typed.count()] or [parts[0].typed]
    if all(column.dtype.is_temporal() for column in filled):
        times = [part.typed.cast(pl.Datetime("us")) for part in parts]
        return Values(pl.concat(times).alias(name), written)
    if not any(part.typed.count() for part in parts):  # it keeps its type for later documents
        return Values(nulls(len(written), filled[0].dtype).alias(name), written)
    values = pl.concat(in_one_type([part.typed for part in parts])).alias(name)
    if values.dtype == pl.List:
        return unwritten(values)
    return Values(values, written)


def _settled(values: Values) -> Values:
    """What depends on a whole column is decided again."""
    if values.typed.dtype == pl.String:
        return category(values.written.fill_null(values.typed))
    return values._replace(typed=without_midnights(values.typed))


def _blank(size: int) -> Values:
    return unwritten(nulls(size))


def merged(
    snapshot: Snapshot, kept: Array, new: Fields, attached: dict[str, Values], targets: pl.Series
) -> Fields:
    """The fields of the `kept` documents, and then of the new ones.

    `targets` has, for each document of the index, its row in `attached` or null. A blank cell
    there leaves the document's value as it is.
    """
    old = {name: stored_values(field) for name, field in snapshot.fields.items() if name != "id"}
    names = list(dict.fromkeys([*old, *new.values, *attached]))
    if fresh := [name for name in new.values if name not in old]:
        notes.warn(f"The index had no such field before: {', '.join(fresh[:20])}.")
    n_old = snapshot.n_docs
    n_new = len(new.ids)
    was_format_1 = snapshot.manifest["unknown_sources_before"] is not None
    values = {}
    for name in names:
        parts = [old.get(name) or _blank(n_old), new.values.get(name) or _blank(n_new)]
        rows = pl.int_range(n_old, eager=True)
        if patch := attached.get(name):
            has_value = _say_something(patch).gather(targets)
            rows = (targets + n_old + n_new).zip_with(has_value.fill_null(False), rows)
            parts.append(patch)
        for part in parts[1:]:
            _check_fit(name, parts[0], part)
        _check_units(name, parts, was_format_1=was_format_1)
        rows = pl.concat([rows.gather(kept), pl.Series(np.arange(n_new) + n_old)])
        values[name] = _settled(_joined(name, parts).gather(rows))
    ids = pl.concat([snapshot.ids.gather(kept), new.ids])
    return Fields(ids, values, pl.concat([snapshot.origins[kept], new.origins]), new.conventions)
