"""A piece: some rows of a source, perhaps not yet parsed, that any worker can load."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import polars as pl

# A row that cannot be read has only this column, with a sentence that says where and why.
BROKEN = "\0broken"
# The full path of a row's file, and the row's number there: 0 if it is a whole file or mail.
ORIGIN = "\0origin"
ROW = "\0row number"


@dataclass(frozen=True)
class Piece:
    load: Callable[[], pl.DataFrame]
    size: int  # about how many bytes of text it holds
    origin: str  # the file or table, for messages
    done: float | None = None  # the share of the source that is read with it
    shared: dict[str, Any] = field(default_factory=dict)  # fields that all its rows have
    renamed: dict[str, str] = field(default_factory=dict)  # its text, to the collection's name
    are_files: bool = False  # each row is a file or a mail, whose `text` alone is mined
    only_fields: bool = False  # it has no text, and its rows are for known documents
    blank: str | None = None  # a text that stands for none
    is_staged: bool = False  # its rows are in a file, and must not travel with it


def held(table: pl.DataFrame) -> Callable[[], pl.DataFrame]:
    """A loader for rows that are in memory already."""
    return partial(pl.DataFrame, table)
