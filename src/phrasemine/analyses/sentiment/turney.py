"""Semantic orientation as published (Turney 2002), with the collection's hits for the Web's."""

import numpy as np
import polars as pl

from phrasemine.analyses.sentiment.seeds import Seeds
from phrasemine.counts.streams import stream_places, term_stream
from phrasemine.lang.lexicon import ADJ, ADV, NOUN, VERB
from phrasemine.query.places import Spans, docs_of, near, only
from phrasemine.runtime.kernels import Array
from phrasemine.store.shards import batches, stream_sizes
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.token import GAP_RUN
from phrasemine.vectors.reasons import Verdicts, reasons_as_text, strongest

PUBLISHED_SEEDS = Seeds(("excellent",), ("poor",))
_NEAR = 10
_LEAST_HITS = 4
_ADDED = 0.01


def orientation(near_positive: Array, near_negative: Array, positive: int, negative: int) -> Array:
    return np.log2((near_positive + _ADDED) * negative / ((near_negative + _ADDED) * positive))


def _pairs(terms: Array, gaps: Array) -> Array:
    """At each word, it and the next as one number; 0 at the end of a run."""
    pairs = terms[:-1].astype(np.int64) << 32 | terms[1:]
    return np.append(pairs * (gaps[1:] < GAP_RUN), 0)


def _fits_pattern(classes: Array, pairs: Array) -> Array:
    first, second = classes[pairs >> 32], classes[pairs & 0xFFFFFFFF]
    noun_follows = np.roll(second, -1) == NOUN
    describes = (
        (second == ADJ) & ((first == ADV) | (first == ADJ) | (first == NOUN)) & ~noun_follows
    )
    return describes | ((first == ADJ) & (second == NOUN)) | ((first == ADV) & (second == VERB))


def _hits(snapshot: Snapshot, seeds: Spans, name: str) -> tuple[pl.DataFrame, int]:
    """The documents in which each pair stands near the seeds, and those with a seed."""
    shards, parts = snapshot.shards, []
    owners = docs_of(shards, seeds.starts)
    for docs in batches(shards, np.unique(owners)):
        pairs = _pairs(*term_stream(shards, docs))
        places = stream_places(shards, docs, at := pairs.nonzero()[0])
        found = near(
            shards, Spans(places, places + 2), only(seeds, np.isin(owners, docs)), _NEAR
        ).starts
        parts.append(
            pl.DataFrame(
                {"pair": pairs[at[places.searchsorted(found)]], "doc": docs_of(shards, found)}
            ).unique()
        )
    return pl.concat(parts).group_by("pair").len(name), len(np.unique(owners))


class Turney:
    def __init__(self, snapshot: Snapshot, seeds: Seeds) -> None:
        snapshot.needs_english("`method='turney'`")
        (above, n), (below, m) = (
            _hits(snapshot, spans, name)
            for spans, name in zip(seeds.uses(snapshot), "ab", strict=True)
        )
        hits = above.join(below, "pair", "full", coalesce=True).fill_null(0)
        hits = hits.filter(pl.max_horizontal("a", "b") >= _LEAST_HITS).sort("pair")
        self.snapshot = snapshot
        self._pairs = np.append(hits["pair"], np.iinfo(np.int64).max)
        self._values = np.append(orientation(hits["a"].to_numpy(), hits["b"].to_numpy(), n, m), 0)

    def _extracted(self, docs: Array) -> tuple[Array, Array, Array, Array]:
        """The stream's terms; and the offset, number and document of each rated phrase."""
        terms, gaps = term_stream(self.snapshot.shards, docs)
        pairs = _pairs(terms, gaps)
        at = _fits_pattern(self.snapshot.vocabulary.all_classes, pairs).nonzero()[0]
        numbers = self._pairs.searchsorted(pairs[at])
        is_rated = self._pairs[numbers] == pairs[at]
        ends = np.cumsum(stream_sizes(self.snapshot.shards, docs))
        return terms, at[is_rated], numbers[is_rated], ends.searchsorted(at[is_rated], "right")

    def judge(self, docs: Array) -> Verdicts:
        terms, at, numbers, owners = self._extracted(docs)
        sizes = np.bincount(owners, minlength=len(docs))
        scores = np.bincount(owners, self._values[numbers], len(docs)) / np.maximum(sizes, 1)
        best, counts = strongest(self._values[numbers], numbers, sizes, scores)
        return Verdicts(
            scores, reasons_as_text(self.snapshot.vocabulary, terms, at[best], at[best] + 2, counts)
        )

    def phrases(self, docs: Array) -> pl.DataFrame:
        """The rated phrases of some documents."""
        held = np.zeros(len(self._pairs), np.int64)
        for some in batches(self.snapshot.shards, docs):
            *_, numbers, owners = self._extracted(some)
            held += np.bincount(np.unique(owners << 32 | numbers) & 0xFFFFFFFF, minlength=len(held))
        rows = np.column_stack(divmod(self._pairs[held > 0], 1 << 32)).astype(np.int32)
        return pl.DataFrame(
            {
                "phrase": self.snapshot.vocabulary.column(rows),
                "score": self._values[held > 0],
                "docs": held[held > 0],
            }
        )
