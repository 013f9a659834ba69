"""The shards' terms, merged into the collection's vocabulary."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from phrasemine.indexing.tokenize import Tokenized, distinct
from phrasemine.lang import languages
from phrasemine.lang.lexicon import lexicon_of, may_be_function_word
from phrasemine.runtime.kernels import Array, offsets_of
from phrasemine.store.pack import Pack, table_bytes, write_pack
from phrasemine.store.strings import string_arrays

TERM_BYTES = 120  # while terms are sorted


def _groups(shards: list[Tokenized], most_terms: int) -> Iterator[list[int]]:
    group: list[int] = []
    size = 0
    for number, shard in enumerate(shards):
        if group and size + shard.n_terms > most_terms:
            yield group
            group, size = [], 0
        group.append(number)
        size += shard.n_terms
    yield group


def _numbered(
    shards: list[Tokenized], most_terms: int
) -> Iterator[tuple[pl.Series, int, pl.DataFrame, Array]]:
    """For each shard: all terms, its number, its own table of terms, and their ids.

    Groups of shards are sorted in with the terms so far. The last group completes them, so it
    needs no second sort.
    """
    groups = list(_groups(shards, most_terms))
    terms = pl.Series("term", dtype=pl.String)
    for turn, group in enumerate(groups + groups[:-1]):
        tables = [shards[number].scratch.table("terms") for number in group]
        ends = np.cumsum([len(terms), *map(len, tables)])
        runs = pl.concat([terms, *(table["term"] for table in tables)])
        terms, places = distinct(runs, runs.arg_sort())  # Polars merges sorted runs quickly
        if turn >= len(groups) - 1:
            for number, table, ids in zip(group, tables, np.split(places, ends)[1:], strict=False):
                yield terms, number, table, ids


def merge_vocabularies(
    shards: list[Tokenized], most_terms: int, path: Callable[[str], Path], scratch: Path
) -> tuple[Pack, list[Pack]]:
    """A scratch pack of the terms and their uses; and each shard's map to the collection's ids."""
    maps: dict[int, Pack] = {}
    uses, capital_uses = np.zeros(0, np.int64), np.zeros(0)
    for terms, number, table, ids in _numbered(shards, most_terms):
        if not maps:
            uses = np.zeros(len(terms), np.int64)
            capital_uses = np.zeros(len(terms))
        uses[ids] += table["uses"].to_numpy()
        capital_uses[ids] += table["capital_uses"].to_numpy()
        arrays = {"terms": ids, "term_of": ids[shards[number].scratch.reopened()["term_of"]]}
        maps[number] = write_pack(path(f"terms-{number}"), arrays)
    parts = (shard.scratch.table("unusual") for shard in shards)
    unusual = pl.concat(parts).group_by("term", "shown").sum()
    ids = terms.search_sorted(unusual["term"]).to_numpy()
    usual = 2 * unusual["uses"].to_numpy() > uses[ids]
    shown = terms.clone().scatter(ids[usual], unusual["shown"].filter(usual))  # in small letters
    table = pl.DataFrame({"term": terms, "shown": shown})
    merged = {"terms": table_bytes(table), "uses": uses, "capital_uses": capital_uses}
    return write_pack(scratch, merged), [maps[number] for number in range(len(shards))]


def _language_of(terms: pl.Series, uses: Array) -> str:
    commonest = np.argsort(-uses[1:], kind="stable")[:300] + 1
    counts = dict(zip(terms.gather(commonest), uses[commonest].tolist(), strict=True))
    return languages.detect(counts, int(uses[1:].sum()))


def write_vocabulary(
    merged: Pack, least_uses: int, language: str | None, path: Path
) -> tuple[Pack, str]:
    """The pack, and the language, which is detected unless it is given."""
    (terms, shown), uses = merged.table("terms"), merged["uses"]
    language = language or _language_of(terms, uses)
    frequent = (
        np.flatnonzero(((uses >= least_uses) | may_be_function_word(terms, language))[1:]) + 1
    )
    lexicon = lexicon_of(terms, uses, merged["capital_uses"], frequent, language)
    arrays = {
        **string_arrays("terms", terms),
        **string_arrays("shown", shown),
        **string_arrays("stems", lexicon.stems),
        "traits": lexicon.traits,
        "classes": lexicon.classes,
        "uses_before": offsets_of(uses),
    }
    return write_pack(path, arrays), language
