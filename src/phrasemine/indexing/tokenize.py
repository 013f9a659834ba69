"""Step 1: a shard's text to its stream and positions, and the shards' terms to one vocabulary."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from phrasemine.kernels import Array, kernel, offsets_of
from phrasemine.read.documents import Layout, documents_of
from phrasemine.read.pieces import Piece
from phrasemine.store.pack import Pack, write_pack
from phrasemine.store.shards import field_ranks
from phrasemine.store.strings import string_arrays
from phrasemine.text import languages, marks
from phrasemine.text.lexicon import lexicon_of
from phrasemine.text.stream import stream_of
from phrasemine.text.terms import terms_of


@dataclass(frozen=True)
class Tokenized:
    pack: Pack
    fields: pl.DataFrame  # all but the text
    terms: pl.Series  # the shard's own, ascending
    term_of: Array  # a place in `terms` for each spelling
    capital_uses: Array  # of each term
    unusual: pl.DataFrame  # term, shown, uses: the spellings that differ in more than case


@kernel
def _group_positions(tokens: Array, term_of: Array, cursors: Array, positions: Array) -> None:
    """A counting sort of positions by term, given where each term's group starts."""
    for at in range(len(tokens)):
        term = term_of[tokens[at] & marks.SPELLING]
        positions[cursors[term]] = at
        cursors[term] += 1


def _distinct(strings: pl.Series) -> tuple[pl.Series, Array]:
    """The distinct strings in ascending order, and the place of each string among them."""
    order = strings.arg_sort()
    ordered = strings.gather(order)
    is_new = ordered.ne_missing(ordered.shift(1))
    places = np.empty(len(strings), np.uint32)
    places[order.to_numpy()] = is_new.cum_sum().to_numpy() - 1
    return ordered.filter(is_new), places


def tokenize_shard(
    layout: Layout, work: tuple[list[Piece], Path]
) -> tuple[Tokenized | None, list[str]]:
    """The shard of some pieces, if they hold a document, and their broken rows."""
    texts, fields, broken = documents_of(work[0], layout)
    return None if texts.is_empty() else _tokenized(texts, fields, work[1]), broken


def _tokenized(texts: pl.Series, fields: pl.DataFrame, path: Path) -> Tokenized:
    stream = stream_of(texts)
    spelled = terms_of(stream.spellings)
    terms, term_of = _distinct(spelled["term"])
    uses = np.bincount(term_of, stream.uses).astype(np.int64)
    position_starts = offsets_of(uses).astype(np.uint32)
    positions = np.empty(len(stream.tokens), np.uint32)
    _group_positions(stream.tokens, term_of, position_starts.copy(), positions)
    capitals = stream.spellings.str.contains(r"^\p{Lu}").to_numpy()
    arrays = {
        "capitals": capitals,
        "tokens": stream.tokens,
        "field_starts": stream.field_starts,
        "field_ranks": field_ranks(stream.field_starts),
        "field_hashes": stream.field_hashes,
        "positions": positions,
        "position_starts": position_starts,
        "gaps": stream.gaps,
        "gap_starts": stream.gap_starts,
        **string_arrays("spellings", stream.spellings),
    }
    unusual = spelled.with_columns(uses=stream.uses).drop_nulls("shown")
    capital_uses = np.bincount(term_of, stream.uses * capitals)
    return Tokenized(write_pack(path, arrays), fields, terms, term_of, capital_uses, unusual)


@dataclass(frozen=True)
class Merged:
    terms: pl.Series
    shown: pl.Series  # each term as it is usually written, in small letters
    uses: Array
    capital_uses: Array
    maps: list[dict[str, Array]]  # for each shard, its ids to the collection's


def merge_vocabularies(shards: list[Tokenized]) -> Merged:
    terms, places = _distinct(pl.concat([shard.terms for shard in shards]))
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
