"""Documents into clusters by cosine: on latent dimensions first, then refined on their words."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot
from phrasemine.vectors.columns import columns_of
from phrasemine.vectors.learners import SOLVING, Task, multinomial
from phrasemine.vectors.weights import doc_frequencies, for_cosine

METHODS = ("kmeans", "hierarchical")
MOST_CLUSTERS = 200
MOST_FOR_HIERARCHY = 20_000
_DIMENSIONS = 100
_FITTED_DOCS = 20_000
_MOST_WORDS = 20_000
_ROUNDS = 10
_TRIED_SIZES = (2, 3, 4, 5, 6, 8, 10, 12, 16, 20)
_TRIAL_DOCS = 2_000
_WORD_MASS = 8  # what a unit vector's entries weigh against naive Bayes' added one


@dataclass(frozen=True)
class Grouping:
    """Of documents in the order of their ranks, so the first rows are a sample."""

    docs: Array
    labels: Array  # from 0, the largest cluster first
    similarity: Array  # each document's cosine with its cluster's centre
    points: Array
    merges: Array | None  # SciPy's linkage matrix


def _unit(points: Array) -> Array:
    return points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)


def _vectors(snapshot: Snapshot, docs: Array, order: Array) -> Any:
    counts = columns_of(snapshot, 1, stems=True, function_words=False).in_index(snapshot, docs)[
        order
    ]
    held = doc_frequencies(counts)
    is_useful = (
        (held >= min(2, held.max(initial=0))) & (held > 0) & (held <= max(0.5 * len(docs), 20))
    )
    kept = np.sort(
        np.argsort(-held * is_useful, kind="stable")[: min(_MOST_WORDS, is_useful.sum())]
    )
    if len(kept) < 2:
        raise PhrasemineError("These documents have too few telling words to be clustered.")
    return for_cosine(counts := counts[:, kept]).of(counts)


def _latent(vectors: Any, seed: int) -> Array:
    from sklearn.utils.extmath import randomized_svd

    fitted = vectors[:_FITTED_DOCS]
    size = min(_DIMENSIONS, *fitted.shape, max(int(2 * fitted.shape[0] ** 0.5), 2))
    return _unit(
        vectors
        @ np.ascontiguousarray(randomized_svd(fitted, size, n_iter=2, random_state=seed)[2].T)
    )


def _kmeans(points: Array, size: int, seed: int, tries: int) -> Array:
    """Between unit vectors, distance and cosine agree."""
    from sklearn.cluster import KMeans

    with SOLVING, warnings.catch_warnings(action="ignore"):  # fewer distinct points than clusters
        centres = (
            KMeans(size, n_init=tries, max_iter=30, random_state=seed)
            .fit(points[:_FITTED_DOCS])
            .cluster_centers_
        )
    return (points @ _unit(centres).T).argmax(axis=1)


def suggested_size(points: Array, seed: int) -> int:
    """The fewest clusters whose silhouette is near the best."""
    from sklearn.metrics import silhouette_score

    sample, widths = points[:_TRIAL_DOCS], {}
    distances = np.maximum(1 - sample @ sample.T, 0) * (1 - np.eye(len(sample), dtype=sample.dtype))
    for size in (size for size in _TRIED_SIZES if 5 * size <= len(sample)):
        if len(set(labels := _kmeans(sample, size, seed, 1))) > 1:
            widths[size] = silhouette_score(distances, labels, metric="precomputed")
    return next((size for size, width in widths.items() if width >= 0.9 * max(widths.values())), 2)


def _members(labels: Array) -> Array:
    return labels[:, None] == np.arange(labels.max() + 1)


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


def grouping_of(
    snapshot: Snapshot, docs: Array, size: int | None, method: str, seed: int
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
    order = np.argsort(snapshot.ranks[docs])
    points = _latent(vectors := _vectors(snapshot, docs, order), seed)
    if idle := int((np.diff(vectors.indptr) == 0).sum()):
        notes.warn(
            f"{idle:,} of the documents have no telling word, so their cluster means nothing."
        )
    size = size or suggested_size(points, seed)
    merges = None
    if method == "kmeans":
        labels = _refined(vectors, _kmeans(points, size, seed, 3))
    else:
        from scipy.cluster import hierarchy

        labels = hierarchy.fcluster(merges := hierarchy.ward(points), size, "maxclust")
    _, dense, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    labels = np.argsort(np.argsort(-sizes, kind="stable"))[dense]
    centres = _unit(sparse.csr_array(_members(labels).T.astype(np.float32)) @ points)
    return Grouping(
        docs[order], labels, np.einsum("ij,ij->i", points, centres[labels]), points, merges
    )
