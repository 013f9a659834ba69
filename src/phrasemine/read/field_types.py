"""Field types. A column's type is settled over the whole collection, never by its first rows."""

import json

import polars as pl

from phrasemine.field_names import key_of

_NUMBER = r"^[+-]?(?:(?:0|[1-9]\d{0,14})(?:\.\d*)?|\.\d+)(?:[eE][+-]\d+)?$"  # not 007
_INTEGER = r"^[+-]?\d+$"
_ISO_DATE = (
    r"^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$"
)
_ZONE = r"(:\d\d(?:\.\d+)?) ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)$"


def as_text(column: pl.Series, separator: str = ", ") -> pl.Series:
    if column.dtype == pl.List:
        return column.list.join(separator)
    text = column.cast(pl.String)
    return text.str.strip_suffix(".0") if column.dtype.is_float() else text


def _plain(column: pl.Series) -> list[pl.Series]:
    """A column as strings, numbers, dates or lists of strings. A struct gives several."""
    kind = column.dtype
    if kind == pl.Struct:
        parts = (part.alias(f"{column.name}.{part.name}") for part in column.struct.unnest())
        return [plain for part in parts for plain in _plain(part)]
    if isinstance(kind, pl.List | pl.Array):
        if not kind.inner.is_nested():
            return [column.cast(pl.List(pl.String))]
        items = [[json.dumps(item, default=str) for item in row or ()] for row in column.to_list()]
        return [pl.Series(column.name, items, pl.List(pl.String))]
    if kind == pl.Datetime:
        return [column.dt.replace_time_zone(None).cast(pl.Datetime("us"))]
    if kind == pl.Float32:  # through text, or 4.1 would become 4.0999999
        return [column.cast(pl.String).cast(pl.Float64).fill_nan(None)]
    if kind.is_float() or kind.is_decimal():
        return [column.cast(pl.Float64).fill_nan(None)]
    if kind.is_integer():
        narrow = column.cast(pl.Int64, strict=False)
        return [narrow if narrow.null_count() == column.null_count() else column.cast(pl.String)]
    if kind in (pl.Duration, pl.Binary, pl.Object):
        return [pl.Series(column.name, [value and str(value) for value in column], pl.String)]
    return [column if kind in (pl.Date, pl.Null) else column.cast(pl.String)]


def plain_columns(table: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame([plain for column in table for plain in _plain(column)])


def _joined(parts: list[pl.Series]) -> pl.Series:
    kinds = {part.dtype for part in parts if part.null_count() < len(part)} or {pl.String()}
    if pl.List(pl.String) in kinds:
        parts = [part if part.dtype == pl.List else as_text(part) for part in parts]
        return pl.concat([pl.select(pl.concat_list(part)).to_series() for part in parts])
    if kinds == {pl.Int64(), pl.Float64()}:
        kinds = {pl.Float64()}
    if len(kinds) > 1:
        return pl.concat([as_text(part) for part in parts])
    (kind,) = kinds
    empty = pl.Series(dtype=kind)
    return pl.concat(
        part.cast(kind) if part.null_count() < len(part) else empty.extend_constant(None, len(part))
        for part in parts
    )


def stack(tables: list[pl.DataFrame]) -> pl.DataFrame:
    """Tables of plain columns, one under another. Names match in any case, and nothing is lost."""
    tables = [table for table in tables if not table.is_empty()]
    if len(tables) < 2:
        return tables[0] if tables else pl.DataFrame()
    parts: dict[str, dict[int, pl.Series]] = {}
    for number, table in enumerate(tables):
        for column in table:
            alike = (n for n in parts if key_of(n) == key_of(column.name) and n not in table)
            name = column.name if column.name in parts else next(alike, column.name)
            parts.setdefault(name, {})[number] = column
    nulls = [pl.Series(dtype=pl.Null).extend_constant(None, len(table)) for table in tables]
    return pl.DataFrame(
        {
            name: _joined([found.get(number, null) for number, null in enumerate(nulls)])
            for name, found in parts.items()
        }
    )


def _dates(texts: pl.Series) -> pl.Series:
    """ISO dates, at the clock time written. Midnights alone make plain dates."""
    clock = texts.str.replace(_ZONE, "$1").str.replace(" ", "T")
    clock = clock.str.replace(r"^(.{10})$", "${1}T00:00").str.replace(r"^(.{16})$", "${1}:00")
    return clock.str.to_datetime("%Y-%m-%dT%H:%M:%S%.f", time_unit="us", strict=False)


def _lists(texts: pl.Series) -> pl.Series | None:
    """Polars gives a JSON field that holds now a list, now one value, as text."""
    try:
        rows = [json.loads(t) if (t and t.startswith('["')) or t == "[]" else [t] for t in texts]
    except ValueError:
        return None
    return pl.Series(texts.name, [[str(v) for v in row if v] for row in rows], pl.List(pl.String))


def typed(column: pl.Series) -> pl.Series:
    """A column in the narrowest type that all of its values fit."""
    if column.dtype == pl.List:
        return column.list.drop_nulls()
    if column.dtype in (pl.String, pl.Null):
        column = column.cast(pl.String)
        texts = column.str.strip_chars().replace("", None)
        column = column.set(texts.is_null(), None)
        if texts.null_count() == len(texts):
            return column
        if texts.str.contains(_NUMBER).all():
            return texts.cast(pl.Int64 if texts.str.contains(_INTEGER).all() else pl.Float64)
        if texts.str.starts_with('["').any() and (lists := _lists(texts)) is not None:
            return lists
        if texts.str.contains(_ISO_DATE).all():
            dates = _dates(texts)
            column = dates if dates.null_count() == texts.null_count() else column
    if column.dtype == pl.Datetime and (column == column.dt.truncate("1d")).all():
        return column.dt.date()
    return column
