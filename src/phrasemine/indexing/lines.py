"""The lines of a shard's fields, and which of them look like boilerplate or quotation."""

from typing import NamedTuple

import numpy as np

from phrasemine.runtime.kernels import Array, kernel
from phrasemine.text.token import (
    GAP_FIELD,
    GAP_PARAGRAPH,
    GAP_RUN,
    GAP_SENTENCE,
    follows_colon,
    gap_of,
    spelling_of,
    starts_line,
    starts_quotation,
)

# where bylines and signatures stand
_FIRST_LINES = 2
_LAST_LINES = 6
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
        if starts_line(tokens[at]) | (gap_of(tokens[at]) >= GAP_FIELD):
            starts[size] = at
            size += 1
    return size


def lines_of(tokens: Array) -> Lines:
    """The token that closes a field counts as a last line of no words."""
    starts = np.empty(len(tokens), np.int64)
    starts = starts[: _find_starts(tokens, starts)].copy()
    firsts = tokens[starts]
    closes = spelling_of(firsts) == 0
    lengths = np.diff(starts, append=len(tokens)) - closes
    closers = np.flatnonzero(closes)
    openers = np.append(0, closers[:-1] + 1)
    field = np.cumsum(closes) - closes
    number = np.arange(len(starts))
    near_edge = (number - openers[field] < _FIRST_LINES) | (closers[field] - number <= _LAST_LINES)
    continues = (gap_of(firsts) < GAP_RUN) & (np.roll(lengths, 1) >= _WRAPPED_WORDS)
    is_paragraph = (gap_of(firsts) >= GAP_PARAGRAPH) & (gap_of(firsts) < GAP_FIELD)

    quoted = starts_quotation(firsts) & ~closes
    announces = np.roll(quoted & follows_colon(firsts) & (gap_of(firsts) < GAP_FIELD), -1)
    announces &= lengths <= _ATTRIBUTION_WORDS
    wraps = announces & (gap_of(firsts) < GAP_SENTENCE) & (lengths < _WRAPPED_WORDS)
    return Lines(
        starts,
        lengths,
        at_edge=near_edge & ~continues & ~closes,
        is_longest=lengths == np.maximum.reduceat(lengths, openers)[field],
        is_quoted=quoted | announces | np.roll(wraps, -1),
        one_paragraph=~np.logical_or.reduceat(is_paragraph, openers),
    )
