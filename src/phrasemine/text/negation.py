"""Which words a negation reaches."""

import numpy as np

from phrasemine.kernels import Array, kernel
from phrasemine.text import marks
from phrasemine.text.lexicon import FUNCTION, NEGATION

REACH = 6  # words in all
_CONTENT_REACH = 2  # of them, those that are not function words
_RUN = marks.RUN >> marks.GAP_SHIFT
ENDS_NEGATION = ("but", "and", "only", "because", "although", "though", "yet", "doubt", "wait")


@kernel
def _distances(terms: Array, gaps: Array, kinds: Array, distances: Array) -> None:
    distance = content = 0
    for at in range(len(terms)):
        kind = kinds[terms[at]]
        is_reached = (
            (distance <= REACH) & (content < _CONTENT_REACH) & (gaps[at] < _RUN) & (kind != 3)
        )
        distances[at] = distance = distance * is_reached
        distance, content = distance + (distance > 0), content + (kind == 0)
        if kind == 2:
            distance, content = 1, 0


def word_kinds(traits: Array, enders: list[int]) -> Array:
    """For each term: 0 for content, 1 for a function word, 2 for a negation, 3 if it ends one."""
    kinds = ((traits & FUNCTION != 0).astype(np.uint8) + (traits & NEGATION != 0)).astype(np.uint8)
    kinds[enders] = 3
    return kinds


def negation_distances(terms: Array, gaps: Array, kinds: Array) -> Array:
    """For each word of a stream, how far back the negation stands that reaches it; or 0."""
    distances = np.empty(len(terms), np.uint8)
    _distances(terms, gaps, kinds, distances)
    return distances
