"""Queries written by the program: for a value, a range or a phrase."""

import re

_OPERATORS = "AND|OR|NOT|NEAR|and|or|-.*"


def _value(text: str) -> str:
    if re.fullmatch(r"[\w.-]+", text) and not re.fullmatch(_OPERATORS, text):
        return text
    escaped = re.sub('(["\u201c\u201d\\\\*])', r"\\\1", text)
    return f'"{escaped}"'


def field_prefix(field: str) -> str:
    return f"{field}:" if re.fullmatch(r"[^\W\d][\w.-]*", field) else f'"{field}":'


def value_clause(field: str, value: str) -> str:
    return field_prefix(field) + _value(value)


def range_clause(field: str, first: str, last: str) -> str:
    if first == last:
        return value_clause(field, first)
    return f"{field_prefix(field)}[{first} TO {last}]"


def word_clause(word: str) -> str:
    """As `phrase_clause`, with the quotes left off where they can be."""
    is_plain = word.isalnum() and word.lower() not in ("near", "and", "or", "not")
    return word if is_plain else phrase_clause(word)


def phrase_clause(phrase: str) -> str:
    """For a phrase as a list shows it: nothing in it is syntax."""
    plain = re.sub('["\u201c\u201d\u201e\\\\*]', " ", phrase)
    return f'"{plain}"'
