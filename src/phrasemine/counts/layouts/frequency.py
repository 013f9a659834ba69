"""The layout `frequency`: lists go from rare phrases to common, so the raw top can stop early.

A phrase in f >= n documents of the collection can at best be in all n of the slice. Its score
there, such as n / f for the ratio, bounds that of every later phrase.
"""

from collections.abc import Callable

import numpy as np

from phrasemine import scores
from phrasemine.counts.layouts import phrases
from phrasemine.counts.layouts.lists import Lists
from phrasemine.kernels import Array, inlined, kernel, lower_bound, unsigned
from phrasemine.scores import Score
from phrasemine.store import shards as store
from phrasemine.store.shards import COMMON_PHRASES
from phrasemine.store.snapshot import Snapshot

count = phrases.count


def stored(lists: Lists, parent: Array) -> Lists:
    """Ids ascend with frequency already."""
    for entries, rare in ((lists.common, False), (lists.rare, True)):
        sizes = np.diff(lists.part_starts(rare=rare))
        entries[:] = np.sort(np.repeat(np.arange(len(sizes)) << 32, sizes) | entries) & 0xFFFFFFFF
    return lists


@inlined
def _add_below(entries: Array, first: int, end: int, counts: Array) -> None:
    for at in range(
        unsigned(lower_bound(entries, first) if first > 0 else 0), unsigned(len(entries))
    ):
        if entries[at] >= end:
            break
        counts[entries[at]] += np.uint16(1)


@kernel
def _count_range(table: Array, docs: Array, first: int, end: int, counts: Array) -> None:
    shard, first_common = 0, max(0, len(counts) - COMMON_PHRASES)
    for doc in docs:
        while doc >= store.first_doc(table, shard + 1):
            shard += 1
        starts = store.list_starts_of(table, shard)[4 * (doc - store.first_doc(table, shard)) :]
        for at in range(0, 4, 2):
            if first < first_common:
                _add_below(
                    store.rare_of(table, shard)[starts[at + 1] : starts[at + 3]], first, end, counts
                )
            common = store.common_of(table, shard)[starts[at] : starts[at + 2]]
            _add_below(common, first - first_common, end - first_common, counts[first_common:])


def count_promising(
    snapshot: Snapshot, docs: Array, score: Score, to_beat: Callable[[Array], float]
) -> Array:
    """Counts that are right as far as a phrase can reach `to_beat` of the counts before it."""
    if score is scores.frequency:  # the commonest come last
        return count(snapshot, docs, 1)[0]
    totals, n, table = snapshot.trie.docs, float(len(docs)), snapshot.shards.lists_of(docs)
    counts, first = (
        np.zeros(len(totals), np.uint16),
        int(totals.searchsorted(np.uint32(n), "right")),
    )
    _count_range(table, docs, 0, first, counts)
    others, m = totals[first:] - n, snapshot.n_docs - n
    with np.errstate(all="ignore"):  # a phrase in every document is used no more in the slice
        bounds = score(np.full(len(others), n), others, n, m)[others < m]
    least = to_beat(counts)
    _count_range(
        table, docs, first, first + int((bounds >= least - 1e-9 * abs(least)).sum()), counts
    )
    return counts
