"""`predict`: a saved classifier on new documents."""

from typing import Any

import polars as pl

from phrasemine.learning.classifier import Classifier
from phrasemine.read.collection import open_addition, open_collection
from phrasemine.read.documents import Schema, documents_of
from phrasemine.read.files import Reading
from phrasemine.read.sources import pieces_of

_PIECE_BYTES = 16 << 20


def predict(classifier: Classifier, source: Any, asked: Schema) -> pl.DataFrame:
    """The text is in the fields that were trained on, unless `asked` names others."""
    pieces = pieces_of(source, _PIECE_BYTES, Reading())
    collection = (
        open_collection(asked, pieces)
        if asked.text
        else open_addition(Schema(classifier.text_fields, asked.id, None), [], pieces)
    )
    tables = [
        classifier.verdicts(classifier.columns.in_texts(pl.Series(dtype=pl.String)))[
            0
        ].insert_column(0, pl.Series("id", dtype=pl.String))
    ]
    for piece in collection.pieces:
        texts, fields, _ = documents_of([piece], collection.schema)
        if len(fields):
            counts = classifier.columns.in_texts(texts, len(collection.schema.text))
            tables.append(
                classifier.verdicts(counts)[0].insert_column(0, fields["id"].cast(pl.String))
            )
    return pl.concat(tables).with_columns(
        pl.col("id").fill_null(pl.format("doc-{}", pl.int_range(1, pl.len() + 1)))
    )
