"""A readable list: the selection's rows under some ranking, with their spellings and counts."""

from itertools import islice
from typing import Any, Protocol

import numpy as np
import polars as pl

from phrasemine.analyses.answer import short_table
from phrasemine.counts.phrase_counts import Counts, Sides
from phrasemine.query.places import holders_of, places_of
from phrasemine.readable.candidates import Candidate, Queue, Wishes
from phrasemine.readable.contexts import Sampler, Terms
from phrasemine.readable.passages import quoted
from phrasemine.readable.query_words import Echo
from phrasemine.readable.selection import Selection
from phrasemine.readable.spelling import usual_spellings
from phrasemine.runtime import effort
from phrasemine.runtime.kernels import Array
from phrasemine.text import marks
from phrasemine.text.trie import NONE, phrase_of

_NO_STRINGS = pl.Series(dtype=pl.String)


class Ranking(Protocol):
    """What makes a phrase good. Scores are above 0 for the phrases that may be listed."""

    sides: Sides
    weighs_shape: bool  # whether fixed expressions are to gain over single words

    def candidates(self, wishes: Wishes) -> tuple[Array, Array]:
        """The dictionary's phrases that are worth a look, and their scores."""

    def rate_one(self, terms: Terms, counts: Counts) -> float:
        """The score of a phrase that the text suggested."""


def _lists_column(lists: list[list[str]]) -> pl.Series:
    """Polars would make a Series of each list, and most are empty."""
    rows = [pl.Series(strings, dtype=pl.String) if strings else _NO_STRINGS for strings in lists]
    return pl.Series(rows) if rows else pl.Series(dtype=pl.List(pl.String))


class ReadableList:
    def __init__(self, ranking: Ranking, wishes: Wishes) -> None:
        effort.expect(wishes.k, 300_000)
        self._ranking, self.sides = ranking, ranking.sides
        self.snapshot, inside = self.sides.snapshot, self.sides.contrast.inside
        self.sampler = Sampler(self.snapshot, inside, self.sides.spans, self.sides.held)
        self._completed: dict[Terms, Counts] = {}  # of phrases that the dictionary lacks
        echo = Echo(self.snapshot, inside, self._is_distinctive)
        queue = Queue(
            self.sides, wishes, *ranking.candidates(wishes), echo.asked, ranking.weighs_shape
        )
        selection = Selection(
            self.snapshot, wishes, queue, self.sampler, echo, self._rate, self._holders
        )
        # The selection refers to this object. Keeping it would leave the counts to the collector.
        self.rows, self.left_out = selection.rows, selection.left_out
        self.heads = [row.head for row in self.rows]

    def _is_distinctive(self, term: int) -> bool:
        sides, phrase = self.sides, self.snapshot.trie.of_term[term]
        count = float(sides.scored[phrase])
        return count * sides.m >= 3 * (sides.totals[phrase] - count) * sides.n

    def _holders(self, terms: Terms, phrase: int) -> float:
        if phrase != NONE:
            return self.sides.held.item(phrase)
        return self._completed[terms].docs[0] if terms in self._completed else 0

    def _rate(self, terms: Terms) -> tuple[int, float, float] | None:
        snapshot, most = self.snapshot, self.snapshot.max_words
        if NONE in (phrase_of(snapshot.trie, part) for part in {terms[:most], terms[-most:]}):
            return None
        if len(terms) > most:
            places = places_of(snapshot, terms, marks.RUN)
            if len(holders_of(snapshot.shards, places)) < snapshot.min_docs:
                return None
            self._completed[terms] = self.sides.of_places(places, len(terms))
        phrase = phrase_of(snapshot.trie, terms)
        counts = self._completed.get(terms) or self.sides.of_phrases(np.array([phrase]))
        return phrase, self._ranking.rate_one(terms, counts), counts.scored[0]

    def counts(self, candidates: list[Candidate]) -> Counts:
        counts = self.sides.of_phrases(np.array([one.phrase for one in candidates], np.int64))
        for row, candidate in enumerate(candidates):
            if candidate.phrase == NONE:
                for column, value in zip(counts, self._completed[candidate.terms], strict=True):
                    column[row] = value[0]
        return counts

    def _few_uses(self, candidate: Candidate) -> tuple[Array, int]:
        terms = candidate.terms
        holders = self._holders(terms, candidate.phrase)
        return self.sampler.places(terms, holders, sample=2), len(terms)

    def spellings(self, candidates: list[Candidate]) -> list[str]:
        return usual_spellings(self.snapshot.shards, list(map(self._few_uses, candidates)))

    def table(self, figures: dict[str, Any], *, examples: bool) -> pl.DataFrame:
        """Each row's phrase, the given columns, its variants, and a passage on request."""
        rows, sampler = self.rows, self.sampler
        variants = [row.common_variants for row in rows]
        uses = [(row.usage.places, len(row.head.terms)) for row in rows]
        uses += [self._few_uses(variant) for own in variants for variant in own]
        spellings = iter(usual_spellings(self.snapshot.shards, uses))
        columns = {
            "phrase": pl.Series(list(islice(spellings, len(rows))), dtype=pl.String),
            **figures,
        }
        columns["variants"] = _lists_column([list(islice(spellings, len(own))) for own in variants])
        if examples:
            columns |= quoted(self.snapshot, [sampler.typical(row.usage) for row in rows])
        return short_table(columns)
