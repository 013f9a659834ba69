"""Documents into clusters by cosine: as points first, then refined on their words."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from phrasemine.analyses.clusters.points import FITTED_DOCS, Placed, placed
from phrasemine.analyses.clusters.smoothing import smoothed
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot
from phrasemine.vectors.learners import SOLVING, Task, multinomial
from phrasemine.vectors.meaning import Meaning, unit_rows

METHODS = ("kmeans", "hierarchical")
MOST_CLUSTERS = 200
MOST_FOR_HIERARCHY = 20_000
_ROUNDS = 10
_TRIED_SIZES = (2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30, 45, 70, 100)
_TRIAL_DOCS = 2_000
_WORD_MASS = 8  # what a unit vector's entries weigh against naive Bayes' added one


@dataclass(frozen=True)
class Grouping:
    """Of the documents that say something, by their ranks, so the first rows are a sample."""

    docs: Array
    labels: Array  # from 0, the largest cluster first
    similarity: Array  # each document's cosine with its cluster's centre
    points: Array
    merges: Array | None  # SciPy's linkage matrix


def _kmeans(points: Array, size: int, seed: int, tries: int) -> Array:
    """Between unit vectors, distance and cosine agree."""
    from sklearn.cluster import KMeans

    with SOLVING, warnings.catch_warnings(action="ignore"):  # fewer distinct points than clusters
        centres = (
            KMeans(size, n_init=tries, max_iter=30, random_state=seed)
            .fit(points[:FITTED_DOCS])
            .cluster_centers_
        )
    return (points @ unit_rows(centres).T).argmax(axis=1)


def suggested_size(points: Array, seed: int) -> int:
    """The fewest clusters whose silhouette is near the best."""
    from sklearn.metrics import silhouette_score

    sample, widths = points[:_TRIAL_DOCS], {}
    distances = np.maximum(1 - sample @ sample.T, 0) * (1 - np.eye(len(sample), dtype=sample.dtype))
    most = max(min(len(sample) // 5, 20), len(sample) // 20)  # many clusters must be larger ones
    for size in (size for size in _TRIED_SIZES if size <= most):
        if len(set(labels := _kmeans(sample, size, seed, 1))) > 1:
            widths[size] = silhouette_score(distances, labels, metric="precomputed")
    return next((size for size, width in widths.items() if width >= 0.9 * max(widths.values())), 2)


def _members(labels: Array) -> Array:
    return labels[:, None] == np.arange(labels.max() + 1)


def _centres(points: Array, labels: Array) -> Array:
    return unit_rows(sparse.csr_array(_members(labels).T.astype(np.float32)) @ points)


def _refined(vectors: Any, labels: Array) -> Array:
    """Each document goes to the cluster that naive Bayes finds likeliest, again and again."""
    vectors = vectors * np.float32(_WORD_MASS)
    for _ in range(_ROUNDS):
        better = (
            multinomial(Task(vectors, _members(labels), False, 0)).scores(vectors).argmax(axis=1)
        )
        if (better == labels).all() or len(np.unique(better)) < len(np.unique(labels)):
            break
        labels = better
    return labels


def _by_kmeans(documents: Placed, size: int, seed: int) -> Array:
    points = documents.points
    if not documents.are_paraphrases:
        return _refined(documents.words, _kmeans(points, size, seed, 3))
    # A short text's neighbours tell more about it than its few words do.
    fitted, others = points[:FITTED_DOCS], points[FITTED_DOCS:]
    labels = _kmeans(smoothed(fitted, size), size, seed, 3)
    return np.append(labels, (others @ _centres(fitted, labels).T).argmax(axis=1))


def grouping_of(
    snapshot: Snapshot,
    docs: Array,
    size: int | None,
    method: str,
    meaning: Meaning | None,
    seed: int,
) -> Grouping:
    if (method := method.lower().replace("-", "")) not in METHODS:
        raise unknown("method", method, METHODS)
    if len(docs) < 2 or not 2 <= (size or 2) <= min(MOST_CLUSTERS, len(docs)):
        raise PhrasemineError(
            f"Ask for 2 to {MOST_CLUSTERS} clusters, and no more than the documents "
            f"({len(docs):,})."
        )
    if method == "hierarchical" and len(docs) > MOST_FOR_HIERARCHY:
        raise PhrasemineError(
            f"A hierarchy of {len(docs):,} documents would need {8 * len(docs) ** 2 / 1e9:,.0f} "
            f"GB. Narrow the slice to {MOST_FOR_HIERARCHY:,}, or use `method='kmeans'`."
        )
    documents = placed(snapshot, docs, meaning, seed)
    points = documents.points
    if idle := len(docs) - len(points):
        notes.warn(f"{idle:,} of the documents have no telling word, and get no cluster.")
    size = min(size or suggested_size(points, seed), len(points))
    merges = None
    if method == "kmeans":
        labels = _by_kmeans(documents, size, seed)
    else:
        from scipy.cluster import hierarchy

        labels = hierarchy.fcluster(merges := hierarchy.ward(points), size, "maxclust")
    _, dense, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    labels = np.argsort(np.argsort(-sizes, kind="stable"))[dense]
    similarity = np.einsum("ij,ij->i", points, _centres(points, labels)[labels])
    return Grouping(documents.docs, labels, similarity, points, merges)
