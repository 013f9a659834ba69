"""The documents' ids: their own, or made from their order."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl

from phrasemine import notes
from phrasemine.errors import PhrasemineError
from phrasemine.field_names import find, unused
from phrasemine.read.documents import PARAGRAPH
from phrasemine.read.field_types import as_category, convention_of, typed
from phrasemine.read.plain_columns import stack

_ID_NAME = re.compile(r"(?i:[\W_]id)$|[a-z]I[dD]$")


class Fields(NamedTuple):
    table: pl.DataFrame  # its first column is a distinct id for each row
    generated: int  # no id of the form doc-N has had a higher number
    conventions: dict[str, str]  # the decimal mark or date order that each field has shown


def _suggest_ids(table: pl.DataFrame) -> None:
    for column in table.drop("id"):
        if _ID_NAME.search(column.name) and column.n_unique() == column.count() == len(table) > 1:
            notes.inform(f"{column.name} looks like the documents' ids. If so, name it with --id.")
            return


def with_generated(ids: pl.Series, opens: pl.Series, generated: int) -> tuple[pl.Series, int]:
    """Ids with their gaps filled, and the new `generated`. A row that `opens` starts a document."""
    own = ids.cast(pl.String).str.strip_chars().replace("", None)
    numbers = own.str.extract(r"^doc-([0-9]{1,18})$").cast(pl.Int64).drop_nulls()
    taken = max([generated, *numbers.top_k(1)])
    made = "doc-" + (opens.cum_sum().cast(pl.Int64) + taken).cast(pl.String)
    return own.fill_null(made), taken + len(own) if own.has_nulls() else taken


def typed_fields(
    tables: list[pl.DataFrame],
    date_order: str | None,
    generated: int = 0,
    categories: Sequence[str] = (),
    conventions: Mapping[str, str] | None = None,
) -> Fields:
    """The shards' fields as one typed table. Some may be known to be categories."""
    table = stack(tables)
    is_split = PARAGRAPH in table
    opens = table[PARAGRAPH] == 1 if is_split else pl.repeat(True, len(table), eager=True)
    if conventions is None and not table["id"].count():  # a new index
        _suggest_ids(table.filter(opens))
    ids, generated = with_generated(table["id"], opens, generated)
    table = table.with_columns(ids)
    ids = table.filter(opens)["id"]
    if ids.n_unique() < len(ids):
        raise PhrasemineError(
            f"The id {ids.filter(ids.is_duplicated())[0]!r} is repeated. "
            "Make the ids distinct, or name another field with --id."
        )
    fields, known = [], dict(conventions or {})
    for column in table.drop("id", PARAGRAPH, strict=False):
        name = find(column.name, known) or column.name
        before = known.get(name)
        convention = before if before in (".", ",") else date_order or before
        fields.append(as_category(column) if find(name, categories) else typed(column, convention))
        if (shown := convention_of(column, fields[-1])) and known.setdefault(name, shown) != shown:
            notes.warn(
                f"In the field {name}, these values are written with {shown!r}, and the earlier "
                f"ones were read with {before!r}. If that was wrong, index them all again."
            )
    fields = [field for field in fields if field.count() or not field.name.startswith("column_")]
    if not is_split:
        return Fields(pl.DataFrame([table["id"], *fields]), generated, known)
    added = (("parent", table["id"]), ("paragraph", table[PARAGRAPH].cast(pl.Int64)))
    fields += [column.alias(unused(name, table.columns)) for name, column in added]
    ids = table.select(id=pl.format("{}#{}", "id", PARAGRAPH)).to_series()
    return Fields(pl.DataFrame([ids, *fields]), generated, known)
