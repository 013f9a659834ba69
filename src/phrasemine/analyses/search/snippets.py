"""The passage of a document that best shows why it was found."""

from itertools import pairwise

import numpy as np
import polars as pl

from phrasemine.analyses.search.ranking import QueryWeights, Ranker
from phrasemine.counts.streams import term_stream
from phrasemine.runtime.kernels import Array, kernel, offsets_of
from phrasemine.store.shards import stream_sizes
from phrasemine.store.text import text_of
from phrasemine.text.markup import readable

MARK = "**"
_MOST_MARKED = 12  # of a whole document as a query, only the weightiest words say why


@kernel
def _best_window(terms: Array, words: Array, weights: Array, width: int, held: Array) -> int:
    """The start of the window in one field whose different query words weigh most.

    `words` has a number for each term, 0 unless the query has it. `held` is zero.
    """
    best = first = start = 0
    value = highest = 0.0
    for at in range(len(terms)):
        while first < at and (at - first >= width or terms[at] == 0):
            held[words[first]] -= 1
            value -= weights[words[first]] * (0.125 + (held[words[first]] == 0))
            first += 1
        value += weights[words[at]] * (0.125 + (held[words[at]] == 0))
        held[words[at]] += 1
        start = at + 1 if terms[at] == 0 else start
        if value > highest + 1e-9:
            highest = value
            opening = max(first, start)
            while words[opening] == 0:
                opening += 1
            best = max(start, opening - (width - (at + 1 - opening)) // 2)
    return best


def snippets(ranker: Ranker, wanted: QueryWeights, docs: Array, width: int) -> pl.Series:
    shards = ranker.snapshot.shards
    terms = term_stream(shards, docs)[0]
    starts = offsets_of(stream_sizes(shards, docs)).tolist()
    numbers = np.zeros(len(ranker.snapshot.vocabulary), np.int32)
    weighed = {ranges: weight * ranker.idf(ranges) + 0.01 for ranges, weight in wanted.items()}
    marked = sorted(weighed, key=weighed.__getitem__, reverse=True)[:_MOST_MARKED]
    for number, ranges in enumerate(marked, 1):
        for first, end in ranges:
            numbers[first:end] = number
    words, found = numbers[terms], []
    weights = np.array([0.0, *map(weighed.__getitem__, marked)])
    for doc, start, end in zip(docs.tolist(), starts, starts[1:], strict=False):
        own = slice(start, end)
        held = np.zeros(len(weights), np.int64)
        at = _best_window(terms[own], words[own], weights, width, held) or int(
            (terms[own] != 0).argmax()
        )
        closers = (terms[start : start + at] == 0).nonzero()[0]
        text, _, spans = text_of(shards, doc * shards.fields_per_doc + len(closers))
        first = at - (closers[-1] + 1 if len(closers) else 0)
        shown = spans[first : first + width]
        is_cut = first + width < len(spans)
        hits = shown[words[start + at :][: len(shown)] != 0].reshape(-1).tolist()
        cuts = [shown[0, 0] if first else 0, *hits, shown[-1, 1] if is_cut else None]
        parts = (text[a:b].replace(MARK, "") for a, b in pairwise(cuts))
        passage = readable(MARK.join(parts)).replace(f"{MARK} {MARK}", " ").replace(2 * MARK, "")
        found.append("\u2026" * bool(first) + passage + "\u2026" * bool(is_cut))
    return pl.Series("snippet", found, pl.String)
