"""The exact top k of all frequent phrases, by one score."""

import numpy as np
import polars as pl

from phrasemine.counts.contrast import Contrast
from phrasemine.counts.layouts import count_for_top
from phrasemine.counts.layouts.layout import TopBounds
from phrasemine.counts.phrase_counts import PhraseCounts
from phrasemine.readable.options import Counting
from phrasemine.runtime.checks import refuse
from phrasemine.runtime.kernels import Array
from phrasemine.stats import scores
from phrasemine.stats.scores import best_first
from phrasemine.stats.top_k import top_k_candidates
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.trie import terms_in


def _best(
    phrases: Array, counts: Array, totals: Array, n: float, m: float, score: scores.Score, k: int
) -> tuple[Array, Array]:
    """The best k of some contenders, and their scores."""
    a = counts[phrases].astype(np.float64)
    b = totals[phrases] - a
    if score is not scores.frequency:
        used_more = (a * m > b * n).nonzero()[0]
        phrases = phrases[used_more]
        a = a[used_more]
        b = b[used_more]
    values = score(a, b, n, m)
    best = best_first(values, k, -a, b, phrases)
    return phrases[best], values[best]


def best_phrases(counted: PhraseCounts, score: scores.Score, k: int) -> tuple[Array, Array]:
    held = (counted.scored != 0).nonzero()[0]
    counts = counted.scored[held]
    others = counted.totals[held] - counts
    order = np.argsort(others.astype(np.min_scalar_type(others.max(initial=0))), kind="stable")
    phrases = held[order[top_k_candidates(counts[order], k, int(counts.max(initial=0)))]]
    return _best(phrases, counted.scored, counted.totals, counted.n, counted.m, score, k)


def _table(
    snapshot: Snapshot, phrases: Array, values: Array, counts: dict[str, Array]
) -> pl.DataFrame:
    texts = snapshot.vocabulary.write(terms_in(snapshot.trie, phrases, snapshot.max_words))
    columns = (pl.Series(name, column.astype(np.int64)) for name, column in counts.items())
    return pl.DataFrame(
        [pl.Series("phrase", texts, pl.String), pl.Series("score", values), *columns]
    )


def check_raw(given: set[str]) -> None:
    """The raw list takes none of the options that shape a readable one."""
    refuse("`raw=True`", given - {"function_words"})


def raw_top(contrast: Contrast, counting: Counting, k: int) -> pl.DataFrame:
    score = counting.score
    unit = counting.unit
    near = counting.near
    snapshot = contrast.whole.snapshot
    if contrast.whole.docs is None and unit in (None, "docs") and near is None:
        # The stored counts give the background, and ids already ascend with them.
        totals = snapshot.trie.docs
        sizes = (float(contrast.n), float(contrast.m))

        def best(counts: Array) -> tuple[Array, Array]:
            return _best(top_k_candidates(counts, k, contrast.n), counts, totals, *sizes, score, k)

        def kth_score(counts: Array) -> float:
            values = best(counts)[1]
            return values[-1] if len(values) == k else -np.inf

        bounds = TopBounds(
            lambda a, b: float(score(np.array(float(a)), np.array(float(b)), *sizes)),
            kth_score,
            grows_with_count=score in (scores.g2, scores.chi2, scores.kl, scores.frequency),
            ignores_background=score is scores.frequency,
        )
        counts = count_for_top(snapshot, contrast.inside.docs, bounds)
        phrases, values = best(counts)
        docs = counts[phrases]
        columns = {"docs": docs, "background_docs": totals[phrases] - docs}
        return _table(snapshot, phrases, values, columns)
    counted = PhraseCounts(contrast, unit or "docs", near, with_copies=True)
    phrases, values = best_phrases(counted, score, k)
    found = counted.of_phrases(phrases)
    columns = {"docs": found.docs, "background_docs": found.background_docs}
    if counted.by_uses:
        columns |= {"scored_uses": found.scored, "background_uses": found.background_scored}
    elif counted.spans is not None:
        columns["scored_docs"] = found.scored
    return _table(snapshot, phrases, values, columns)
