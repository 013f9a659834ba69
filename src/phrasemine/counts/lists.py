"""How many documents of a slice hold each phrase, from their forward lists."""

import numpy as np

from phrasemine import threads
from phrasemine.kernels import Array, inlined, kernel, prefetch, unsigned
from phrasemine.store import shards as store
from phrasemine.store.shards import COMMON_PHRASES
from phrasemine.store.snapshot import Snapshot

_MOST_AT_ONCE = (1 << 16) - 1  # documents that 16-bit counters can take
_THREADED_WORDS = 200_000  # from here on a second thread saves more than it costs
_SHARE_WORDS = 500_000
_AHEAD = 2

# Once glibc has freed a block this large, it keeps smaller ones for reuse. Otherwise each query's
# counters would be fresh pages from the system, which cost more than the counting.
np.empty(30 << 20, np.uint8)


@inlined
def _add_lists(entries: Array, starts: Array, at: int, ahead: int, counts: Array) -> None:
    for line in range(10):
        prefetch(entries, starts[ahead] + line * (64 // entries.itemsize))
    step = 4 // len(counts)  # to the next document's start, or to that of the copied part
    for part in range(len(counts)):
        for entry in range(unsigned(starts[at]), unsigned(starts[at + step])):
            counts[unsigned(part), entries[entry]] += np.uint16(1)
        at += step


@kernel
def _count(table: Array, docs: Array, rare: bool, counts: Array) -> None:
    """Add one for each entry of the rare, or the common, lists of ascending documents."""
    shard = 0
    for number in range(len(docs)):
        while docs[number] >= store.first_doc(table, shard + 1):
            shard += 1
        starts, first_doc = store.list_starts_of(table, shard), store.first_doc(table, shard)
        prefetch(starts, 4 * (docs[min(number + 2 * _AHEAD, len(docs) - 1)] - first_doc))
        ahead = min(4 * (docs[min(number + _AHEAD, len(docs) - 1)] - first_doc), len(starts) - 4)
        at = 4 * (docs[number] - first_doc)
        if rare:
            _add_lists(store.rare_of(table, shard), starts, at + 1, ahead + 1, counts)
        else:
            _add_lists(store.common_of(table, shard), starts, at, ahead, counts)


def _count_docs(snapshot: Snapshot, docs: Array, parts: int) -> Array:
    """This thread counts the rare phrases. Others share the common ones, whose counters are few."""
    table, n_phrases = snapshot.shards.lists_of(docs), len(snapshot.trie.docs)
    if len(docs) > _MOST_AT_ONCE:
        halves = np.array_split(docs, 2)
        return np.add(*(_count_docs(snapshot, half, parts) for half in halves), dtype=np.uint32)
    n_common = min(n_phrases, COMMON_PHRASES)

    def count(some: Array | None) -> Array:
        counts = np.zeros((parts, n_phrases if some is None else n_common), np.uint16)
        _count(table, docs if some is None else some, some is None, counts)
        return counts

    words = len(docs) * snapshot.n_words // snapshot.n_docs
    size = len(docs) // min(3 * threads.cores(), 1 + words // _SHARE_WORDS) + 1
    shares = [None, *(docs[at : at + size] for at in range(0, len(docs), size))]
    results = threads.spread(count, shares) if words > _THREADED_WORDS else map(count, shares)
    total = next(results)
    for common in results:
        total[:, n_phrases - n_common :] += common
    return total


def count_slice(snapshot: Snapshot, docs: Array, parts: int = 1) -> Array:
    """A row with every phrase's documents; or two, outside copied passages and only in them.

    Counts are 16-bit where that is enough. Most of the collection is counted by what it leaves.
    """
    if 5 * len(docs) <= 3 * snapshot.n_docs:
        return _count_docs(snapshot, docs, parts)
    every, original = snapshot.trie.docs, snapshot.totals(by_uses=False, with_copies=False)
    totals = np.stack([every] if parts == 1 else [original, every - original])
    totals -= _count_docs(snapshot, np.delete(np.arange(snapshot.n_docs), docs), parts)
    return totals if len(docs) > _MOST_AT_ONCE else totals.astype(np.uint16)
