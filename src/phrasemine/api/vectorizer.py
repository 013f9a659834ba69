"""`PhraseVectorizer`: the index's phrases, for scikit-learn."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse
from sklearn import get_config
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from phrasemine.analyses.features.joining import fixed_phrases, joined
from phrasemine.api.index import build
from phrasemine.runtime.checks import check_at_least, python_value
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.runtime.forked import fork_safe
from phrasemine.runtime.kernels import Array
from phrasemine.vectors.columns import Columns, columns_of, narrowed
from phrasemine.vectors.weights import Weighting, doc_frequencies, weighting_named


def _texts(documents: Iterable[str]) -> pl.Series:
    if isinstance(documents, str) or len(getattr(documents, "shape", ())) > 1:
        raise PhrasemineError("Pass one list or column of texts.")
    texts = list(map(python_value, documents))
    if odd := [text for text in texts if not isinstance(text, str | None)]:
        raise PhrasemineError(f"Each document must be a string, not {type(odd[0]).__name__}.")
    return pl.Series("text", [text if isinstance(text, str) else "" for text in texts], pl.String)


@fork_safe
def _fitted(
    texts: pl.Series, settings: dict[str, Any]
) -> tuple[Columns, Weighting, Columns | None, Any]:
    """The columns, their weighting, the phrases to join if any, and the texts' counts."""
    min_docs, max_words = settings["min_docs"], settings["max_words"]
    indexing = {name: settings[name] for name in ("min_docs", "max_words", "language")}
    index = build(texts.to_frame(), text="text", progress=False, **indexing)
    snapshot = index._snapshot
    columns = columns_of(
        snapshot, max_words, stems=settings["stems"], function_words=settings["function_words"]
    )
    counts = columns.in_index(snapshot, np.arange(len(texts)))
    columns, counts = narrowed(columns, counts, doc_frequencies(counts) >= min_docs)
    if not columns.width:
        raise PhrasemineError(f"No word is in {min_docs} or more documents. Lower `min_docs=`.")
    joins = fixed_phrases(snapshot, settings["threshold"]) if settings["output"] == "text" else None
    weighting = weighting_named(settings["weight"], counts)
    return columns.detached(snapshot.trie.link), weighting, joins, counts


# scikit-learn's own wrapping refuses sparse output, and would take texts for a matrix.
class PhraseVectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc,call-arg]
    """A scikit-learn transformer from texts to their frequent words and phrases.

    Args:
        max_words: the longest phrase to count.
        min_docs: the fewest documents that make a column.
        weight: what the cells hold: tf, binary or tfidf.
        stems: take words with the same stem as one.
        function_words: count words such as 'the' too.
        language: such as en or de (default: detected).
        output: "matrix", or "text" for texts whose fixed expressions are joined, as in new_york.
        threshold: how strongly words must go together to be joined, from 0 to 1.

    Example:
        >>> vectorizer = pm.PhraseVectorizer(min_docs=2).fit(["hot water", "no hot water", "view"])
        >>> sorted(vectorizer.get_feature_names_out())
        ['hot', 'hot water', 'water']
    """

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
        self.max_words = max_words
        self.min_docs = min_docs
        self.weight = weight
        self.stems = stems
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
        settings = {name: python_value(value) for name, value in self.get_params().items()}
        self.columns_, self.weighting_, self.joined_, counts = _fitted(texts, settings)
        return counts

    def set_output(self, *, transform: str | None = None) -> PhraseVectorizer:
        """Give "pandas" or "polars" tables from now on, or the "default" matrices and lists.

        Example:
            >>> vectorizer = pm.PhraseVectorizer(min_docs=1).fit(["hot water"])
            >>> vectorizer.set_output(transform="polars").transform(["water"])["water"].item() == 1
            True
        """
        if transform not in (None, "default", "pandas", "polars"):
            raise unknown("kind of output", transform, ["default", "pandas", "polars"])
        if transform:
            self._sklearn_output_config = {"transform": transform}  # `clone` keeps this name
        return self

    def _as_asked(self, result: Any, documents: Any) -> Any:
        own = getattr(self, "_sklearn_output_config", {})
        library = own.get("transform", get_config()["transform_output"])
        if library == "default":
            return result
        if library == "polars":
            names = self.get_feature_names_out().tolist()
            return (
                pl.Series("text", result)
                if self.joined_
                else pl.DataFrame(result.toarray(), names, orient="row")
            )
        import pandas as pd

        rows = documents.index if isinstance(documents, pd.Series) else None
        if self.joined_:
            return pd.Series(result, rows, name="text")
        # DataFrame.sparse.from_spmatrix would make the zeros NaN.
        by_column = result.tocsc()
        columns = {
            name: pd.arrays.SparseArray(by_column[:, [at]].toarray().ravel(), fill_value=0)
            for at, name in enumerate(self.get_feature_names_out())
        }
        return pd.DataFrame(columns, rows)

    @fork_safe
    def _transformed(self, texts: pl.Series) -> Any:
        if self.joined_:
            return joined(self.joined_, texts)
        return sparse.csr_matrix(self.weighting_.of(self.columns_.in_texts(texts)))

    def fit(self, X: Iterable[str], y: object = None) -> PhraseVectorizer:
        """Learn the words and phrases of the texts `X`. `y` is not used.

        Example:
            >>> pm.PhraseVectorizer(min_docs=1).fit(["hot water"])
            PhraseVectorizer(min_docs=1)
        """
        self._fit(_texts(X))
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> Any:
        """Do `fit` and `transform` in one pass over the texts `X`.

        Example:
            >>> pm.PhraseVectorizer(min_docs=1).fit_transform(["hot water"]).shape
            (1, 3)
        """
        counts = self._fit(texts := _texts(X))
        if self.joined_:
            return self._as_asked(self._transformed(texts), X)
        return self._as_asked(sparse.csr_matrix(self.weighting_.of(counts)), X)

    def transform(self, X: Iterable[str]) -> Any:
        """Give a sparse matrix with a row for each text of `X`, or the joined texts.

        Example:
            >>> vectorizer = pm.PhraseVectorizer(min_docs=1).fit(["hot water"])
            >>> vectorizer.transform(["cold water"]).nnz
            1
        """
        check_is_fitted(self)
        return self._as_asked(self._transformed(_texts(X)), X)

    @fork_safe
    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Give the word or phrase of each column.

        Example:
            >>> vectorizer = pm.PhraseVectorizer(min_docs=1).fit(["hot water"])
            >>> sorted(vectorizer.get_feature_names_out())
            ['hot', 'hot water', 'water']
        """
        check_is_fitted(self)
        columns = self.joined_ or self.columns_
        return columns.names(np.arange(columns.width)).to_numpy()
