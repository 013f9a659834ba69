"""Tables and records in memory, and Parquet files."""

import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime
from functools import partial
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import polars as pl

from phrasemine.errors import PhrasemineError
from phrasemine.read.pieces import Piece, held

_LISTS = (list, tuple, set, frozenset)


def _as_text(value: Any) -> str | None:
    if value is None:
        return None
    if isinstance(value, bool | Mapping | list):
        value = json.dumps(value, ensure_ascii=False, default=str)
    elif isinstance(value, bytes):
        value = value.decode(errors="replace")
    return str(value).encode(errors="replace").decode()  # half a surrogate pair is not text


def _column(name: str, values: list[Any]) -> pl.Series:
    """A column that loses none of the values, whatever their mix of types."""
    values = [value.tolist() if hasattr(value, "tolist") else value for value in values]
    values = [None if isinstance(value, float) and value != value else value for value in values]
    kinds = {type(value) for value in values} - {type(None)}
    if any(issubclass(kind, _LISTS) for kind in kinds):
        lists = [value if isinstance(value, _LISTS) else [value] for value in values]
        texts = [[_as_text(item) for item in items if item is not None] for items in lists]
        return pl.Series(name, texts, pl.List(pl.String))
    if bool not in kinds and all(issubclass(kind, Real) for kind in kinds):
        if not all(issubclass(kind, Integral) for kind in kinds):
            return pl.Series(name, values, pl.Float64)
        if all(abs(value) < 2**63 for value in values if value is not None):
            return pl.Series(name, values, pl.Int64 if kinds else pl.Null)
    if all(issubclass(kind, date | datetime) for kind in kinds):
        values = [value and value.isoformat() for value in values]
    return pl.Series(name, map(_as_text, values), pl.String)


def _flat(record: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def table_of(records: Iterable[Mapping[Any, Any]]) -> pl.DataFrame:
    rows = [dict(_flat(record)) for record in records]
    names = dict.fromkeys(name for row in rows for name in row)
    return pl.DataFrame([_column(name, [row.get(name) for row in rows]) for name in names])


def record_pieces(records: Iterable[Any], piece_bytes: int) -> Iterator[Piece]:
    batch: list[Mapping[Any, Any]] = []
    size = 0
    for number, record in enumerate(records, 1):
        if not isinstance(record, Mapping):
            raise PhrasemineError(
                f"Record {number} is a {type(record).__name__}, not a dict. "
                "Bare strings go in as texts=[...]."
            )
        batch.append(dict(record))  # a generator may change and yield one dict again
        size += sum(len(value) if isinstance(value, str) else 8 for value in record.values())
        if size >= piece_bytes:
            yield Piece(partial(table_of, batch), size, "the records")
            batch, size = [], 0
    if batch:
        yield Piece(partial(table_of, batch), size, "the records")


def _row_ranges(n_rows: int, sample: pl.DataFrame, piece_bytes: int) -> Iterator[tuple[int, ...]]:
    """The first row, number of rows and bytes of each piece of a table."""
    row_bytes = int(sample.estimated_size()) // max(1, len(sample)) + 1
    step = piece_bytes // row_bytes + 1
    for first in range(0, n_rows, step):
        rows = min(step, n_rows - first)
        yield first, rows, rows * row_bytes


def table_pieces(table: pl.DataFrame, piece_bytes: int, origin: str) -> Iterator[Piece]:
    for first, rows, size in _row_ranges(len(table), table, piece_bytes):
        yield Piece(held(table.slice(first, rows)), size, origin, (first + rows) / len(table))


def from_pandas(table: Any) -> pl.DataFrame:
    """Through Python values, since Polars' own conversion needs pyarrow and one type a column."""
    named = [name for name in table.index.names if name is not None and name not in table]
    table = table.reset_index(named) if named else table
    values = table.astype(object).where(table.notna(), None)
    return table_of(values.to_dict("records"))


def parquet_pieces(path: Path, piece_bytes: int) -> Iterator[Piece]:
    rows = pl.scan_parquet(path.resolve(), glob=False)
    n_rows = rows.select(pl.len()).collect().item()
    first = 0
    # Slices would each decode their whole row group again; batches decode it once.
    for batch in rows.collect_batches(chunk_size=100_000, lazy=True):
        for piece in table_pieces(batch, piece_bytes, str(path)):
            done = (first + (piece.done or 0) * len(batch)) / n_rows
            yield Piece(piece.load, piece.size, piece.origin, done)
        first += len(batch)
