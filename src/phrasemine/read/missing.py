"""The ways in which a cell says that it has no value."""

import polars as pl

from phrasemine.read.plain_columns import as_text

# As R, pandas, databases and spreadsheets write it. No person types these as an answer.
_MARKERS = ["NA", "<NA>", "NULL", "NaN", "NaT", "#N/A"]
_NO_VALUE = [*map(str.lower, _MARKERS), "n/a"]
# Among numbers or dates these are missing too, but they say something, so `export` keeps them.
_PLACEHOLDERS = ["none", "-", "--", "?", "unknown", "tbd", "tba", "tbc", "pending"]
_PLACEHOLDERS += ["#div/0!", "#value!", "#ref!", "#name?", "#num!"]


def trimmed(column: pl.Series) -> pl.Series:
    """As text without outer spaces; null where that leaves nothing."""
    return as_text(column).str.strip_chars().replace("", None)


def says_nothing(texts: pl.Series) -> pl.Series:
    return texts.str.to_lowercase().is_in(_NO_VALUE).fill_null(True)


def is_placeholder(texts: pl.Series) -> pl.Series:
    return texts.str.to_lowercase().is_in(_PLACEHOLDERS).fill_null(False)


def only_values(texts: pl.Series) -> pl.Series:
    """For a column of numbers or dates."""
    return texts.set(says_nothing(texts) | is_placeholder(texts), None)


def as_category(texts: pl.Series) -> pl.Series:
    """Without the markers. Among codes such as EU and APAC, NA is a code like the others."""
    is_marker = texts.is_in(_MARKERS).fill_null(False)
    if not is_marker.any():
        return texts
    others = texts.filter(~is_marker).drop_nulls()
    is_code = others.str.contains("^[A-Z]{2,5}$") & ~others.is_in(["TRUE", "FALSE", "YES"])
    if 2 * is_code.sum() > len(others):
        is_marker &= texts.ne_missing("NA")
    return texts.set(is_marker, None)
