"""What whole documents mean, as vectors at length 1. A document without words gives zeros."""

import threading

import numpy as np
import polars as pl
from scipy import sparse

from phrasemine.runtime.kernels import Array
from phrasemine.store.shards import batches
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.text import stored_documents
from phrasemine.vectors.meaning import Meaning, WordTable, unit_rows
from phrasemine.vectors.rows import Rows, word_rows

_BATCH_WORDS = 1 << 23
_KEPT_TERMS = 50_000  # a kilobyte each


class _TermVectors:
    """The table's vectors of an index's terms. They are kept, as each search needs thousands."""

    def __init__(self, snapshot: Snapshot, table: WordTable) -> None:
        self._table = table
        self._terms = snapshot.vocabulary.terms.series()
        self._lock = threading.Lock()
        self._row_of = np.full(len(self._terms), -1, np.int32)
        self._vectors = np.empty((0, 0), np.float32)
        self._size = 0

    def _missing(self, terms: Array) -> Array:
        is_used = np.zeros(len(self._terms), np.bool_)
        is_used[terms] = True
        return np.flatnonzero(is_used & (self._row_of < 0))

    def _look_up(self, terms: Array) -> None:
        vectors = self._table.of_words(self._terms.gather(terms).to_list())
        if not self._size:
            room = max(len(terms), min(len(self._terms), _KEPT_TERMS))
            self._vectors = np.empty((room, vectors.shape[1]), np.float32)
        rows = np.arange(self._size, self._size + len(terms))
        self._vectors[rows] = vectors
        self._row_of[terms] = rows
        self._size += len(terms)

    def _forget(self) -> None:
        self._row_of.fill(-1)
        self._vectors = np.empty((0, 0), np.float32)
        self._size = 0

    def sums(self, rows: Rows) -> Array:
        """For each row of counts of terms."""
        with self._lock:
            missing = self._missing(rows.features)
            if self._size + len(missing) > len(self._vectors):
                self._forget()
                missing = self._missing(rows.features)
            if len(missing) or not self._size:
                self._look_up(missing)
            parts = (rows.counts, self._row_of[rows.features], rows.starts)
            counts = sparse.csr_array(parts, (len(rows.starts) - 1, self._size))
            sums = counts @ self._vectors[: self._size]
            if self._size > _KEPT_TERMS:
                self._forget()
            return sums


def _from_terms(snapshot: Snapshot, docs: Array, table: WordTable) -> Array:
    """The index knows each document's terms, so no text is read."""
    rows = word_rows(snapshot, docs, lambda terms, _: terms, len(snapshot.vocabulary))
    return unit_rows(snapshot.derived(_TermVectors, table).sums(rows))


def meanings_of_fields(meaning: Meaning, fields: pl.Series, per_doc: int) -> Array:
    """For one or more documents, of so many text fields each."""
    parts = fields.fill_null("").to_list()
    texts = ["\n".join(parts[at : at + per_doc]).strip() for at in range(0, len(parts), per_doc)]
    has_text = np.array([bool(text) for text in texts])
    return meaning.of_texts(texts) * has_text[:, None]  # a model finds meaning even in nothing


def meanings_in_index(meaning: Meaning, snapshot: Snapshot, docs: Array) -> Array:
    """For one or more ascending documents."""

    def part(some: Array) -> Array:
        if isinstance(meaning, WordTable):
            return _from_terms(snapshot, some, meaning)
        texts = stored_documents(snapshot, some).select(snapshot.text_fields)
        fields = pl.Series([field for row in texts.rows() for field in row], dtype=pl.String)
        return meanings_of_fields(meaning, fields, texts.width)

    return np.concatenate([part(some) for some in batches(snapshot.shards, docs, _BATCH_WORDS)])
