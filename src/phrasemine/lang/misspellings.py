"""Whether one word is a slip for another."""

import functools

from phrasemine.lang.frequencies import RAREST, general_share
from phrasemine.lang.languages import ENGLISH
from phrasemine.lang.tagger import listed_tags

_SHORTEST = 6
_COMMONEST_SLIP = 1e-6
_LEAST_RATIO = 10


def _are_alike(one: str, other: str) -> bool:
    """Whether they are long words that differ only by their letters' order or doubling."""
    has_same_edges = one[:2] == other[:2] and one[-1] == other[-1]
    has_same_letters = set(one) == set(other) and abs(len(one) - len(other)) <= 1
    return has_same_edges and has_same_letters and len(one) >= _SHORTEST and one.isalpha()


@functools.lru_cache(1 << 12)
def _is_slip(slip: str, word: str, language: str) -> bool:
    share = general_share(language)
    if share is None or share(slip) > _COMMONEST_SLIP:
        return False
    if language == ENGLISH and slip in listed_tags():
        return False
    return share(word) >= _LEAST_RATIO * max(share(slip), RAREST)


def are_one_word(one: str, other: str, language: str) -> bool:
    """One must be a word of the language, and the other not: "martial" is no slip for "marital"."""
    return _are_alike(one, other) and (
        _is_slip(one, other, language) or _is_slip(other, one, language)
    )
