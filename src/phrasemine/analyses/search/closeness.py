"""Ranking the best documents again, by how close each is in meaning to what was asked."""

import numpy as np

from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot
from phrasemine.vectors.documents import meanings_in_index
from phrasemine.vectors.meaning import Meaning


class Closeness:
    """To a text, or to a document given by its number."""

    def __init__(self, snapshot: Snapshot, meaning: Meaning, subject: str | int) -> None:
        self._snapshot = snapshot
        self._meaning = meaning
        self._cosines: dict[int, float] = {}  # feedback asks twice for most documents
        if isinstance(subject, str):
            self._wanted = meaning.of_texts([subject])[0]
        else:
            self._wanted = meanings_in_index(meaning, snapshot, np.array([subject]))[0]

    def _of(self, docs: Array) -> Array:
        if new := sorted(set(docs.tolist()) - self._cosines.keys()):
            meanings = meanings_in_index(self._meaning, self._snapshot, np.array(new))
            cosines = (meanings * self._wanted).sum(axis=1)  # BLAS would round copies apart
            self._cosines.update(zip(new, cosines.tolist(), strict=True))
        return np.array([self._cosines[doc] for doc in docs.tolist()])

    def blended(self, scores: Array, best: Array) -> Array:
        """The mean of the words' score and the cosine, which is scaled to the highest score.

        No cosine counts below 0, so the best stay ahead of the documents that were not read.
        """
        blended = scores / 2
        if len(best):
            blended[best] += scores[best].max() / 2 * self._of(best).clip(0, 1)
        return blended
