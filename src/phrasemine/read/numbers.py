"""The numbers that cells spell. The decimal mark is settled over a whole column."""

import re
import unicodedata

import polars as pl

from phrasemine.runtime import notes

DECIMAL_MARKS = (".", ",")
_UNIT = r"^\p{Sc} ?| ?[\p{Sc}%]$"
_WHOLE = r"-?(?:0|[1-9][0-9]{0,14})"  # not 007, and not so long that it would be rounded
_PATTERNS = {
    ".": rf"(?:{_WHOLE}|-?[1-9][0-9]{{0,2}}(?:[, '\u00a0\u202f][0-9]{{3}})+|-?)(?:\.[0-9]+)?",
    ",": rf"(?:{_WHOLE}|-?[1-9][0-9]{{0,2}}(?:[. '\u00a0\u202f][0-9]{{3}})+)(?:,[0-9]+)?",
}
_IP_ADDRESS = r"^[0-9]{1,3}(\.(25[0-5]|2[0-4][0-9]|[01][0-9][0-9])){3}$"
_VERSION_NAME = re.compile(r"(?i:(?<![a-z])(ver|release|section|chapter)(?![a-z])|version)")
_AMOUNT_NAME = re.compile(r"(?i)(?<![a-z])(price|cost|amount|total|fee|preis|prix)s?(?![a-z])")


def may_be_ambiguous(texts: pl.Series) -> bool:
    """Whether the first values include one such as 1.234."""
    return texts.drop_nulls().head(100).str.contains("[0-9][.,][0-9]{3}").any()


def units_of(texts: pl.Series) -> set[str]:
    """The currency or percent signs of some numbers; an empty string for those that have none."""
    signs = texts.drop_nulls().unique().str.normalize("NFKC").str.extract(_UNIT, 0)
    return set(signs.str.strip_chars().fill_null(""))


def are_versions(texts: pl.Series) -> bool:
    """Whether 3.10 comes after 3.9 here, and is not 3.1."""
    texts = texts.drop_nulls().unique()
    if not texts.str.contains(r"^[0-9]+(\.[0-9]{1,2})?$").all():
        return False
    minors = texts.str.extract(r"\.([0-9]+)").drop_nulls()
    long_minors = minors.filter(minors.str.len_bytes() == 2)
    if _VERSION_NAME.search(texts.name):
        return len(long_minors) > 0
    if _AMOUNT_NAME.search(texts.name):
        return False
    # 1.3 and 1.30 would become one, but 4 and 4.0 are one rating.
    unpadded = texts.filter(texts.str.contains(r"\.[1-9]0$")).str.strip_suffix("0")
    if unpadded.is_in(texts.implode()).any():
        return True
    # Prices are padded throughout, or have such as 4.50 too.
    padded = long_minors.filter(long_minors.str.ends_with("0"))
    is_ragged = len(long_minors) < len(minors)
    return is_ragged and len(padded) > 0 and padded.is_in(["10", "20"]).all()


def _decimal_mark(texts: pl.Series, usual: str | None) -> str | None:
    """The one that fits a whole column, if it is of numbers."""
    plain = texts.str.replace(r"[eE][+-][0-9]+$", "")
    fits = {mark: plain.str.contains(f"^{form}$") for mark, form in _PATTERNS.items()}
    marks = [mark for mark, fit in fits.items() if fit.all()]
    closest = max(fits.values(), key=pl.Series.sum)
    if not marks and 2 * closest.sum() > texts.count():
        stray = texts.filter(~closest)[0][:60]
        if not stray.isdecimal():  # else they are codes, such as 007
            notes.warn(f"The field {texts.name} is kept as text, since {stray!r} is no number.")
    marked = texts.filter(texts.str.contains("[.,]"))
    if len(marks) < 2 or marked.is_empty():
        return next(iter(marks), None)
    if usual:
        return usual
    notes.warn(
        f"The field {texts.name} is kept as text: {marked[0]} may be whole or a decimal. To have "
        "numbers, say which mark is the decimal one with `decimal=`."
    )
    return None


def numbers_of(texts: pl.Series, usual_mark: str | None) -> pl.Series | None:
    """None unless every text is a number."""
    if texts.str.contains(_IP_ADDRESS).all():
        return None
    if are_versions(texts):
        notes.warn(
            f"The field {texts.name} is kept as text, since it seems to hold versions, where 3.10 "
            "is not 3.1."
        )
        return None
    has_unit = len(units := units_of(texts)) == 1 and units != {""}
    texts = texts.str.normalize("NFKC").str.replace("\u2212", "-", literal=True)
    if has_unit:
        texts = texts.str.replace(_UNIT, "")
    elif len(signs := sorted(units - {""})) > 1:
        notes.warn(f"The field {texts.name} is kept as text, since it mixes {' and '.join(signs)}.")
        return None
    if (mark := _decimal_mark(texts, usual_mark)) is None:
        return None
    digits = texts.str.replace_all(f"[^0-9eE+{mark}-]", "").str.replace(",", ".", literal=True)
    kind = pl.Float64 if digits.str.contains("[.eE]").any() else pl.Int64
    numbers = digits.cast(kind, strict=False)
    return None if numbers.null_count() > texts.null_count() else numbers


def mark_shown(written: pl.Series, numbers: pl.Series) -> str | None:
    """The decimal mark by which a column was read, if it shows one."""
    telling = written.str.contains("[0-9][.,][0-9]") & (numbers != 0)  # 0 reads the same either way
    for row in telling.arg_true()[:1]:
        plain = unicodedata.normalize("NFKC", written[row]).replace("\u2212", "-")
        by_comma = re.sub("[^0-9,eE-]", "", plain).replace(",", ".")
        is_comma = by_comma.count(".") < 2 and float(by_comma) == numbers[row]
        return "," if is_comma else "."
    return None
