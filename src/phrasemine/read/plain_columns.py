"""Columns of any type as plain ones, and tables of those as one."""

import functools
import json
from collections.abc import Callable, Iterable
from typing import Any

import polars as pl

from phrasemine.runtime import limits
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.store.field_names import key_of

EXACT_FLOATS = 2**53  # from here on, a float cannot tell a whole number from the next


def would_round(numbers: pl.Series) -> bool:
    return (numbers.cast(pl.Float64).abs() >= EXACT_FLOATS).any()


def as_text(column: pl.Series, separator: str = ", ") -> pl.Series:
    if column.dtype == pl.List:
        return column.list.join(separator)
    text = column.cast(pl.String)
    return text.str.strip_suffix(".0") if column.dtype.is_float() else text


def list_column(name: str, rows: list[Any], write: Callable[[Any], str | None]) -> pl.Series:
    """A missing list stays missing, since an empty one says that no value applies."""
    texts = [
        None if row is None else [write(item) for item in row if item is not None] for row in rows
    ]
    return pl.Series(name, texts, pl.List(pl.String)).list.drop_nulls()


def _plain(column: pl.Series) -> list[pl.Series]:
    """A column as strings, numbers, dates or lists of strings. A struct gives several."""
    kind = column.dtype
    if kind == pl.Struct:
        parts = (part.alias(f"{column.name}.{part.name}") for part in column.struct.unnest())
        return [plain for part in parts for plain in _plain(part)]
    if isinstance(kind, pl.List | pl.Array):
        if not kind.inner.is_nested():
            lists = column.cast(pl.List(pl.String)).list.drop_nulls()
            whole = pl.element().str.strip_suffix(".0")
            return [lists.list.eval(whole) if kind.inner.is_float() else lists]
        as_json = functools.partial(json.dumps, ensure_ascii=False, default=str)
        return [list_column(column.name, column.to_list(), as_json)]
    if isinstance(kind, pl.Datetime):
        if kind.time_zone:  # as text, which keeps the zone
            return [column.dt.to_string("%Y-%m-%dT%H:%M:%S%.f%:z")]
        return [column.cast(pl.Datetime("us"))]
    if isinstance(kind, pl.Decimal) and kind.scale == 0:
        return _plain(column.cast(pl.Int128))
    if kind.is_decimal() and would_round(column):
        return [column.cast(pl.String)]
    if kind == pl.Float32:  # through text, or 4.1 would become 4.0999999
        return [column.cast(pl.String).cast(pl.Float64).fill_nan(None)]
    if kind.is_float() or kind.is_decimal():
        return [column.cast(pl.Float64).fill_nan(None)]
    if kind.is_integer():
        narrow = column.cast(pl.Int64, strict=False)
        return [narrow if narrow.null_count() == column.null_count() else column.cast(pl.String)]
    if kind == pl.Binary:
        texts = [value if value is None else value.decode(errors="replace") for value in column]
        return [pl.Series(column.name, texts, pl.String)]
    if kind in (pl.Duration, pl.Object):
        return [pl.Series(column.name, [v if v is None else str(v) for v in column], pl.String)]
    return [column if kind in (pl.Date, pl.Null) else column.cast(pl.String)]


def plain_columns(table: pl.DataFrame) -> pl.DataFrame:
    plain = (part for column in table for part in _plain(column))
    return pl.DataFrame([column.alias(column.name.strip() or "column") for column in plain])


def _as_lists(column: pl.Series) -> pl.Series:
    lists = pl.when(column.is_not_null()).then(pl.concat_list(as_text(column)))
    return pl.select(lists).to_series().alias(column.name)


def in_one_type(parts: list[pl.Series]) -> list[pl.Series]:
    """Columns in one type that loses none of their values."""
    kinds = {part.dtype for part in parts if part.null_count() < len(part)} or {pl.String()}
    if pl.List(pl.String) in kinds:
        return [part if part.dtype == pl.List else _as_lists(part) for part in parts]
    if kinds == {pl.Int64(), pl.Float64()} and not any(map(would_round, parts)):
        kinds = {pl.Float64()}
    if len(kinds) > 1:
        return list(map(as_text, parts))
    (kind,) = kinds
    return [p.cast(kind) if p.null_count() < len(p) else nulls(len(p), kind) for p in parts]


def nulls(count: int, kind: pl.DataType | None = None) -> pl.Series:
    return pl.repeat(None, count, dtype=kind or pl.Null, eager=True)


def column_names(rows: Iterable[Iterable[str]]) -> list[str]:
    names = list(dict.fromkeys(name for row in rows for name in row))
    if len(names) > limits.FIELDS:
        raise PhrasemineError(
            f"The source has over {limits.FIELDS:,} fields, such as {names[-1]!r}. "
            "If an object's keys are data, make them a list."
        )
    return names


def stack(tables: list[pl.DataFrame]) -> pl.DataFrame:
    """Tables of plain columns, one under another.

    Columns whose names differ only in case or spaces become one, unless some row fills both.
    """
    tables = [table for table in tables if not table.is_empty()]
    merged: dict[str, pl.Series] = {}
    by_key: dict[str, str] = {}
    for name in column_names(table.columns for table in tables):
        column = pl.concat(in_one_type([t[name] if name in t else nulls(len(t)) for t in tables]))
        twin = by_key.setdefault(key_of(name), name)
        if twin != name and not (merged[twin].is_not_null() & column.is_not_null()).any():
            first, second = in_one_type([merged[twin], column])
            name = twin
            column = first.zip_with(merged[twin].is_not_null(), second)
        merged[name] = column
    return pl.DataFrame(merged)
