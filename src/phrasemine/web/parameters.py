"""A request's parameters, checked against the library's signatures and the limits."""

import functools
import inspect
from collections.abc import Iterable
from typing import Any

from phrasemine.api import options
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.web import limits
from phrasemine.web.calls import CALLS, Call

FORMS = ("json", "csv", "full")
# What would read or write a file is not offered. Judgements come in the body.
_WITHHELD = {"save", "save_model", "force", "export", "memory", "labels", "judgements"}
_TYPES: dict[object, str] = {int: "integer", float: "number", str: "string"}
_SWITCHES = dict.fromkeys(("", "1", "true", "yes"), True) | dict.fromkeys(
    ("0", "false", "no"), False
)


@functools.cache
def offered(name: str) -> dict[str, tuple[inspect.Parameter, options.Option]]:
    return {
        one.name: (one, option)
        for one, option in options.declared(CALLS[name])
        if one.name not in _WITHHELD
    }


def _value(name: str, option: options.Option, text: str) -> Any:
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
    return value


def call_of(name: str, pairs: Iterable[tuple[str, str]], from_body: dict[str, Any]) -> Call:
    known, given, form = offered(name), dict[str, Any](), "json"
    for number, (key, text) in enumerate(pairs):
        if number == limits.PARAMETERS:
            raise PhrasemineError(f"There are over {limits.PARAMETERS} parameters.")
        if (key := key.replace("-", "_")) == "format":
            if (form := text) not in FORMS:
                raise unknown("format", text, FORMS)
        elif key not in known:
            raise unknown("parameter", key[:100], [*known, "format"])
        else:
            value = _value(key, known[key][1], text)
            given[key] = [*given.get(key, ()), value] if known[key][1].repeats else value
    given = given | from_body
    most = limits.CSV_ROWS if form == "csv" else limits.ROWS
    if given.get("k", 0) > most:
        raise PhrasemineError(f"k is over the limit of {most:,}.")
    is_list = name == "count" or given.get("phrases") is True or given.get("table") == "phrases"
    is_list |= (name == "names" and not given.get("spans")) or (
        name == "cluster" and not given.get("assignments")
    )
    if "k" in known and known["k"][0].default is None and not is_list:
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
                "description": option.help.partition(", or @FILE")[0],
                "schema": schema,
            }
        )
    return [
        *parameters,
        {"name": "format", "in": "query", "schema": {"enum": list(FORMS), "default": "json"}},
    ]
