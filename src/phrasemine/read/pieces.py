"""A piece: some rows of a source, not yet parsed, that any worker can load."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import polars as pl


@dataclass(frozen=True)
class Piece:
    load: Callable[[], pl.DataFrame]
    size: int  # about how many bytes of text it holds
    origin: str  # for messages
    done: float | None = None  # the share of the source that is read with it


def held(table: pl.DataFrame) -> Callable[[], pl.DataFrame]:
    """A loader for rows that are in memory already."""
    return partial(pl.DataFrame, table)
