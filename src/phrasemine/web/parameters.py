"""A request's parameters, checked against the library's signatures and the limits."""

import functools
from collections.abc import Iterable
from typing import Any

from phrasemine.api.command import Declared, declared
from phrasemine.api.options import Option
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.web import limits
from phrasemine.web.calls import CALLS, Call

FORMS = ("json", "csv", "full")
# Only options of these names are offered. Never list a name under which a file is read or written.
_ALLOWED = frozenset(
    [
        "a",
        "abstract",
        "against",
        "alone",
        "apply",
        "assignments",
        "b",
        "background",
        "boolean",
        "by",
        "clusters",
        "cost",
        "cutoff",
        "depth",
        "each",
        "every",
        "evidence",
        "exact",
        "examples",
        "explain",
        "feedback",
        "field",
        "function_words",
        "id",
        "item",
        "k",
        "kind",
        "label",
        "language",
        "max_words",
        "meaning",
        "method",
        "min_group",
        "min_hits",
        "min_words",
        "near",
        "negative",
        "over",
        "page",
        "pattern",
        "phrase",
        "phrases",
        "plain",
        "positive",
        "quality",
        "query",
        "quotes",
        "rank",
        "raw",
        "score",
        "seed",
        "share",
        "show",
        "sort",
        "spans",
        "stop",
        "table",
        "text",
        "train",
        "typed",
        "unit",
        "variant",
        "within",
        "words",
    ]
)
_TYPES: dict[object, str] = {int: "integer", float: "number", str: "string"}
_SWITCHES = dict.fromkeys(("", "1", "true", "yes"), True) | dict.fromkeys(
    ("0", "false", "no"), False
)


@functools.cache
def offered(name: str) -> dict[str, Declared]:
    return {key: one for key, one in declared(CALLS[name]).items() if key in _ALLOWED}


def _value(name: str, option: Option, text: str) -> Any:
    if len(text) > limits.CHARACTERS:
        raise PhrasemineError(f"{name} is over the limit of {limits.CHARACTERS:,} characters.")
    try:
        value = _SWITCHES[text.lower()] if option.metavar is None else option.parse(text)
    except KeyError, ValueError:
        raise PhrasemineError(
            f"{name} takes {'a number' if option.metavar else 'true or false'}, not {text!r}."
        ) from None
    if name in limits.OPTIONS and str(value).isdecimal() and int(value) > limits.OPTIONS[name]:
        raise PhrasemineError(f"{name} is over the limit of {limits.OPTIONS[name]:,}.")
    if name == "background" and value not in ("rest", "general"):
        raise PhrasemineError("Here the background is rest or general.")
    if name == "meaning" and value not in ("builtin", "none"):  # a model is read, or downloaded
        raise PhrasemineError("Here the meaning is builtin or none.")
    return value


def call_of(name: str, pairs: Iterable[tuple[str, str]], from_body: dict[str, Any]) -> Call:
    known = offered(name)
    given = dict[str, Any]()
    form = "json"
    for number, (key, text) in enumerate(pairs):
        if number == limits.PARAMETERS:
            raise PhrasemineError(f"There are over {limits.PARAMETERS} parameters.")
        if (key := key.replace("-", "_")) == "format":
            if (form := text) not in FORMS:
                raise unknown("format", text, FORMS)
        elif key not in known:
            raise unknown("parameter", key[:100], [*known, "format"])
        else:
            value = _value(key, known[key].option, text)
            given[key] = [*given.get(key, ()), value] if known[key].option.repeats else value
    given = given | from_body
    most = limits.CSV_ROWS if form == "csv" else limits.ROWS
    if given.get("k", 0) > most:
        raise PhrasemineError(f"k is over the limit of {most:,}.")
    is_list = name == "count" or given.get("phrases") is True or given.get("table") == "phrases"
    is_list |= (name == "names" and not given.get("spans")) or (
        name == "cluster" and not given.get("assignments")
    )
    if "k" in known and known["k"].parameter.default is None and not is_list:
        given.setdefault("k", 20 if given.get("page", 1) > 1 else most + 1)  # one more shows a cut
    positional = []
    for key, (parameter, _) in known.items():
        if parameter.kind is parameter.VAR_POSITIONAL:
            positional += given.pop(key, [])
        elif parameter.default is parameter.empty and key not in given:
            raise PhrasemineError(f"The parameter {key} is needed.")
    return Call(name, positional, given, form)


def described(name: str) -> list[dict[str, Any]]:
    """For OpenAPI."""
    parameters = []
    for key, (parameter, option) in offered(name).items():
        schema: dict[str, Any] = {"type": _TYPES[option.parse] if option.metavar else "boolean"}
        schema = {"type": "array", "items": schema} if option.repeats else schema
        is_needed = parameter.default is parameter.empty
        schema |= {} if is_needed or parameter.default is None else {"default": parameter.default}
        parameters.append(
            {
                "name": key,
                "in": "query",
                "required": is_needed,
                "description": option.help,
                "schema": schema,
            }
        )
    return [
        *parameters,
        {"name": "format", "in": "query", "schema": {"enum": list(FORMS), "default": "json"}},
    ]
