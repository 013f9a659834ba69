"""Step 2: the frequent phrases that start with a range of terms, over all shards."""

import numpy as np

from phrasemine.indexing.miner import mine
from phrasemine.indexing.plan import Threshold
from phrasemine.kernels import Array, kernel, lower_bound, offsets_of, prefetch, signed, unsigned
from phrasemine.store import shards as store
from phrasemine.store.shards import Shards
from phrasemine.text import marks
from phrasemine.trie import Level

_AHEAD = 24


@kernel
def _gather(
    table: Array, first_term: int, cursors: Array, per_doc: int, records: Array, docs: Array
) -> None:
    """Write a record (document, next terms) for each use of the terms, and count their documents.

    `cursors` has each term's first row in `records`, or -1 for a term to pass over.
    """
    width = unsigned(records.shape[1])
    for shard in range(len(table) - 1):
        tokens, term_of = store.tokens_of(table, shard), store.term_map_of(table, shard)
        positions, starts = store.positions_of(table, shard), store.position_starts_of(table, shard)
        terms, ranks = store.terms_of(table, shard), store.field_ranks_of(table, shard)
        first_doc, last_token = store.first_doc(table, shard), unsigned(len(tokens) - 1)
        end = lower_bound(terms, first_term + len(cursors))
        for own in range(lower_bound(terms, first_term), end):
            term = terms[own] - first_term
            if cursors[term] < 0:
                continue
            row, previous, holders = unsigned(cursors[term]), -1, 0
            for use in range(signed(starts[own]), signed(starts[own + 1])):
                ahead = signed(positions[unsigned(min(use + _AHEAD, len(positions) - 1))])
                prefetch(tokens, ahead + 1)
                prefetch(tokens, ahead + 4)
                prefetch(ranks, 2 * (ahead >> 6))
                at = positions[unsigned(use)]
                doc = store.field_at(ranks, signed(at))
                if per_doc > 1:
                    doc //= per_doc
                holders += doc != previous
                records[row, 0], previous = first_doc + doc, doc
                for step in range(unsigned(1), width):
                    token = signed(tokens[min(at + step, last_token)])
                    records[row, step] = term_of[token & marks.SPELLING] * (token < marks.RUN)
                row += unsigned(1)
            cursors[term] = row
            docs[term] += holders


def term_ranges(uses: Array, size: int) -> list[range]:
    """Consecutive ranges of terms with about `size` uses each. A commoner term has its own."""
    totals = offsets_of(uses)
    cuts = np.searchsorted(totals, np.arange(0, totals[-1], size), side="right") - 1
    edges = np.unique([1, *cuts, *np.flatnonzero(uses > size) + 1, len(uses)])
    edges = edges[edges > 0].tolist()
    return list(map(range, edges, edges[1:])) or [range(1, 1)]


def count_range(
    shards: Shards, terms: range, uses: Array, n_terms: int, threshold: Threshold, max_words: int
) -> list[Level]:
    """The levels of the frequent phrases that start with one of `terms`, which have these uses."""
    wanted = np.flatnonzero(uses >= max(threshold))
    starts = offsets_of(uses[wanted])
    cursors, docs = np.full(len(terms), -1, np.int64), np.zeros(len(terms), np.int64)
    cursors[wanted] = starts[:-1]
    records = np.empty((starts[-1], max_words), np.uint32)
    _gather(shards.words, terms.start, cursors, shards.fields_per_doc, records, docs)
    longer = mine(records, uses[wanted], n_terms, max(threshold), by_uses=threshold.min_uses > 1)
    frequent = docs[wanted] >= threshold.min_docs
    if longer:
        longer[0] = longer[0]._replace(parent=(np.cumsum(frequent) - 1)[longer[0].parent])
    kept = wanted[frequent]
    return [Level(np.zeros_like(kept), terms.start + kept, docs[kept], uses[kept]), *longer]
