"""What a layout is, and the forward lists that it starts from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from phrasemine.runtime.kernels import Array
from phrasemine.stats.scores import Score
from phrasemine.store.snapshot import Snapshot

type ToBeat = Callable[[Array], float]  # the k-th best score among some counts


class Lists(NamedTuple):
    """Each document has two parts: its own phrases, and those that it has only in copies."""

    common: Array  # 16 bits: an id less that of the first common phrase
    rare: Array
    list_starts: Array  # a row for each document: own common, own rare, copied common, copied rare

    def part_starts(self, *, rare: bool) -> Array:
        """In one of the two arrays, where each part starts and where the last ends."""
        return self.list_starts[:, int(rare) :: 2].reshape(-1)[:-1]


@dataclass(frozen=True)
class Layout:
    # What to keep of a shard's lists, given each phrase's parent.
    stored: Callable[[Lists, Array], Lists | None]
    # As `count_slice`, for as many documents as 16-bit counters can take.
    count: Callable[[Snapshot, Array, int], Array]
    # As `count_for_top`, if the layout can skip anything.
    count_for_top: Callable[[Snapshot, Array, Score, ToBeat], Array] | None = None
    least_shard_bytes: int = 0
