"""The readable list of what sets a slice apart, as a table."""

from typing import Any

import numpy as np
import polars as pl

from phrasemine import scores
from phrasemine.phrases.distinction import Distinction
from phrasemine.phrases.echo import Echo
from phrasemine.phrases.passages import quoted
from phrasemine.phrases.queue import Candidate, Queue, Wishes
from phrasemine.phrases.select import Selection
from phrasemine.phrases.sides import Counts, Sides
from phrasemine.phrases.usage import Sampler, Terms
from phrasemine.query.places import docs_of, places_of
from phrasemine.text import marks
from phrasemine.trie import NONE, phrase_of

_NO_STRINGS = pl.Series(dtype=pl.String)


def lists_column(lists: list[list[str]]) -> pl.Series:
    """Polars would make a Series of each list, and most are empty."""
    rows = [pl.Series(strings, dtype=pl.String) if strings else _NO_STRINGS for strings in lists]
    return pl.Series(rows) if rows else pl.Series(dtype=pl.List(pl.String))


class ReadableList:
    def __init__(self, sides: Sides, score: scores.Score, wishes: Wishes) -> None:
        self.sides, self.snapshot = sides, sides.snapshot
        self.distinction = Distinction(sides, score)
        self.sampler = Sampler(self.snapshot, sides.contrast.inside.docs, sides.spans)
        self._completed: dict[Terms, Counts] = {}  # of phrases that the dictionary lacks
        phrases, values = self.distinction.candidates(any_edge=wishes.function_words)
        if wishes.abstract:
            phrases, values = map(np.append, (phrases, values), self.distinction.pooled())
        echo = Echo(self.snapshot, sides.contrast.inside, self._is_distinctive)
        queue = Queue(self.snapshot, wishes, phrases, values, sides.scored, echo.asked)
        selection = Selection(
            self.snapshot, wishes, queue, self.sampler, echo, self._rate, self._holders
        )
        # The selection refers to this object. Keeping it would leave the counts to the collector.
        self.rows, self.left_out = selection.rows, selection.left_out

    def _is_distinctive(self, term: int) -> bool:
        sides, phrase = self.sides, self.snapshot.trie.of_term[term]
        count = float(sides.scored[phrase])
        return count * sides.m >= 3 * (sides.totals[phrase] - count) * sides.n

    def _holders(self, terms: Terms) -> float:
        if terms in self._completed:
            return self._completed[terms].docs[0]
        phrase = phrase_of(self.snapshot.trie, terms)
        return 0 if phrase == NONE else self.sides.holders(phrase)

    def _rate(self, terms: Terms) -> tuple[int, float, float] | None:
        snapshot = self.snapshot
        phrase = phrase_of(snapshot.trie, terms)
        if phrase != NONE:
            counts = self.sides.of_phrases(np.array([phrase]))
        elif len(terms) <= snapshot.max_words:
            return None
        else:
            parts = (terms[: snapshot.max_words], terms[-snapshot.max_words :])
            if NONE in (phrase_of(snapshot.trie, part) for part in parts):
                return None
            places = places_of(snapshot, terms, marks.RUN)
            if len(np.unique(docs_of(snapshot.shards, places))) < snapshot.min_docs:
                return None
            original = self.sampler.read(terms, places, reach=0).places
            counts = self._completed[terms] = self.sides.of_places(places, original, len(terms))
        return phrase, self.distinction.rate(counts)[0], counts.scored[0]

    def counts(self, candidates: list[Candidate]) -> Counts:
        counts = self.sides.of_phrases(np.array([one.phrase for one in candidates], np.int64))
        for row, candidate in enumerate(candidates):
            if candidate.phrase == NONE:
                for column, value in zip(counts, self._completed[candidate.terms], strict=True):
                    column[row] = value[0]
        return counts

    def spelling(self, candidate: Candidate) -> str:
        places = self.sampler.places(candidate.terms, self._holders(candidate.terms), sample=2)
        return self.sampler.spelling(places, len(candidate.terms))

    def figures(self, candidates: list[Candidate]) -> dict[str, Any]:
        """The columns that every row has, after its phrase."""
        counts, contrast = self.counts(candidates), self.sides.contrast
        labels = list(map(self.distinction.evidence.label, self.distinction.g2(counts).tolist()))
        scored = "scored_uses" if self.sides.by_uses else "scored_docs"
        return {
            "score": np.array([candidate.score for candidate in candidates], np.float64),
            "docs": counts.docs,
            "background_docs": counts.background_docs,
            "share": counts.docs / contrast.n,
            "background_share": counts.background_docs / max(contrast.m, 1),
            scored: counts.scored.astype(np.int64),
            "evidence": pl.Series(labels, dtype=pl.String),
        }

    def table(self, *, examples: bool) -> pl.DataFrame:
        rows = self.rows
        variants = [list(map(self.spelling, row.common_variants)) for row in rows]
        columns = {
            "phrase": pl.Series(
                [self.sampler.spelling(row.usage.places, len(row.head.terms)) for row in rows],
                dtype=pl.String,
            ),
            **self.figures([row.head for row in rows]),
            "variants": lists_column(variants),
        }
        if examples:
            columns |= quoted(self.snapshot, [self.sampler.typical(row.usage) for row in rows])
        return pl.DataFrame(columns)
