"""`names`: a slice's commonest names, or every use of one."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from phrasemine.counts.orthography import Writing, writing_of
from phrasemine.counts.streams import batches, stream_places
from phrasemine.lang.languages import ENGLISH
from phrasemine.lang.lexicon import ARTICLE, FILLER, LETTER, proper_adjectives
from phrasemine.query.places import docs_of
from phrasemine.readable.names.learned import learned_names
from phrasemine.readable.names.lex import POWERS, lex_names
from phrasemine.runtime import notes, threads
from phrasemine.runtime.errors import unknown
from phrasemine.runtime.hashing import span_keys
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.text import passages
from phrasemine.text.markup import readable
from phrasemine.text.terms import tidy
from phrasemine.text.trie import NONE, phrases_of

_BATCH_WORDS, _SPELLING_VOTES = 1 << 17, 50
_NAME_SHARE = 0.5  # of a phrase's documents, in which it must be a whole name


class Finder(NamedTuple):
    snapshot: Snapshot
    find: Callable[[Snapshot, Writing], tuple[Array, Array]]

    def _uses(self, docs: Array) -> pl.DataFrame:
        """A name has the same key with and without "The" or "Mr."."""
        shards = self.snapshot.shards
        writing = writing_of(shards, docs)
        starts, ends = self.find(self.snapshot, writing)
        places = stream_places(shards, docs, starts)
        first, traits = writing.terms[starts], self.snapshot.vocabulary.traits
        is_title = traits[first] & (FILLER | LETTER) == FILLER | LETTER
        keys = span_keys(
            writing.terms,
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


def finder_of(snapshot: Snapshot, method: str = "default") -> Finder:
    if snapshot.language == "de":
        notes.warn("German gives every noun a capital, so other nouns are among these names.")
    if method.lower() in POWERS:
        return Finder(snapshot, functools.partial(lex_names, method.lower()))
    if method.lower() != "default":
        raise unknown("method", method, ["default", *POWERS])
    return Finder(snapshot, learned_names)


def _written(snapshot: Snapshot, uses: pl.DataFrame) -> pl.DataFrame:
    if uses.is_empty():
        notes.warn("No names were found. They are told by their capitals.")
    places = uses["place"].to_numpy()
    return passages(snapshot, places, places + uses["words"].to_numpy(), None).rename(
        {"match": "name"}
    )


def name_uses(finder: Finder, docs: Array, min_words: int, k: int | None) -> pl.DataFrame:
    return _written(finder.snapshot, finder.uses(docs, min_words)[:k])


def _counted(uses: pl.DataFrame) -> pl.DataFrame:
    return uses.group_by("key").agg(
        docs=pl.col("doc").n_unique().cast(pl.Int64), uses=pl.len().cast(pl.Int64)
    )


def commonest_names(finder: Finder, docs: Array, min_words: int, k: int) -> pl.DataFrame:
    snapshot, uses = finder.snapshot, finder.uses(docs, min_words)
    if snapshot.language == ENGLISH:
        adjectives = [n for word in proper_adjectives() for n in snapshot.vocabulary.ids(word)]
        uses = uses.filter((pl.col("words") > 1) | ~pl.col("first").is_in(adjectives))
    best = _counted(uses).sort("docs", "uses", descending=True)
    if len(best) > k:  # with all that tie for the last row, since their spellings settle it
        least_docs, least_uses = best.select("docs", "uses").row(k - 1)
        best = best.filter(
            (pl.col("docs") > least_docs)
            | ((pl.col("docs") == least_docs) & (pl.col("uses") >= least_uses))
        )
    uses = uses.join(best, "key")
    voters = uses.with_columns(rank=snapshot.ranks[uses["doc"].to_numpy()]).sort("rank", "place")
    voters = voters.group_by("key").head(_SPELLING_VOTES).sort("place")
    spellings = pl.Series("name", map(readable, _written(snapshot, voters)["name"]), pl.String)
    table = (
        voters.with_columns(spellings)
        .group_by("key", "docs", "uses")
        .agg(name=pl.col("name").mode().max())
    )
    table = table.select(
        name=pl.Series([tidy(name) for name in table["name"]], dtype=pl.String),
        docs="docs",
        uses="uses",
        share=pl.col("docs") / len(docs),
    )
    return table.sort("docs", "uses", "name", descending=[True, True, False])[:k]


def name_matcher(snapshot: Snapshot, docs: Array, holders: Array) -> Callable[[Array], Array]:
    """Tells which rows of terms are mostly names in some documents, given each phrase's count."""
    named = _counted(finder_of(snapshot).uses(docs)).sort("key")
    keys, counts = np.append(named["key"], np.iinfo(np.int64).max), np.append(named["docs"], 0)

    def matches(rows: Array) -> Array:
        starts = np.arange(len(rows)) * rows.shape[1]
        wanted = span_keys(
            rows.reshape(-1).astype(np.uint32), starts, starts + np.count_nonzero(rows, axis=1)
        )
        at = keys.searchsorted(wanted)
        phrases = phrases_of(snapshot.trie, rows)
        return (keys[at] == wanted) & (
            counts[at] >= _NAME_SHARE * holders[phrases] * (phrases != NONE)
        )

    return matches
