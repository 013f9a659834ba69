"""The test of `top`: how much more a slice says a phrase than its background does."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from phrasemine.counts.bunching import LEAST_INDEPENDENT
from phrasemine.counts.lookup import Terms
from phrasemine.counts.phrase_counts import Counts, PhraseCounts
from phrasemine.lang.lexicon import NUMBER, PRONOUN
from phrasemine.query.places import places_of
from phrasemine.readable import variants
from phrasemine.readable.candidates import Candidate
from phrasemine.readable.options import ListOptions
from phrasemine.readable.selection import Selection
from phrasemine.readable.shape import BROKEN, describe, with_whole_edges
from phrasemine.runtime.kernels import Array, kernel
from phrasemine.stats import scores
from phrasemine.stats.evidence import (
    Evidence,
    corrected_g2,
    evidence_for,
    least_testable,
    length_adjusted,
)
from phrasemine.stats.scores import Score
from phrasemine.stats.screening import LEAST_LIFT, screened
from phrasemine.text.token import GAP_RUN
from phrasemine.text.trie import terms_in

_CLEAR_LIFT = 2
_FAINT_WEIGHT = 0.1
_HINT = 2  # the most evidence that one document's habit gives
_WHOLE_SHARE = 1 / 3  # about this many of a dictionary's longer phrases have whole edges
_FEW_PASSED = 60  # with more findings than this, a list does not reach down to rare forms
_LEANING = 2.7  # the G2 from which a form is tried with others; chance gives it to one in twenty
_MOST_POOLS = 30
_BREADTH = 0.2  # of two phrases with equal evidence, the one that more of the slice uses says more


@kernel
def _weigh(counts: tuple[Array, ...], rule: tuple[float, ...], weighed: Array) -> None:
    """Fill in four rows: the background's size, like for like; G2 where the slice's share is
    higher; what is left of a score; and the G2 of independent uses, which is the evidence.

    The shares on show count if `shown_n` is above 0.
    """
    n, m, length_ratio, least, shown_n, shown_m = rule
    scored, background_scored, docs, background_docs, dispersion = counts
    for at in range(len(scored)):
        a, b = scored[at], background_scored[at]
        others = weighed[0, at] = length_adjusted(b, m, length_ratio)
        is_higher = a * others >= LEAST_LIFT * n * b and a >= least
        weighed[1, at] = weighed[3, at] = corrected_g2(a, b, n, others) if is_higher else 0
        if is_higher and dispersion[at] > 1:
            a_apart, b_apart = a / dispersion[at], b / dispersion[at]
            weighed[3, at] = corrected_g2(a_apart, b_apart, n, others)
            if a_apart < LEAST_INDEPENDENT:
                weighed[3, at] = min(weighed[3, at], _HINT)
        inside, outside = docs[at] * shown_m, background_docs[at] * shown_n
        is_clear = a * others >= _CLEAR_LIFT * n * b and inside >= _CLEAR_LIFT * outside
        weighed[2, at] = 0 if shown_n and inside <= outside else 1 if is_clear else _FAINT_WEIGHT


def tests_in(counted: PhraseCounts, share: float) -> int:
    """About how many phrases could be rows: not those too rare ever to pass.

    `share` is the slice's part of the whole.
    """
    snapshot = counted.snapshot
    least = least_testable(share)
    if counted.contrast.whole.docs is None and not counted.by_uses:
        phrases = len(counted.totals) - int(snapshot.trie.docs.searchsorted(np.uint32(least)))
    else:
        phrases = int(np.count_nonzero(counted.totals >= least))
    words = min(len(snapshot.vocabulary), phrases)
    return int(words + (phrases - words) * _WHOLE_SHARE)


def _least_count(counted: PhraseCounts) -> int:
    return 1 if counted.contrast.n == 1 and not counted.by_uses else 2


class _Weighed(NamedTuple):
    background_size: Array
    g2: Array
    weight: Array
    evidence: Array


def _weighed(counted: PhraseCounts, counts: Counts) -> _Weighed:
    is_shown = not counted.by_uses and counted.spans is None
    shown = (counted.contrast.n, counted.contrast.m) if is_shown else (0, 0)
    rule = (counted.n, counted.m, counted.length_ratio, _least_count(counted), *shown)
    weighed = np.empty((4, len(counts.scored)))
    _weigh(tuple(counts), tuple(map(float, rule)), weighed)
    return _Weighed(*weighed)


def _scores(score: Score, counts: Counts, weighed: _Weighed, n: float, gate: float) -> Array:
    """Each phrase's score, or 0 if chance explains it. Under twice as common, it is cut."""
    if score is scores.frequency:
        return counts.scored
    a, b = counts.scored, counts.background_scored
    weights = weighed.weight * (weighed.evidence >= gate)
    if score is scores.g2:
        return weighed.g2 * (a / n) ** _BREADTH * weights
    passes = weights > 0
    weights[passes] *= score(a[passes], b[passes], n, weighed.background_size[passes])
    return weights


