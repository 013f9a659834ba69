"""The documents' ids: their own, or made from their order."""

import re

import polars as pl

from phrasemine.read.documents import PARAGRAPH
from phrasemine.read.missing import trimmed
from phrasemine.read.pieces import ORIGIN, ROW
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError

GENERATED = r"^doc-([0-9]{1,18})$"
_ID_NAME = re.compile(r"(?i:[\W_]id)$|[a-z]I[dD]$")


def first_rows(table: pl.DataFrame) -> pl.Series:
    """Whether each row starts a document. Its later paragraphs do not."""
    return table[PARAGRAPH] == 1 if PARAGRAPH in table else pl.repeat(True, len(table), eager=True)


def suggest_ids(table: pl.DataFrame) -> None:
    if table["id"].count():
        return
    table = table.filter(first_rows(table))
    for column in table.drop("id"):
        if _ID_NAME.search(column.name) and column.n_unique() == column.count() == len(table) > 1:
            notes.inform(f"{column.name} looks like the documents' ids. If so, name it with `id=`.")
            return


def with_generated(table: pl.DataFrame, generated: int) -> tuple[pl.DataFrame, int]:
    """With an id for each row. `generated` is the highest number used so far, before and after."""
    own = trimmed(table["id"].cast(pl.String))
    numbers = own.str.extract(GENERATED).cast(pl.Int64).drop_nulls()
    taken = max([generated, *numbers.top_k(1)])
    if not own.has_nulls():
        return table.with_columns(own), taken
    made = "doc-" + (first_rows(table).cum_sum().cast(pl.Int64) + taken).cast(pl.String)
    return table.with_columns(own.fill_null(made)), taken + len(own)


def check_distinct(table: pl.DataFrame) -> None:
    ids = table["id"].filter(first_rows(table))
    if ids.n_unique() == len(ids):
        return
    repeated = ids.filter(ids.is_duplicated())[0]
    files = table.filter(id=repeated)[ORIGIN].drop_nulls().unique(maintain_order=True)
    where = f" in {' and '.join(files[:2])}" * (len(files) > 0)
    raise PhrasemineError(
        f"The id {repeated!r} is repeated{where}. Make the ids distinct, or name another field "
        "with `id=`."
    )


def with_origins(table: pl.DataFrame) -> pl.DataFrame:
    """With each row's file, if it has one, and its number in that file."""
    if ORIGIN not in table:
        return table.with_columns(
            pl.lit(None, pl.String).alias(ORIGIN), pl.lit(None, pl.Int64).alias(ROW)
        )
    counted = first_rows(table).cum_sum().cast(pl.Int64)
    opens_file = table[ORIGIN].ne_missing(table[ORIGIN].shift(1))
    numbers = counted + 1 - (counted * opens_file).cum_max()
    return table.with_columns(table[ROW].fill_null(numbers) if ROW in table else numbers.alias(ROW))
