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
def _count(table: Array, docs: Array, with_copies: bool, counts: Array) -> None:
    """Add one for each entry of the lists of ascending documents."""
    common_counts = counts[max(0, len(counts) - COMMON_PHRASES) :]
    end = 4 if with_copies else 2  # the next document's starts, or those of the copied part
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
        row = 4 * (docs[number] - first_doc)
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + end])):
            common_counts[common[entry]] += np.uint16(1)
        for entry in range(np.uint64(starts[row + 1]), np.uint64(starts[row + end + 1])):
            counts[rare[entry]] += np.uint16(1)


def count_lists(snapshot: Snapshot, docs: Array, *, with_copies: bool = True) -> Array:
    """A count for every phrase: 16-bit where that is enough, else 32-bit."""
    table, n_phrases = snapshot.shards.lists, len(snapshot.trie.docs)

    def count(part: Array) -> Array:
        counts = np.zeros(n_phrases, np.uint16)
        _count(table, part, with_copies, counts)
        return counts

    words = len(docs) * snapshot.n_words // snapshot.n_docs
    n_parts = min(threads.cores(), 1 + words // max(_SHARED_WORDS, n_phrases // 4))
    size = max(1, min(-(-len(docs) // n_parts), _MOST_AT_ONCE))
    parts = threads.spread(count, [docs[at : at + size] for at in range(0, len(docs) or 1, size)])
    total = next(parts).astype(np.uint32 if len(docs) > _MOST_AT_ONCE else np.uint16, copy=False)
    for part in parts:
        total += part
    return total


def count_slice(snapshot: Snapshot, mask: Array, docs: Array, *, with_copies: bool = True) -> Array:
    """As `count_lists`, but a slice of most of the collection is counted by what it leaves out."""
    if 5 * len(docs) <= 3 * len(mask):
        return count_lists(snapshot, docs, with_copies=with_copies)
    totals = snapshot.trie.docs if with_copies else snapshot.original_docs
    counts: Array = totals - count_lists(snapshot, np.flatnonzero(~mask), with_copies=with_copies)
    return counts if len(docs) > _MOST_AT_ONCE else counts.astype(np.uint16)
