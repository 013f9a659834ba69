"""A caller that must stay quick can turn down a step that is about to take long."""

import contextlib
import math
from collections.abc import Iterator
from contextvars import ContextVar

_most_seconds: ContextVar[float] = ContextVar("most_seconds", default=math.inf)


class TooSlowError(Exception):
    pass


@contextlib.contextmanager
def at_most(seconds: float) -> Iterator[None]:
    token = _most_seconds.set(seconds)
    try:
        yield
    finally:
        _most_seconds.reset(token)


def expect(items: int, nanoseconds_each: float) -> None:
    """Announce a step, by a rough measure of its time."""
    if items * nanoseconds_each / 1e9 > _most_seconds.get():
        raise TooSlowError
