"""The settings of a build, and the sizes of its units of work."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phrasemine.indexing.layouts import LAYOUTS
from phrasemine.runtime.checks import check_at_least, check_if_given
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.runtime.memory import Zeros, zeros_on_disk

MOST_WORDS = 12
_USUAL_SHARD = 8 << 20
_LARGEST_SHARD = 128 << 20
_USUAL_RANGE = 400_000


class Threshold(NamedTuple):
    """What makes a phrase frequent. Only one of the two is ever above 1."""

    min_docs: int
    min_uses: int = 1


@dataclass(frozen=True)
class Plan:
    min_docs: int | None
    max_words: int
    language: str | None
    layout: str = "phrases"
    min_uses: int = 1

    def __post_init__(self) -> None:
        if self.layout not in LAYOUTS:
            raise unknown("layout", str(self.layout), LAYOUTS)
        check_if_given(1, min_docs=self.min_docs)
        check_at_least(1, max_words=self.max_words)
        if self.max_words > MOST_WORDS:
            raise PhrasemineError(f"`max_words=` must be 1 to {MOST_WORDS}, not {self.max_words}.")

    def threshold(self, n_docs: int, n_words: int) -> Threshold:
        if self.min_docs:
            return Threshold(self.min_docs, self.min_uses)
        if n_docs < 1000 and n_words > 2000 * n_docs:  # what one book keeps saying matters
            return Threshold(1, 3)
        by_size = ((10, 1), (3_000, 2), (10_000, 3), (50_000, 5))
        return Threshold(next((least for below, least in by_size if n_docs < below), 10))


@dataclass(frozen=True)
class Budget:
    """The bytes that one task may take."""

    size: int

    def units(self, cost: int, most: int = 1 << 62) -> int:
        """How many things of `cost` bytes a task may hold."""
        return max(1, min(most, self.size // cost))

    def shard_bytes(self, read_so_far: int = 0, width: int = 1, least: int = 0) -> int:
        """The first shards are small, so that `width` workers all get one. Each costs a sort of its
        terms, so they soon double; and they go on growing, so that there are never very many."""
        doubled = min(read_so_far // min(width, 24), 2 * _USUAL_SHARD)
        grown = max(least, _USUAL_SHARD, doubled, read_so_far // 96)
        return self.units(32, min(grown, _LARGEST_SHARD))

    def range_uses(self, n_words: int, max_words: int) -> int:
        return self.units(24 * max_words, max(_USUAL_RANGE, n_words // 512))

    def longest_range(self, max_words: int) -> int:
        """The uses above which one term's are split. Each part reads them all, so it is high."""
        return self.units(16 * max_words, 1 << 31)

    def zeros(self, size: int, folder: Path | None) -> Zeros:
        """For arrays of so many bytes in all."""
        return np.zeros if size <= self.size else functools.partial(zeros_on_disk, folder)
