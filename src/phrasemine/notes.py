"""Sentences for the user that go beside a result, through the `phrasemine` logger."""

import logging

logger = logging.getLogger("phrasemine")


def warn(sentence: str) -> None:
    """Say something that changes how a result should be read. Shown by default everywhere."""
    logger.warning(sentence)


def inform(sentence: str) -> None:
    """Say what was done. The command shows it; a program opts in through logging."""
    logger.info(sentence)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
