"""Which of a field's values a query chooses."""

import difflib
import math
import re
from typing import Any

import numpy as np
import polars as pl

from phrasemine.query.syntax import QueryError, Range, Words
from phrasemine.runtime.kernels import Array
from phrasemine.store.field_names import key_of
from phrasemine.store.fields import Field, fold_labels

_DATE = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:[T ](\d\d)(?::(\d\d)(?::(\d\d))?)?)?)?)?")
_SUGGESTION_POOL = 20_000


def _period(text: str) -> Array:
    """The first moment of a date such as 2020-03, and the first after it."""
    if not (match := _DATE.fullmatch(text)):
        raise ValueError(text)
    parts = zip(("", "-", "-", "T", ":", ":"), match.groups(), strict=True)
    first = np.datetime64("".join(mark + part.zfill(2) for mark, part in parts if part))
    step = np.ones((), first.dtype.str.replace("M8", "m8"))  # a year, a month or whichever
    return np.array([first, first + step], "datetime64[us]")


def _equal_range(field: Field, text: str, at: int) -> tuple[int, int]:
    """Where the values that equal `text` start and end among the field's sorted values."""
    values = field.sorted_values
    try:
        if field.type == "date":
            first, end = values.searchsorted(_period(text))
            return first, end
        number: Any = float(text)
        if re.fullmatch(r"-?[0-9]+", text) and -(2**63) <= int(text) < 2**63:
            number = int(text)  # a float would match its neighbours too
        if math.isnan(number):
            raise ValueError(text)
    except ValueError, OverflowError:
        kind = "a date such as 2020, 2020-03 or 2020-03-15" if field.type == "date" else "a number"
        raise QueryError(f"The field {field.name} takes {kind}, not {text!r}.", at) from None
    return values.searchsorted(number), values.searchsorted(number, side="right")


def _as_range(value: Words) -> Range:
    low = value.text if "<" not in value.sign else "*"
    high = value.text if ">" not in value.sign else "*"
    return Range(low, high, value.sign != ">", value.sign != "<", value.at)


def _in_range(field: Field, wanted: Range) -> Array:
    chosen = np.ones(len(field.postings.values), np.bool_)
    if "" in (wanted.low, wanted.high):
        raise QueryError("The value must follow at once, as in rating:>=8.", wanted.at)
    if wanted.low != "*":
        chosen[: _equal_range(field, wanted.low, wanted.at)[not wanted.with_low]] = False
    if wanted.high != "*":
        chosen[_equal_range(field, wanted.high, wanted.at)[wanted.with_high] :] = False
    return chosen


def _holds_ids(field: Field, id_field: str | None) -> bool:
    name = field.name.rstrip("_")  # as it was before it gave way to another field
    return name in ("id", "parent", "source_id") or key_of(field.name) == key_of(id_field or "id")


def chosen_values(
    field: Field, value: Words | Range, *, exact: bool = False, id_field: str | None = None
) -> Array:
    """A mask over the field's distinct values.

    With `exact`, an id never matches in another case, and a star in quotes is only a star.
    `id_field` is the field that the ids were taken from.
    """
    is_ordered = field.type in ("number", "date")
    if isinstance(value, Range) or value.sign not in ("", "="):
        if not is_ordered:
            problem = f"The field {field.name} is a {field.type}; only numbers and dates compare."
            odd = field.labels.filter(~field.labels.str.contains(r"^[-+\d]"))
            if 0 < len(odd) < len(field.labels):
                problem += f" It has values such as {odd[0][:40]!r}."
            raise QueryError(problem, value.at)
        return _in_range(field, value if isinstance(value, Range) else _as_range(value))
    if is_ordered and "*" not in value.text:
        return _in_range(field, _as_range(value))
    labels, text = field.labels, value.text
    # Ids that differ in case are different documents.
    if exact:
        keeps_case = _holds_ids(field, id_field)
    else:
        keeps_case = field.name == "id" and (labels == text).any()
    if value.sign != "=" and not keeps_case:
        labels = field.folded_labels
        text = text.strip().lower() if text.isascii() else fold_labels(pl.Series([text]))[0]
    parts = re.split(r"(?<!\\)\*", text)
    parts = [part.replace("\\*", "*") for part in parts]
    is_equal = labels == "*".join(parts)
    if len(parts) == 1 or (value.quoted and (exact or is_equal.any())):
        return is_equal.to_numpy()
    return labels.str.contains(f"(?s)^{'.*'.join(map(pl.escape_regex, parts))}$").to_numpy()


def suggestion(field: Field, value: Words | Range) -> str:
    """A sentence for a value that matches nothing."""
    asked = (
        f"[{value.low} TO {value.high}]" if isinstance(value, Range) else value.sign + value.text
    )
    sentence = f"No document has {field.name}:{asked}."
    labels = field.labels
    if labels.is_empty():
        return sentence
    if field.type in ("number", "date"):
        return f"{sentence} Its values run from {labels[0]} to {labels[-1]}."
    text = asked.replace("*", "").lower()
    pool = dict(zip(field.folded_labels.head(_SUGGESTION_POOL), labels, strict=False))
    holding = labels.filter(field.folded_labels.str.contains(text, literal=True)).head(3)
    close = difflib.get_close_matches(text, pool, cutoff=0.5)
    nearest = holding.to_list() or [pool[label] for label in close]
    kind, shown = ("The nearest", nearest) if nearest else ("Some values", labels.head(5))
    return f"{sentence} {kind}: {', '.join(map(repr, shown))}."
