"""Which words a negation reaches."""

import numpy as np

from phrasemine.kernels import Array, kernel
from phrasemine.text import marks
from phrasemine.text.lexicon import FUNCTION, NEGATION

REACH = 6  # words in all
_CONTENT_REACH = 2  # of them, those that are not function words
_CONTENT, _FUNCTION, _NEGATION, _ENDER = range(4)  # kinds of word
ENDS_NEGATION = ("but", "and", "only", "because", "although", "though", "yet", "doubt", "wait")


@kernel
def _distances(terms: Array, gaps: Array, kinds: Array, distances: Array) -> None:
    distance = content = 0
    for at in range(len(terms)):
        kind = kinds[terms[at]]
        is_reached = (
            (distance <= REACH)
            & (content < _CONTENT_REACH)
            & (gaps[at] < marks.GAP_RUN)
            & (kind != _ENDER)
        )
        distances[at] = distance = distance * is_reached
        distance, content = distance + (distance > 0), content + (kind == _CONTENT)
        if kind == _NEGATION:
            distance, content = 1, 0


def word_kinds(traits: Array, enders: list[int]) -> Array:
    """For each term. `enders` are those that end a negation's reach."""
    kinds = np.full(len(traits), _CONTENT, np.uint8)
    kinds[traits & FUNCTION != 0] = _FUNCTION
    kinds[traits & NEGATION != 0] = _NEGATION
    kinds[enders] = _ENDER
    return kinds


def negation_distances(terms: Array, gaps: Array, kinds: Array) -> Array:
    """For each word of a stream, how far back the negation stands that reaches it; or 0."""
    distances = np.empty(len(terms), np.uint8)
    _distances(terms, gaps, kinds, distances)
    return distances
