"""Sentences for the user that go beside a result, through the `phrasemine` logger."""

import contextlib
import logging
from collections.abc import Iterator
from contextvars import ContextVar

logger = logging.getLogger("phrasemine")
_kept: ContextVar[list[str] | None] = ContextVar("notes", default=None)
type Note = tuple[int, str]  # a logging level and a sentence
_withheld: ContextVar[list[Note] | None] = ContextVar("withheld", default=None)


@contextlib.contextmanager
def withheld() -> Iterator[list[Note]]:
    """Put this thread's notes in a list, for another thread or process to say."""
    unsaid: list[Note] = []
    token = _withheld.set(unsaid)
    try:
        yield unsaid
    finally:
        _withheld.reset(token)


@contextlib.contextmanager
def kept() -> Iterator[list[str]]:
    """Also put this thread's notes in a list."""
    sentences: list[str] = []
    token = _kept.set(sentences)
    try:
        yield sentences
    finally:
        _kept.reset(token)


def say(level: int, sentence: str) -> None:
    if (unsaid := _withheld.get()) is not None:
        unsaid.append((level, sentence))
        return
    logger.log(level, sentence)
    if (sentences := _kept.get()) is not None:
        sentences.append(sentence)


def warn(sentence: str) -> None:
    """Say something that changes how a result should be read. Shown by default everywhere."""
    say(logging.WARNING, sentence)


def inform(sentence: str) -> None:
    """Say what was done. The command shows it; a program opts in through logging."""
    say(logging.INFO, sentence)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
