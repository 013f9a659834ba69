"""Time zones. A field's times stay on their writers' clock if that is one place's, or go to UTC."""

import polars as pl

_HOURS = {"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_HOURS |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_CLOCK = r"(?P<clock>[T ,][0-9]{1,2}[:.][0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?: ?(?i:[ap]m))?)"
_OFFSET = r"(?:UTC|GMT)?(?P<sign>[+-])(?P<hours>[0-9]{1,2}):?(?P<minutes>[0-9]{2})?"
_ZONE = rf"{_CLOCK} ?(?:{_OFFSET}|(?P<name>{'|'.join(_HOURS)}))(?P<rest> .*)?$"
_SUMMER_MINUTES = 60


def without_zones(texts: pl.Series) -> pl.Series:
    return texts.str.replace(_ZONE, "${clock}${rest}")


def _offsets(written: pl.Series) -> pl.Series:
    """Each time's minutes ahead of UTC; null where it names no zone."""
    parts = written.str.extract_groups(_ZONE).struct.unnest()
    size = 60 * pl.col("hours").cast(pl.Int32) + pl.col("minutes").cast(pl.Int32).fill_null(0)
    given = pl.when(pl.col("sign") == "-").then(-size).otherwise(size)
    named = 60 * pl.col("name").replace_strict(_HOURS, default=None, return_dtype=pl.Int32)
    return parts.select(given.fill_null(named)).to_series()


def ahead_of_field(written: pl.Series) -> pl.Series | None:
    """How far each time as written is ahead of the field's clock; None if all are on it."""
    offsets = _offsets(written)
    known = offsets.drop_nulls().unique().sort()
    if known.is_empty() or known[-1] - known[0] <= _SUMMER_MINUTES:
        return None
    return pl.select(pl.duration(minutes=pl.lit(offsets).fill_null(0))).to_series()
