"""Which words and phrases are a matrix's columns, and their counts in an index or in new text."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from phrasemine.lang.edges import may_close, may_open
from phrasemine.lang.languages import stemmed
from phrasemine.lang.lexicon import may_be_function_word
from phrasemine.runtime import threads
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array, kernel, offsets_of
from phrasemine.store import models
from phrasemine.store.shards import batches
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.strings import places_among
from phrasemine.text.stream import split_lines, stream_of
from phrasemine.text.terms import terms_of
from phrasemine.text.token import spelling_of
from phrasemine.text.trie import NONE, first_terms, lookups_of, walk, walk_space
from phrasemine.text.unspaced import without_spaces
from phrasemine.vectors.concepts import concepts_of
from phrasemine.vectors.rows import Rows, rows_of, stacked

_BATCH_WORDS = 1 << 18
_BATCH_BYTES = 4 << 20


@kernel
def _list_columns(
    tokens: Array,
    spans: Array,
    term_of: Array,
    lookups: tuple[Array, Array, int],
    columns: tuple[Array, Array],
    room: tuple[Array, Array],
    stream: Array,
    sizes: Array,
) -> None:
    """Write the column of each word and each longer phrase, a document at a time."""
    (of_term, children, max_words) = lookups
    (of_spelling, of_phrase) = columns
    (uncopied, space) = room
    size = 0
    for doc in range(len(spans)):
        first, span = size, (spans[doc, 0], spans[doc, 1])
        for at in range(*span):
            stream[size] = of_spelling[spelling_of(tokens[at])]
            size += stream[size] != 0
        if max_words > 1:
            for phrase in space[
                0, : walk(tokens, uncopied, span, term_of, of_term, children, max_words, space)
            ]:
                stream[size] = of_phrase[phrase]
                size += stream[size] != 0
        sizes[doc] = size - first


def csr_of(rows: Rows, width: int) -> Any:
    """Columns count from 1 in `rows`. scikit-learn's solvers want 32-bit offsets."""
    starts = rows.starts.astype(np.int32 if rows.starts[-1] < 1 << 31 else np.int64)
    return sparse.csr_array((rows.counts, rows.features - 1, starts), (len(starts) - 1, width))


