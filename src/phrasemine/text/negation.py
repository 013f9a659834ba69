"""Which words a negation reaches."""

from collections.abc import Callable

import numpy as np

from phrasemine.lang.lexicon import FUNCTION, NEGATION
from phrasemine.runtime.kernels import Array, kernel
from phrasemine.text.token import GAP_RUN

REACH = 6  # words in all
_CONTENT_REACH = 2  # of them, those that are not function words
_CONTENT, _FUNCTION, _NEGATION, _ENDER = range(4)  # kinds of word
# "Can't recommend it enough" and "could not be happier" negate nothing. They need a word of
# _ABILITY at or before the negation, and then one of these two pairs of words.
_ABILITY, _PRAISING, _ENOUGH, _BEING, _COMPARATIVE = (1 << bit for bit in range(2, 7))
_IDIOMS = {
    _ABILITY: "can could cannot can't cant couldn't couldnt",
    _PRAISING: "recommend praise thank say speak rave get do stress",
    _ENOUGH: "enough",
    _BEING: "be been ask asked",
    _COMPARATIVE: "better happier nicer friendlier kinder easier worse more",
}
_KIND = 3
_ENDERS = ("but", "and", "only", "because", "although", "though", "yet", "doubt", "wait")


@kernel
def _distances(terms: Array, gaps: Array, kinds: Array, distances: Array) -> None:
    distance = content = negation = seen = 0
    for at in range(len(terms)):
        kind, roles = kinds[terms[at]] & _KIND, kinds[terms[at]] & ~_KIND
        seen *= (gaps[at] < GAP_RUN) & (kind != _ENDER) & (at - negation <= REACH)
        if seen and (
            (seen & _PRAISING and roles & _ENOUGH) or (seen & _BEING and roles & _COMPARATIVE)
        ):
            for earlier in range(negation, at):
                distances[earlier] = 0
            distance = seen = 0
        seen |= roles * (seen != 0)
        is_reached = (
            (distance <= REACH)
            & (content < _CONTENT_REACH)
            & (gaps[at] < GAP_RUN)
            & (kind != _ENDER)
        )
        distances[at] = distance = distance * is_reached
        distance, content = distance + (distance > 0), content + (kind == _CONTENT)
        if kind == _NEGATION:
            distance = 1
            content = 0
            negation = at
            seen = (roles | kinds[terms[at - (at > 0)]]) & _ABILITY


def word_kinds(traits: Array, ids: Callable[[str], range]) -> Array:
    """For each term. `ids` looks a word up."""
    kinds = np.full(len(traits), _CONTENT, np.uint8)
    kinds[traits & FUNCTION != 0] = _FUNCTION
    kinds[traits & NEGATION != 0] = _NEGATION
    kinds[[term for word in _ENDERS for term in ids(word)]] = _ENDER
    for role, words in _IDIOMS.items():
        kinds[[term for word in words.split() for term in ids(word)]] |= role
    return kinds


def negation_distances(terms: Array, gaps: Array, kinds: Array) -> Array:
    """For each word of a stream, how far back the negation stands that reaches it; or 0."""
    distances = np.empty(len(terms), np.uint8)
    _distances(terms, gaps, kinds, distances)
    return distances
