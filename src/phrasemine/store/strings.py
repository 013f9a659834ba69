"""A list of strings as two arrays: their UTF-8 bytes, and where each one starts."""

import bisect

import numpy as np
import polars as pl

from phrasemine.kernels import Array, offsets_of
from phrasemine.store.pack import Pack
from phrasemine.text.stream import lines_of


def string_arrays(
    name: str, strings: pl.Series, offset: type[np.integer] = np.int64
) -> dict[str, Array]:
    starts = offsets_of(strings.str.len_bytes().to_numpy())
    return {
        name: np.frombuffer(strings.str.join("").cast(pl.Binary).item(), np.uint8),
        f"{name}_starts": starts.astype(offset, copy=False),
    }


class Strings:
    def __init__(self, pack: Pack, name: str) -> None:
        self.bytes, self.starts = pack[name], pack[f"{name}_starts"]
        # Memory views index several times faster than arrays.
        self._bytes, self._starts = self.bytes.data, self.starts.data

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, number: int) -> str:
        return str(self._bytes[self._starts[number] : self._starts[number + 1]], "utf-8")

    def series(self) -> pl.Series:
        """All at once. None of them may hold a line feed."""
        lines = np.insert(self.bytes, self.starts[1:-1], ord("\n")).tobytes()
        return lines_of(lines)

    def place(self, text: str) -> int:
        """Where a string is or would be, if the list is sorted."""
        return bisect.bisect_left(self, text)
