"""The ways to store which phrases each document holds (Bedathur et al. 2010). All count alike."""

import numpy as np

from phrasemine.counts.layouts import frequency, phrases, prefix, text
from phrasemine.counts.layouts.layout import Layout, TopBounds
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot

MOST_AT_ONCE = (1 << 16) - 1  # documents that 16-bit counters can take
_BY_COMPLEMENT = 0.6

LAYOUTS: dict[str, Layout] = {
    "phrases": phrases.LAYOUT,
    "frequency": frequency.LAYOUT,
    "prefix": prefix.LAYOUT,
    "text": text.LAYOUT,
}


def _count_docs(snapshot: Snapshot, docs: Array, parts: int) -> Array:
    if len(docs) <= MOST_AT_ONCE:
        return LAYOUTS[snapshot.layout].count(snapshot, docs, parts)
    return np.add(
        *(_count_docs(snapshot, half, parts) for half in np.array_split(docs, 2)), dtype=np.uint32
    )


def count_slice(snapshot: Snapshot, docs: Array, parts: int = 1) -> Array:
    """A row with every phrase's documents; or two, outside copied passages and only in them.

    Counts are 16-bit where that is enough. Most of the collection is counted by what it leaves.
    """
    if len(docs) <= _BY_COMPLEMENT * snapshot.n_docs:
        return _count_docs(snapshot, docs, parts)
    every = snapshot.trie.docs
    original = snapshot.totals(by_uses=False, with_copies=False)
    totals = np.stack([every] if parts == 1 else [original, every - original])
    totals -= _count_docs(snapshot, np.delete(np.arange(snapshot.n_docs), docs), parts)
    return totals if len(docs) > MOST_AT_ONCE else totals.astype(np.uint16)


def count_for_top(snapshot: Snapshot, docs: Array, bounds: TopBounds) -> Array:
    """As `count_slice`; but a layout may leave at 0 the phrases that cannot reach the k-th
    score of what it has counted so far."""
    skipping = LAYOUTS[snapshot.layout].count_for_top
    if skipping and len(docs) <= min(MOST_AT_ONCE, _BY_COMPLEMENT * snapshot.n_docs):
        return skipping(snapshot, docs, bounds)
    return count_slice(snapshot, docs)[0]
