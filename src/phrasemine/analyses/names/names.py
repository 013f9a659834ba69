"""`names`: a slice's commonest names, or every use of one."""

import polars as pl

from phrasemine.lang.languages import ENGLISH
from phrasemine.lang.tagger import proper_adjectives
from phrasemine.readable.names.finder import NameFinder, name_counts
from phrasemine.runtime import notes
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.text import passages
from phrasemine.text.markup import readable
from phrasemine.text.terms import tidy

_SPELLING_VOTES = 50


def _written(snapshot: Snapshot, uses: pl.DataFrame) -> pl.DataFrame:
    if uses.is_empty():
        notes.warn("No names were found. They are told by their capitals.")
    places = uses["place"].to_numpy()
    return passages(snapshot, places, places + uses["words"].to_numpy(), None).rename(
        {"match": "name"}
    )


def name_uses(finder: NameFinder, docs: Array, min_words: int, k: int | None) -> pl.DataFrame:
    return _written(finder.snapshot, finder.uses(docs, min_words)[:k])


def commonest_names(finder: NameFinder, docs: Array, min_words: int, k: int) -> pl.DataFrame:
    snapshot = finder.snapshot
    uses = finder.uses(docs, min_words)
    if snapshot.language == ENGLISH:
        adjectives = [n for word in proper_adjectives() for n in snapshot.vocabulary.ids(word)]
        uses = uses.filter((pl.col("words") > 1) | ~pl.col("first").is_in(adjectives))
    best = name_counts(uses).sort("docs", "uses", descending=True)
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
