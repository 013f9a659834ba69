"""CSV that no spreadsheet runs as a formula, and that reads back as the same text.

A spreadsheet takes a cell that starts with an apostrophe for text. So one goes before whatever
starts like a formula: a cell, or a part of it that another separator would make a cell. What
already has apostrophes there gets one more, so that taking one off is exact.
"""

import polars as pl
import polars.selectors as cs

# with their full-width forms
_EQUALS = "=\uff1d"
_SIGNS = "+\\-@\uff0b\uff0d\uff20"
_AT_START = rf"'*(?:[\t\r]|\s*[{_EQUALS}{_SIGNS}])"
# Inside a cell, a list's dash and ";-)" stay as they are: they call nothing.
_INSIDE = rf"""'*[ "]*(?:[{_EQUALS}]|[{_SIGNS}](?:[^\s;)\-]|[^;\t\r\n]*[(|]))"""
_SEPARATOR = r"[;\t\r\n]"


def _guarded(cells: pl.Expr) -> pl.Expr:
    cells = cells.str.replace(f"^({_AT_START})", "'${1}")
    return cells.str.replace_all(f"({_SEPARATOR})({_INSIDE})", "${1}'${2}")


def unguarded(cells: pl.Series) -> pl.Series:
    cells = cells.str.replace_all(f"({_SEPARATOR})'({_INSIDE})", "${1}${2}")
    return cells.str.replace(f"^'({_AT_START})", "${1}")


def _written(cells: pl.Expr) -> pl.Expr:
    """Polars would leave a first space, a semicolon or a tab unquoted, for a reader to drop."""
    cells = _guarded(cells)
    quoted = '"' + cells.str.replace_all('"', '""', literal=True) + '"'
    return pl.when(cells.str.contains(r'^$|^\s|[,;\t"\r\n]')).then(quoted).otherwise(cells)


def with_joined_lists(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(cs.list().cast(pl.List(pl.String)).list.join("; "))


def csv_text(table: pl.DataFrame) -> str:
    header = pl.select(_written(pl.lit(pl.Series(table.columns)))).to_series().str.join(",").item()
    table = with_joined_lists(table)
    table = table.with_columns(_written(pl.col(pl.String)).name.keep())
    rows = table.write_csv(
        include_header=False, quote_style="never", datetime_format="%Y-%m-%d %H:%M:%S%.f"
    )
    return f"{header}\n{rows}"
