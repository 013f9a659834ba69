"""`PhraseVectorizer`: the index's phrases, for scikit-learn."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from phrasemine.errors import PhrasemineError, unknown
from phrasemine.index import build
from phrasemine.kernels import Array
from phrasemine.learning.columns import columns_of, narrowed
from phrasemine.learning.joining import fixed_phrases, joined
from phrasemine.learning.weights import holders, weighting_named
from phrasemine.options import check_at_least


def _texts(documents: Iterable[str]) -> pl.Series:
    if isinstance(documents, str) or len(getattr(documents, "shape", ())) > 1:
        raise PhrasemineError("Pass one list or column of texts.")
    texts = list(documents)
    if odd := [text for text in texts if not isinstance(text, str | None) and text == text]:
        raise PhrasemineError(f"Each document must be a string, not {type(odd[0]).__name__}.")
    return pl.Series("text", [text if isinstance(text, str) else "" for text in texts], pl.String)


class PhraseVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Texts to a sparse matrix of their frequent words and phrases; or, with `output="text"`, to
    texts whose fixed expressions are joined, as in new_york."""

    def __init__(
        self,
        *,
        max_words: int = 5,
        min_docs: int = 5,
        weight: str = "tf",
        stems: bool = False,
        function_words: bool = True,
        language: str | None = None,
        output: str = "matrix",
        threshold: float = 0.5,
    ) -> None:
        self.max_words, self.min_docs, self.weight, self.stems = max_words, min_docs, weight, stems
        self.function_words = function_words
        self.language = language
        self.output = output
        self.threshold = threshold

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _fit(self, texts: pl.Series) -> Any:
        check_at_least(1, min_docs=self.min_docs)
        if self.output not in ("matrix", "text"):
            raise unknown("output", self.output, ["matrix", "text"])
        settings: dict[str, Any] = {
            "min_docs": self.min_docs,
            "max_words": self.max_words,
            "language": self.language,
        }
        index = build(texts.to_frame(), text="text", progress=False, **settings)
        snapshot = index._snapshot
        columns = columns_of(
            snapshot, self.max_words, stems=self.stems, function_words=self.function_words
        )
        counts = columns.in_index(snapshot, np.arange(len(texts)))
        columns, counts = narrowed(columns, counts, holders(counts) >= self.min_docs)
        if not columns.width:
            raise PhrasemineError(
                f"No word is in {self.min_docs} or more documents. Lower min_docs."
            )
        self.columns_ = columns.detached(snapshot.trie.link)
        self.weighting_ = weighting_named(self.weight, counts)
        self.joined_ = fixed_phrases(snapshot, self.threshold) if self.output == "text" else None
        return counts

    def fit(self, X: Iterable[str], y: object = None) -> PhraseVectorizer:
        self._fit(_texts(X))
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> Any:
        counts = self._fit(texts := _texts(X))
        return (
            self.transform(texts) if self.joined_ else sparse.csr_matrix(self.weighting_.of(counts))
        )

    def transform(self, X: Iterable[str]) -> Any:
        check_is_fitted(self)
        if self.joined_:
            return joined(self.joined_, _texts(X))
        return sparse.csr_matrix(self.weighting_.of(self.columns_.in_texts(_texts(X))))

    def get_feature_names_out(self, input_features: object = None) -> Array:
        check_is_fitted(self)
        columns = self.joined_ or self.columns_
        return columns.names(np.arange(columns.width)).to_numpy()
