"""What keyphrases are held against: the rest of the index, another index, or the language."""

from typing import Protocol

import numpy as np

from phrasemine.counts.phrase_counts import PhraseCounts
from phrasemine.lang import lexicon
from phrasemine.lang.frequencies import RAREST, general_share
from phrasemine.query.places import originals, places_of
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.token import GAP_RUN
from phrasemine.text.trie import NONE, phrases_of


class Background(Protocol):
    name: str
    words: float
    has_phrases: bool

    def word_shares(self, terms: Array) -> Array:
        """Each term's share of the words, smoothed so that none is 0."""

    def uses(self, rows: Array, elsewhere: Array, *, exact: bool) -> Array:
        """Of each row of terms, given its uses in the rest of its own index.

        Unless `exact`, it may give too few for a rare phrase.
        """


def _smoothed(uses: Array, words: float) -> Array:
    return (uses + 0.5) / (words + 1)


class Rest:
    name, has_phrases = "the rest of the collection", True

    def __init__(self, counted: PhraseCounts) -> None:
        self._counted, self.words = counted, counted.m

    def word_shares(self, terms: Array) -> Array:
        counted, words = self._counted, self._counted.snapshot.trie.of_term[terms]
        return _smoothed(counted.totals[words] - counted.scored[words], self.words)

    def uses(self, rows: Array, elsewhere: Array, *, exact: bool) -> Array:
        return elsewhere


class OtherIndex:
    has_phrases = True

    def __init__(self, snapshot: Snapshot, other: Snapshot, *, with_copies: bool) -> None:
        self.name = str(other.folder)
        self.words = float(max(other.n_words, 1))
        self._other = other
        self._with_copies = with_copies
        self._terms = snapshot.vocabulary.terms
        self._known = np.full(len(self._terms), NONE, np.int32)  # each term's id there, or 0
        self._known[0] = 0

    def _translated(self, terms: Array) -> Array:
        for term in np.unique(terms[self._known[terms] == NONE]).tolist():
            self._known[term] = next(iter(self._other.vocabulary.ids(self._terms[term])), 0)
        return self._known[terms]

    def word_shares(self, terms: Array) -> Array:
        theirs = self._translated(terms)
        before = self._other.vocabulary.uses_before
        return _smoothed((before[theirs + 1] - before[theirs]) * (theirs != 0), self.words)

    def uses(self, rows: Array, elsewhere: Array, *, exact: bool) -> Array:
        other = self._other
        theirs = self._translated(rows)
        uses = np.zeros(len(rows))
        possible = ((theirs != 0) == (rows != 0)).all(axis=1).nonzero()[0]
        phrases = phrases_of(other.trie, theirs[possible])
        totals = other.totals(by_uses=True, with_copies=self._with_copies)
        uses[possible[phrases != NONE]] = totals[phrases[phrases != NONE]]
        for row in possible[phrases == NONE] if exact else ():
            terms = tuple(filter(None, theirs[row].tolist()))
            places = places_of(other, terms, GAP_RUN)
            uses[row] = len(
                places if self._with_copies else originals(other.shards, places, len(terms))
            )
        return uses


class Language:
    name, has_phrases = "general word frequencies", False
    words = 1 / RAREST

    def __init__(self, counted: PhraseCounts) -> None:
        language = counted.snapshot.language
        if (share := general_share(language)) is None:
            raise PhrasemineError(
                f"There are no general word frequencies for {language!r}. Name a slice, or another "
                "index as `background=`."
            )
        self._counted, self._share = counted, share

    def word_shares(self, terms: Array) -> Array:
        """Numbers and clitics, which wordfreq counts otherwise, are as common as they are here."""
        counted, vocabulary = self._counted, self._counted.snapshot.vocabulary
        shares = np.array([self._share(vocabulary.terms[term]) for term in terms.tolist()])
        traits = vocabulary.traits[terms]
        is_neutral = (traits & lexicon.NUMBER != 0) | (
            (traits & lexicon.FUNCTION != 0) & (shares == 0)
        )
        own = (counted.scored[counted.snapshot.trie.of_term[terms]] + 0.5) / counted.n
        return np.where(is_neutral, own, np.maximum(shares, RAREST))

    def uses(self, rows: Array, elsewhere: Array, *, exact: bool) -> Array:
        return np.zeros(len(rows))
