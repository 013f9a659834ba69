"""The layout `phrases`: each document lists every frequent phrase that it holds."""

import numpy as np

from phrasemine.counts.layouts.counting import count_lists
from phrasemine.counts.layouts.layout import Layout, ToBeat
from phrasemine.runtime.kernels import Array
from phrasemine.stats import scores
from phrasemine.stats.scores import Score
from phrasemine.store.shards import first_common
from phrasemine.store.snapshot import Snapshot

_WORTH_A_TRY = 150  # a slice of so many times the documents of any rare phrase
_BY_EVIDENCE = (scores.g2, scores.chi2, scores.kl, scores.frequency)


def _count_for_top(snapshot: Snapshot, docs: Array, score: Score, to_beat: ToBeat) -> Array:
    """In a large slice, a rare phrase seldom has the documents to beat the common ones."""
    n, rare = float(len(docs)), snapshot.trie.docs[: first_common(len(snapshot.trie.docs))]
    if not len(rare) or n < _WORTH_A_TRY * float(rare[-1]) or score not in _BY_EVIDENCE:
        return count_lists(snapshot, docs, 1)[0]
    (counts,) = count_lists(snapshot, docs, 1, rare=False)
    best_rare = score(np.array(float(rare[-1])), np.array(0.0), n, snapshot.n_docs - n)
    if best_rare * (1 + 1e-9) >= to_beat(counts):
        counts += count_lists(snapshot, docs, 1, common=False)[0]
    return counts


LAYOUT = Layout(lambda lists, parent: lists, count_lists, _count_for_top)
