"""The numbers and dates that cells spell. A type is settled over a whole column."""

import re
import warnings
from datetime import datetime

import polars as pl

from phrasemine import notes
from phrasemine.errors import PhrasemineError
from phrasemine.read.plain_columns import as_text

DATE_ORDERS = ("dmy", "mdy", "ymd")
_MISSING = ["n/a", "na", "#n/a", "null", "none", "nan", "nat", "-", "?", "unknown"]
_MISSING += ["#div/0!", "#value!", "#ref!", "#name?", "#num!"]
_UNIT = r"^\p{Sc} ?| ?[\p{Sc}%]$"
_WHOLE = r"-?(?:0|[1-9][0-9]{0,14})"  # not 007, and not so long that it would be rounded
# Each way to write numbers: its pattern, and its decimal mark.
_NUMBERS = (
    (rf"(?:{_WHOLE}|-?[1-9][0-9]{{0,2}}(?:[, '\u00a0\u202f][0-9]{{3}})+|-?)(?:\.[0-9]+)?", "."),
    (rf"(?:{_WHOLE}|-?[1-9][0-9]{{0,2}}(?:[. '\u00a0\u202f][0-9]{{3}})+)(?:,[0-9]+)?", ","),
)
_TIME = (
    r"(?:[T ,]+(?P<h>[0-9]{1,2})[:.](?P<min>[0-9]{2})(?::(?P<s>[0-9]{2})(?P<f>\.[0-9]+)?)?"
    r" ?(?P<half>(?i:[ap]m))? ?(?:Z|UTC|GMT|[+-][0-9]{2}(?::?[0-9]{2})?)?)?$"
)
_YEAR_FIRST = r"^(?P<y>[0-9]{4})[-/.](?P<a>[0-9]{1,2})[-/.](?P<b>[0-9]{1,2})" + _TIME
_YEAR_LAST = r"^(?P<a>[0-9]{1,2})[-/.] ?(?P<b>[0-9]{1,2})[-/.] ?(?P<y>[0-9]{4}|[0-9]{2})" + _TIME
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_WITH_MONTH = rf"(?i)^[\w ,.:/+()-]{{0,20}}\b({_MONTHS})[\w ,.:/+()-]{{3,40}}$"
_DATE_NAME = re.compile(
    r"\b(date|datum|fecha)\b|^(day|when|created|updated|posted|published|sent)$"
)
_TIME_NAME = re.compile(r"\b(time|timestamp|datetime|created|updated|posted|published)\b| (at|on)$")
# The range of each way to count time, its unit in seconds, and its zero.
_SERIALS = (10_000, 80_000, 86_400, datetime(1899, 12, 30))
_UNIX_TIMES = ((3e8, 4e9, 1, datetime(1970, 1, 1)), (3e11, 4e12, 1e-3, datetime(1970, 1, 1)))


def _decimal_mark(texts: pl.Series, usual: str | None) -> str | None:
    """The one that fits a whole column, if it is of numbers."""
    plain = texts.str.replace(r"[eE][+-][0-9]+$", "")
    fits = {mark: plain.str.contains(f"^{form}$") for form, mark in _NUMBERS}
    marks = [mark for mark, fit in fits.items() if fit.all()]
    if not marks and fits["."].sum() >= 0.8 * texts.count():
        example = texts.filter(~fits["."])[0][:60]
        if not re.fullmatch("[0-9]+", example):  # else they are codes, such as 007
            notes.warn(f"The field {texts.name} is kept as text, since {example!r} is no number.")
    marked = texts.filter(texts.str.contains("[.,]"))
    if len(marks) < 2 or marked.is_empty():
        return next(iter(marks), None)
    if usual in marks:
        return usual
    # Decimals are padded with zeros everywhere or nowhere, so 85 beside 1.200 means thousands.
    if len(marked) < texts.count() and marked.str.ends_with("0").any():
        return "," if "." in marked[0] else "."
    if "," in marked[0]:
        notes.warn(
            f"The field {texts.name} is kept as text: {marked[0]} may be whole or a decimal."
        )
        return None
    return "."


