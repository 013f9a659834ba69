"""Tables and records in memory."""

import dataclasses
import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from functools import partial
from numbers import Integral, Real
from typing import Any

import polars as pl

from phrasemine.read.pieces import BROKEN, Piece, held
from phrasemine.read.plain_columns import EXACT_FLOATS, column_names, list_column, plain_columns
from phrasemine.runtime import limits
from phrasemine.runtime.checks import python_value
from phrasemine.runtime.errors import PhrasemineError

_LISTS = (list, tuple, set, frozenset)


def text_of_value(value: Any) -> str | None:
    if value is None:
        return None
    if isinstance(value, bool | Mapping | list):
        value = json.dumps(value, ensure_ascii=False, default=str)
    elif isinstance(value, bytes):
        value = value.decode(errors="replace")
    elif isinstance(value, date):
        value = value.isoformat()
    text = str(value).removesuffix(".0" if isinstance(value, float) else "")
    return text if text.isascii() else text.encode(errors="replace").decode()  # no lone surrogates


def _column(name: str, values: list[Any]) -> pl.Series:
    """A column that loses none of the values, whatever their mix of types."""
    values = list(map(python_value, values))
    kinds = {type(value) for value in values} - {type(None)}
    if any(issubclass(kind, _LISTS) for kind in kinds):
        lists = [
            value if value is None or isinstance(value, _LISTS) else [value] for value in values
        ]
        return list_column(name, lists, lambda item: text_of_value(python_value(item)))
    if bool not in kinds and all(issubclass(kind, Real | Decimal) for kind in kinds):
        exact = (abs(value) for value in values if not isinstance(value, float | None))
        largest = max(exact, default=0)
        if all(issubclass(kind, Integral) for kind in kinds) and largest < 2**63:
            return pl.Series(name, values, pl.Int64 if kinds else pl.Null)
        if largest < EXACT_FLOATS:
            return pl.Series(name, [None if v is None else float(v) for v in values], pl.Float64)
    return pl.Series(name, list(map(text_of_value, values)), pl.String)


def _flat(record: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _is_too_deep(record: Mapping[Any, Any]) -> bool:
    level: list[Any] = [record]
    for _ in range(limits.NESTING):
        inner = (item.values() if isinstance(item, Mapping) else item for item in level)
        level = [value for values in inner for value in values if isinstance(value, dict | list)]
        if not level:
            return False
    return True


def table_of(records: Iterable[Mapping[Any, Any]]) -> pl.DataFrame:
    too_deep = {BROKEN: f"A record nests deeper than {limits.NESTING} levels."}
    rows = [too_deep if _is_too_deep(record) else dict(_flat(record)) for record in records]
    names = column_names(rows)
    return pl.DataFrame([_column(name, [row.get(name) for row in rows]) for name in names])


def record_pieces(records: Iterable[Any], piece_bytes: int, origin: str) -> Iterator[Piece]:
    batch: list[Mapping[Any, Any]] = []
    size = 0
    for number, record in enumerate(records, 1):
        if not isinstance(record, Mapping):
            raise PhrasemineError(
                f"Record {number} is a {type(record).__name__}, not a dict. "
                "Bare strings go in as texts=[...]."
            )
        batch.append(dict(record))  # a generator may change and yield one dict again
        size += sum(len(value) if isinstance(value, str) else 64 for value in record.values())
        if size >= piece_bytes:
            yield Piece(partial(table_of, batch), size, origin)
            batch, size = [], 0
    if batch:
        yield Piece(partial(table_of, batch), size, origin)


def table_pieces(table: pl.DataFrame, piece_bytes: int, origin: str) -> Iterator[Piece]:
    row_bytes = int(table.estimated_size()) // max(1, len(table)) + 1
    step = piece_bytes // row_bytes + 1
    for first in range(0, len(table), step):
        rows = plain_columns(table.slice(first, step))
        yield Piece(held(rows), len(rows) * row_bytes, origin, (first + len(rows)) / len(table))


def from_pandas(table: Any) -> pl.DataFrame:
    """Through Python values, since Polars' own conversion needs pyarrow and one type a column."""
    named = [name for name in table.index.names if name is not None and name not in table]
    table = table.reset_index(named) if named else table
    values = table.astype(object).where(table.notna(), None)
    return table_of(values.to_dict("records"))


def _dataset_pieces(dataset: Any, piece_bytes: int) -> Iterator[Piece]:
    """A Hugging Face dataset, or a dict of splits. Class labels are given by name."""
    if isinstance(dataset, Mapping):
        for split, part in dataset.items():
            pieces = _dataset_pieces(part, piece_bytes)
            yield from (
                dataclasses.replace(piece, shared={"split": str(split)}) for piece in pieces
            )
        return
    names = [
        pl.col(column).replace_strict(dict(enumerate(feature.names)), default=None)
        for column, feature in (dataset.features or {}).items()
        if hasattr(feature, "int2str")
    ]
    for batch in dataset.with_format("arrow").iter(batch_size=20_000):
        pieces = table_pieces(pl.DataFrame(batch).with_columns(names), piece_bytes, "the dataset")
        yield from (dataclasses.replace(piece, done=None) for piece in pieces)


def pieces_in_memory(source: Any, piece_bytes: int) -> Iterator[Piece] | None:
    """None if the source is no kind of table."""
    library = type(source).__module__.partition(".")[0]
    if library == "datasets":
        return _dataset_pieces(source, piece_bytes)
    if library == "pandas" and hasattr(source, "columns"):
        source = from_pandas(source)
    elif isinstance(source, pl.LazyFrame):
        source = source.collect()
    elif not (hasattr(source, "__arrow_c_stream__") and hasattr(source, "schema")):
        return None
    return table_pieces(pl.DataFrame(source), piece_bytes, "the table")