@dataclass(frozen=True)
class Keyness:
    """The result of the test: the bars that it set, and the phrases that passed them."""

    counted: PhraseCounts
    score: Score
    evidence: Evidence
    passed: tuple[Array, Array] = (np.zeros(0, np.int64), np.zeros(0))
    # For a phrase that passed only together with its variants: those, and the G2 of them all.
    pooled: dict[Terms, tuple[Array, float]] = field(default_factory=dict)

    @property
    def weighs_shape(self) -> bool:
        return self.score is not scores.frequency

    @property
    def pools(self) -> dict[Terms, Array]:
        return {head: others for head, (others, _) in self.pooled.items()}

    def rate(self, counts: Counts) -> Array:
        weighed = _weighed(self.counted, counts)
        return _scores(self.score, counts, weighed, self.counted.n, self.evidence.gate)

    def rate_one(self, terms: Terms, counts: Counts) -> float:
        return self.rate(counts)[0]

    def _uses(self, phrases: list[Terms]) -> dict[str, Array]:
        counted = self.counted
        found = (
            counted.true_counts(places_of(counted.snapshot, one, GAP_RUN), len(one), by_uses=True)
            for one in phrases
        )
        inside, outside = np.array(list(found), np.int64).reshape(-1, 2).T
        return {
            "uses": inside,
            "background_uses": outside,
            "uses_per_10k": 10_000 * inside / counted.n,
            "background_uses_per_10k": 10_000 * outside / counted.m,
        }

    def _near_docs(self, phrases: list[Terms]) -> dict[str, Array]:
        counted = self.counted
        found = (
            counted.true_counts(places_of(counted.snapshot, one, GAP_RUN), len(one), by_uses=False)
            for one in phrases
        )
        inside, outside = np.array(list(found), np.int64).reshape(-1, 2).T
        return {"near_docs": inside, "background_near_docs": outside}

    def _labels(self, phrases: list[Terms], counts: Counts) -> list[str]:
        alone = _weighed(self.counted, counts).evidence.tolist()
        return [
            self.evidence.label(self.pooled[terms][1] if terms in self.pooled else g2)
            for terms, g2 in zip(phrases, alone, strict=True)
        ]

    def figures(
        self, phrases: list[Terms], counts: Counts, values: Array | list[float]
    ) -> dict[str, Any]:
        """The columns that follow the phrase."""
        counted, contrast = self.counted, self.counted.contrast
        return {
            "score": np.array(values, np.float64),
            **(self._near_docs(phrases) if counted.spans is not None else {}),
            **(self._uses(phrases) if counted.by_uses else {}),
            "docs": counts.docs,
            "background_docs": counts.background_docs,
            "share": counts.docs / contrast.n,
            "background_share": counts.background_docs / max(contrast.m, 1),
            f"scored_{counted.unit}": counts.scored.astype(np.int64),
            "evidence": pl.Series(self._labels(phrases, counts), dtype=pl.String),
        }

    def figures_of(
        self, selection: Selection, candidates: list[Candidate] | None = None
    ) -> dict[str, Any]:
        """Of a selection's rows, or of other candidates that it saw."""
        candidates = selection.heads if candidates is None else candidates
        phrases = [one.terms for one in candidates]
        return self.figures(
            phrases, selection.counts(candidates), [one.score for one in candidates]
        )


