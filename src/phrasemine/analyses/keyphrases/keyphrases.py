"""`keyphrases`: phraseness and informativeness, after Tomokiyo and Hurst (2003)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from phrasemine.analyses.answer import Answer
from phrasemine.analyses.keyphrases import backgrounds
from phrasemine.analyses.keyphrases.backgrounds import Background
from phrasemine.analyses.keyphrases.combiner import Combiner, fit_combiner, labels_of
from phrasemine.counts.contrast import Contrast
from phrasemine.counts.lookup import Terms
from phrasemine.counts.phrase_counts import Counts, PhraseCounts
from phrasemine.query.places import places_of
from phrasemine.readable.options import ListOptions
from phrasemine.readable.selection import select_rows
from phrasemine.readable.shape import with_whole_edges
from phrasemine.readable.table import list_table
from phrasemine.runtime import notes
from phrasemine.runtime.checks import refuse
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.runtime.kernels import Array
from phrasemine.runtime.memory import bytes_in, working_bytes
from phrasemine.stats import scores
from phrasemine.stats.collocations import COLLOCATIONS
from phrasemine.stats.scores import best_first
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.terms import terms_of_text
from phrasemine.text.token import GAP_RUN
from phrasemine.text.trie import NONE, phrase_of, terms_in

METHODS = ("kl", *COLLOCATIONS)
VARIANTS = ("ngram", "unigram", "combined")
_UNSEEN = 0.1  # the weight of independent words in the background's model of phrases
_POOL = 3000
_LARGEST_POOL = 300_000
_USUAL_BATCH = 200_000
_MEASURE_BYTES = 2000


class _Uses(NamedTuple):
    """Of some phrases, in the foreground unless it says otherwise."""

    rows: Array
    whole: Array
    without_last: Array
    without_first: Array
    elsewhere: Array  # in the rest of the index


class TermScores:
    def __init__(
        self, counted: PhraseCounts, background: Background, method: str, variant: str, batch: int
    ) -> None:
        """It measures `batch` phrases at a time."""
        self.counted = counted
        self._background = background
        self._method = method
        self._variant = variant
        self._trie, self._batch = counted.snapshot.trie, batch
        self.combiner: Combiner | None = None
        # Each term's share of the words on each side, once needed. The 0 that pads a row has 1.
        self._shares = np.zeros((2, len(counted.snapshot.vocabulary)))
        self._shares[:, 0] = 1

    def _of_phrases(self, phrases: Array) -> _Uses:
        counted, trie = self.counted, self._trie
        parts = (phrases, trie.parent[phrases], trie.link[phrases])
        whole, *shorter = (counted.scored[part].astype(np.float64) for part in parts)
        rows = terms_in(trie, phrases, counted.snapshot.max_words)
        return _Uses(rows, whole, shorter[0], shorter[1], counted.totals[phrases] - whole)

    def _counts(self, terms: Terms) -> Counts:
        phrase = phrase_of(self._trie, terms)
        if phrase != NONE:
            return self.counted.of_phrases(np.array([phrase]))
        return self.counted.of_places(places_of(self.counted.snapshot, terms, GAP_RUN), len(terms))

    def of_terms(self, terms: Terms) -> _Uses:
        whole, first, rest = (
            self._counts(part or terms) for part in (terms, terms[:-1], terms[1:])
        )
        rows = np.array([terms], np.int32)
        return _Uses(rows, whole.scored, first.scored, rest.scored, whole.background_scored)

    def _word_shares(self, rows: Array) -> Array:
        is_new = np.zeros(self._shares.shape[1], np.bool_)
        is_new[rows] = True
        terms = (is_new & (self._shares[1] == 0)).nonzero()[0]
        self._shares[0, terms] = self.counted.scored[self._trie.of_term[terms]] / self.counted.n
        self._shares[1, terms] = self._background.word_shares(terms)
        return self._shares.take(rows.T, axis=1)

    def measure(self, uses: _Uses, *, exact: bool = True) -> tuple[Array, Array]:
        """Phraseness and informativeness."""
        words, background = self.counted.n, self._background
        own, theirs = self._word_shares(uses.rows)
        share = uses.whole / words
        apart = own.prod(axis=0)
        their_apart = theirs.prod(axis=0)
        their_uses = background.uses(uses.rows, uses.elsewhere, exact=exact)
        lengths = np.count_nonzero(uses.rows, axis=1)
        if self._method == "kl":
            phraseness = share * np.log(share / apart)
        else:  # at the end word that is held more loosely
            together = COLLOCATIONS[self._method]
            last = own[lengths - 1, np.arange(len(lengths))]
            several = lengths > 1
            whole = uses.whole[several]
            phraseness = np.zeros(len(lengths))
            phraseness[several] = np.minimum(
                together(whole, uses.without_last[several], np.rint(last[several] * words), words),
                together(
                    whole, np.rint(own[0, several] * words), uses.without_first[several], words
                ),
            )
        if self._method == "blrt":
            their_uses = their_uses if background.has_phrases else their_apart * background.words
            return phraseness, scores.signed_g2(uses.whole, their_uses, words, background.words)
        if self._variant == "unigram":
            return phraseness, apart * np.log(apart / their_apart)
        if self._variant == "combined":
            return phraseness, share * np.log(apart / their_apart)
        their_share = (1 - _UNSEEN) * their_uses / background.words + _UNSEEN * their_apart
        return phraseness, share * np.log(share / their_share)

    def score(self, phraseness: Array, informativeness: Array) -> Array:
        if self.combiner:
            return self.combiner.probability(phraseness, informativeness)
        return phraseness + informativeness if self._method in ("kl", "blrt") else phraseness

    def _merit(self, uses: _Uses, *, exact: bool = True, raw: bool = False) -> Array:
        """The order of the score. Unless `raw`, it is above 0 only for what may be listed."""
        phraseness, informativeness = self.measure(uses, exact=exact)
        if self.combiner:  # probabilities would tie at 1
            return np.logaddexp(0, self.combiner.log_odds(phraseness, informativeness))
        values = self.score(phraseness, informativeness)
        if raw or self._method not in ("kl", "blrt"):
            return values
        return values * ((informativeness > 0) & (phraseness >= 0))

    def best(self, options: ListOptions, *, raw: bool) -> tuple[Array, Array]:
        """A pool of the best phrases by a quick bound, with their exact merits."""
        counted = self.counted
        least_uses = 1 if raw else 2
        least_words = min(options.min_words, 255 if raw else 2)  # shorter ones may be completed
        is_bounded = isinstance(self._background, backgrounds.OtherIndex)
        size = _POOL + 30 * options.k if is_bounded or raw else _LARGEST_POOL + 30 * options.k
        pool, bounds = np.zeros(0, np.int64), np.zeros(0)
        for first in range(0, len(counted.scored), self._batch):
            own = slice(first, first + self._batch)
            fit = (counted.scored[own] >= least_uses) & (self._trie.length[own] >= least_words)
            phrases = fit.nonzero()[0] + first
            if not raw and not options.function_words:
                phrases = with_whole_edges(counted.snapshot, phrases)
            merits = self._merit(self._of_phrases(phrases), exact=False, raw=raw)
            pool, bounds = np.append(pool, phrases), np.append(bounds, merits)
            if len(pool) > 2 * size or (len(pool) > size and own.stop >= len(counted.scored)):
                best = best_first(bounds, size, -counted.scored[pool], pool)
                pool, bounds = pool[best], bounds[best]
        return pool, self._merit(self._of_phrases(pool), raw=raw) if is_bounded else bounds

    def rate_one(self, terms: Terms, counts: Counts) -> float:
        return self._merit(self.of_terms(terms))[0] if counts.scored[0] > 1 else 0

    def figures(self, phrases: list[Terms]) -> dict[str, Any]:
        measured = [self.measure(self.of_terms(terms)) for terms in phrases]
        columns: Array = np.array(measured).reshape(-1, 2).T
        phraseness, informativeness = columns[0], columns[1]
        counts = [self._counts(terms) for terms in phrases]
        return {
            "score": self.score(phraseness, informativeness),
            "phraseness": phraseness,
            "informativeness": informativeness,
            "docs": np.array([one.docs[0] for one in counts], np.int64),
            "scored_uses": np.array([one.scored[0] for one in counts], np.int64),
        }

    def learn(self, labels: Mapping[str, bool]) -> None:
        """Fit the combiner on the labelled phrases that the foreground has."""
        vocabulary = self.counted.snapshot.vocabulary
        known = {
            vocabulary.phrase(terms_of_text(text)): bool(good) for text, good in labels.items()
        }
        usable = [
            terms
            for terms in known
            if terms
            and NONE not in self._trie.of_term[list(terms)]
            and self._counts(terms).scored[0]
        ]
        if missing := len(labels) - len(usable):
            notes.warn(f"Left out {notes.plural(missing, 'labelled phrase')} that the text lacks.")
        figures = self.figures(usable)
        marked = [known[terms] for terms in usable]
        self.combiner = fit_combiner(figures["phraseness"], figures["informativeness"], marked)


@dataclass(frozen=True)
class _TermRanking:
    counted: PhraseCounts
    passed: tuple[Array, Array]
    term_scores: TermScores
    weighs_shape = False

    def rate_one(self, terms: Terms, counts: Counts) -> float:
        return self.term_scores.rate_one(terms, counts)


def _background(counted: PhraseCounts, chosen: Snapshot | str | None, *, raw: bool) -> Background:
    if isinstance(chosen, Snapshot):
        return backgrounds.OtherIndex(counted.snapshot, chosen, with_copies=raw)
    if chosen == "rest" and not counted.contrast.m:
        raise PhrasemineError("The query selects every document, so there is no rest. Narrow it.")
    if chosen == "general" or not counted.contrast.m:
        return backgrounds.Language(counted)
    return backgrounds.Rest(counted)


def keyphrases(
    contrast: Contrast,
    chosen: Snapshot | str | None,
    method: str,
    variant: str | None,
    labels: Any,
    options: ListOptions,
    *,
    raw: bool,
    examples: bool,
    memory: int | str | None,
) -> Answer:
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    if variant not in (None, *VARIANTS):
        raise unknown("variant", str(variant), VARIANTS)
    refuse("`method='blrt'`", {"variant"} if variant and method == "blrt" else set())
    refuse(
        "`raw=True`", {*options.given(), *["examples"] * examples} - {"min_words"} if raw else set()
    )
    counted = PhraseCounts(contrast, "uses", with_copies=raw, is_tested=False)
    background = _background(counted, chosen, raw=raw)
    if variant == "ngram" and not background.has_phrases:
        raise PhrasemineError("General word frequencies have no phrases. Use another variant.")
    variant = variant or ("ngram" if background.has_phrases else "combined")
    batch = min(_USUAL_BATCH, working_bytes(bytes_in(memory)) // _MEASURE_BYTES + 1)
    term_scores = TermScores(counted, background, method, variant, batch)
    if labels is not None:
        term_scores.learn(labels_of(labels))
    phrases, merits = term_scores.best(options, raw=raw)
    if raw:
        phrases = phrases[best_first(merits, options.k, -counted.scored[phrases], phrases)]
        rows = terms_in(counted.snapshot.trie, phrases, counted.snapshot.max_words)
        texts = pl.Series(counted.snapshot.vocabulary.write(rows), dtype=pl.String)
        figures = term_scores.figures([tuple(filter(None, row)) for row in rows.tolist()])
        table = pl.DataFrame({"phrase": texts, **figures})
    else:
        passed = phrases[merits > 0], merits[merits > 0]
        selection = select_rows(_TermRanking(counted, passed, term_scores), options)
        figures = term_scores.figures([head.terms for head in selection.heads])
        table = list_table(selection, figures, examples=examples)
        table = table.sort("score", descending=True, maintain_order=True)
    notes.inform(f"The background is {background.name}.")
    sizes = {"foreground": contrast.n}
    if background.has_phrases:
        sizes["background"] = chosen.n_docs if isinstance(chosen, Snapshot) else contrast.m
    settings = {"background": background.name} | ({} if method == "blrt" else {"variant": variant})
    return Answer(table, sizes, lambda row: contrast.inside.docs, chosen=settings)