def _numbers(texts: pl.Series, usual_mark: str | None) -> pl.Series | None:
    texts = texts.str.normalize("NFKC").str.replace("\u2212", "-", literal=True)
    units = texts.drop_nulls().str.extract(_UNIT, 0)
    if has_unit := units.n_unique() == 1 and not units.has_nulls():
        texts = texts.str.replace(_UNIT, "")
    if (mark := _decimal_mark(texts, usual_mark)) is None:
        return None
    digits = texts.str.replace_all(f"[^0-9eE+{mark}-]", "").str.replace(",", ".", literal=True)
    numbers = digits.cast(
        pl.Float64 if digits.str.contains("[.eE]").any() else pl.Int64, strict=False
    )
    # 3.1 and 3.10 are two versions, but 4 and 4.0 are one rating.
    is_lossy = numbers.n_unique() < digits.str.replace(r"\.0*$", "").n_unique() and not has_unit
    if is_lossy:
        notes.warn(f"The field {texts.name} is kept as text: it has pairs such as 3.1 and 3.10.")
    return None if numbers.null_count() > texts.null_count() or is_lossy else numbers


def _moments(parts: pl.DataFrame, year: str, month: str, day: str) -> pl.Series:
    """From the matched parts that have these three names."""
    number = {name: pl.col(name).cast(pl.Int32) for name in (year, "h")}
    century = pl.when(pl.col(year).str.len_bytes() == 4).then(0).when(number[year] > 68).then(1900)
    half = pl.col("half").str.to_lowercase()
    hour = (
        pl.when(half.is_null()).then(number["h"]).otherwise(number["h"] % 12 + 12 * (half == "pm"))
    )
    clock = (hour.fill_null(0), pl.col("min").fill_null("00"), pl.col("s").fill_null("00"))
    text = pl.format(
        "{}-{}-{} {}:{}:{}{}",
        (number[year] + century.otherwise(2000)).cast(pl.String).str.zfill(4),
        month,
        day,
        *clock,
        pl.col("f").fill_null(""),
    )
    return parts.select(
        text.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="us", strict=False)
    ).to_series()


def _year_last(texts: pl.Series, order: str | None, is_named: bool) -> pl.Series:
    if not is_named:  # 1.2.10 is more likely a version
        texts = texts.str.replace(r"^[0-9]+[.-][0-9]+[.-][0-9]{2}$", "")
    parts = texts.str.extract_groups(_YEAR_LAST).struct.unnest()
    readings = {"dmy": _moments(parts, "y", "b", "a"), "mdy": _moments(parts, "y", "a", "b")}
    if order == "ymd" or texts.str.contains(r"^[0-9]{2}-[0-9]{2}-[0-9]{2}\b").all():
        readings["ymd"] = _moments(parts, "a", "b", "y")
    fewest = min(reading.null_count() for reading in readings.values())
    fitting = [name for name, reading in readings.items() if reading.null_count() == fewest]
    first = readings[order if order and order in fitting else fitting[0]]
    for other in fitting[1:] if order not in fitting else ():
        if len(differing := texts.filter(first.ne_missing(readings[other]))):
            raise PhrasemineError(
                f"In the field {texts.name}, the order of dates such as {differing[0]} cannot be "
                f"told. Pass --date-order {' or '.join(fitting)}."
            )
    return first


def _with_month_name(text: str) -> datetime | None:
    from dateutil import parser

    try:
        with warnings.catch_warnings(action="ignore"):
            one, other = (
                parser.parse(text, default=datetime(year, 1, 1), ignoretz=True, dayfirst=True)
                for year in (4, 8)
            )
    except ValueError, OverflowError:
        return None
    return one if one == other else None  # else it has no year


def _dates(texts: pl.Series, order: str | None, is_named: bool) -> pl.Series:
    """At the clock time written. Null where a text is no date."""
    full = texts.str.replace(r"^([0-9]{4}-[01][0-9])$", "$1-01") if is_named else texts
    moments = _moments(full.str.extract_groups(_YEAR_FIRST).struct.unnest(), "y", "a", "b")
    if moments.null_count() > texts.null_count():
        moments = moments.fill_null(_year_last(texts, order, is_named))
        named = texts.filter(moments.is_null() & texts.str.contains(_WITH_MONTH)).unique()
        parsed = pl.Series(list(map(_with_month_name, named)), dtype=pl.Datetime("us"))
        moments = moments.fill_null(
            texts.replace_strict(named, parsed, default=None, return_dtype=parsed.dtype)
        )
    return moments.alias(texts.name)


