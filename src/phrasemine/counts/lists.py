"""How many documents of a slice hold each phrase, from their forward lists."""

import numpy as np

from phrasemine import threads
from phrasemine.kernels import Array, kernel, prefetch
from phrasemine.store import shards as store
from phrasemine.store.shards import COMMON_PHRASES
from phrasemine.store.snapshot import Snapshot

_MOST_AT_ONCE = (1 << 16) - 1  # documents that 16-bit counters can take
_SHARED_WORDS = 150_000  # from here on a second thread saves more than it costs
_AHEAD = 2


@kernel
def _count(table: Array, docs: Array, counts: Array) -> None:
    """Add one for each entry of the lists of ascending documents."""
    first_common = max(0, counts.shape[1] - COMMON_PHRASES)
    step = 4 // len(counts)  # to the next document's starts, or to those of the copied part
    shard = 0
    for number in range(len(docs)):
        while docs[number] >= store.first_doc(table, shard + 1):
            shard += 1
        common, rare = store.common_of(table, shard), store.rare_of(table, shard)
        starts, first_doc = store.list_starts_of(table, shard), store.first_doc(table, shard)
        prefetch(starts, 4 * (docs[min(number + 2 * _AHEAD, len(docs) - 1)] - first_doc))
        ahead = min(4 * (docs[min(number + _AHEAD, len(docs) - 1)] - first_doc), len(starts) - 4)
        for line in range(8):
            prefetch(common, starts[ahead] + 32 * line)
            prefetch(rare, starts[ahead + 1] + 16 * line)
        at = 4 * (docs[number] - first_doc)
        for part in range(len(counts)):
            own, common_counts = counts[part], counts[part, first_common:]
            for entry in range(np.uint64(starts[at]), np.uint64(starts[at + step])):
                common_counts[common[entry]] += np.uint16(1)
            for entry in range(np.uint64(starts[at + 1]), np.uint64(starts[at + step + 1])):
                own[rare[entry]] += np.uint16(1)
            at += step


def _count_docs(snapshot: Snapshot, docs: Array, parts: int) -> Array:
    table, n_phrases = snapshot.shards.lists, len(snapshot.trie.docs)

    def count(some: Array) -> Array:
        counts = np.zeros((parts, n_phrases), np.uint16)
        _count(table, some, counts)
        return counts

    words = len(docs) * snapshot.n_words // snapshot.n_docs
    n_shares = min(threads.cores(), 1 + words // max(_SHARED_WORDS, n_phrases // 4))
    size = max(1, min(-(-len(docs) // n_shares), _MOST_AT_ONCE))
    shares = threads.spread(count, [docs[at : at + size] for at in range(0, len(docs) or 1, size)])
    total = next(shares).astype(np.uint32 if len(docs) > _MOST_AT_ONCE else np.uint16, copy=False)
    for share in shares:
        total += share
    return total


def count_slice(snapshot: Snapshot, mask: Array, docs: Array, parts: int = 1) -> Array:
    """A row with every phrase's documents; or two, outside copied passages and only in them.

    Counts are 16-bit where that is enough. Most of the collection is counted by what it leaves.
    """
    if 5 * len(docs) <= 3 * len(mask):
        return _count_docs(snapshot, docs, parts)
    every, original = snapshot.trie.docs, snapshot.totals(by_uses=False, with_copies=False)
    totals = np.stack([every] if parts == 1 else [original, every - original])
    totals -= _count_docs(snapshot, np.flatnonzero(~mask), parts)
    return totals if len(docs) > _MOST_AT_ONCE else totals.astype(np.uint16)
