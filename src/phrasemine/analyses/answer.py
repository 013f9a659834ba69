"""A result with what a report needs to present it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from phrasemine.query.places import Spans
from phrasemine.runtime.kernels import Array

type Row = dict[str, Any]


@dataclass(frozen=True)
class Answer:
    table: pl.DataFrame
    sizes: dict[str, int]  # the documents on each side, by a name for the reader
    docs_of: Callable[[Row], Array] | None = None  # the documents that a row speaks of
    uses_of: Callable[[Row], Spans] | None = None  # where its `phrase` is not enough
    chosen: dict[str, str] = field(default_factory=dict)  # settings that were worked out
    periods: list[str] = field(default_factory=list)  # of the column `series`
    drawn: Callable[[], pl.DataFrame] | None = None  # what the chart shows, if not the table
