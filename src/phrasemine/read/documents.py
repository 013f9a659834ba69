"""Pieces to documents: the fields to mine, and a table of the others."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from phrasemine.read.dates import DATE_ORDERS
from phrasemine.read.files import TooLargeError
from phrasemine.read.numbers import DECIMAL_MARKS
from phrasemine.read.pieces import BROKEN, Piece
from phrasemine.read.plain_columns import as_text, nulls, stack
from phrasemine.runtime import limits, notes
from phrasemine.runtime.errors import PhrasemineError, about, unknown
from phrasemine.store.field_names import find, unused

PARAGRAPH = "\0paragraph"  # a column that lives only until ids are made
_BLANK_LINE = r"\n[^\S\n]*\n|\r\r|\u2029|(?i:(?:<br ?/?>\s*){2,}|</p>)"
_STORED = ("text", "id", "split", "date_order", "decimal")
_CUT = "\0\0\0"


@dataclass(frozen=True)
class Schema:
    """What a collection's columns mean, and how to take its rows."""

    text: list[str]
    id: str | None
    split: str | None
    date_order: str | None = None
    decimal: str | None = None
    skip_errors: bool = False

    def __post_init__(self) -> None:
        if self.split not in (None, "paragraph"):
            raise unknown("way to split", str(self.split), ["paragraph"])
        if self.date_order not in (None, *DATE_ORDERS):
            raise unknown("order of dates", str(self.date_order), DATE_ORDERS)

        if self.decimal not in (None, *DECIMAL_MARKS):
            raise PhrasemineError(f"The decimal mark is '.' or ',', not {self.decimal!r}.")

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _STORED}

    @classmethod
    def of(cls, settings: dict[str, Any]) -> Schema:
        return cls(**{name: settings[name] for name in _STORED})


def sound_rows(piece: Piece, skip_errors: bool) -> tuple[pl.DataFrame, list[str]]:
    """A piece's sound rows, and a sentence for each broken one."""
    with about(piece.origin):
        table = stack([piece.load()])
    if BROKEN not in table:
        return table, []
    broken = table[BROKEN].drop_nulls().to_list()
    if broken and not skip_errors:
        raise PhrasemineError(
            f"{broken[0]} Mend it, or pass `skip_errors=True` to leave such rows out."
        )
    return table.filter(pl.col(BROKEN).is_null()).drop(BROKEN), broken


def note_skipped(broken: list[str]) -> None:
    if broken:
        heading = f"Skipped {notes.plural(len(broken), 'broken row')}:"
        notes.warn("\n  ".join([heading, *broken[:20]]))


def _arranged(table: pl.DataFrame, piece: Piece, schema: Schema) -> pl.DataFrame:
    """A piece's rows, with the text and id under the schema's names."""
    table = table.rename(piece.renamed, strict=False)
    shared = {name: pl.lit(v) for name, v in piece.shared.items() if not find(name, table.columns)}
    ids = find(schema.id or "id", table.columns) or ("id" if piece.are_files else None)
    # If the user chose other ids, these need another name; but an export has the same twice.
    if ids != "id" and "id" in table and not (ids and table["id"].equals(table[ids])):
        table = table.rename({"id": unused("source_id", table.columns)})
    found = {column: name for name in schema.text if (column := find(name, table.columns))}
    texts = [as_text(table[column], "\n\n").alias(name) for column, name in found.items()]
    if piece.blank:
        texts = [text.replace(piece.blank, "") for text in texts]
    if any((text.str.len_bytes() > limits.DOCUMENT_BYTES).any() for text in texts):
        raise TooLargeError(f"A document in {piece.origin}", limits.DOCUMENT_BYTES)
    own = as_text(table[ids]) if ids else pl.lit(None, pl.String)
    table = table.with_columns(*texts, id=own, **shared)
    replaced = [name for name in (*found, ids) if name and name not in (*schema.text, "id")]
    return table.drop(name for name in replaced if name in found or name.casefold() == "id")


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


def rows_of(pieces: list[Piece], schema: Schema) -> tuple[pl.DataFrame, list[str]]:
    """The sound rows, with a column for the id and each text field; and the broken rows."""
    loaded = [(piece, *sound_rows(piece, schema.skip_errors)) for piece in pieces]
    table = stack([_arranged(rows, piece, schema) for piece, rows, _ in loaded if len(rows)])
    broken = [sentence for _, _, sentences in loaded for sentence in sentences]
    absent = [name for name in ("id", *schema.text) if name not in table]
    return table.with_columns(nulls(len(table), pl.String()).alias(name) for name in absent), broken


def only_give_fields(table: pl.DataFrame, schema: Schema, known_ids: pl.Series) -> pl.Series:
    """Whether each row names a known document and brings no text for it, or only its title."""
    is_known = pl.col("id").str.strip_chars().is_in(known_ids.implode()).fill_null(False)
    is_blank = pl.col(schema.text[-1]).fill_null("").str.strip_chars() == ""
    return table.select(is_known & is_blank).to_series()


def documents_of(table: pl.DataFrame, schema: Schema) -> tuple[pl.Series, pl.DataFrame]:
    """Each document's text fields, one after another; and its other fields."""
    if schema.split:
        table = _split(table, schema.text)
    texts = table[schema.text[0]]
    if len(schema.text) > 1:
        texts = table.select(pl.concat_list(schema.text).explode()).to_series()
    return texts.fill_null(""), table.drop(schema.text)
