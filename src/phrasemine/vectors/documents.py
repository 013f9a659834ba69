"""What whole documents mean, as vectors at length 1. A document without words gives zeros."""

import numpy as np
import polars as pl
from scipy import sparse

from phrasemine.runtime.kernels import Array
from phrasemine.store.shards import batches
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.text import stored_documents
from phrasemine.vectors.meaning import Meaning, WordTable, unit_rows
from phrasemine.vectors.rows import word_rows

_BATCH_WORDS = 1 << 23


def _terms(snapshot: Snapshot) -> pl.Series:
    return snapshot.vocabulary.terms.series()


def _from_terms(snapshot: Snapshot, docs: Array, table: WordTable) -> Array:
    """The index knows each document's terms, so no text is read."""
    n_terms = len(snapshot.vocabulary)
    rows = word_rows(snapshot, docs, lambda terms, _: terms, n_terms)
    is_used = np.zeros(n_terms, np.bool_)
    is_used[rows.features] = True
    used = is_used.nonzero()[0]
    column_of = np.empty(n_terms, np.int32)
    column_of[used] = np.arange(len(used))
    shape = (len(docs), len(used))
    counts = sparse.csr_array((rows.counts, column_of[rows.features], rows.starts), shape)
    words = snapshot.derived(_terms).gather(used).to_list()
    return unit_rows(counts @ table.of_words(words))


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
