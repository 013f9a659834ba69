"""The collection's terms. Ids follow alphabetical order, and 0 is the empty term."""

import functools

import numpy as np
import polars as pl

from phrasemine.lang.lexicon import classes_of
from phrasemine.runtime.kernels import Array, kernel, load_eight, store_eight, unsigned, written
from phrasemine.store.pack import Pack
from phrasemine.store.strings import Strings
from phrasemine.text.unspaced import without_spaces

_LAST_CHARACTER = "\U0010ffff"
_SPARE = 10  # for a space, a line feed and the rest of eight bytes
_APOSTROPHE, _SPACE, _NEWLINE = b"' \n"


@kernel
def _write_rows(rows: Array, letters: Array, starts: Array, text: Array) -> int:
    """Write each row of terms as a line, with no space beside a clitic's apostrophe.

    Return the size. If it exceeds the room, it is a size to try next.
    """
    size = 0
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            term = unsigned(rows[row, column])
            start = starts[term]
            end = starts[term + unsigned(1)]
            if size + end - start + _SPARE > len(text):
                return 2 * (size + end - start + _SPARE)
            if start == end:
                break
            if column and letters[start] != _APOSTROPHE and text[size - 1] != _APOSTROPHE:
                text[size] = _SPACE
                size += 1
            # This reads past the word, at worst into the checksums that follow a pack's array.
            for at in range(0, end - start, 8):
                store_eight(text, size + at, load_eight(letters, start + at))
            size += end - start
        text[size] = _NEWLINE
        size += 1
    return size


class Vocabulary:
    def __init__(self, pack: Pack) -> None:
        self.terms = Strings(pack, "terms")
        self._shown = Strings(pack, "shown")
        self.stems = Strings(pack, "stems")
        self.traits, self.classes = pack["traits"], pack["classes"]  # see text/lexicon.py
        self.uses_before = pack["uses_before"]  # for each id, the uses of all terms below it

    def __len__(self) -> int:
        return len(self.terms)

    @functools.cached_property
    def all_classes(self) -> Array:
        """English word classes. Only those of frequent terms are stored."""
        return np.where(self.classes, self.classes, classes_of(self.terms.series(), self.traits))

    def ids(self, term: str, *, prefix: bool = False) -> range:
        """The id of a term, or the ids of all that start with it. Empty when there is none."""
        first = self.terms.place(term)
        if prefix:
            return range(max(first, 1), self.terms.place(term + _LAST_CHARACTER))
        return range(first, first + (0 < first < len(self) and self.terms[first] == term))

    def phrase(self, terms: list[str]) -> tuple[int, ...]:
        """The ids of some terms, or nothing if one is unknown."""
        found = list(map(self.ids, terms))
        return tuple(ids[0] for ids in found) if all(found) else ()

    def _lines(self, rows: Array) -> str:
        fill = functools.partial(_write_rows, rows, self._shown.bytes, self._shown.starts)
        return without_spaces(written(fill, 8 * rows.size + len(rows)))

    def write(self, rows: Array) -> list[str]:
        """Each row of term ids as a phrase in small letters. A zero ends a row early."""
        return self._lines(rows).split("\n")[:-1]

    def column(self, rows: Array) -> pl.Series:
        """As `write`, and quicker for many."""
        return pl.Series([self._lines(rows)]).str.split("\n").item()[:-1]
