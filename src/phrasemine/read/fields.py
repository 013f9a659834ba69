"""The fields that are not mined: typed, and as they were written."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from phrasemine.read import missing
from phrasemine.read.dates import order_shown
from phrasemine.read.documents import PARAGRAPH, Schema
from phrasemine.read.field_types import note_placeholders, typed
from phrasemine.read.numbers import DECIMAL_MARKS, mark_shown, may_be_ambiguous
from phrasemine.read.pieces import ORIGIN, ROW
from phrasemine.read.plain_columns import as_text, nulls
from phrasemine.read.zones import ahead_of_field, on_writers_clocks
from phrasemine.runtime import notes
from phrasemine.store.field_names import find, unused
from phrasemine.store.fields import Field, FieldType
from phrasemine.store.spreadsheets import lists_of, show_lists


class Values(NamedTuple):
    """One field. Its times are on their writers' own clocks."""

    typed: pl.Series
    written: pl.Series  # null where the source had a typed value, or a category is as written

    def gather(self, rows: pl.Series) -> Values:
        return Values(self.typed.gather(rows), self.written.gather(rows))

    def on_one_clock(self) -> pl.Series:
        if self.typed.dtype != pl.Datetime:
            return self.typed
        ahead = ahead_of_field(self.typed, self.written)
        if ahead is None:
            return self.typed
        notes.inform(f"The field {self.typed.name} has times of several zones, so it is in UTC.")
        return self.typed - ahead


class Fields(NamedTuple):
    """A row for each document."""

    ids: pl.Series
    values: dict[str, Values]
    origins: pl.DataFrame  # its `file`, and its `row` there
    conventions: dict[str, str]  # the decimal mark or date order that each field has shown


def unwritten(column: pl.Series) -> Values:
    return Values(column, nulls(len(column), pl.String()).alias(column.name))


def category(texts: pl.Series) -> Values:
    values = missing.as_category(texts)
    return Values(values, texts.set(values.is_not_null(), None))


def stored_values(field: Field) -> Values:
    if field.written is None:
        return unwritten(field.column)
    if field.column.dtype != pl.Datetime:
        return Values(field.column, field.written)
    return Values(on_writers_clocks(field.column, field.written), field.written)


def as_written(field: Field) -> pl.Series:
    """Typed where that shows every value as it was written; otherwise as text."""
    if field.written is None or field.type not in ("number", "date"):
        return field.column
    plain = as_text(field.column).str.replace(r"( 00:00:00)?\.000000$", "")
    written = field.written.set(missing.says_nothing(field.written), None)
    alike = written.str.replace(r"([T ]00:00:00|\.0)$", "").str.replace("T", " ")
    if (written.is_null() | alike.eq_missing(plain)).all():
        return field.column
    return written.fill_null(plain)


def _values_of(
    column: pl.Series, kind: FieldType | None, order: str | None, decimal: str | None
) -> Values:
    """`kind` is the field's type in the index, if it is known there."""
    if column.dtype == pl.List or (kind != "category" and column.dtype not in (pl.String, pl.Null)):
        return unwritten(typed(column))
    texts = missing.trimmed(column)
    if kind == "category":
        return category(texts)
    if kind == "list" or (kind is None and show_lists(texts)):
        return unwritten(lists_of(texts))
    if kind and not missing.only_values(texts).count():
        note_placeholders(texts)
        return Values(nulls(len(texts)).alias(column.name), texts)
    values = typed(texts, order, decimal)
    return category(texts) if values.dtype == pl.String else Values(values, texts)


def _convention_shown(values: Values) -> str | None:
    if values.typed.dtype.is_numeric():
        return mark_shown(values.written, values.typed)
    return order_shown(values.written, values.typed) if values.typed.dtype.is_temporal() else None


def typed_columns(
    table: pl.DataFrame,
    schema: Schema,
    kinds: Mapping[str, FieldType],
    conventions: Mapping[str, str],
) -> tuple[dict[str, Values], dict[str, str]]:
    """Each column's values, and the conventions with those that they have shown.

    `kinds` and `conventions` are those of the index that the rows are added to.
    """
    known = dict(conventions)
    marks = set[str]()  # that this table has shown
    found = {}

    def is_unclear(column: pl.Series) -> bool:
        return column.dtype == pl.String and may_be_ambiguous(column)

    for column in sorted(table, key=is_unclear):  # the clear ones tell how the others are written
        name = find(column.name, kinds) or column.name
        before = known.get(name)
        shared_mark = min(marks) if len(marks) == 1 else None
        decimal = schema.decimal or (before if before in DECIMAL_MARKS else shared_mark)
        order = schema.date_order or before
        values = _values_of(column.alias(name), kinds.get(name), order, decimal)
        found[column.name] = values
        shown = _convention_shown(values)
        if shown in DECIMAL_MARKS:
            marks.add(shown)
        if shown and known.setdefault(name, shown) != shown:
            notes.warn(
                f"In the field {name}, these values are written with {shown!r}, and the earlier "
                f"ones were read with {before!r}. If that was wrong, index them all again."
            )
    columns = {}
    for name in table.columns:
        values = found[name]
        if values.typed.count() or not name.startswith("column_"):  # else a gap in a sheet
            columns[name if values.typed.name in columns else values.typed.name] = values
    return columns, known


def fields_of(
    table: pl.DataFrame,
    schema: Schema,
    kinds: Mapping[str, FieldType],
    conventions: Mapping[str, str],
) -> Fields:
    """From rows as they were read, with their ids and origins."""
    columns = table.drop("id", ORIGIN, ROW, PARAGRAPH, strict=False)
    values, conventions = typed_columns(columns, schema, kinds, conventions)
    origins = table.select(file=ORIGIN, row=ROW)
    if PARAGRAPH not in table:
        return Fields(table["id"], values, origins, conventions)
    for name, column in (("parent", table["id"]), ("paragraph", table[PARAGRAPH].cast(pl.Int64))):
        name = unused(name, table.columns)
        values[name] = unwritten(column.alias(name))
    ids = table.select(id=pl.format("{}#{}", "id", PARAGRAPH)).to_series()
    return Fields(ids, values, origins, conventions)
