"""The default method: a weight for each word, plain and negated, that the collection then moves.

The weights start from a shipped prior, or from seeds. The documents that lean most clearly are
taken as labelled, and each word's log ratio between the two sides is added.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from phrasemine.analyses.sentiment.seeds import Seeds
from phrasemine.counts.orthography import case_counts
from phrasemine.counts.streams import is_affirmed, negations_in, sample_of, term_stream
from phrasemine.lang.lexicon import ADJ, FUNCTION, NOUN, NUMBER
from phrasemine.query.places import docs_of
from phrasemine.runtime.kernels import Array
from phrasemine.store import models
from phrasemine.store.shards import stream_sizes
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.strings import places_among
from phrasemine.text.token import GAP_SPACE
from phrasemine.vectors.reasons import Verdicts, reasons_as_text, strongest
from phrasemine.vectors.rows import Rows, rows_of, word_rows
from phrasemine.vectors.weights import Weighting

_SAMPLE_WORDS = 3_000_000
_ROUNDS = 2
_UNSURE_SHARE = 0.2
_SMOOTHING = 3
_LEAST_DOCS = 3
# on the smaller side, for the collection to count in full
_ENOUGH_DOCS = 30
_ENOUGH_SHARE = 0.2
_SEED_WEIGHT = 0.25


def _counted(snapshot: Snapshot) -> Array:
    """Whether each term has a weight. Names would tie a verdict to its subject."""
    traits = snapshot.vocabulary.traits
    small, capital = snapshot.derived(case_counts)
    is_name = (capital > 4 * small) & (snapshot.language != "de")  # there, every noun has a capital
    counted = (traits & (NUMBER | FUNCTION) == 0) & ~is_name
    counted[0] = False
    return counted


def _features(snapshot: Snapshot, terms: Array, distances: Array) -> Array:
    """Twice the term, plus one if it is negated."""
    return (2 * terms + (distances > 0)) * snapshot.derived(_counted)[terms]


def _unit(rows: Rows) -> Rows:
    return Weighting("log", is_unit=True).of_rows(
        rows._replace(counts=rows.counts.astype(np.float64))
    )


def vectors(snapshot: Snapshot, docs: Array) -> Rows:
    def features(terms: Array, gaps: Array) -> Array:
        return _features(snapshot, terms, negations_in(snapshot, terms, gaps))

    return _unit(word_rows(snapshot, docs, features, 2 * len(snapshot.vocabulary)))


def log_ratios(rows: Rows, sides: Array, size: int) -> Array:
    """Of each feature's share of the documents above 0 and below, both drawn to its mean share."""
    own = sides[rows.owners]
    above, below = (
        np.bincount(rows.features[chosen], minlength=size) for chosen in (own > 0, own < 0)
    )
    n, m = int((sides > 0).sum()), int((sides < 0).sum())
    added = _SMOOTHING * (n + m) / np.maximum(above + below, 1)
    ratios = np.log((above + _SMOOTHING) / (n + added) * (m + added) / (below + _SMOOTHING))
    return ratios * (above + below >= min(_LEAST_DOCS, n, m))


def _adapted(rows: Rows, start: Array, size: int, *, is_seeded: bool) -> Array:
    """What the collection adds to each weight, given each document's score to start with."""
    scores = start
    added = np.zeros(size)
    for _ in range(_ROUNDS):
        scores = scores.round(6)  # so that the order of a sum settles no tie
        sides = np.sign(scores) * (np.abs(scores) >= np.quantile(np.abs(scores), _UNSURE_SHARE))
        smaller = min((sides > 0).sum(), (sides < 0).sum())
        if not smaller:
            break
        ratios = log_ratios(rows, sides, size)
        local, masses = rows.times(ratios), rows.times(ratios != 0)
        (high, high_mass, high_start), (low, low_mass, low_start) = (
            [column[sides == side].mean() for column in (local, masses, start)] for side in (1, -1)
        )
        if high <= low:
            break
        ratios -= (ratios != 0) * (high + low) / (high_mass + low_mass)  # 0 lies between the sides
        trust = min(1, smaller / _ENOUGH_DOCS, smaller / np.count_nonzero(sides) / _ENOUGH_SHARE)
        added = ratios / (high - low) * (2 if is_seeded else trust * (high_start - low_start))
        scores = start + rows.times(added)
    return added


def _from_prior(snapshot: Snapshot) -> Array:
    arrays = models.shipped("sentiment").arrays
    terms = snapshot.vocabulary.terms.series()
    places = places_among(terms, pl.Series(models.unpacked(arrays["words"])))
    weights = np.zeros((len(terms), 2))
    weights[places[places > 0]] = arrays["weights"][places > 0]
    rows = vectors(snapshot, sample_of(snapshot, _SAMPLE_WORDS))
    prior = weights.reshape(-1)
    return prior + _adapted(rows, rows.times(prior), len(prior), is_seeded=False)


@dataclass(frozen=True)
class Leaning:
    snapshot: Snapshot
    weights: Array
    votes: Array  # what its seeds add to each document

    def judge(self, docs: Array) -> Verdicts:
        snapshot = self.snapshot
        sizes = stream_sizes(self.snapshot.shards, docs)
        terms, gaps = term_stream(snapshot.shards, docs)
        distances = negations_in(snapshot, terms, gaps)
        features = _features(snapshot, terms, distances)
        vocabulary = snapshot.vocabulary
        scores = (
            _unit(rows_of(features, sizes, len(self.weights))).times(self.weights)
            + self.votes[docs]
        )
        at, counts = strongest(self.weights[features], features, sizes, scores)
        classes = vocabulary.classes
        has_noun = (
            (classes[terms[at]] == ADJ)
            & (classes[terms[at + 1]] == NOUN)
            & (gaps[at + 1] == GAP_SPACE)
        )
        return Verdicts(
            scores,
            reasons_as_text(vocabulary, terms, at - distances[at], at + 1 + has_noun, counts),
        )


def leaning_of(snapshot: Snapshot, seeds: Seeds | None) -> Leaning:
    votes = np.zeros(snapshot.n_docs)
    if seeds is None:
        return Leaning(snapshot, snapshot.derived(_from_prior), votes)
    for sign, spans in zip((1, -1), seeds.uses(snapshot), strict=True):
        np.add.at(
            votes,
            docs_of(snapshot.shards, spans.starts),
            np.where(is_affirmed(snapshot, spans), sign, -sign),
        )
    votes = _SEED_WEIGHT * np.sign(votes)
    docs = sample_of(snapshot, _SAMPLE_WORDS)
    weights = _adapted(
        vectors(snapshot, docs), votes[docs], 2 * len(snapshot.vocabulary), is_seeded=True
    )
    return Leaning(snapshot, weights, votes)
