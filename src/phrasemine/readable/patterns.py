"""Patterns of word classes, such as `ADJ NOUN`."""

import re
from collections.abc import Callable

import numpy as np
import polars as pl

from phrasemine.counts.phrase_counts import PhraseCounts
from phrasemine.lang.lexicon import CLASSES, FUNCTION, VERB
from phrasemine.lang.tagger import listed_tags
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.trie import NONE, phrases_of

_NOUN_PHRASE = "(ADJ|NOUN|NUM)* (NOUN ADP DET? (ADJ|NOUN)*)? NOUN"  # after Justeson and Katz 1995
_NAMED = dict.fromkeys(("np", "noun phrase", "noun phrases", "nouns"), _NOUN_PHRASE)
_LETTERS = {name: chr(ord("a") + number) for number, name in enumerate(CLASSES)}
# the letters of verbs that also serve as those
_ALSO_NOUN = "n"
_ALSO_ADJECTIVE = "p"
_MATCHES = _LETTERS | {
    "NOUN": f"[{_LETTERS['NOUN']}{_LETTERS['PROPN']}{_ALSO_NOUN}]",
    "ADJ": f"[{_LETTERS['ADJ']}{_ALSO_ADJECTIVE}]",
    "VERB": f"[{_LETTERS['VERB']}{_ALSO_NOUN}{_ALSO_ADJECTIVE}]",
    "ANY": ".",
}
_BEFORE_NOUNS = ("the", "a", "an", "of")
_AFTER_VERBS = ("the", "a", "an", "it", "them", "us", "me", "him", "to", "by")


def _uses_beside(snapshot: Snapshot, terms: Array, words: tuple[str, ...], side: int) -> Array:
    """How often each term has one of some words before it (side 0) or after it (1)."""
    uses = np.zeros(len(terms), np.int64)
    pairs = np.column_stack([terms, terms]).astype(np.int32)
    for neighbour in (term for word in words for term in snapshot.vocabulary.ids(word)):
        pairs[:, side] = neighbour
        phrases = phrases_of(snapshot.trie, pairs)
        uses[phrases != NONE] += snapshot.trie.uses[phrases[phrases != NONE]]
    return uses


def _class_letters(snapshot: Snapshot) -> Array:
    """A letter for each term's class. The collection tells which verbs it uses in noun phrases.

    "The learning" is commoner than "learning the", and "the using" rarer than "using the".
    """
    vocabulary = snapshot.vocabulary
    letters = (vocabulary.classes + ord("a")).astype(np.uint8)
    letters[0] = 0  # it fills up a row
    verbs = np.flatnonzero((vocabulary.classes == VERB) & (vocabulary.traits & FUNCTION == 0))
    words = pl.Series([vocabulary.terms[verb] for verb in verbs.tolist()], dtype=pl.String)
    tags = words.replace_strict(listed_tags(), default="")
    is_gerund = words.str.ends_with("ing").to_numpy()
    is_participle = (words.str.ends_with("ed") | (tags == "VBN")).to_numpy()
    before = _uses_beside(snapshot, verbs, _BEFORE_NOUNS, 0)
    after = _uses_beside(snapshot, verbs, _AFTER_VERBS, 1)
    is_nominal = np.where(is_gerund | is_participle, before >= after, before > after)
    letters[verbs[is_nominal]] = ord(_ALSO_NOUN)
    letters[verbs[is_nominal & is_participle]] = ord(_ALSO_ADJECTIVE)
    return letters


def _class_matcher(pattern: str, class_letters: Array) -> Callable[[Array], Array]:
    """Tells which rows of terms fit a pattern."""
    written = _NAMED.get(re.sub("[-_]", " ", pattern.strip().lower()), pattern)
    parts = re.findall(r"\w+|\S", written.upper())
    try:
        expression = "".join(part if part in "()|*+?" else _MATCHES[part] for part in parts)
        pl.Series([""]).str.contains(expression)
    except KeyError, pl.exceptions.PolarsError:
        raise PhrasemineError(
            f"{pattern!r} is not a pattern. Write names, np for noun phrases, or word classes such "
            "as "
            f"'ADJ+ NOUN' with ( | ) * + ?. The classes: {', '.join(CLASSES[1:])}, ANY."
        ) from None

    def matches(rows: Array) -> Array:
        letters = class_letters[rows]
        words = pl.Series(letters.view(f"S{rows.shape[1]}").reshape(-1).tolist(), dtype=pl.Binary)
        return words.cast(pl.String).str.contains(f"^(?:{expression})$").to_numpy()  # linear time

    return matches


def matcher_of(pattern: str, counted: PhraseCounts, *, names: bool) -> Callable[[Array], Array]:
    snapshot = counted.snapshot
    if names:
        from phrasemine.readable.names.finder import name_matcher

        doc_frequencies = counted.inside.counts(by_uses=False, with_copies=True)
        return name_matcher(snapshot, counted.contrast.inside.docs, doc_frequencies)
    snapshot.needs_english("`pattern=`")
    return _class_matcher(pattern, snapshot.derived(_class_letters))
