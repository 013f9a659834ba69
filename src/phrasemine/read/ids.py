"""The documents' ids: their own, or made from their order."""

import polars as pl

from phrasemine.errors import PhrasemineError
from phrasemine.read.documents import PARAGRAPH
from phrasemine.read.field_types import stack, typed


def typed_fields(tables: list[pl.DataFrame]) -> pl.DataFrame:
    """The shards' fields as one typed table, whose first column is a distinct id for each row."""
    table = stack(tables)
    is_split = PARAGRAPH in table
    opens = pl.col(PARAGRAPH) == 1 if is_split else pl.repeat(True, pl.len())
    own = pl.col("id").cast(pl.String).replace("", None)
    table = table.with_columns(id=pl.coalesce(own, pl.format("doc-{}", opens.cum_sum())))
    ids = table.filter(opens)["id"]
    if ids.n_unique() < len(ids):
        raise PhrasemineError(
            f"The id {ids.filter(ids.is_duplicated())[0]!r} is repeated. "
            "Make the ids distinct, or name another field with --id."
        )
    fields = [typed(column) for column in table.drop("id", PARAGRAPH, strict=False)]
    if not is_split:
        return pl.DataFrame([table["id"], *fields])
    added = [table["id"].alias("parent"), table[PARAGRAPH].alias("paragraph")]
    paragraph_ids = table.select(id=pl.format("{}#{}", "id", PARAGRAPH)).to_series()
    return pl.DataFrame([paragraph_ids, *fields, *(new for new in added if new.name not in table)])
