"""The dates that cells spell. The order of day and month is settled over a whole column."""

import re
import warnings
from datetime import date, datetime

import polars as pl

from phrasemine.read.zones import without_zones
from phrasemine.runtime.errors import PhrasemineError

DATE_ORDERS = ("dmy", "mdy", "ymd")
_TIME = (
    r"(?:[T ,]+(?P<h>[0-9]{1,2})[:.](?P<min>[0-9]{2})(?::(?P<s>[0-9]{2})(?P<f>\.[0-9]+)?)?"
    r" ?(?P<half>(?i:[ap]m))?)?$"
)
_YEAR_FIRST = r"^(?P<y>[0-9]{4})[-/.](?P<a>[0-9]{1,2})[-/.](?P<b>[0-9]{1,2})" + _TIME
_YEAR_LAST = r"^(?P<a>[0-9]{1,2})[-/.] ?(?P<b>[0-9]{1,2})[-/.] ?(?P<y>[0-9]{4}|[0-9]{2})" + _TIME
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_WITH_MONTH = rf"(?i)^[\w ,.:/+()-]{{0,20}}\b({_MONTHS})[\w ,.:/+()-]{{3,40}}$"
_YEARS_AHEAD = 20  # a year of two digits that would be further ahead is a century earlier
_BIRTH_NAME = re.compile(r"(?i)birth|born|dob\b")
# The range of each way to count time, its unit in seconds, and its zero.
_SERIALS = (20_000, 60_000, 86_400, datetime(1899, 12, 30))
_UNIX_TIMES = ((3e8, 4e9, 1, datetime(1970, 1, 1)), (3e11, 4e12, 1e-3, datetime(1970, 1, 1)))


def _latest_year(field: str) -> int:
    """That two digits may stand for."""
    return date.today().year + (0 if _BIRTH_NAME.search(field) else _YEARS_AHEAD)


def _moments(parts: pl.DataFrame, year: str, month: str, day: str, latest: int) -> pl.Series:
    """From the matched parts that have these three names."""
    years = pl.col(year).cast(pl.Int32)
    is_whole = pl.col(year).str.len_bytes() == 4
    years = pl.when(is_whole).then(years).otherwise(latest - (latest - years) % 100)
    hours = pl.col("h").cast(pl.Int32)
    half = pl.col("half").str.to_lowercase()
    hours = pl.when(half.is_null()).then(hours).otherwise(hours % 12 + 12 * (half == "pm"))
    text = pl.format(
        "{}-{}-{} {}:{}:{}{}",
        years.cast(pl.String).str.zfill(4),
        month,
        day,
        hours.fill_null(0),
        pl.col("min").fill_null("00"),
        pl.col("s").fill_null("00"),
        pl.col("f").fill_null(""),
    )
    moments = text.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="us", strict=False)
    return parts.select(moments).to_series()


def _year_last(texts: pl.Series, order: str | None, is_named: bool) -> pl.Series:
    if not is_named:  # 1.2.10 is more likely a version
        texts = texts.str.replace(r"^[0-9]+[.-][0-9]+[.-][0-9]{2}$", "")
    latest = _latest_year(texts.name)
    parts = texts.str.extract_groups(_YEAR_LAST).struct.unnest()
    readings = {
        "dmy": _moments(parts, "y", "b", "a", latest),
        "mdy": _moments(parts, "y", "a", "b", latest),
    }
    if order == "ymd" or texts.str.contains(r"^[0-9]{2}-[0-9]{2}-[0-9]{2}\b").all():
        readings["ymd"] = _moments(parts, "a", "b", "y", latest)
    fewest = min(reading.null_count() for reading in readings.values())
    fitting = [name for name, reading in readings.items() if reading.null_count() == fewest]
    first = readings[order if order and order in fitting else fitting[0]]
    for other in fitting[1:] if order not in fitting else ():
        if len(differing := texts.filter(first.ne_missing(readings[other]))):
            raise PhrasemineError(
                f"In the field {texts.name}, the order of dates such as {differing[0]} cannot be "
                f"told. Pass `date_order=` as {' or '.join(fitting)}."
            )
    return first


def _with_month_name(text: str, latest: int) -> datetime | None:
    from dateutil import parser

    try:
        with warnings.catch_warnings(action="ignore"):
            one, other = (
                parser.parse(text, default=datetime(year, 1, 1), ignoretz=True, dayfirst=True)
                for year in (4, 8)
            )
        if one != other:  # it has no year
            return None
        if str(one.year) in text:
            return one
        return one.replace(year=latest - (latest - one.year) % 100)
    except ValueError, OverflowError:
        return None


def look_like_dates(texts: pl.Series) -> pl.Series:
    return texts.str.contains(r"^[0-9]{1,4}[-/.] ?[0-9]") | texts.str.contains(_WITH_MONTH)


def dates_of(texts: pl.Series, order: str | None, is_named: bool) -> pl.Series:
    """At the clock time written. Null where a text is no date."""
    texts, latest = without_zones(texts), _latest_year(texts.name)
    full = texts.str.replace(r"^([0-9]{4}-[01][0-9])$", "$1-01") if is_named else texts
    moments = _moments(full.str.extract_groups(_YEAR_FIRST).struct.unnest(), "y", "a", "b", latest)
    if moments.null_count() > texts.null_count():
        moments = moments.fill_null(_year_last(texts, order, is_named))
        named = texts.filter(moments.is_null() & texts.str.contains(_WITH_MONTH)).unique()
        parsed = pl.Series(
            [_with_month_name(one, latest) for one in named], dtype=pl.Datetime("us")
        )
        moments = moments.fill_null(
            texts.replace_strict(named, parsed, default=None, return_dtype=parsed.dtype)
        )
    return moments.alias(texts.name)


def counted_dates(numbers: pl.Series, *, serials: bool) -> pl.Series:
    """Dates, if a column holds spreadsheet serials, Unix times or numbers such as 20240131."""
    for low, high, seconds, zero in (*_UNIX_TIMES, _SERIALS) if serials else _UNIX_TIMES:
        if numbers.is_between(low, high).all():
            elapsed = pl.duration(seconds=(pl.lit(numbers) * seconds).round().cast(pl.Int64))
            return pl.select(pl.lit(zero) + elapsed).to_series().alias(numbers.name)
    days = numbers.cast(pl.String).str.to_date("%Y%m%d", strict=False)
    return (
        days
        if numbers.is_between(15e6, 22e6).all() and days.null_count() == numbers.null_count()
        else numbers
    )


def order_shown(written: pl.Series, dates: pl.Series) -> str | None:
    """The order of day and month by which a column was read, if it shows one."""
    first = written.str.extract(r"^\s*([0-9]{1,2})[-/.]").cast(pl.Int8)
    is_day = (first == dates.dt.day()).all()
    is_month = (first == dates.dt.month()).all()
    if is_day == is_month:
        return None
    return "dmy" if is_day else "mdy"
