"""Pieces to documents: the fields to mine, and a table of the others."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from phrasemine.errors import PhrasemineError
from phrasemine.field_names import find
from phrasemine.read.field_types import as_text, plain_columns, stack
from phrasemine.read.pieces import Piece

PARAGRAPH = "\0paragraph"  # a column that lives only until ids are made
_BLANK_LINE = r"\n[^\S\n]*\n|\r\r|\u2029|(?i:(?:<br ?/?>\s*){2,}|</p>)"
_CUT = "\0\0\0"


@dataclass(frozen=True)
class Layout:
    """What a collection's columns mean."""

    text: list[str]
    id: str | None
    split: str | None

    def settings(self) -> dict[str, Any]:
        return {"text": self.text, "id": self.id, "split": self.split}


def _arranged(piece: Piece, layout: Layout) -> pl.DataFrame:
    """A piece's rows, with the text and id under the layout's names."""
    table = plain_columns(piece.load())
    found = {name: find(name, table.columns) for name in layout.text}
    if table.is_empty():
        return table.clear()
    if not any(found.values()):
        raise PhrasemineError(
            f"Some rows of {piece.origin} have no field {' or '.join(map(repr, layout.text))}, "
            f"only: {', '.join(table.columns)}."
        )
    ids = find(layout.id or "id", table.columns)
    if ids != "id" and "id" in table:  # the user chose other ids, so these need another name
        table = table.rename({"id": "source_id"})
    table = table.rename({column: name for name, column in found.items() if column})
    texts = [as_text(table[name], "\n\n") for name in layout.text if name in table]
    table = table.with_columns(*texts, id=as_text(table[ids]) if ids else pl.lit(None, pl.String))
    return table.drop(ids) if ids and ids != "id" and ids.casefold() == "id" else table


def _paragraphs(text: pl.Expr) -> pl.Expr:
    # With no blank line, and lines too long to have been wrapped, each line is a paragraph.
    by_lines = ~text.str.strip_chars().str.contains(_BLANK_LINE) & text.str.contains(r"[^\n]{200}")
    cut = pl.when(by_lines).then(text.str.replace_all("\n", _CUT, literal=True))
    parts = cut.otherwise(text.str.replace_all(_BLANK_LINE, _CUT)).str.split(_CUT)
    stripped = pl.element().str.strip_chars()
    return parts.list.eval(stripped.filter(stripped != ""))


def _split(table: pl.DataFrame, text: list[str]) -> pl.DataFrame:
    """A row for each paragraph of each text field. A row with no text stays, as one."""
    table = table.with_row_index("\0row")
    parts = [
        table.with_columns(_paragraphs(pl.col(name)))
        .filter(pl.col(name).list.len() > 0)
        .drop(other for other in text if other != name)
        .explode(name)
        for name in text
    ]
    rows = pl.concat(parts, how="diagonal")
    rows = pl.concat([rows, table.join(rows, on="\0row", how="anti")], how="diagonal")
    number = pl.int_range(1, pl.len() + 1).over("\0row").alias(PARAGRAPH)
    return rows.sort("\0row", maintain_order=True).with_columns(number).drop("\0row")


def documents_of(pieces: list[Piece], layout: Layout) -> tuple[pl.Series, pl.DataFrame]:
    """Each document's text fields, one after another, and a row of its other fields."""
    table = stack([_arranged(piece, layout) for piece in pieces])
    if table.is_empty():
        return pl.Series(dtype=pl.String), table
    missing = [pl.lit(None, pl.String).alias(name) for name in layout.text if name not in table]
    table = table.with_columns(missing)
    if layout.split:
        table = _split(table, layout.text)
    texts = table[layout.text[0]]
    if len(layout.text) > 1:
        texts = table.select(pl.concat_list(layout.text).explode()).to_series()
    return texts.fill_null(""), table.drop(layout.text)
