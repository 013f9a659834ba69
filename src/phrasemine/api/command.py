"""What happens to every public call on its way in."""

import functools
import inspect
import math
from annotationlib import Format
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from phrasemine.api import options as opt
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.forked import fork_safe, is_forked
from phrasemine.runtime.locations import storage_errors

if TYPE_CHECKING:
    import polars as pl

    from phrasemine.analyses.answer import Answer

_LARGEST = 2**31 - 1
_KINDS = {int: "a whole number", float: "a number", str: "a string", bool: "True or False"}


@functools.cache
def _parameters(function: Callable[..., Any]) -> tuple[list[str], dict[str, tuple[Any, Any]]]:
    """The names of the positional ones; and the type and default of each declared option."""
    parameters = inspect.signature(function, annotation_format=Format.STRING).parameters.values()
    positional = [one.name for one in parameters if one.kind is one.POSITIONAL_OR_KEYWORD]
    kinds = {
        one.name: (getattr(opt, one.annotation.removeprefix("opt.")).__origin__, one.default)
        for one, _ in opt.declared(function)
    }
    return positional, kinds


def _checked(name: str, value: Any, kind: Any, default: Any) -> Any:
    if not hasattr(value, "columns"):
        value = opt.python_value(value)
    if value is None and default is not inspect.Parameter.empty:
        return default
    plain = [one for one in getattr(kind, "__args__", [kind]) if one in _KINDS]
    if isinstance(value, float) and value.is_integer() and int in plain:
        value = int(value)
    if bool in plain and isinstance(value, int):
        return bool(value)
    if isinstance(value, float) and math.isinf(value):
        raise PhrasemineError(f"{name} must be finite, not {value}.")
    allowed = (*plain, *[int] * (float in plain))
    if plain and not isinstance(value, allowed):
        raise PhrasemineError(f"{name} must be {_KINDS[plain[0]]}, not {value!r:.100}.")
    if int in plain and isinstance(value, int) and name not in ("memory", "seed", "id"):
        if name == "k":  # more than there are means all
            return min(value, _LARGEST)
        if value > _LARGEST:
            raise PhrasemineError(f"{name} is over the limit of {_LARGEST:,}.")
    return value


def answer_of(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Call a public function with checked options, for all that it has to say."""
    function = inspect.unwrap(function)
    positional, kinds = _parameters(function)
    values = list(arguments)
    for at, name in enumerate(positional[: len(values)]):
        if name in kinds:
            values[at] = _checked(name, values[at], *kinds[name])
    for name in options.keys() & kinds:
        options[name] = _checked(name, options[name], *kinds[name])

    def paths() -> Any:
        for value in (*values, *options.values()):
            yield from value if isinstance(value, list) else [getattr(value, "_url", value)]

    with storage_errors(paths()):
        return function(*values, **options)


def checked[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    @functools.wraps(function)
    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        result = answer_of(function, *arguments, **options)
        return result.table if type(result).__name__ == "Answer" else result

    return call


def public[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    work = fork_safe(checked(function))

    @functools.wraps(function)
    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        result = work(*arguments, **options)
        if is_forked() and arguments and hasattr(arguments[0], "_reopen"):
            arguments[0]._reopen()  # the call may have changed the index
        return result

    return call


def tabled[**Arguments](method: Callable[Arguments, Answer]) -> Callable[Arguments, pl.DataFrame]:
    """A caller gets the answer's table; a report takes the whole of it."""
    return public(method)  # type: ignore[arg-type]
