"""Documents as points, near each other where they share words or mean the same."""

from typing import Any, NamedTuple

import numpy as np

from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot
from phrasemine.vectors.columns import columns_of
from phrasemine.vectors.documents import meanings_in_index
from phrasemine.vectors.meaning import Meaning, WordTable, unit_rows
from phrasemine.vectors.weights import doc_frequencies, for_cosine

FITTED_DOCS = 20_000
_MOST_WORDS = 20_000
_WORD_DIMENSIONS = 100
_MEANING_DIMENSIONS = 128
_WHITENING = 0.25  # 1 would give every dimension the same spread
_SHORT_TEXT = 30  # telling words
_MEANING_SHARE_IF_SHORT = 0.8  # short texts on one subject seldom share a word
_MEANING_SHARE_IF_LONG = 0.5


class Placed(NamedTuple):
    """The documents that say something, by their ranks, so the first rows are a sample."""

    docs: Array
    points: Array  # at length 1
    words: Any  # sparse TF-IDF
    are_paraphrases: bool  # short, and placed by meaning


def _telling_words(counts: Any) -> Array:
    """The columns that several documents share, but not most of them."""
    held = doc_frequencies(counts)
    least = 2 if held.max(initial=0) > 1 else 1
    is_useful = (held >= least) & (held <= max(0.5 * counts.shape[0], 20))
    commonest = np.argsort(-held * is_useful, kind="stable")
    return np.sort(commonest[: min(_MOST_WORDS, is_useful.sum())])


def _latent(words: Any, seed: int) -> Array:
    """Latent semantic analysis."""
    from sklearn.utils.extmath import randomized_svd

    fitted = words[:FITTED_DOCS]
    size = min(_WORD_DIMENSIONS, *fitted.shape, max(int(2 * fitted.shape[0] ** 0.5), 2))
    axes = randomized_svd(fitted, size, n_iter=2, random_state=seed)[2]
    return unit_rows(words @ np.ascontiguousarray(axes.T))


def _principal(meanings: Array) -> Array:
    """Without what all documents share, and with their broadest differences damped."""
    centre = meanings[:FITTED_DOCS].mean(axis=0)
    fitted = meanings[:FITTED_DOCS] - centre
    variances, axes = np.linalg.eigh(fitted.T @ fitted)
    scales = np.maximum(variances, 1e-3) ** (-_WHITENING / 2)
    axes = (axes * scales)[:, -_MEANING_DIMENSIONS:]
    return unit_rows(meanings @ axes - centre @ axes)


def placed(snapshot: Snapshot, docs: Array, meaning: Meaning | None, seed: int) -> Placed:
    counts = columns_of(snapshot, 1, stems=True, function_words=False).in_index(snapshot, docs)
    telling = counts[:, _telling_words(counts)]
    sizes = np.diff(telling.indptr)
    says_something = sizes > 0
    are_short = bool(np.mean(sizes < _SHORT_TEXT) > 0.5)
    if isinstance(meaning, WordTable) and not are_short:
        meaning = None  # long texts share words enough, and the table measured no better there
    if meaning:  # then a word that no other document has is enough
        meanings = meanings_in_index(meaning, snapshot, docs)
        says_something |= (np.diff(counts.indptr) > 0) & meanings.any(axis=1)
    if telling.shape[1] < 2 or says_something.sum() < 2:
        raise PhrasemineError("These documents have too few telling words to be clustered.")
    rows = np.argsort(snapshot.ranks[docs])
    rows = rows[says_something[rows]]
    telling = telling[rows]
    words = for_cosine(telling).of(telling)
    points = _latent(words, seed)
    if meaning:
        share = _MEANING_SHARE_IF_SHORT if are_short else _MEANING_SHARE_IF_LONG
        parts = [(1 - share) ** 0.5 * points, share**0.5 * _principal(meanings[rows])]
        points = unit_rows(np.hstack(parts))
    return Placed(docs[rows], points, words, are_short and meaning is not None)
