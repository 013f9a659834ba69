"""The counts of any phrase: one of the dictionary, or a longer one that the text suggests."""

import numpy as np

from phrasemine.counts.phrase_counts import Counts, PhraseCounts
from phrasemine.query.places import distinct_docs, places_of
from phrasemine.text.token import GAP_RUN
from phrasemine.text.trie import NONE, phrase_of

type Terms = tuple[int, ...]


class PhraseLookup:
    def __init__(self, counted: PhraseCounts) -> None:
        self.counted, self.snapshot = counted, counted.snapshot
        self._longer: dict[Terms, Counts] = {}  # those found so far

    def find(self, terms: Terms) -> tuple[int, Counts] | None:
        """Its id in the dictionary or NONE, and its counts; nothing if it is not frequent."""
        snapshot, most = self.snapshot, self.snapshot.max_words
        if len(terms) <= most:
            phrase = phrase_of(snapshot.trie, terms)
            return None if phrase == NONE else (phrase, self.counted.of_phrases(np.array([phrase])))
        if NONE in (
            phrase_of(snapshot.trie, terms[:most]),
            phrase_of(snapshot.trie, terms[-most:]),
        ):
            return None
        places = places_of(snapshot, terms, GAP_RUN)
        if len(distinct_docs(snapshot.shards, places)) < snapshot.min_docs:
            return None
        self._longer[terms] = self.counted.of_places(places, len(terms))
        return NONE, self._longer[terms]

    def most_scored(self, terms: Terms) -> float:
        """The most that the slice's scored count of a phrase can be, with no search of the text."""
        most = self.snapshot.max_words
        ends = {phrase_of(self.snapshot.trie, end) for end in {terms[:most], terms[-most:]}}
        return 0 if NONE in ends else min(map(self.counted.scored.item, ends))

    def original_docs(self, terms: Terms, phrase: int) -> float:
        """About how many of the slice's documents hold a phrase outside copied passages."""
        if phrase != NONE:
            return self.counted.original_docs.item(phrase)
        return self._longer[terms].docs[0] if terms in self._longer else 0

    def counts(self, phrases: list[tuple[Terms, int]]) -> Counts:
        """Of phrases of the dictionary and of those found, each given with its id."""
        counts = self.counted.of_phrases(np.array([phrase for _, phrase in phrases], np.int64))
        for row, (terms, phrase) in enumerate(phrases):
            if phrase == NONE:
                for column, value in zip(counts, self._longer[terms], strict=True):
                    column[row] = value[0]
        return counts