@dataclass(frozen=True)
class Columns:
    """A trie of phrases, and the column of each term and phrase, from 1; or 0 for none."""

    terms: pl.Series  # ascending
    parent: Array
    last: Array
    of_word: Array
    of_phrase: Array
    max_words: int
    stemmer: str | None  # the language, if a word's column is that of its stem
    given_lookups: tuple[Array, Array] | None = None

    @functools.cached_property
    def width(self) -> int:
        return int(max(self.of_word.max(), self.of_phrase.max(initial=0)))

    @functools.cached_property
    def lookups(self) -> tuple[Array, Array]:
        return self.given_lookups or lookups_of(self.parent, self.last, len(self.terms))

    def _rows(self, tokens: Array, spans: Array, term_of: Array, of_spelling: Array) -> Rows:
        words = spans[:, 1] - spans[:, 0]
        stream = np.empty(words.sum() * self.max_words + 1, np.uint32)
        sizes = np.empty_like(words)
        room = (
            np.zeros(len(tokens) // 8 + 1, np.uint8),
            walk_space(words.max(initial=0), self.max_words),
        )
        fixed = [array.view() for array in (tokens, term_of, *self.lookups)]
        for array in fixed:  # so that one compiled kernel serves an index and new text
            array.flags.writeable = False
        _list_columns(
            fixed[0],
            spans,
            fixed[1],
            (fixed[2], fixed[3], self.max_words),
            (of_spelling, self.of_phrase),
            room,
            stream,
            sizes,
        )
        return rows_of(stream[: sizes.sum()], sizes, self.width + 1)

    def in_index(self, snapshot: Snapshot, docs: Array) -> Any:
        """Counts, for ascending documents of the index that the columns came from."""
        shards = snapshot.shards

        def part(work: tuple[int, Array]) -> Rows:
            shard, some = work
            starts = shards.array(shard, "field_starts")[:: shards.fields_per_doc]
            spans = starts[(some - shards.doc_starts[shard])[:, None] + [0, 1]]
            term_of = shards.array(shard, "term_of")
            return self._rows(shards.array(shard, "tokens"), spans, term_of, self.of_word[term_of])

        groups = np.split(docs, docs.searchsorted(shards.doc_starts[1:-1]))
        work = [
            (shard, some)
            for shard, own in enumerate(groups)
            for some in batches(shards, own, _BATCH_WORDS)
        ]
        return csr_of(stacked(list(threads.spread(part, work))), self.width)

    @functools.cached_property
    def _of_stem(self) -> dict[str, int]:
        used = self.of_word.nonzero()[0]
        return dict(
            zip(
                stemmed(self.terms.gather(used).to_list(), self.stemmer or ""),
                self.of_word[used].tolist(),
                strict=True,
            )
        )

    def in_texts(self, fields: pl.Series, per_doc: int = 1) -> Any:
        """Counts, for new documents of so many fields each."""

        def part(some: pl.Series) -> Rows:
            stream = stream_of(some)
            terms = terms_of(stream.spellings)["term"]
            term_of = places_among(self.terms, terms)
            of_spelling = self.of_word[term_of]
            if self.stemmer:  # a new form of a known stem
                new = np.flatnonzero((term_of == 0) & ~may_be_function_word(terms, self.stemmer))
                stems = stemmed(terms.gather(new).to_list(), self.stemmer)
                of_spelling[new] = [self._of_stem.get(stem, 0) for stem in stems]
            return self._rows(
                stream.tokens, _spans(stream.field_starts[::per_doc]), term_of, of_spelling
            )

        if fields.is_empty():
            return sparse.csr_array((0, self.width), dtype=np.float32)
        ends = offsets_of(fields.str.len_bytes().to_numpy() + 1)[::per_doc]
        cuts = (
            np.unique(
                np.append(ends.searchsorted(np.arange(0, ends[-1], _BATCH_BYTES)), len(ends) - 1)
            )
            * per_doc
        )
        return csr_of(
            stacked(list(threads.spread(part, [fields[a:b] for a, b in _spans(cuts).tolist()]))),
            self.width,
        )

    def only(self, kept: Array) -> Columns:
        """Some ascending columns, counted from 0."""
        numbers = np.zeros(self.width + 1, np.uint32)
        numbers[kept + 1] = np.arange(1, len(kept) + 1)
        return replace(self, of_word=numbers[self.of_word], of_phrase=numbers[self.of_phrase])

    def names(self, wanted: Array) -> pl.Series:
        """Of columns counted from 0. A stem is shown as its shortest word."""
        words = np.zeros(self.width + 1, np.int64)
        phrases = np.full(self.width + 1, NONE)
        order = np.argsort(self.terms.str.len_chars().to_numpy(), kind="stable")[::-1]
        words[self.of_word[order]] = order
        phrases[self.of_phrase] = np.arange(len(self.of_phrase))
        phrase = phrases[wanted + 1]
        parts = [self.terms.gather(words[wanted + 1])]
        for _ in range(self.max_words * (len(self.last) > 0)):
            parts.append(self.terms.gather(self.last[phrase] * (phrase != NONE)))
            phrase = np.where(phrase == NONE, NONE, self.parent[phrase])
        joined = pl.select(
            pl.concat_str(parts[::-1], separator=" ")
            .str.strip_chars()
            .str.replace_all(" ?' ?", "'")
        ).to_series()
        return split_lines(without_spaces(joined.str.join("\n").item()).encode())[: len(wanted)]

    def detached(self, link: Array) -> Columns:
        """With only the terms and phrases that the columns need. `link` is the trie's."""
        is_needed = np.append(self.of_phrase > 0, False)
        for _ in range(self.max_words - 1):
            needed = is_needed[:-1].nonzero()[0]
            is_needed[self.parent[needed]] = is_needed[link[needed]] = True
        needed = is_needed[:-1].nonzero()[0]
        is_used = self.of_word > 0
        is_used[self.last[needed]] = is_used[0] = True
        parent = np.append(np.cumsum(is_needed[:-1]) - 1, NONE)[self.parent[needed]].astype(
            np.int32
        )
        last = (np.cumsum(is_used) - 1)[self.last[needed]].astype(np.int32)
        return Columns(
            self.terms.filter(is_used),
            parent,
            last,
            self.of_word[is_used],
            self.of_phrase[needed],
            self.max_words,
            self.stemmer,
        )

    def stored(self) -> tuple[dict[str, Any], dict[str, Array]]:
        arrays = {name: getattr(self, name) for name in ("parent", "last", "of_word", "of_phrase")}
        return {"max_words": self.max_words, "stemmer": self.stemmer}, arrays | {
            "terms": models.packed(self.terms)
        }

    @staticmethod
    def restored(about: Mapping[str, Any], arrays: Mapping[str, Array]) -> Columns:
        terms = pl.Series(models.unpacked(arrays["terms"]))
        (parent, last) = (arrays[name].astype(np.int32) for name in ("parent", "last"))
        of_word, of_phrase = (arrays[name].astype(np.uint32) for name in ("of_word", "of_phrase"))
        fits = len(parent) == len(last) == len(of_phrase) and len(of_word) == len(terms)
        if (
            not fits
            or not ((last > 0) & (last < len(terms))).all()
            or not 0 < about["max_words"] < 100
        ):
            raise PhrasemineError("The model's phrases are damaged.")  # kernels check no bounds
        return Columns(
            terms, parent, last, of_word, of_phrase, about["max_words"], about["stemmer"]
        )


def _spans(starts: Array) -> Array:
    return np.column_stack([starts[:-1], starts[1:]])


def columns_of(snapshot: Snapshot, max_words: int, *, stems: bool, function_words: bool) -> Columns:
    """Every word, and each frequent phrase. Without function words, none stands at an edge."""
    if max_words > snapshot.max_words:
        raise PhrasemineError(
            f"The index has phrases of up to {snapshot.max_words} words, not {max_words}."
        )
    concepts = concepts_of(snapshot, stems=stems, function_words=function_words)
    trie = snapshot.trie
    is_column = (trie.length > 1) & (trie.length <= max_words)
    if not function_words and max_words > 1:
        traits = snapshot.vocabulary.traits
        is_column &= may_open(traits[first_terms(trie, max_words)], False)
        is_column &= may_close(traits[trie.last], False)
    of_phrase = ((np.cumsum(is_column) + len(concepts.names) - 1) * is_column).astype(np.uint32)
    terms = snapshot.vocabulary.terms.series()
    stemmer = snapshot.language if stems else None
    return Columns(
        terms,
        trie.parent,
        trie.last,
        concepts.of_term,
        of_phrase,
        max_words,
        stemmer,
        (trie.of_term, trie.children),
    )


def narrowed(columns: Columns, counts: Any, is_kept: Array) -> tuple[Columns, Any]:
    kept = is_kept.nonzero()[0]
    return (columns, counts) if is_kept.all() else (columns.only(kept), counts[:, kept])
