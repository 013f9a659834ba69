"""What search and learning take for one word: a term or its stem, but no function word."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from phrasemine.lang import languages
from phrasemine.lang.languages import stemmed
from phrasemine.lang.lexicon import FUNCTION
from phrasemine.runtime.kernels import Array, offsets_of
from phrasemine.store.snapshot import Snapshot
from phrasemine.vectors.rows import Rows, word_rows


@dataclass(frozen=True)
class Concepts:
    """Numbered in alphabetical order, from 1."""

    snapshot: Snapshot
    is_stemmed: bool
    names: pl.Series
    of_term: Array  # 0 for a function word
    _terms: Array  # grouped by concept
    _starts: Array

    def terms(self, concept: int) -> list[int]:
        return self._terms[self._starts[concept] : self._starts[concept + 1]].tolist()

    def of_word(self, term: str) -> int:
        """0 for a function word, or one whose stem the collection lacks."""
        if known := self.snapshot.vocabulary.ids(term):
            return self.of_term.item(known[0])
        if not self.is_stemmed or term in languages.function_words(self.snapshot.language):
            return 0
        return self.names.index_of(stemmed([term], self.snapshot.language)[0]) or 0

    def rows(self, docs: Array) -> Rows:
        return word_rows(self.snapshot, docs, lambda terms, _: self.of_term[terms], len(self.names))


def _concepts(
    snapshot: Snapshot, stems: bool, function_words: bool
) -> tuple[pl.Series, Array, Array, Array]:
    """Only arrays, since what refers to its snapshot would keep old files open."""
    vocabulary = snapshot.vocabulary
    names = vocabulary.terms.series()
    if stems:  # the stored stems join synonyms too, and are only those of frequent terms
        names = pl.Series(stemmed(names.to_list(), snapshot.language), dtype=pl.String)
    if not function_words:
        names = names.scatter(np.flatnonzero(vocabulary.traits & FUNCTION), "")
    of_term = (names.rank("dense").to_numpy() - 1).astype(np.uint32)
    order = np.argsort(of_term, kind="stable")
    starts = offsets_of(np.bincount(of_term))
    return names.gather(order[starts[:-1]]), of_term, order, starts


def concepts_of(snapshot: Snapshot, *, stems: bool, function_words: bool) -> Concepts:
    return Concepts(snapshot, stems, *snapshot.derived(_concepts, stems, function_words))
