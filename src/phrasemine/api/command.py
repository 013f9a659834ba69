"""What makes a function a command: its declared options, their checks, and its help."""

import functools
import inspect
import math
import textwrap
import typing
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import TYPE_CHECKING, Any, NamedTuple

from phrasemine.api.options import SHARED, Option
from phrasemine.runtime.checks import python_value
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.forked import fork_safe, is_forked
from phrasemine.runtime.locations import storage_errors
from phrasemine.runtime.types import Late

if TYPE_CHECKING:
    import phrasemine as pm
else:
    pm = Late("phrasemine")  # its types load Polars, which `--help` must not wait for

__all__ = ["Declared", "command", "declared", "in_full", "local_command", "pm"]

_LARGEST = 2**31 - 1
_UNBOUNDED = ("memory", "seed", "id")
_PLAIN_TYPES = {int: "a whole number", float: "a number", str: "a string", bool: "True or False"}


class Declared(NamedTuple):
    parameter: inspect.Parameter
    option: Option


def _parameters(body: Any) -> dict[str, inspect.Parameter]:
    """Read from a copy without the type hints, since to look at those is to load their modules."""
    bare = FunctionType(body.__code__, {}, None, body.__defaults__, body.__closure__)
    bare.__kwdefaults__ = body.__kwdefaults__
    return dict(inspect.signature(bare).parameters)


def declared(function: Callable[..., Any]) -> dict[str, Declared]:
    """A command's options, but for those that only Python takes."""
    body = inspect.unwrap(function)
    parameters = _parameters(body)
    return {
        name: Declared(parameters[name], option)
        for name, option in vars(body).get("options", {}).items()
        if not option.is_for_python
    }


class _Check(NamedTuple):
    """What one option's value must be."""

    name: str
    default: Any
    types: tuple[type, ...]  # none if it takes more than plain values
    is_query: bool

    def passed(self, value: Any) -> Any:
        name, types = self.name, self.types
        is_mask_or_ids = self.is_query and getattr(value, "ndim", 0) > 0
        if not is_mask_or_ids and not hasattr(value, "columns"):
            value = python_value(value)
        if value is None and self.default is not inspect.Parameter.empty:
            return self.default
        if isinstance(value, float) and value.is_integer() and int in types:
            value = int(value)
        if isinstance(value, float) and math.isinf(value):
            raise PhrasemineError(f"`{name}=` must be finite, not {value}.")
        if isinstance(value, int) and bool in types:
            return bool(value)
        if isinstance(value, int) and int in types and value > _LARGEST and name not in _UNBOUNDED:
            if name == "k":  # more than there are means all
                return _LARGEST
            raise PhrasemineError(f"`{name}=` is over the limit of {_LARGEST:,}.")
        allowed = (*types, int) if float in types else types
        if types and not isinstance(value, allowed):
            raise PhrasemineError(
                f"`{name}=` must be {_PLAIN_TYPES[types[0]]}, not {value!r:.100}."
            )
        return value


@functools.cache
def _checks(body: Callable[..., Any]) -> dict[str, _Check]:
    hints = typing.get_type_hints(body)
    checks = {}
    for name, (parameter, option) in declared(body).items():
        members = typing.get_args(hints[name]) or (hints[name],)
        types = tuple(member for member in members if member is not type(None))
        is_plain = all(member in _PLAIN_TYPES for member in types)
        is_query = option.metavar == "QUERY"
        checks[name] = _Check(name, parameter.default, types if is_plain else (), is_query)
    return checks


def _paths(values: list[Any]) -> Iterator[Any]:
    """Whatever may be a location, for a message about storage."""
    for value in values:
        yield from value if isinstance(value, list) else [getattr(value, "_url", value)]


def _called(body: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    checks = _checks(body)
    values = list(arguments)
    positional = body.__code__.co_varnames[: min(body.__code__.co_argcount, len(values))]
    for at, name in enumerate(positional):
        if name in checks:
            values[at] = checks[name].passed(values[at])
    for name in options.keys() & checks:
        options[name] = checks[name].passed(options[name])
    with storage_errors(_paths([*values, *options.values()])):
        return body(*values, **options)


def in_full(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Call a command for its whole `Answer`, if it has one, where a user gets only the table."""
    result = _called(inspect.unwrap(function), arguments, options)
    return getattr(result, "_whole", None) or result


def _listed(choices: list[str]) -> str:
    return f" One of {', '.join(map(repr, choices))}." if choices else ""


def _documented(docstring: str, options: dict[str, Option]) -> str:
    """With a section on the parameters, before the one on the result."""
    if not options:
        return docstring
    lines = [
        textwrap.fill(
            f"{name}: {option.help}.{_listed(option.choices)}", 92, subsequent_indent="    "
        )
        for name, option in options.items()
    ]
    section = textwrap.indent("\n".join(lines), "    ")
    before, heading, after = docstring.partition("Returns:")
    return f"{before.rstrip()}\n\nArgs:\n{section}\n\n{heading}{after}"


class local_command:
    """Declare a function's options, and check their values at each call.

    Each parameter is described by the `Option` given under its name, or else by the shared one.
    """

    def __init__(self, **own: Option) -> None:
        self._known = SHARED | own

    def __call__[**Arguments, Result](
        self, body: Callable[Arguments, Result]
    ) -> Callable[Arguments, Result]:
        names = list(_parameters(body))
        if names and names[0] in ("self", "index"):
            del names[0]  # the index that it works on
        vars(body)["options"] = options = {name: self._known[name] for name in names}

        @functools.wraps(body)
        def call(*arguments: Arguments.args, **given: Arguments.kwargs) -> Result:
            result: Result = _called(body, arguments, given)
            if hasattr(result, "_whole"):
                del result._whole  # it would keep the slice's arrays alive
            return result

        call.__doc__ = _documented(body.__doc__ or "", options)
        return call


class command(local_command):
    """As `local_command`; and in a forked process, a fresh one does the work."""

    def __call__[**Arguments, Result](
        self, body: Callable[Arguments, Result]
    ) -> Callable[Arguments, Result]:
        work = fork_safe(super().__call__(body))

        @functools.wraps(work)
        def call(*arguments: Arguments.args, **given: Arguments.kwargs) -> Result:
            result = work(*arguments, **given)
            if is_forked() and arguments and hasattr(arguments[0], "_reopen"):
                arguments[0]._reopen()  # the call may have changed the index
            return result

        return call
