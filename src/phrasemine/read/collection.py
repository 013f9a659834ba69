"""A source, opened: its pieces, and what its columns mean, as judged on the first of them."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Any

import polars as pl

from phrasemine import notes
from phrasemine.errors import PhrasemineError
from phrasemine.field_names import find, named
from phrasemine.read.columns import choose_text
from phrasemine.read.documents import Schema, documents_of, note_skipped, sound_rows
from phrasemine.read.files import Reading
from phrasemine.read.ids import with_generated
from phrasemine.read.pieces import Piece, held
from phrasemine.read.plain_columns import stack
from phrasemine.read.sources import pieces_of

_SAMPLE_BYTES = 1 << 20


@dataclass(frozen=True)
class Collection:
    pieces: Iterable[Piece]
    schema: Schema


def sampled(pieces: Iterator[Piece], skip_errors: bool) -> tuple[pl.DataFrame, list[Piece]]:
    """The rows of the first pieces, and those pieces, loaded."""
    first, size = [], 0
    for piece in pieces:
        first.append(
            piece if piece.is_staged else dataclasses.replace(piece, load=held(piece.load()))
        )
        if (size := size + piece.size) >= _SAMPLE_BYTES:
            break
    return stack([sound_rows(piece, skip_errors)[0] for piece in first]), first


def _drained(pieces: list[Piece]) -> Iterator[Piece]:
    """Each is let go once it is taken."""
    while pieces:
        yield pieces.pop(0)


def _text_of(sample: pl.DataFrame, first: Piece, asked: Schema) -> list[str]:
    if first.are_files:
        return ["text"]
    return choose_text(sample, find(asked.id or "id", sample.columns), headings=not asked.split)


def _matched(
    origins: Iterable[Iterator[Piece]], schema: Schema, asked: Schema, fields: Sequence[str] = ()
) -> Iterator[Piece]:
    """The later files' pieces. One that has its text under another name is given the first's."""
    for pieces in origins:
        sample, first = sampled(pieces, asked.skip_errors)
        renamed = {}
        mined = schema.text if asked.text else schema.text[-1:]
        if len(sample) and not any(find(name, sample.columns) for name in mined):
            origin, columns = first[0].origin, ", ".join(sample.columns)
            try:
                if asked.text and not first[0].are_files:
                    raise PhrasemineError(f"It has no field {mined[0]!r}, only: {columns}.")
                *others, body = _text_of(sample, first[0], asked)
                if find(body, fields):  # a known field that is not text
                    raise PhrasemineError(
                        f"It has no field {mined[0]!r}. A document is replaced whole, so give its "
                        "text too."
                    )
            except PhrasemineError as error:
                raise PhrasemineError(f"{origin}: {error}") from None
            renamed = {body: schema.text[-1]}
            unmined = "".join(
                f" {name} is not mined." for name in others if not find(name, schema.text)
            )
            notes.warn(f"{origin}: the field {body} is mined as {schema.text[-1]}.{unmined}")
        yield from (dataclasses.replace(piece, renamed=renamed) for piece in chain(first, pieces))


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
        raise PhrasemineError("The source holds no documents.")
    ids = named(asked.id, sample.columns) if asked.id else find("id", sample.columns)
    mined = list(dict.fromkeys(named(name, sample.columns) for name in asked.text))
    if ids in mined or "id" in mined:
        raise PhrasemineError("The field of ids cannot also be mined as text.")
    schema = dataclasses.replace(asked, text=mined or _text_of(sample, first[0], asked), id=ids)
    return Collection(chain(_drained(passed), pieces, _matched(origins, schema, asked)), schema)


def open_addition(schema: Schema, fields: list[str], source: Iterable[Piece]) -> Collection:
    """A source to be added to a collection, whose schema is settled."""
    grouped = groupby(source, lambda piece: piece.origin)
    asked = dataclasses.replace(schema, text=[])
    return Collection(_matched((pieces for _, pieces in grouped), schema, asked, fields), schema)


def whole_table(source: Any) -> pl.DataFrame:
    return stack(
        [sound_rows(piece, False)[0] for piece in pieces_of(source, _SAMPLE_BYTES, Reading())]
    )


def identified(collection: Collection) -> Iterator[tuple[pl.Series, pl.DataFrame]]:
    """Each piece's texts and other fields, with an id for every row, for use without an index."""
    generated, rows, broken = 0, 0, []
    for piece in collection.pieces:
        texts, fields, sentences = documents_of([piece], collection.schema)
        broken += sentences
        if len(fields):
            ids, generated = with_generated(
                fields["id"], pl.repeat(True, len(fields), eager=True), generated
            )
            rows += len(fields)
            generated = max(generated, rows)  # so that they go by row, as in an index
            yield texts, fields.with_columns(ids)
    note_skipped(broken)
    if broken and collection.schema.id is None:
        notes.warn("Generated ids count only the rows that were read. Name your own with --id.")
