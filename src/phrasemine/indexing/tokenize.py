"""Step 1: a shard's text to its stream and positions."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from phrasemine.errors import PhrasemineError
from phrasemine.kernels import Array, kernel, offsets_of
from phrasemine.read.documents import Layout, documents_of
from phrasemine.read.pieces import Piece
from phrasemine.store.pack import Pack, write_pack
from phrasemine.store.shards import Shards, field_ranks
from phrasemine.store.strings import Strings, string_arrays
from phrasemine.store.text import text_of
from phrasemine.text import marks
from phrasemine.text.stream import stream_of
from phrasemine.text.terms import terms_of


@dataclass(frozen=True)
class Tokenized:
    pack: Pack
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


def distinct(strings: pl.Series) -> tuple[pl.Series, Array]:
    """The distinct strings in ascending order, and the place of each string among them."""
    order = strings.arg_sort()
    ordered = strings.gather(order)
    is_new = ordered.ne_missing(ordered.shift(1))
    places = np.empty(len(strings), np.uint32)
    places[order.to_numpy()] = is_new.cum_sum().to_numpy() - 1
    return ordered.filter(is_new), places


def _terms(
    spellings: pl.Series, uses: Array, capitals: Array
) -> tuple[pl.Series, Array, Array, pl.DataFrame]:
    """All of a `Tokenized` but its pack."""
    spelled = terms_of(spellings)
    terms, term_of = distinct(spelled["term"])
    unusual = spelled.with_columns(uses=uses).drop_nulls("shown")
    return terms, term_of, np.bincount(term_of, uses * capitals), unusual


def _position_starts(term_of: Array, uses: Array) -> Array:
    return offsets_of(np.bincount(term_of, uses).astype(np.int64)).astype(np.uint32)


def _tokenized(texts: pl.Series, path: Path) -> Tokenized:
    stream = stream_of(texts)
    capitals = stream.spellings.str.contains(r"^\p{Lu}").to_numpy()
    terms = _terms(stream.spellings, stream.uses, capitals)
    position_starts = _position_starts(terms[1], stream.uses)
    positions = np.empty(len(stream.tokens), np.uint32)
    _group_positions(stream.tokens, terms[1], position_starts.copy(), positions)
    arrays = {
        "tokens": stream.tokens,
        "field_starts": stream.field_starts,
        "field_ranks": field_ranks(stream.field_starts),
        "field_hashes": stream.field_hashes,
        "positions": positions,
        "position_starts": position_starts,
        "gaps": stream.gaps,
        "gap_starts": stream.gap_starts,
        **string_arrays("spellings", stream.spellings),
        "capitals": capitals,
        "spelling_uses": stream.uses.astype(np.uint32),
    }
    return Tokenized(write_pack(path, arrays), *terms)


def tokenize_shard(
    layout: Layout, work: tuple[list[Piece], Path]
) -> tuple[Tokenized | None, pl.DataFrame, list[str]]:
    """The shard of some pieces, if they hold a document; their other fields; their broken rows."""
    texts, fields, broken = documents_of(work[0], layout)
    return None if texts.is_empty() else _tokenized(texts, work[1]), fields, broken


def retokenized(shards: Shards, docs: Array, path: Path) -> Tokenized:
    """A new shard of some of an index's documents."""
    texts = [text_of(shards, field).text for field in shards.fields_of(docs).tolist()]
    return _tokenized(pl.Series(texts, dtype=pl.String), path)


def reopened(pack: Pack) -> Tokenized:
    uses = pack["spelling_uses"].astype(np.int64)
    shard = Tokenized(pack, *_terms(Strings(pack, "spellings").series(), uses, pack["capitals"]))
    if not np.array_equal(_position_starts(shard.term_of, uses), pack["position_starts"]):
        raise PhrasemineError(
            "This Python's version of Unicode folds some of the index's words differently. "
            "Export the index, and build it again."
        )
    return shard
