"""The lines of a shard's fields, and which of them look like boilerplate or quotation."""

from typing import NamedTuple

import numpy as np

from phrasemine.runtime.kernels import Array, kernel
from phrasemine.text import marks

_FIRST_LINES, _LAST_LINES = 2, 6  # where bylines and signatures stand
_WRAPPED_WORDS = 9  # a line this long may have been cut by the margin
_ATTRIBUTION_WORDS = 20


class Lines(NamedTuple):
    starts: Array
    lengths: Array
    at_edge: Array  # near its field's start or end, and not the remainder of a wrapped line
    is_longest: Array  # in its field
    is_quoted: Array  # it starts with ">", or announces such lines: "Ann wrote:"
    one_paragraph: Array  # for each field


@kernel
def _find_starts(tokens: Array, starts: Array) -> int:
    size = 0
    for at in range(len(tokens)):
        if (tokens[at] & marks.NEW_LINE != 0) | (tokens[at] >= marks.FIELD):
            starts[size] = at
            size += 1
    return size


def lines_of(tokens: Array) -> Lines:
    """The token that closes a field counts as a last line of no words."""
    starts = np.empty(len(tokens), np.int64)
    starts = starts[: _find_starts(tokens, starts)].copy()
    firsts = tokens[starts]
    closes = firsts & marks.SPELLING == 0
    lengths = np.diff(starts, append=len(tokens)) - closes
    closers = np.flatnonzero(closes)
    openers = np.append(0, closers[:-1] + 1)
    field = np.cumsum(closes) - closes
    number = np.arange(len(starts))
    near_edge = (number - openers[field] < _FIRST_LINES) | (closers[field] - number <= _LAST_LINES)
    continues = (firsts < marks.RUN) & (np.roll(lengths, 1) >= _WRAPPED_WORDS)
    is_paragraph = (firsts >= marks.PARAGRAPH) & (firsts < marks.FIELD)

    quoted = (firsts & marks.QUOTED != 0) & ~closes
    announces = np.roll(quoted & (firsts & marks.AFTER_COLON != 0) & (firsts < marks.FIELD), -1)
    announces &= lengths <= _ATTRIBUTION_WORDS
    wraps = announces & (firsts < marks.SENTENCE) & (lengths < _WRAPPED_WORDS)
    return Lines(
        starts,
        lengths,
        at_edge=near_edge & ~continues & ~closes,
        is_longest=lengths == np.maximum.reduceat(lengths, openers)[field],
        is_quoted=quoted | announces | np.roll(wraps, -1),
        one_paragraph=~np.logical_or.reduceat(is_paragraph, openers),
    )
