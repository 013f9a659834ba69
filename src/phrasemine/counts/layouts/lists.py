"""A shard's forward lists, as the build first makes them and as most layouts keep them."""

from typing import NamedTuple

from phrasemine.kernels import Array


class Lists(NamedTuple):
    """Each document has two parts: its own phrases, and those that it has only in copies."""

    common: Array  # 16 bits: an id less that of the first common phrase
    rare: Array
    list_starts: Array  # a row for each document: own common, own rare, copied common, copied rare

    def part_starts(self, *, rare: bool) -> Array:
        """In one of the two arrays, where each part starts and where the last ends."""
        return self.list_starts[:, int(rare) :: 2].reshape(-1)[:-1]
