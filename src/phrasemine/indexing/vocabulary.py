"""The shards' terms, merged into the collection's vocabulary."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from phrasemine.indexing.tokenize import Tokenized, distinct
from phrasemine.kernels import Array, offsets_of
from phrasemine.store.pack import Pack, write_pack
from phrasemine.store.strings import string_arrays
from phrasemine.text import languages
from phrasemine.text.lexicon import lexicon_of


@dataclass(frozen=True)
class Merged:
    terms: pl.Series
    shown: pl.Series  # each term as it is usually written, in small letters
    uses: Array
    capital_uses: Array
    maps: list[dict[str, Array]]  # for each shard, its ids to the collection's


def merge_vocabularies(shards: list[Tokenized]) -> Merged:
    terms, places = distinct(pl.concat([shard.terms for shard in shards]))
    uses, capital_uses = np.zeros(len(terms), np.int64), np.zeros(len(terms))
    maps = []
    ends = np.cumsum([len(shard.terms) for shard in shards])
    for shard, ids in zip(shards, np.split(places, ends[:-1]), strict=True):
        uses[ids] += np.diff(shard.pack["position_starts"])
        capital_uses[ids] += shard.capital_uses
        maps.append({"terms": ids, "term_of": ids[shard.term_of]})
    unusual = pl.concat([shard.unusual for shard in shards]).group_by("term", "shown").sum()
    ids = terms.search_sorted(unusual["term"]).to_numpy()
    usual = 2 * unusual["uses"].to_numpy() > uses[ids]
    shown = terms.clone().scatter(ids[usual], unusual["shown"].filter(usual))
    return Merged(terms, shown, uses, capital_uses, maps)


def language_of(merged: Merged) -> str:
    commonest = np.argsort(-merged.uses[1:], kind="stable")[:300] + 1
    uses = dict(zip(merged.terms.gather(commonest), merged.uses[commonest].tolist(), strict=True))
    return languages.detect(uses, int(merged.uses[1:].sum()))


def write_vocabulary(merged: Merged, least_uses: int, language: str, path: Path) -> Pack:
    frequent = np.flatnonzero(merged.uses[1:] >= least_uses) + 1
    lexicon = lexicon_of(merged.terms, merged.uses, merged.capital_uses, frequent, language)
    arrays = {
        **string_arrays("terms", merged.terms),
        **string_arrays("shown", merged.shown),
        **string_arrays("stems", lexicon.stems),
        "traits": lexicon.traits,
        "classes": lexicon.classes,
        "uses_before": offsets_of(merged.uses),
    }
    return write_pack(path, arrays)
