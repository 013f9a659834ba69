"""Step 1: a shard's text to its stream and positions."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from phrasemine.read.documents import Schema, documents_of, only_give_fields, rows_of
from phrasemine.read.pieces import Piece
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array, kernel, offsets_of
from phrasemine.store.pack import Pack, table_bytes, write_pack
from phrasemine.store.shards import Shards, field_ranks
from phrasemine.store.strings import Strings, string_arrays
from phrasemine.store.text import text_of
from phrasemine.text.stream import stream_of
from phrasemine.text.terms import terms_of
from phrasemine.text.token import spelling_of

type Paths = tuple[Path, Path]  # of a pack and its scratch pack


@dataclass(frozen=True)
class Tokenized:
    """A shard's pack, and a scratch pack with what the next steps need of it.

    terms     a table of the shard's terms, ascending, with their uses and capital uses
    term_of   a place in `terms` for each spelling
    unusual   a table of term, shown and uses, for the spellings that differ in more than case
    fields    a table of the fields that are not mined, as they were read
    """

    pack: Pack
    scratch: Pack
    n_terms: int
    n_fields: int
    n_empty: int = 0  # documents with no word


@kernel
def _group_positions(tokens: Array, term_of: Array, cursors: Array, positions: Array) -> None:
    """A counting sort of positions by term, given where each term's group starts."""
    for at in range(len(tokens)):
        term = term_of[spelling_of(tokens[at])]
        positions[cursors[term]] = at
        cursors[term] += 1


def _order_by_heads(strings: pl.Series) -> pl.Series:
    """As `arg_sort`, in a third of the time: most words differ in their first eight bytes."""
    heads = (strings + "\0" * 8).cast(pl.Binary).bin.head(8)
    keys = heads.bin.reinterpret(dtype=pl.UInt64, endianness="big").to_numpy()
    order = np.argsort(keys)
    keys = keys[order]
    same = np.pad(keys[1:] == keys[:-1], 1)
    tied = np.flatnonzero((same[1:] | same[:-1]) & (keys & 0xFF != 0))
    order[tied] = order[tied][strings.gather(order[tied]).arg_sort()]
    return pl.Series(order)


def distinct(strings: pl.Series, order: pl.Series) -> tuple[pl.Series, Array]:
    """The distinct strings, given the order that sorts them; and each string's place among them."""
    ordered = strings.gather(order)
    is_new = ordered.ne_missing(ordered.shift(1))
    places = np.empty(len(strings), np.uint32)
    places[order.to_numpy()] = is_new.cum_sum().to_numpy() - 1
    return ordered.filter(is_new), places


def _terms(spellings: pl.Series, uses: Array, capitals: Array) -> tuple[dict[str, Array], Array]:
    """The arrays of a scratch pack, and where each term's positions start."""
    spelled = terms_of(spellings)
    terms, term_of = distinct(spelled["term"], _order_by_heads(spelled["term"]))
    term_uses = np.bincount(term_of, uses).astype(np.int64)
    table = terms.to_frame().with_columns(
        uses=term_uses, capital_uses=np.bincount(term_of, uses * capitals)
    )
    unusual = spelled.with_columns(uses=uses).drop_nulls("shown")
    arrays = {"terms": table_bytes(table), "term_of": term_of, "unusual": table_bytes(unusual)}
    return arrays, offsets_of(term_uses).astype(np.uint32)


def _tokenized(texts: pl.Series, fields: pl.DataFrame, paths: Paths) -> Tokenized:
    stream = stream_of(texts)
    capitals = stream.spellings.str.contains(r"^\p{Lu}").to_numpy()
    scratch, position_starts = _terms(stream.spellings, stream.uses, capitals)
    positions = np.empty(len(stream.tokens), np.uint32)
    _group_positions(stream.tokens, scratch["term_of"], position_starts.copy(), positions)
    arrays = {
        "tokens": stream.tokens,
        "field_starts": stream.field_starts,
        "field_ranks": field_ranks(stream.field_starts),
        "field_hashes": stream.field_hashes,
        "positions": positions,
        "position_starts": position_starts,
        "gaps": stream.gaps,
        "gap_starts": stream.gap_starts,
        **string_arrays("spellings", stream.spellings, np.int32),
        "capitals": capitals,
    }
    per_doc = len(texts) // len(fields) if len(fields) else len(texts)
    return Tokenized(
        write_pack(paths[0], arrays),
        write_pack(paths[1], scratch | {"fields": table_bytes(fields)}),
        len(position_starts) - 1,
        len(texts),
        int((np.diff(stream.field_starts[::per_doc]) == per_doc).sum()),
    )


class Read(NamedTuple):
    """What came of some pieces."""

    shard: Tokenized | None  # if they hold a document
    attached: pl.DataFrame  # the rows that only give fields to known documents
    broken: list[str]


def _check_known(work: list[Piece], schema: Schema, known_ids: pl.Series) -> None:
    """A row of fields with a mistyped id would become an empty document."""
    for piece in (piece for piece in work if piece.only_fields):
        table, _ = rows_of([piece], schema)
        for stray in table["id"].filter(~only_give_fields(table, schema, known_ids)):
            raise PhrasemineError(
                f"{piece.origin} has no field {schema.text[-1]!r}, and no document has its id "
                f"{stray!r}. Nothing was changed."
            )


def _check_have_text(work: list[Piece], schema: Schema) -> None:
    for piece in (piece for piece in work if piece.only_fields):
        raise PhrasemineError(
            f"{piece.origin} has no field {schema.text[-1]!r}, so its rows cannot be added as new "
            f"documents. Name its text {schema.text[-1]}; or, to give its fields to known "
            "documents, leave out `same_ids='add'`. Nothing was changed."
        )


def tokenized_rows(table: pl.DataFrame, schema: Schema, paths: Paths) -> Tokenized:
    return _tokenized(*documents_of(table, schema), paths)


def tokenize_shard(
    schema: Schema, known_ids: pl.Series | None, work: tuple[list[Piece], Paths]
) -> Read:
    """`known_ids` are those that rows may give fields to; None if every row is a document."""
    pieces, paths = work
    table, broken = rows_of(pieces, schema)
    attached = table.clear()
    if known_ids is None:
        _check_have_text(pieces, schema)
    else:
        _check_known(pieces, schema, known_ids)
        is_attached = only_give_fields(table, schema, known_ids)
        attached, table = table.filter(is_attached), table.filter(~is_attached)
    pieces.clear()  # their bytes would otherwise stay until the task ends
    if table.is_empty():
        return Read(None, attached, broken)
    return Read(tokenized_rows(table, schema, paths), attached, broken)


def retokenized(shards: Shards, docs: Array, paths: Paths) -> Tokenized:
    """A new shard of some of an index's documents."""
    texts = [text_of(shards, field).text for field in shards.fields_of(docs).tolist()]
    return _tokenized(pl.Series(texts, dtype=pl.String), pl.DataFrame(), paths)


@kernel
def _count_spellings(tokens: Array, uses: Array) -> None:
    for token in tokens:
        uses[spelling_of(token)] += 1


def reopened(pack: Pack, scratch_path: Path) -> Tokenized:
    uses = np.zeros(len(pack["capitals"]), np.int64)
    _count_spellings(pack["tokens"], uses)
    scratch, position_starts = _terms(Strings(pack, "spellings").series(), uses, pack["capitals"])
    sizes = len(position_starts) - 1, len(pack["field_hashes"])
    return Tokenized(pack, write_pack(scratch_path, scratch), *sizes)
