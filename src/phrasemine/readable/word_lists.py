"""The English lists of words that a readable list asks about, as one collection's terms."""

from typing import NamedTuple

import numpy as np

from phrasemine.lang import english
from phrasemine.lang.languages import ENGLISH
from phrasemine.lang.lexicon import FUNCTION
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot


class WordLists(NamedTuple):
    says_nothing: Array  # for each term: it is a function word, or names no subject
    pointers: frozenset[int]
    citing: list[frozenset[int]]
    calendar: frozenset[int]
    date_stamps: frozenset[int]
    time_zones: frozenset[int]
    link_verbs: frozenset[int]
    by: int  # the term of that word, or 0
    a: int


def word_lists(snapshot: Snapshot) -> WordLists:
    """They are empty in another language. Ask through `Snapshot.derived`, which keeps them."""
    vocabulary = snapshot.vocabulary

    def terms_of(words: str) -> frozenset[int]:
        listed = words.split() if snapshot.language == ENGLISH else []
        return frozenset(term for word in listed for term in vocabulary.ids(word))

    says_nothing = np.zeros(len(vocabulary), np.bool_)
    if empty := terms_of(f"{english.EMPTY} {english.TIMES}"):
        says_nothing |= vocabulary.traits & FUNCTION != 0
        says_nothing[[0, *empty]] = True  # 0 pads a row of terms
    citing = {one: terms_of(one) for one in english.CITING.split(";")}
    return WordLists(
        says_nothing=says_nothing,
        pointers=terms_of(english.POINTERS),
        citing=[terms for one, terms in citing.items() if len(terms) == len(one.split())],
        calendar=terms_of(english.CALENDAR),
        date_stamps=terms_of(f"{english.DATE_STAMPS} {english.TIME_ZONES}"),
        time_zones=terms_of(english.TIME_ZONES),
        link_verbs=terms_of(english.LINK_VERBS),
        by=min(terms_of("by"), default=0),
        a=min(terms_of("a"), default=0),
    )
