"""The layout `phrases`: each document lists every frequent phrase that it holds."""

from phrasemine.counts.layouts.counting import count_lists
from phrasemine.counts.layouts.layout import Layout, TopBounds
from phrasemine.runtime.kernels import Array
from phrasemine.store.shards import first_common
from phrasemine.store.snapshot import Snapshot

_WORTH_A_TRY = 150  # a slice of so many times the documents of any rare phrase


def _count_for_top(snapshot: Snapshot, docs: Array, bounds: TopBounds) -> Array:
    """In a large slice, a rare phrase seldom has the documents to beat the common ones."""
    n = float(len(docs))
    rare = snapshot.trie.docs[: first_common(len(snapshot.trie.docs))]
    if not len(rare) or n < _WORTH_A_TRY * float(rare[-1]) or not bounds.grows_with_count:
        return count_lists(snapshot, docs, 1)[0]
    (counts,) = count_lists(snapshot, docs, 1, rare=False)
    best_rare = bounds.score(float(rare[-1]), 0)
    if best_rare * (1 + 1e-9) >= bounds.kth_score(counts):
        counts += count_lists(snapshot, docs, 1, common=False)[0]
    return counts


LAYOUT = Layout(count_lists, _count_for_top)
