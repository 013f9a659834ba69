"""Time zones. A field's times stay on their writers' clock if that is one place's, or go to UTC."""

import polars as pl

from phrasemine.runtime.errors import PhrasemineError

_HOURS = {"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_HOURS |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_HOURS |= {"WET": 0, "WEST": 1, "BST": 1, "MEZ": 1, "MESZ": 2, "SAST": 2, "MSK": 3, "HST": -10}
_HOURS |= {"HKT": 8, "SGT": 8, "KST": 9, "AWST": 8, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13}
_CLOCK = r"(?P<clock>[T ,][0-9]{1,2}[:.][0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?: ?(?i:[ap]m))?)"
_OFFSET = r"(?:UTC|GMT)?(?P<sign>[+-])(?P<hours>[0-9]{1,2}):?(?P<minutes>[0-9]{2})?"
_ZONE = rf"{_CLOCK} ?(?:{_OFFSET}|(?P<name>{'|'.join(_HOURS)}))(?P<rest> .*)?$"
_NAME_AFTER_CLOCK = rf"{_CLOCK} ?\(?(?P<name>[A-Z]{{2,5}})\b"
_NOT_A_ZONE = (
    "^(AM|PM|ON|HRS|UHR|MON|TUE|WED|THU|FRI|SAT|SUN"
    "|JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)"
)
_SUMMER_MINUTES = 60
_END_OF_NIGHT = 4  # clocks are changed before this hour


def without_zones(texts: pl.Series) -> pl.Series:
    return texts.str.replace(_ZONE, "${clock}${rest}")


def _offsets(written: pl.Series) -> pl.Series:
    """Each time's minutes ahead of UTC; null where it names no zone."""
    parts = written.str.extract_groups(_ZONE).struct.unnest()
    size = 60 * pl.col("hours").cast(pl.Int32) + pl.col("minutes").cast(pl.Int32).fill_null(0)
    given = pl.when(pl.col("sign") == "-").then(-size).otherwise(size)
    named = 60 * pl.col("name").replace_strict(_HOURS, default=None, return_dtype=pl.Int32)
    return parts.select(given.fill_null(named)).to_series()


def unknown_zone(written: pl.Series) -> str | None:
    """A zone's name that tells no offset, such as IST, if the times have other zones too."""
    has_offset = _offsets(written).is_not_null()
    names = written.filter(~has_offset).str.extract_groups(_NAME_AFTER_CLOCK).struct["name"]
    names = names.filter(~names.str.contains(_NOT_A_ZONE)).unique(maintain_order=True)
    is_mixed = len(names) + has_offset.any() > 1
    return names[0] if is_mixed else None


def _are_of_one_place(times: pl.Series, offsets: pl.Series) -> bool:
    """A place has a winter and a summer time, and both on one date only as its clocks change."""
    known = offsets.drop_nulls().unique().sort()
    if len(known) < 2:
        return True
    if len(known) > 2 or known[1] - known[0] != _SUMMER_MINUTES:
        return False
    table = pl.DataFrame({"time": times, "offset": offsets}).drop_nulls()
    time, offset = pl.col("time"), pl.col("offset")
    in_order = table.sort(time - pl.duration(minutes=offset))
    days = in_order.group_by(time.dt.date().alias("day")).agg(
        changes=offset.rle_id().max(),
        last_hour_before=time.filter(offset == offset.first()).max().dt.hour(),
    )
    changes_at_night = (days["changes"] == 1) & (days["last_hour_before"] < _END_OF_NIGHT)
    return ((days["changes"] == 0) | changes_at_night).all()


def _durations(offsets: pl.Series) -> pl.Series:
    return pl.select(pl.duration(minutes=pl.lit(offsets).fill_null(0))).to_series()


def ahead_of_field(times: pl.Series, written: pl.Series) -> pl.Series | None:
    """How far each time as written is ahead of the field's clock; None if all are on it."""
    if name := unknown_zone(written):
        raise PhrasemineError(
            f"The field {times.name} has times of several zones, and the offset of {name} is not "
            "known. Write it as a number, such as +05:30."
        )
    offsets = _offsets(written)
    return None if _are_of_one_place(times, offsets) else _durations(offsets)


def on_writers_clocks(stored: pl.Series, written: pl.Series) -> pl.Series:
    """A stored field's times as written. It is in UTC if their clock times are not those."""
    offsets = _offsets(written)
    clock = written.str.extract_groups(_ZONE).struct["clock"].str.to_lowercase()
    hours = clock.str.extract("([0-9]+)").cast(pl.Int32)
    minutes = clock.str.extract("[:.]([0-9]+)").cast(pl.Int32)
    of_half_day = hours % 12 + 12 * clock.str.ends_with("pm").cast(pl.Int32)
    hours = of_half_day.zip_with(clock.str.ends_with("m"), hours)
    is_in_utc = ((stored.dt.hour() != hours) | (stored.dt.minute() != minutes)).any()
    return stored + _durations(offsets) if is_in_utc else stored
