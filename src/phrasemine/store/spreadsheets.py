"""CSV that no spreadsheet runs as a formula, and that reads back as the same text.

A spreadsheet takes a cell that starts with an apostrophe for text. So one goes before whatever
starts like a formula: a cell, or a part of it that another separator would make a cell. What
already has apostrophes there gets one more, so that taking one off is exact.

Other people's files have quotations such as '-' and '@home', which must stay whole. So where a
single apostrophe would read as the start of a quotation, the guard is two.
"""

import json

import polars as pl
import polars.selectors as cs

# with their full-width forms
_EQUALS = "=\uff1d"
_SIGNS = "+\\-@\uff0b\uff0d\uff20"
_AT_START = rf"'*(?:[\t\r]|\s*[{_EQUALS}{_SIGNS}])"
# Inside a cell, a list's dash and ";-)" stay as they are: they call nothing.
_INSIDE = rf"""'*[ "]*(?:[{_EQUALS}]|[{_SIGNS}](?:[^\s;)\-]|[^;\t\r\n]*[(|]))"""
_SEPARATOR = r"[;\t\r\n]"
# The rest of a quotation that opens on a sign. An apostrophe within a word does not close it.
_QUOTED_WORDS = r"[^\s';](?:[^';\t\r\n]|\w'\w)*"
_QUOTATION = rf"[{_EQUALS}{_SIGNS}](?:{_QUOTED_WORDS})?'(?:[ .,:!?)]|(?mR:$))"
# What precedes a place that is guarded, and the formula there.
_PLACES = (("^", _AT_START), (_SEPARATOR, _INSIDE))
_JOINER = "; "
_JSON_STRING = r'"(?:[^"\\\x00-\x1f]|\\["\\bfnrt]|\\u00[01][0-9a-f])*"'
_JSON_LIST = rf"^\[(?:{_JSON_STRING}(?:, ?{_JSON_STRING})*)?\]$"


def _guarded(cells: pl.Expr) -> pl.Expr:
    for before, formula in _PLACES:
        cells = cells.str.replace_all(f"({before})('*{_QUOTATION}|{formula})", "${1}'${2}")
        cells = cells.str.replace_all(f"({before})('+{_QUOTATION})", "${1}'${2}")
    return cells


def unguarded(cells: pl.Series) -> pl.Series:
    for before, formula in reversed(_PLACES):
        forms = f"''('*{_QUOTATION})|('{_QUOTATION})|'({formula})"  # the first that fits counts
        cells = cells.str.replace_all(f"({before})(?:{forms})", "${1}${2}${3}${4}")
    return cells


def show_lists(cells: pl.Series) -> bool:
    """Whether some cells are JSON lists, and no others are in brackets."""
    bracketed = cells.filter(cells.str.starts_with("["))
    return len(bracketed) > 0 and bracketed.str.contains(_JSON_LIST).all()


def lists_of(cells: pl.Series) -> pl.Series:
    """The lists that `csv_text` wrote as these cells."""
    is_json = cells.str.contains(_JSON_LIST).fill_null(False)
    arrays = cells.set(~is_json, None).str.json_decode(pl.List(pl.String))
    return arrays.zip_with(is_json, cells.str.split(_JOINER))


def _exactly_joined(lists: pl.Series) -> pl.Series:
    """As JSON where joining the items would not read back as the same list."""
    lists = lists.list.drop_nulls()
    cells = lists.list.join(_JOINER)
    read_back = lists_of(cells.str.strip_chars().replace("", None))
    rows = (read_back.ne_missing(lists) | cells.str.starts_with("[")).arg_true()
    arrays = [json.dumps(items, ensure_ascii=False) for items in lists.gather(rows).to_list()]
    return cells.scatter(rows, pl.Series(arrays, dtype=pl.String))


def _written(cells: pl.Expr) -> pl.Expr:
    """Polars would leave a first space, a semicolon or a tab unquoted, for a reader to drop."""
    cells = _guarded(cells)
    quoted = '"' + cells.str.replace_all('"', '""', literal=True) + '"'
    return pl.when(cells.str.contains(r'^$|^\s|[,;\t"\r\n]')).then(quoted).otherwise(cells)


def with_joined_lists(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(cs.list().cast(pl.List(pl.String)).list.join(_JOINER))


def csv_text(table: pl.DataFrame) -> str:
    header = pl.select(_written(pl.lit(pl.Series(table.columns)))).to_series().str.join(",").item()
    lists = table.select(cs.list().cast(pl.List(pl.String)))
    are_documents = "id" in table  # these may be added again; other results are only for reading
    table = table.with_columns(
        _exactly_joined(column) if are_documents else column.list.join(_JOINER) for column in lists
    )
    table = table.with_columns(_written(pl.col(pl.String)).name.keep())
    rows = table.write_csv(
        include_header=False, quote_style="never", datetime_format="%Y-%m-%d %H:%M:%S%.f"
    )
    return f"{header}\n{rows}"
