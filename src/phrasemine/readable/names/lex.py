"""LEX (Downey, Broadhead and Etzioni 2007): runs of capitalised words, merged by their counts."""

import numpy as np
import polars as pl

from phrasemine.counts.orthography import CAPITAL, Orthography, case_counts, orthography_of
from phrasemine.lang.lexicon import FUNCTION
from phrasemine.readable.names.features import MOST_BETWEEN
from phrasemine.runtime.hashing import span_keys
from phrasemine.runtime.kernels import Array, span_rows
from phrasemine.store import models
from phrasemine.store.shards import batches
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.token import GAP_RUN, GAP_SENTENCE
from phrasemine.text.trie import NONE, phrases_of

POWERS = {"pmi": 1, "scp": 3}


def runs_of(snapshot: Snapshot, orthography: Orthography) -> tuple[Array, Array, Array]:
    """The runs' starts and ends, and those runs that may merge with the next."""
    terms, gaps, shapes, _ = orthography
    small, capital = snapshot.derived(case_counts)
    traits = snapshot.vocabulary.traits
    has_capital = (shapes >= CAPITAL) & (
        (gaps < GAP_SENTENCE) | ((capital >= small) & (traits & FUNCTION == 0))[terms]
    )
    goes_on = has_capital & np.roll(has_capital, 1) & (gaps < GAP_RUN)
    starts = np.flatnonzero(has_capital & ~goes_on)
    ends = np.flatnonzero(has_capital & ~np.roll(goes_on, -1)) + 1
    breaks = np.cumsum(gaps >= GAP_RUN)
    between = starts[1:] - ends[:-1]
    return (
        starts,
        ends,
        np.flatnonzero((between <= MOST_BETWEEN) & (breaks[starts[1:]] == breaks[ends[:-1] - 1])),
    )


def _keys(terms: Array, starts: Array, ends: Array, left: Array) -> list[Array]:
    """Of the runs, of the words between two, and of the two together."""
    spans = ((starts, ends), (ends[left], starts[left + 1]), (starts[left], ends[left + 1]))
    return [span_keys(terms, *span) for span in spans]


def _counts(snapshot: Snapshot) -> pl.DataFrame:
    parts = []
    for docs in batches(snapshot.shards, np.arange(snapshot.n_docs)):
        orthography = orthography_of(snapshot.shards, docs)
        parts.append(
            pl.Series(
                "key", np.concatenate(_keys(orthography.terms, *runs_of(snapshot, orthography)))
            ).value_counts()
        )
    return pl.concat(parts).group_by("key").sum().sort("key")


def strengths(
    snapshot: Snapshot, orthography: Orthography, runs: tuple[Array, Array, Array], power: int
) -> Array:
    """log(p(abc)^k / (p(a) p(b) p(c))) for each possible merge."""
    (starts, ends, left) = runs
    counts = snapshot.derived(_counts)
    trie = snapshot.trie
    keys = counts["key"].to_numpy()
    uses = counts["count"].to_numpy()
    sides, between, whole = (
        uses[keys.searchsorted(own)] for own in _keys(orthography.terms, *runs)
    )
    phrases = phrases_of(
        trie, span_rows(orthography.terms, ends[left], starts[left + 1], MOST_BETWEEN)
    )
    between[phrases != NONE] = trie.uses[phrases[phrases != NONE]]
    sides, between, whole = (
        np.log(count / max(snapshot.n_words, 1)) for count in (sides, between, whole)
    )
    return power * whole - sides[left] - between - sides[left + 1]


def lex_names(measure: str, snapshot: Snapshot, orthography: Orthography) -> tuple[Array, Array]:
    starts, ends, left = runs = runs_of(snapshot, orthography)
    threshold = models.shipped("names").about["thresholds"][measure]
    merged = left[strengths(snapshot, orthography, runs, POWERS[measure]) > threshold]
    return np.delete(starts, merged + 1), np.delete(ends, merged)
