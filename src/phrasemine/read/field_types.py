"""A column's type: the narrowest that all of its values fit."""

import re

import polars as pl

from phrasemine.read import missing
from phrasemine.read.dates import counted_dates, dates_of, look_like_dates
from phrasemine.read.numbers import numbers_of
from phrasemine.read.zones import unknown_zone
from phrasemine.runtime import notes

# A number in a field of such a name may be a date. "sent" and "sales to date" are as often counts.
_DATE_NAME = re.compile(r"(?<!\bto )\b(date|datum|fecha)\b|^(day|when|created|updated)$")
_TIME_NAME = re.compile(r"\b(time|timestamp|datetime|created|updated|posted|published)\b| (at|on)$")
_VALUE_START = r"^(\w+\W{1,2}){0,2}\W?\d.{0,60}$"


def _parsed(
    texts: pl.Series, order: str | None, decimal: str | None, is_named: bool
) -> pl.Series | None:
    """As numbers or as dates, if they all are."""
    # A glance at a hundred values rules most columns out.
    glance = missing.only_values(texts.drop_nulls().head(100)).drop_nulls()
    if not is_named and 2 * glance.str.contains(_VALUE_START).sum() < len(glance):
        return None
    values = missing.only_values(texts)
    if not values.count():
        return None
    if (numbers := numbers_of(values, decimal)) is not None:
        return numbers
    looks = look_like_dates(values)
    if not (looks.all() or (is_named and looks.any())):
        return None
    dates = dates_of(values, order, is_named)
    failed = values.filter(dates.is_null()).drop_nulls()
    if len(failed) > 0 and (is_named or len(failed) <= dates.count()):
        notes.warn(f"The field {texts.name} is kept as text, since {failed[0][:60]!r} is no date.")
    if len(failed) > 0:
        return None
    if zone := unknown_zone(values):
        notes.warn(
            f"The field {texts.name} is kept as text: it has times of several zones, and the "
            f"offset of {zone} is not known. To have dates, write it as a number, such as +05:30."
        )
        return None
    return dates


def note_placeholders(texts: pl.Series) -> None:
    if len(placeholders := texts.filter(missing.is_placeholder(texts))):
        notes.warn(
            f"In the field {texts.name}, {placeholders[0]!r} and its like count as no value, in "
            f"{notes.plural(len(placeholders), 'row')}."
        )


def without_midnights(column: pl.Series) -> pl.Series:
    if column.dtype == pl.Datetime and (column == column.dt.truncate("1d")).all():
        return column.dt.date()
    return column


def typed(column: pl.Series, order: str | None = None, decimal: str | None = None) -> pl.Series:
    """The order of dates and the decimal mark settle what the column leaves open."""
    if column.dtype == pl.List:
        return column
    name = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", column.name).lower().strip()
    is_date = bool(_DATE_NAME.search(name))
    is_named = is_date or bool(_TIME_NAME.search(name))
    if column.dtype in (pl.String, pl.Null):
        texts = missing.trimmed(column)
        parsed = _parsed(texts, order, decimal, is_named or name == "sent")
        if parsed is None:
            return missing.as_category(texts)
        note_placeholders(texts)
        column = parsed
    if is_named and column.dtype.is_numeric() and column.count():
        first = column.drop_nulls()[0]
        column = counted_dates(column, serials=is_date)
        if column.dtype.is_temporal():
            shown = column.drop_nulls()[0]
            notes.inform(f"In the field {column.name}, {first} is read as {shown}.")
    return without_midnights(column)
