"""A source, opened: its pieces, and what its columns mean, as judged on the first of them."""

import dataclasses
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Any

import polars as pl

from phrasemine.read.columns import choose_text, has_text, usual_body
from phrasemine.read.documents import Schema, documents_of, note_skipped, rows_of, sound_rows
from phrasemine.read.files import ReadOptions
from phrasemine.read.ids import with_generated
from phrasemine.read.missing import trimmed
from phrasemine.read.pieces import ORIGIN, ROW, Piece, held
from phrasemine.read.plain_columns import stack
from phrasemine.read.sources import pieces_of
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError, about
from phrasemine.store.field_names import find, find_any, named

_SAMPLE_BYTES = 1 << 20


@dataclass(frozen=True)
class Collection:
    pieces: Iterable[Piece]
    schema: Schema


@dataclass(frozen=True)
class Known:
    """What the index has that a source is added to."""

    ids: pl.Series
    fields: list[str]


def sampled(pieces: Iterator[Piece], skip_errors: bool) -> tuple[pl.DataFrame, list[Piece]]:
    """The rows of the first pieces, and those pieces, loaded."""
    first, size = [], 0
    for piece in pieces:
        first.append(
            piece if piece.is_staged else dataclasses.replace(piece, load=held(piece.load()))
        )
        if (size := size + piece.size) >= _SAMPLE_BYTES:
            break
    sample = stack([sound_rows(piece, skip_errors)[0] for piece in first])
    return sample.drop(ORIGIN, ROW, strict=False), first


def _drained(pieces: list[Piece]) -> Iterator[Piece]:
    """Each is let go once it is taken."""
    while pieces:
        yield pieces.pop(0)


def _text_of(sample: pl.DataFrame, first: Piece, asked: Schema) -> list[str]:
    if first.are_files:
        return ["text"]
    with about(first.origin):
        return choose_text(sample, find(asked.id or "id", sample.columns), headings=not asked.split)


def _renamed_text(
    sample: pl.DataFrame, first: Piece, schema: Schema, asked: Schema
) -> dict[str, str]:
    """For a later file that lacks the first one's text field: the column to take its place."""
    if asked.text and not first.are_files:
        raise PhrasemineError(
            f"{first.origin} has no field {schema.text[0]!r}, only: {', '.join(sample.columns)}."
        )
    *others, body = _text_of(sample, first, asked)
    unmined = "".join(f" {name} is not mined." for name in others if not find(name, schema.text))
    notes.warn(f"{first.origin}: the field {body} is mined as {schema.text[-1]}.{unmined}")
    return {body: schema.text[-1]}


def _brings_only_fields(sample: pl.DataFrame, origin: str, schema: Schema, known: Known) -> bool:
    """For a table without the text field. No column that is only guessed replaces a text."""
    text = schema.text[-1]
    id_column = find(schema.id or "id", sample.columns)
    new_columns = [name for name in sample.columns if not find(name, [*known.fields, *schema.text])]
    candidates = sample.select(name for name in new_columns if name != id_column)
    ids = trimmed(sample[id_column]) if id_column else pl.Series([None], dtype=pl.String)
    is_known = ids.is_in(known.ids.implode()).fill_null(False)
    if is_known.any() and (body := usual_body(candidates.columns)):
        raise PhrasemineError(
            f"{origin} has ids of the index, and no field {text!r}. If {body} is the documents' "
            f"text, name it {text}; if it is a field to give them, name it something else."
        )
    if is_known.any():
        return True
    if has_text(candidates) or (not id_column and candidates.width):
        return False
    unknown_id = f", and no document has its id {ids[0]!r}" * bool(id_column)
    raise PhrasemineError(f"{origin} has no field {text!r}{unknown_id}.")


def _matched(
    origins: Iterable[Iterator[Piece]], schema: Schema, asked: Schema, known: Known | None = None
) -> Iterator[Piece]:
    """The later files' pieces. One that has its text under another name is given the first's."""
    mined = schema.text if asked.text else schema.text[-1:]
    for pieces in origins:
        sample, first = sampled(pieces, asked.skip_errors)
        changes: dict[str, Any] = {}
        if len(sample) and not find_any(mined, sample.columns):
            is_table = not first[0].are_files
            if known and is_table and _brings_only_fields(sample, first[0].origin, schema, known):
                changes = {"only_fields": True}
            else:
                changes = {"renamed": _renamed_text(sample, first[0], schema, asked)}
        yield from (dataclasses.replace(piece, **changes) for piece in chain(first, pieces))


def open_collection(asked: Schema, source: Iterable[Piece]) -> Collection:
    """`asked` has the user's choices, with no text fields if those are to be chosen."""
    grouped = groupby(source, lambda piece: piece.origin)
    origins = (pieces for _, pieces in grouped)
    passed = list[Piece]()
    for pieces in origins:
        sample, first = sampled(pieces, asked.skip_errors)
        passed += first
        if len(sample):
            break
    else:
        raise PhrasemineError(f"{passed[0].origin if passed else 'The source'} holds no documents.")
    with about(first[0].origin):
        ids = named(asked.id, sample.columns) if asked.id else find("id", sample.columns)
        mined = list(dict.fromkeys(named(name, sample.columns) for name in asked.text))
    if ids in mined or "id" in mined:
        raise PhrasemineError("The field of ids cannot also be mined as text.")
    schema = dataclasses.replace(asked, text=mined or _text_of(sample, first[0], asked), id=ids)
    return Collection(chain(_drained(passed), pieces, _matched(origins, schema, asked)), schema)


def open_addition(schema: Schema, known: Known | None, source: Iterable[Piece]) -> Collection:
    """A source to be added to a collection, whose schema is settled."""
    grouped = groupby(source, lambda piece: piece.origin)
    asked = dataclasses.replace(schema, text=[])
    return Collection(_matched((pieces for _, pieces in grouped), schema, asked, known), schema)


def whole_table(source: Any, reading: ReadOptions | None = None) -> pl.DataFrame:
    pieces = pieces_of(source, _SAMPLE_BYTES, reading or ReadOptions())
    return stack([sound_rows(piece, False)[0] for piece in pieces])


def identified(collection: Collection) -> Iterator[tuple[pl.Series, pl.DataFrame]]:
    """Each piece's texts and other fields, with an id for every row, for use without an index."""
    generated = 0
    rows = 0
    broken = []
    for piece in collection.pieces:
        table, sentences = rows_of([piece], collection.schema)
        broken += sentences
        if len(table):
            texts, fields = documents_of(table, collection.schema)
            fields, generated = with_generated(fields.drop(ORIGIN, ROW, strict=False), generated)
            rows += len(fields)
            generated = max(generated, rows)  # so that they go by row, as in an index
            yield texts, fields
    note_skipped(broken)
    if broken and collection.schema.id is None:
        notes.warn("Generated ids count only the rows that were read. Name your own with `id=`.")