def _pooled(keyness: Keyness) -> tuple[Array, Array]:
    """Phrases that differ only in a pronoun or a number, each scored as their whole group."""
    counted, snapshot = keyness.counted, keyness.counted.snapshot
    phrases = (counted.totals > 0).nonzero()[0]
    rows = terms_in(snapshot.trie, phrases, snapshot.max_words)
    varying = (snapshot.vocabulary.traits[rows] & (PRONOUN | NUMBER)).any(axis=1)
    forms, keys = describe(snapshot, rows[varying], abstract=True)
    phrases = phrases[varying][forms != BROKEN]
    group = np.unique(keys[forms != BROKEN, 0], return_inverse=True)[1]
    counts = counted.of_phrases(phrases)
    sizes = (counted.n, counted.m, counted.contrast.n, counted.contrast.m)
    sums = (np.bincount(group, column) for column in counts[:-1])
    a, b, *docs = map(np.minimum, sums, sizes, strict=False)
    dispersion = np.bincount(group, counts.dispersion * counts.scored) / np.maximum(a, 1)
    docs = [column.astype(np.int64) for column in docs]
    pooled = Counts(a, b, docs[0], docs[1], np.maximum(dispersion, 1))
    values = keyness.rate(pooled)[group] * (counts.scored > 0)
    return phrases[values > 0], values[values > 0]


def _g2_of_sums(counted: PhraseCounts, phrases: Array, groups: Array) -> Array:
    """Each group's G2 if no document had two of its phrases; 0 unless it is clearly commoner."""
    a = np.bincount(groups, counted.scored[phrases])
    b = np.bincount(groups, counted.totals[phrases]) - a
    a, b = np.minimum(a, counted.n), np.minimum(b, counted.m)
    others = length_adjusted(b, counted.m, counted.length_ratio)
    g2: Array = corrected_g2(a, b, counted.n, others)
    return g2 * (a * others >= _CLEAR_LIFT * counted.n * b)


def _promising_groups(keyness: Keyness, bar: float) -> list[Array]:
    """Groups of forms of which none passed, but whose counts would if they were added up."""
    counted = keyness.counted
    rule = (counted.n, counted.m, counted.length_ratio, _LEANING, _least_count(counted))
    leaning = with_whole_edges(counted.snapshot, screened(counted.scored, counted.totals, *rule))
    phrases, groups = variants.grouped_forms(counted.snapshot, leaning)
    if not len(phrases):
        return []
    g2 = _g2_of_sums(counted, phrases, groups)
    g2[groups[np.isin(phrases, keyness.passed[0])]] = 0
    best = np.argsort(-g2, kind="stable")[:_MOST_POOLS]
    return [phrases[groups == group] for group in best[g2[best] >= bar]]


def _with_pools(keyness: Keyness) -> Keyness:
    """Let the commonest form of a phrase pass on the strength of all its forms together.

    The forms were picked for leaning to the slice, so weak evidence is not enough.
    """
    counted = keyness.counted
    bar = max(keyness.evidence.gate, keyness.evidence.bars["good"])
    (phrases, values), pooled = keyness.passed, {}
    for group in _promising_groups(keyness, bar):
        pool = variants.pool_of(counted, group)
        if len(pool.terms) == 1:
            continue
        forms = variants.with_inflections(counted.snapshot, pool)
        if _g2_of_sums(counted, forms.phrases, np.zeros_like(forms.phrases)).item() < bar:
            continue  # which spares a search of the text
        counts = variants.pooled_counts(counted, forms)
        g2, value = _weighed(counted, counts).evidence.item(), keyness.rate(counts).item()
        if g2 >= bar and value > 0:
            phrases, values = np.append(phrases, pool.phrases[0]), np.append(values, value)
            pooled[pool.terms[0]] = pool.phrases[1:], g2
    return replace(keyness, passed=(phrases, values), pooled=pooled)


def tested(counted: PhraseCounts, score: Score, options: ListOptions) -> Keyness:
    slice_share = counted.n / (counted.n + counted.m)
    evidence = evidence_for(tests_in(counted, slice_share), options.evidence)
    if score is scores.frequency:
        phrases = np.flatnonzero(counted.scored)
        values = counted.scored[phrases].astype(np.float64)
    else:
        rule = (counted.n, counted.m, counted.length_ratio, evidence.gate, _least_count(counted))
        phrases = screened(counted.scored, counted.totals, *rule)
        if not options.function_words:
            phrases = with_whole_edges(counted.snapshot, phrases)
        counts = counted.of_phrases(phrases)
        weighed = _weighed(counted, counts)
        evidence = evidence.settled(weighed.evidence)
        values = _scores(score, counts, weighed, counted.n, evidence.gate)
        phrases, values = phrases[values > 0], values[values > 0]
    if options.abstract:
        more, their_values = _pooled(Keyness(counted, score, evidence))
        phrases, values = np.append(phrases, more), np.append(values, their_values)
    keyness = Keyness(counted, score, evidence, (phrases, values))
    may_pool = score is not scores.frequency and not options.abstract
    return _with_pools(keyness) if may_pool and len(phrases) < _FEW_PASSED else keyness
