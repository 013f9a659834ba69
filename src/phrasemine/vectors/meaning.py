"""What texts mean, as vectors: from the shipped table, a sentence model or the user's function."""

import functools
import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from phrasemine.lang.languages import ENGLISH
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array, offsets_of
from phrasemine.runtime.types import Encoder, MeaningChoice
from phrasemine.store import models
from phrasemine.text.terms import terms_of_text

_PARTS = re.compile(r"[^\W_]+|[^\w\s]")  # BERT parts each sign from the letters beside it
_LONGEST_PART = 40  # a longer one is encoded data


def unit_rows(vectors: Array) -> Array:
    """Each row at length 1. A row of zeros stays so."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-12)[:, None]


def _without_accents(word: str) -> str:
    letters = unicodedata.normalize("NFD", word)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _longest_first(part: str, rows: Mapping[str, int]) -> list[int]:
    """WordPiece (Wu et al. 2016). Nothing, if some letter is in no piece."""
    found: list[int] = []
    start = 0
    while start < len(part):
        prefix = "##" if start else ""
        for end in range(len(part), start, -1):
            row = rows.get(prefix + part[start:end])
            if row is not None:
                break
        else:
            return []
        found.append(row)
        start = end
    return found


def pieces_of(word: str, rows: Mapping[str, int]) -> list[int]:
    """The table's rows that add up to a word in small letters."""
    if word in rows:
        return [rows[word]]
    plain = word if word.isascii() else _without_accents(word)
    parts = [part for part in _PARTS.findall(plain) if len(part) <= _LONGEST_PART]
    return [row for part in parts for row in _longest_first(part, rows)]


def count_matrix(lists: Sequence[Sequence[int]], width: int) -> Any:
    """A sparse row for each list, with a 1 for each of its entries."""
    starts = offsets_of(np.array([len(one) for one in lists], np.int64))
    columns = np.fromiter((entry for one in lists for entry in one), np.int64, starts[-1])
    ones = np.ones(len(columns), np.float32)
    return sparse.csr_array((ones, columns, starts), shape=(len(lists), width))


class WordTable:
    """A vector for each common word and piece of a word. A text is the sum of its words."""

    def __init__(self, stored: models.Stored) -> None:
        pieces = models.unpacked(stored.arrays["pieces"])
        self._rows = {piece: row for row, piece in enumerate(pieces)}
        self._levels = stored.arrays["levels"]
        self._scales = stored.arrays["scales"]

    def of_words(self, words: Sequence[str]) -> Array:
        """For terms. A vector is as long as its word is telling; an unknown script gives zeros."""
        counts = count_matrix([pieces_of(word, self._rows) for word in words], len(self._rows))
        needed = np.unique(counts.indices)
        vectors = self._levels[needed] * self._scales[needed, None]
        return counts[:, needed] @ vectors

    def of_texts(self, texts: Sequence[str]) -> Array:
        """At length 1."""
        numbers: dict[str, int] = {}
        lists = [
            [numbers.setdefault(term, len(numbers)) for term in terms_of_text(text)]
            for text in texts
        ]
        counts = count_matrix(lists, len(numbers))
        return unit_rows(counts @ self.of_words(list(numbers)))


@dataclass(frozen=True)
class Model:
    """A sentence model, or any function from texts to vectors. It must read each text whole."""

    encode: Encoder

    def of_words(self, words: Sequence[str]) -> Array:
        return self.of_texts(words)

    def of_texts(self, texts: Sequence[str]) -> Array:
        """At length 1."""
        returned = self.encode(list(texts))
        try:
            vectors = np.asarray(returned, np.float32)
        except TypeError, ValueError:
            raise PhrasemineError("`meaning=` must give an array of numbers.") from None
        if vectors.ndim != 2 or len(vectors) != len(texts):
            raise PhrasemineError(
                f"`meaning=` must give one vector for each text. For {len(texts):,} texts it gave "
                f"an array of shape {vectors.shape}."
            )
        if not np.isfinite(vectors).all():
            raise PhrasemineError("`meaning=` gave a vector with NaN or infinity in it.")
        return unit_rows(vectors)


type Meaning = WordTable | Model


@functools.cache
def builtin() -> WordTable:
    return WordTable(models.shipped("meanings"))


@functools.lru_cache(maxsize=2)
def _sentence_model(name: str) -> Model:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise PhrasemineError(
            "A sentence model needs an extra: pip install 'phrasemine[meaning]'."
        ) from None
    try:
        model = SentenceTransformer(name)
    except (OSError, ValueError) as error:
        raise PhrasemineError(f"The sentence model {name} cannot be loaded: {error}") from None
    return Model(functools.partial(model.encode, show_progress_bar=False))


def meaning_of(choice: MeaningChoice, language: str) -> Meaning | None:
    """From the option `meaning=`. None stands for "none"."""
    if callable(choice):
        # A SentenceTransformer is callable too, but not on texts.
        return Model(getattr(choice, "encode", choice))
    if not isinstance(choice, str | os.PathLike):
        raise PhrasemineError(
            f"`meaning=` takes builtin, none, a model or a function, not {choice!r:.100}."
        )
    if choice == "none":
        return None
    if choice == "builtin":
        return builtin() if language == ENGLISH else None  # the table knows only English
    return _sentence_model(os.fspath(choice))
