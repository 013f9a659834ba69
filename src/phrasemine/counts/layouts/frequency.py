"""The layout `frequency`: lists go from rare phrases to common, so the raw top can stop early.

A phrase in f >= n documents of the collection can at best be in all n of the slice. Its score
there, such as n / f for the ratio, bounds that of every later phrase.
"""

import bisect

import numpy as np

from phrasemine.counts.layouts.counting import count_lists, fetch_list
from phrasemine.counts.layouts.layout import Layout, TopBounds
from phrasemine.runtime.kernels import Array, inlined, kernel, lower_bound, signed, unsigned
from phrasemine.store import shards as store
from phrasemine.store.snapshot import Snapshot

_GROWTH = 8  # of the frequency, from one look for a score to beat to the next
_AHEAD = 3


@inlined
def _add_below(entries: Array, first: int, end: int, counts: Array) -> None:
    start = lower_bound(entries, first) if first > 0 else 0
    for at in range(unsigned(start), unsigned(lower_bound(entries, end))):
        counts[entries[at]] += np.uint16(1)


@kernel
def _count_range(table: Array, docs: Array, first: int, end: int, counts: Array) -> None:
    shard = signed(0)
    first_common = store.first_common(len(counts))
    later = signed(0)
    for number in range(len(docs)):
        doc = docs[number]
        ahead = docs[min(number + _AHEAD, len(docs) - 1)]
        later = store.shard_of_doc(table, ahead, later)
        starts = store.list_starts_of(table, later)[store.list_row(table, later, ahead) :]
        if first < first_common:
            fetch_list(store.rare_of(table, later), starts[1], starts[3])
        if end > first_common:
            fetch_list(store.common_of(table, later), starts[0], starts[2])
        shard = store.shard_of_doc(table, doc, shard)
        starts = store.list_starts_of(table, shard)[store.list_row(table, shard, doc) :]
        for at in range(0, 4, 2):
            if first < first_common:
                rare = store.rare_of(table, shard)[starts[at + 1] : starts[at + 3]]
                _add_below(rare, first, end, counts)
            if end > first_common:
                common = store.common_of(table, shard)[starts[at] : starts[at + 2]]
                _add_below(common, first - first_common, end - first_common, counts[first_common:])


def _count_for_top(snapshot: Snapshot, docs: Array, bounds: TopBounds) -> Array:
    """Count the rare phrases until k have a score, then the others that could still beat those.

    Each further look at the score would cost another pass over the lists.
    """
    totals = snapshot.trie.docs
    n = float(len(docs))
    if bounds.ignores_background or not len(totals):  # the commonest come last
        return count_lists(snapshot, docs, 1)[0]
    table = snapshot.shards.lists_of(docs)
    counts = np.zeros(len(totals), np.uint16)

    def negated_bound(phrase: int) -> float:
        return -bounds.score(n, totals[phrase] - n)

    # A phrase in every document is used no more in the slice than outside it.
    end = int(totals.searchsorted(np.uint32(snapshot.n_docs)))
    first = 0
    frequency = max(len(docs), int(totals[0]))
    while first < end:
        last = min(
            int(totals.searchsorted(np.uint32(min(frequency, snapshot.n_docs)), "right")), end
        )
        _count_range(table, docs, first, last, counts)
        first, frequency = last, frequency * _GROWTH
        if first < end:
            least = bounds.kth_score(counts)
            end = bisect.bisect(range(end), -least + 1e-9 * abs(least), first, key=negated_bound)
            if least > -np.inf:
                frequency = snapshot.n_docs
    return counts


LAYOUT = Layout(count_lists, _count_for_top)
