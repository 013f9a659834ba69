"""The documents' ids: their own, or made from their order."""

import polars as pl

from phrasemine.errors import PhrasemineError
from phrasemine.field_names import unused
from phrasemine.read.documents import PARAGRAPH
from phrasemine.read.field_types import typed
from phrasemine.read.plain_columns import stack


def typed_fields(tables: list[pl.DataFrame], date_order: str | None) -> pl.DataFrame:
    """The shards' fields as one typed table, whose first column is a distinct id for each row."""
    table = stack(tables)
    is_split = PARAGRAPH in table
    opens = pl.col(PARAGRAPH) == 1 if is_split else pl.repeat(True, pl.len())
    own = table["id"].cast(pl.String).str.strip_chars().replace("", None)
    taken = own.str.extract(r"^doc-([0-9]{1,18})$").cast(pl.Int64).fill_null(0).max()
    generated = pl.format("doc-{}", opens.cum_sum().cast(pl.Int64) + pl.lit(taken))
    table = table.with_columns(id=pl.coalesce(own, generated))
    ids = table.filter(opens)["id"]
    if ids.n_unique() < len(ids):
        raise PhrasemineError(
            f"The id {ids.filter(ids.is_duplicated())[0]!r} is repeated. "
            "Make the ids distinct, or name another field with --id."
        )
    fields = [typed(column, date_order) for column in table.drop("id", PARAGRAPH, strict=False)]
    fields = [field for field in fields if field.count() or not field.name.startswith("column_")]
    if not is_split:
        return pl.DataFrame([table["id"], *fields])
    added = (("parent", table["id"]), ("paragraph", table[PARAGRAPH].cast(pl.Int64)))
    fields += [column.alias(unused(name, table.columns)) for name, column in added]
    return pl.DataFrame([table.select(id=pl.format("{}#{}", "id", PARAGRAPH)).to_series(), *fields])
