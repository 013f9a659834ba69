"""The layout `prefix`: only the phrases that no longer one of the document starts with."""

import numpy as np

from phrasemine.counts.layouts.layout import Layout, Lists
from phrasemine.runtime.kernels import Array, inlined, kernel, signed
from phrasemine.store import shards as store
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.trie import NONE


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


def _stored(lists: Lists, parent: Array) -> Lists:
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


@inlined
def _add_prefixes(
    phrase: int, holder: int, parent: Array, last_holder: Array, counts: Array
) -> None:
    while phrase != NONE and last_holder[phrase] != holder:
        last_holder[phrase] = holder
        counts[phrase] += 1
        phrase = signed(parent[phrase])


@kernel
def _count_prefixes(
    table: Array, docs: Array, parent: Array, last_holder: Array, counts: Array
) -> None:
    shard, first_common = signed(0), store.first_common(len(parent))
    for number in range(len(docs)):
        shard = store.shard_of_doc(table, docs[number], shard)
        starts = store.list_starts_of(table, shard)[store.list_row(table, shard, docs[number]) :]
        for part in range(2):
            at, own = 2 * part, counts[min(part, len(counts) - 1)]
            for entry in store.common_of(table, shard)[starts[at] : starts[at + 2]]:
                _add_prefixes(first_common + entry, number + 1, parent, last_holder, own)
            for phrase in store.rare_of(table, shard)[starts[at + 1] : starts[at + 3]]:
                _add_prefixes(signed(phrase), number + 1, parent, last_holder, own)


def _count(snapshot: Snapshot, docs: Array, parts: int) -> Array:
    parent = snapshot.trie.parent
    counts = np.zeros((parts, len(parent)), np.uint16)
    _count_prefixes(
        snapshot.shards.lists_of(docs), docs, parent, np.zeros(len(parent), np.uint16), counts
    )
    return counts


LAYOUT = Layout(_stored, _count)
