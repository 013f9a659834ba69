"""Sentences for the user that go beside a result, through the `phrasemine` logger."""

import contextlib
import logging
from collections.abc import Iterator
from contextvars import ContextVar

logger = logging.getLogger("phrasemine")
_kept: ContextVar[list[str] | None] = ContextVar("notes", default=None)


@contextlib.contextmanager
def kept() -> Iterator[list[str]]:
    """Also put this thread's notes in a list."""
    sentences: list[str] = []
    token = _kept.set(sentences)
    try:
        yield sentences
    finally:
        _kept.reset(token)


def _say(level: int, sentence: str) -> None:
    logger.log(level, sentence)
    if (sentences := _kept.get()) is not None:
        sentences.append(sentence)


def warn(sentence: str) -> None:
    """Say something that changes how a result should be read. Shown by default everywhere."""
    _say(logging.WARNING, sentence)


def inform(sentence: str) -> None:
    """Say what was done. The command shows it; a program opts in through logging."""
    _say(logging.INFO, sentence)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
