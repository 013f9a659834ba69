"""How each layout stores the documents' forward lists. `counts/layouts/` reads them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from phrasemine.runtime.kernels import Array, kernel
from phrasemine.store import shards as store


class Lists(NamedTuple):
    """Each document has two parts: its own phrases, and those that it has only in copies."""

    common: Array  # 16 bits: an id less that of the first common phrase
    rare: Array
    list_starts: Array  # a row for each document: own common, own rare, copied common, copied rare

    def part_starts(self, *, rare: bool) -> Array:
        """In one of the two arrays, where each part starts and where the last ends."""
        return self.list_starts[:, int(rare) :: 2].reshape(-1)[:-1]


def _by_frequency(lists: Lists, parent: Array) -> Lists:
    """Ids ascend with frequency already."""
    for entries, rare in ((lists.common, False), (lists.rare, True)):
        sizes = np.diff(lists.part_starts(rare=rare))
        entries[:] = np.sort(np.repeat(np.arange(len(sizes)) << 32, sizes) | entries) & 0xFFFFFFFF
    return lists


@kernel
def _keep_maximal(
    common: Array, rare: Array, starts: Array, parent: Array, first_common: int, extended: Array
) -> None:
    """In place. `extended` is zero, with a spare last cell for NONE, and gets parts' numbers."""
    n_common = n_rare = 0
    for part in range(1, len(starts) // 2 - 1):
        at = 2 * part - 2
        own_common = common[starts[at] : starts[at + 2]]
        own_rare = rare[starts[at + 1] : starts[at + 3]]
        starts[at], starts[at + 1] = n_common, n_rare
        for entry in own_common:
            extended[parent[first_common + entry]] = part
        for phrase in own_rare:
            extended[parent[phrase]] = part
        for entry in own_common:
            common[n_common] = entry
            n_common += extended[first_common + entry] != part
        for phrase in own_rare:
            rare[n_rare] = phrase
            n_rare += extended[phrase] != part
    starts[-4], starts[-3] = n_common, n_rare


def _only_maximal(lists: Lists, parent: Array) -> Lists:
    _keep_maximal(
        lists.common,
        lists.rare,
        lists.list_starts.reshape(-1),
        parent,
        store.first_common(len(parent)),
        np.zeros(len(parent) + 1, np.uint32),
    )
    return Lists(
        lists.common[: lists.list_starts[-1, 0]],
        lists.rare[: lists.list_starts[-1, 1]],
        lists.list_starts,
    )


class Storage(NamedTuple):
    # What to keep of a shard's lists, given each phrase's parent.
    stored: Callable[[Lists, Array], Lists | None]
    least_shard_bytes: int = 0


LAYOUTS = {
    "phrases": Storage(lambda lists, parent: lists),
    "frequency": Storage(_by_frequency),
    "prefix": Storage(_only_maximal),
    # Size matters most here, and in large shards each spelling is repeated less often.
    "text": Storage(lambda lists, parent: None, least_shard_bytes=32 << 20),
}