def _counted_dates(numbers: pl.Series, is_date: bool) -> pl.Series:
    """Dates, if a column holds spreadsheet serials, Unix times or numbers such as 20240131."""
    for low, high, seconds, zero in (*_UNIX_TIMES, _SERIALS) if is_date else _UNIX_TIMES:
        if numbers.is_between(low, high).all():
            elapsed = pl.duration(seconds=(pl.lit(numbers) * seconds).round().cast(pl.Int64))
            return pl.select(pl.lit(zero) + elapsed).to_series().alias(numbers.name)
    days = numbers.cast(pl.String).str.to_date("%Y%m%d", strict=False)
    return (
        days
        if numbers.is_between(15e6, 22e6).all() and days.null_count() == numbers.null_count()
        else numbers
    )


def as_category(column: pl.Series) -> pl.Series:
    return (
        column if column.dtype == pl.List else as_text(column).str.strip_chars().replace("", None)
    )


def _from_text(column: pl.Series, order: str | None, is_named: bool) -> pl.Series:
    column = as_category(column)
    # A glance at any hundred values settles most columns, since all must fit.
    glance = column.drop_nulls().head(100)
    glance = glance.filter(~glance.str.to_lowercase().is_in(_MISSING))
    if not is_named and not glance.str.contains(r"^(\w+\W{1,2}){0,2}\W?\d.{0,60}$").all():
        return column
    texts = column.set(column.str.to_lowercase().is_in(_MISSING).fill_null(False), None)
    if texts.null_count() == len(texts):
        return column
    if (numbers := _numbers(texts, order)) is not None:
        return numbers
    looks = texts.str.contains(r"^[0-9]{1,4}[-/.] ?[0-9]") | texts.str.contains(_WITH_MONTH)
    if not (looks.all() or (is_named and looks.any())):
        return column
    dates = _dates(texts, order, is_named)
    failed = texts.filter(dates.is_null()).drop_nulls()
    if len(failed) > 0 and (is_named or len(failed) <= dates.count()):
        notes.warn(f"The field {column.name} is kept as text, since {failed[0][:60]!r} is no date.")
    return column if len(failed) else dates


def typed(column: pl.Series, convention: str | None) -> pl.Series:
    """A column in the narrowest type that all of its values fit.

    `convention` may also be a decimal mark; either settles what the column leaves open.
    """
    if column.dtype == pl.List:
        return column
    name = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", column.name).lower().strip()
    is_date = bool(_DATE_NAME.search(name))
    is_named = is_date or bool(_TIME_NAME.search(name))
    if column.dtype in (pl.String, pl.Null):
        column = _from_text(column, convention, is_named)
    if is_named and column.dtype.is_numeric() and column.count():
        first = column.drop_nulls()[0]
        column = _counted_dates(column, is_date)
        if column.dtype.is_temporal():
            notes.inform(
                f"In the field {column.name}, {first} is read as {column.drop_nulls()[0]}."
            )
    if column.dtype == pl.Datetime and (column == column.dt.truncate("1d")).all():
        return column.dt.date()
    return column


def convention_of(written: pl.Series, column: pl.Series) -> str | None:
    """The decimal mark or the order of dates by which a column was typed, if it shows one."""
    if written.dtype != pl.String or column.dtype in (pl.String, pl.List):
        return None
    if column.dtype.is_numeric():  # a zero reads the same by either mark
        for row in (written.str.contains("[0-9][.,][0-9]") & (column != 0)).arg_true()[:1]:
            by_comma = re.sub("[^0-9,]", "", written[row]).replace(",", ".")
            return "," if by_comma.count(".") < 2 and float(by_comma) == abs(column[row]) else "."
        return None
    first = written.str.extract(r"^\s*([0-9]{1,2})[-/.]").cast(pl.Int8)
    is_day, is_month = first == column.dt.day(), first == column.dt.month()
    return None if is_day.all() == is_month.all() else "dmy" if is_day.all() else "mdy"
