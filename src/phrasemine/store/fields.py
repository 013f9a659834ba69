"""The fields that are not mined: each a column as Parquet, in one pack."""

import io
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from phrasemine.runtime.kernels import Array
from phrasemine.store.pack import Pack, write_pack

type FieldType = Literal["category", "list", "number", "date"]


def type_of(column: pl.Series) -> FieldType:
    if column.dtype == pl.List:
        return "list"
    if column.dtype.is_numeric():
        return "number"
    return "date" if column.dtype.is_temporal() else "category"


def field_bytes(column: pl.Series) -> Array:
    buffer = io.BytesIO()
    column.to_frame("value").write_parquet(buffer, compression="lz4", statistics=False)
    return np.frombuffer(buffer.getbuffer(), np.uint8)


def column_in(pack: Pack, name: str) -> pl.Series:
    """What `field_bytes` was given."""
    return pl.read_parquet(pack[name].tobytes()).to_series().alias(name)


def write_columns(path: Path, columns: Iterable[pl.Series]) -> Pack:
    return write_pack(path, {column.name: field_bytes(column) for column in columns})


class ValuePostings(NamedTuple):
    """Which document holds which value. A document holds a value at most once."""

    values: pl.Series  # distinct and ascending
    docs: Array
    codes: Array  # a place in `values` for each of `docs`


class Field:
    def __init__(self, name: str, kind: FieldType, pack: Pack, written: Pack | None) -> None:
        self.name, self.type = name, kind
        self._pack, self._written = pack, written

    @cached_property
    def column(self) -> pl.Series:
        return column_in(self._pack, self.name)

    @cached_property
    def written(self) -> pl.Series | None:
        """The texts that its values were read from, if any were."""
        if self._written is None or self.name not in self._written:
            return None
        return column_in(self._written, self.name)

    @cached_property
    def postings(self) -> ValuePostings:
        pairs = self.column.to_frame("value").with_row_index("doc")
        if self.type == "list":
            pairs = pairs.explode("value").unique(maintain_order=True)
        pairs = pairs.drop_nulls()
        values = pairs["value"].unique().sort()
        codes = values.search_sorted(pairs["value"])
        return ValuePostings(values, pairs["doc"].to_numpy().astype(np.int64), codes.to_numpy())

    @cached_property
    def totals(self) -> Array:
        """The documents that hold each value."""
        return np.bincount(self.postings.codes, minlength=len(self.postings.values))

    @cached_property
    def hashes(self) -> Array:
        """Of each document's value, or its list's first; 0 for none. Quicker than `postings`."""
        column = self.column.list.first() if self.type == "list" else self.column
        return column.hash().to_numpy() * column.is_not_null().to_numpy()

    @cached_property
    def sorted_values(self) -> Array:
        """The distinct values of a number or date field."""
        values = self.postings.values.to_numpy()
        return values.astype("datetime64[us]") if self.type == "date" else values

    @cached_property
    def labels(self) -> pl.Series:
        """The distinct values as text."""
        values = self.postings.values
        if values.dtype.is_float():
            return values.cast(pl.String).str.strip_suffix(".0")
        if values.dtype == pl.Datetime:
            return values.dt.to_string("%Y-%m-%dT%H:%M:%S%.f")
        return values.cast(pl.String)

    @cached_property
    def folded_labels(self) -> pl.Series:
        return fold_labels(self.labels)

    def mask_of(self, chosen: Array) -> Array:
        """Whether each document holds one of the values that a mask over them chooses."""
        postings = self.postings
        held: Array = chosen.take(postings.codes)
        if self.type != "list" and len(held) == len(self.column):
            return held
        mask = np.zeros(len(self.column), np.bool_)
        mask[postings.docs[held]] = True
        return mask


def fold_labels(labels: pl.Series) -> pl.Series:
    """Values without their case or outer spaces. Going through capitals folds ß to ss."""
    plain = labels.str.normalize("NFKC").str.replace_all("\u2019", "'", literal=True)
    return plain.str.strip_chars().str.to_uppercase().str.to_lowercase()
