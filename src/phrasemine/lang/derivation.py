"""Whether two English words with one stem are forms of one word.

A stemmer cuts "animal" and "animation" to the same letters, but neither is made from the other.
"""

import functools
import re

from phrasemine.lang import languages

# Each ending, and what may stand in its place in the word that it was added to.
_INFLECTIONS = (
    (r"ie[sd]$", ("y",)),
    (r"(?<=[sxzho])es$", ("",)),
    (r"s$", ("",)),
    (r"(ed|ing)$", ("", "e")),
    (r"(?<=(.))\1(ed|ing)$", ("",)),
    (r"ying$", ("ie",)),
)
_DERIVATIONS = (
    (r"(ness|ment|ful|ally|ly)$", ("",)),
    (r"(ily|iness|iful|ic|ical|ist)$", ("y",)),
    (r"(?<=b)(ly|ility)$", ("le",)),
    (r"(al|er|or|ic|ion|ation|ive|ism|ity|ous|ize|ance|ence|ant|ent|able)$", ("", "e")),
    (r"(?<=n)c[ey]$", ("t",)),
    (r"ive$", ("ion",)),
    (r"ator$", ("ation",)),
)


def _without(endings: tuple[tuple[str, tuple[str, ...]], ...], words: set[str]) -> set[str]:
    """Some words, and all that they may have been before one of the endings was added."""
    return words | {
        word[: found.start()] + instead
        for word in words
        for ending, replacements in endings
        if (found := re.search(ending, word))
        for instead in replacements
    }


@functools.lru_cache(1 << 12)
def only_share_a_stem(one: str, other: str) -> bool:
    """Whether the stemmer joins two words of which neither is made from the other."""
    if one + "s" == other or other + "s" == one:
        return False
    if len(set(languages.stemmed([one, other], languages.ENGLISH))) > 1:
        return False  # the lexicon joined them on purpose, as with "Cuba" and "Cuban"
    bases, other_bases = _without(_INFLECTIONS, {one}), _without(_INFLECTIONS, {other})
    roots, other_roots = _without(_DERIVATIONS, bases), _without(_DERIVATIONS, other_bases)
    return bases.isdisjoint(other_roots) and other_bases.isdisjoint(roots)
