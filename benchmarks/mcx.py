"""MCX (Simitsis et al. 2008), the rival of the forward lists.

Each phrase has a list of documents, in a random order of documents. The phrases are taken from
common to rare, and each one's count in the slice is estimated from the start of its list. The most
frequent are then counted exactly, and ranked again by the score.
"""

import heapq

import numba
import numpy as np

SAMPLE = 80  # documents of a list that an estimate reads


@numba.njit(cache=True)
def _most_frequent(docs, starts, by_frequency, is_inside, wanted):
    best = [(0.0, -1)]
    for phrase in by_frequency:
        size = starts[phrase + 1] - starts[phrase]
        if len(best) >= wanted and size <= best[0][0]:
            break
        seen = min(size, SAMPLE)
        hits = 0
        for at in range(starts[phrase], starts[phrase] + seen):
            hits += is_inside[docs[at]]
        if len(best) < wanted:
            heapq.heappush(best, (hits * size / seen, phrase))
        elif hits * size / seen > best[0][0]:
            heapq.heapreplace(best, (hits * size / seen, phrase))
    phrases = np.array([phrase for _, phrase in best if phrase >= 0])
    counts = np.zeros(len(phrases))
    for row, phrase in enumerate(phrases):
        for at in range(starts[phrase], starts[phrase + 1]):
            counts[row] += is_inside[docs[at]]
    return phrases, counts


class Mcx:
    def __init__(self, matrix):
        """From documents by phrases."""
        self.order = np.random.default_rng(0).permutation(matrix.shape[0])
        self.lists = matrix[self.order].tocsc()
        self.totals = np.diff(self.lists.indptr)
        self.by_frequency = np.argsort(-self.totals)

    def top(self, docs, score, k, wanted):
        """The scores of the best k among the `wanted` most frequent."""
        n = len(docs)
        m = len(self.order) - len(docs)
        is_inside = np.isin(self.order, docs)
        phrases, a = _most_frequent(
            self.lists.indices, self.lists.indptr, self.by_frequency, is_inside, wanted
        )
        b = self.totals[phrases] - a
        return np.sort(score(a, b, n, m)[a * m > b * n])[::-1][:k]
