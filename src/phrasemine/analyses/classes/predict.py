"""`predict`: a saved classifier on new documents."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from phrasemine.analyses.classes.classifier import Classifier
from phrasemine.read.collection import identified, open_addition, open_collection, sampled
from phrasemine.read.documents import Schema
from phrasemine.read.files import ReadOptions
from phrasemine.read.pieces import Piece
from phrasemine.read.sources import pieces_of
from phrasemine.store.field_names import named
from phrasemine.vectors.documents import meanings_of_fields

_PIECE_BYTES = 16 << 20


def _with_ids(pieces: Iterator[Piece], name: str, skip_errors: bool) -> Iterator[Piece]:
    """The same pieces, once the first is seen to have the field that was named."""
    sample, first = sampled(pieces, skip_errors)
    if len(sample):
        named(name, sample.columns)
    return itertools.chain(first, pieces)


def predict(
    classifier: Classifier, source: Any, asked: Schema, reading: ReadOptions
) -> pl.DataFrame:
    """The text is in the fields that were trained on, unless `asked` names others."""
    pieces = pieces_of(source, _PIECE_BYTES, reading)
    if asked.text:
        collection = open_collection(asked, pieces)
    else:
        pieces = _with_ids(pieces, asked.id, asked.skip_errors) if asked.id else pieces
        collection = open_addition(replace(asked, text=classifier.text_fields), None, pieces)

    def labelled(texts: pl.Series, ids: pl.Series) -> pl.DataFrame:
        per_doc = len(collection.schema.text)
        counts = classifier.columns.in_texts(texts, per_doc)
        table, _, _ = classifier.verdicts(
            counts, lambda meaning: meanings_of_fields(meaning, texts, per_doc)
        )
        return table.insert_column(0, ids)

    tables = [labelled(texts, fields["id"]) for texts, fields in identified(collection)]
    nothing = pl.Series("id", dtype=pl.String)
    return pl.concat(tables) if tables else labelled(nothing, nothing)
