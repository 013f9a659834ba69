"""A list of strings as two arrays: their UTF-8 bytes, and where each one starts."""

import numpy as np
import polars as pl

from phrasemine.runtime.kernels import Array, kernel, offsets_of
from phrasemine.store.pack import Pack
from phrasemine.text.stream import split_lines


def string_arrays(
    name: str, strings: pl.Series, offset: type[np.integer] = np.int64
) -> dict[str, Array]:
    starts = offsets_of(strings.str.len_bytes().to_numpy())
    return {
        name: np.frombuffer(strings.str.join("").cast(pl.Binary).item(), np.uint8),
        f"{name}_starts": starts.astype(offset, copy=False),
    }


@kernel
def _place(letters: Array, starts: Array, wanted: Array) -> int:
    """A binary search. UTF-8 bytes sort as their characters do."""
    low = 0
    high = len(starts) - 1
    while low < high:
        middle, at = (low + high) >> 1, 0
        own = letters[starts[middle] : starts[middle + 1]]
        while at < len(own) and at < len(wanted) and own[at] == wanted[at]:
            at += 1
        is_below = at < len(wanted) and (at == len(own) or own[at] < wanted[at])
        low, high = (middle + 1, high) if is_below else (low, middle)
    return low


class Strings:
    def __init__(self, pack: Pack, name: str) -> None:
        self.bytes, self.starts = pack[name], pack[f"{name}_starts"]
        # Memory views index several times faster than arrays.
        self._bytes, self._starts = self.bytes.data, self.starts.data

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, number: int) -> str:
        return str(self._bytes[self._starts[number] : self._starts[number + 1]], "utf-8")

    def first_byte(self, number: int) -> int:
        """Of a string that is not empty. It rules most comparisons out, with no decoding."""
        return self._bytes[self._starts[number]]

    def series(self) -> pl.Series:
        """All at once. None of them may hold a line feed."""
        lines = np.insert(self.bytes, self.starts[1:-1], ord("\n")).tobytes()
        return split_lines(lines)

    def place(self, text: str) -> int:
        """Where a string is or would be, if the list is sorted."""
        return _place(
            self.bytes, self.starts, np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)
        )


def places_among(ascending: pl.Series, wanted: pl.Series) -> Array:
    """Where each string is among distinct ones, or 0."""
    places = ascending.search_sorted(wanted).clip(0, len(ascending) - 1)
    return (places * (ascending.gather(places) == wanted)).to_numpy().astype(np.uint32)
