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


class ReadableList:
    def __init__(self, sides: Sides, score: scores.Score, wishes: Wishes) -> None:
        self.sides, self.snapshot = sides, sides.snapshot
        self.distinction = Distinction(sides, score)
        self.sampler = Sampler(self.snapshot, sides.contrast.inside.docs, sides.spans)
        self._completed: dict[Terms, Counts] = {}  # of phrases that the dictionary lacks
        phrases, values = self.distinction.candidates(any_edge=wishes.function_words)
        if wishes.abstract:
            phrases, values = map(np.append, (phrases, values), self.distinction.pooled())
        queue = Queue(self.snapshot, wishes, phrases, values, sides.scored)
        echo = Echo(self.snapshot, sides.contrast.inside, self._is_distinctive)
        self.selection = Selection(
            self.snapshot, wishes, queue, self.sampler, echo, self._rate, self._holders
        )

    def _is_distinctive(self, term: int) -> bool:
        counts = self.sides.of_phrases(self.snapshot.trie.of_term[[term]])
        return counts.scored[0] * self.sides.m >= 2 * counts.background_scored[0] * self.sides.n

    def _holders(self, candidate: Candidate) -> float:
        if not self.sides.by_uses:
            return candidate.count
        return self.counts([candidate]).docs[0]

    def _rate(self, terms: Terms) -> tuple[int, float, float] | None:
        snapshot = self.snapshot
        phrase = phrase_of(snapshot.trie, terms)
        if phrase != NONE:
            counts = self.sides.of_phrases(np.array([phrase]))
        elif len(terms) <= snapshot.max_words:
            return None
        else:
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
        places = self.sampler.places(candidate.terms, self._holders(candidate))
        usage = self.sampler.read(candidate.terms, places, reach=0, with_copies=True)
        return self.sampler.spelling(usage)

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
        rows = self.selection.rows
        variants = ["\n".join(map(self.spelling, row.variants)) or None for row in rows]
        columns = {
            "phrase": pl.Series(
                [self.sampler.spelling(row.usage) for row in rows], dtype=pl.String
            ),
            **self.figures([row.head for row in rows]),
            "variants": pl.Series(variants, dtype=pl.String).str.split("\n").fill_null([]),
        }
        if examples:
            columns |= quoted(self.snapshot, [self.sampler.typical(row.usage) for row in rows])
        return pl.DataFrame(columns)
