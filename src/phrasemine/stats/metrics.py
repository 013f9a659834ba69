"""How good a ranking or a labelling is."""

import numpy as np

from phrasemine.runtime.kernels import Array

RECALL_LEVELS = np.linspace(0, 1, 11)


def precision_recall_f(right: float, given: float, wanted: float) -> tuple[float, float, float]:
    return right / max(given, 1), right / max(wanted, 1), 2 * right / max(given + wanted, 1)


def of_labels(truth: Array, given: Array) -> tuple[float, float, float]:
    """Precision, recall and F over the cells of two masks."""
    return precision_recall_f(int((truth & given).sum()), int(given.sum()), int(truth.sum()))


def break_even(is_right: Array, wanted: int) -> float:
    """Precision equals recall once as many are taken, best first, as are wanted."""
    return float(is_right[:wanted].sum() / max(wanted, 1))


def tied_break_even(is_right: Array, scores: Array) -> float:
    """From scores in any order. Those that tie for the last place share it; -inf is never taken."""
    if not (wanted := int(is_right.sum())):
        return 0.0
    last = np.partition(scores, -wanted)[-wanted]
    above, tied = is_right[scores > last], is_right[scores == last]
    return float(above.sum() + (wanted - len(above)) * tied.mean() * (last > -np.inf)) / wanted


def _precisions(is_right: Array) -> Array:
    """At each right one."""
    ranks = np.flatnonzero(is_right) + 1
    return np.arange(1, len(ranks) + 1) / ranks


def average_precision(is_right: Array, wanted: int) -> float:
    return float(_precisions(is_right).sum() / max(wanted, 1))


def precision_curve(is_right: Array, wanted: int) -> Array:
    """At each of the recall levels, the best precision from there on."""
    best = np.append(np.maximum.accumulate(_precisions(is_right)[::-1])[::-1], 0)
    needed = np.maximum(np.ceil(np.round(RECALL_LEVELS * wanted, 9)).astype(int), 1)
    return best[np.minimum(needed, len(best)) - 1]


def ndcg(gains: Array, all_gains: Array, cutoff: int) -> float:
    """With linear gains, discounted by log2(rank + 1) (Jarvelin and Kekalainen 2002)."""

    def discounted(some: Array) -> float:
        return float((some[:cutoff] / np.log2(np.arange(len(some[:cutoff])) + 2)).sum())

    return discounted(gains) / (discounted(np.sort(all_gains)[::-1]) or 1)
