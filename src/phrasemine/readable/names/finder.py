"""The uses of names in some documents, by one of the methods."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from phrasemine.counts.orthography import Orthography, orthography_of
from phrasemine.counts.streams import stream_places
from phrasemine.lang.lexicon import ARTICLE, FILLER, LETTER
from phrasemine.query.places import docs_of
from phrasemine.readable.names.learned import learned_names
from phrasemine.readable.names.lex import POWERS, lex_names
from phrasemine.runtime import notes, threads
from phrasemine.runtime.errors import unknown
from phrasemine.runtime.hashing import span_keys
from phrasemine.runtime.kernels import Array
from phrasemine.store.shards import batches
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.trie import NONE, phrases_of

_BATCH_WORDS = 1 << 17
_NAME_SHARE = 0.5  # of a phrase's documents, in which it must be a whole name


class NameFinder(NamedTuple):
    snapshot: Snapshot
    find: Callable[[Snapshot, Orthography], tuple[Array, Array]]

    def _uses(self, docs: Array) -> pl.DataFrame:
        """A name has the same key with and without "The" or "Mr."."""
        shards = self.snapshot.shards
        orthography = orthography_of(shards, docs)
        starts, ends = self.find(self.snapshot, orthography)
        places = stream_places(shards, docs, starts)
        first, traits = orthography.terms[starts], self.snapshot.vocabulary.traits
        is_title = traits[first] & (FILLER | LETTER) == FILLER | LETTER
        keys = span_keys(
            orthography.terms,
            starts + (((traits[first] & ARTICLE != 0) | is_title) & (ends - starts > 1)),
            ends,
        )
        columns = {
            "key": keys,
            "doc": docs_of(shards, places),
            "place": places,
            "words": ends - starts,
        }
        return pl.DataFrame(columns | {"first": first})

    def uses(self, docs: Array, min_words: int = 1) -> pl.DataFrame:
        first, *rest = batches(self.snapshot.shards, docs, _BATCH_WORDS)
        parts = [self._uses(first), *threads.spread(self._uses, rest)]  # the first fills the caches
        return pl.concat(parts).filter(pl.col("words") >= min_words)


def finder_of(snapshot: Snapshot, method: str = "default") -> NameFinder:
    if snapshot.language == "de":
        notes.warn("German gives every noun a capital, so other nouns are among these names.")
    if method.lower() in POWERS:
        return NameFinder(snapshot, functools.partial(lex_names, method.lower()))
    if method.lower() != "default":
        raise unknown("method", method, ["default", *POWERS])
    return NameFinder(snapshot, learned_names)


def name_counts(uses: pl.DataFrame) -> pl.DataFrame:
    return uses.group_by("key").agg(
        docs=pl.col("doc").n_unique().cast(pl.Int64), uses=pl.len().cast(pl.Int64)
    )


def name_matcher(
    snapshot: Snapshot, docs: Array, doc_frequencies: Array
) -> Callable[[Array], Array]:
    """Tells which rows of terms are mostly names in some documents, given each phrase's count."""
    named = name_counts(finder_of(snapshot).uses(docs)).sort("key")
    keys, counts = np.append(named["key"], np.iinfo(np.int64).max), np.append(named["docs"], 0)

    def matches(rows: Array) -> Array:
        starts = np.arange(len(rows)) * rows.shape[1]
        wanted = span_keys(
            rows.reshape(-1).astype(np.uint32), starts, starts + np.count_nonzero(rows, axis=1)
        )
        at = keys.searchsorted(wanted)
        phrases = phrases_of(snapshot.trie, rows)
        return (keys[at] == wanted) & (
            counts[at] >= _NAME_SHARE * doc_frequencies[phrases] * (phrases != NONE)
        )

    return matches
