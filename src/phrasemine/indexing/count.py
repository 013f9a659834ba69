"""Step 2: the frequent phrases that start with a range of terms, over all shards.

On one machine a task gathers its records from the mapped streams. Otherwise each shard first writes
its records to a file, ordered by part, and a task reads only its own rows of each.
"""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phrasemine.indexing.miner import mine, term_ranges
from phrasemine.indexing.plan import Threshold
from phrasemine.runtime.kernels import (
    Array,
    kernel,
    lower_bound,
    offsets_of,
    prefetch,
    signed,
    unsigned,
)
from phrasemine.store import shards as store
from phrasemine.store.pack import Pack, write_pack
from phrasemine.store.shards import Shards
from phrasemine.text.token import GAP_RUN, gap_of, spelling_of
from phrasemine.text.trie import Level

_AHEAD = 24
_ANY_TERM = (0, 1 << 32)


class Part(NamedTuple):
    """The phrases that start with some terms; for one very common term, only with some seconds."""

    terms: range
    seconds: tuple[int, int] = _ANY_TERM


class Gathered(NamedTuple):
    """The uses of a part's terms."""

    terms: Array
    docs: Array  # of each term, whatever follows it
    sizes: Array  # its rows in `records`
    records: Array


@kernel
def _gather(
    table: Array,
    first_term: int,
    seconds: tuple[int, int],
    cursors: Array,
    per_doc: int,
    records: Array,
    docs: Array,
) -> None:
    """Write a record (document, next terms) for each use of the terms, and count their documents.

    `cursors` has each term's first row in `records`, or -1 for a term to pass over. A record
    stays only if its second term is in a range; `records` has a row to spare.
    """
    width = unsigned(records.shape[1])
    for shard in range(len(table) - 1):
        tokens = store.tokens_of(table, shard)
        term_of = store.spelling_terms_of(table, shard)
        positions = store.positions_of(table, shard)
        starts = store.position_starts_of(table, shard)
        terms = store.shard_terms_of(table, shard)
        ranks = store.field_ranks_of(table, shard)
        first_doc = store.first_doc(table, shard)
        last_token = unsigned(len(tokens) - 1)
        end = lower_bound(terms, first_term + len(cursors))
        for own in range(lower_bound(terms, first_term), end):
            term = terms[own] - first_term
            if cursors[term] < 0:
                continue
            row = unsigned(cursors[term])
            previous = -1
            n_docs = 0
            for use in range(signed(starts[own]), signed(starts[own + 1])):
                ahead = signed(positions[unsigned(min(use + _AHEAD, len(positions) - 1))])
                prefetch(tokens, ahead + 1)
                prefetch(tokens, ahead + 4)
                prefetch(ranks, 2 * (ahead >> 6))
                at = positions[unsigned(use)]
                doc = store.field_at(ranks, signed(at))
                if per_doc > 1:
                    doc //= per_doc
                n_docs += doc != previous
                records[row, 0], previous = first_doc + doc, doc
                for step in range(unsigned(1), width):
                    token = signed(tokens[min(at + step, last_token)])
                    records[row, step] = term_of[spelling_of(token)] * (gap_of(token) < GAP_RUN)
                second = records[row, unsigned(width > 1)] * (width > 1)
                row += unsigned((seconds[0] <= second) & (second < seconds[1]))
            cursors[term] = row
            docs[term] += n_docs


def parts_of(uses: Array, size: int, longest: int) -> list[Part]:
    """Parts of about `size` uses. A term with over `longest` is split by the term after it."""
    parts = []
    for terms in term_ranges(uses, size):
        total = int(uses[terms.start : terms.stop].sum())
        if total <= max(longest, 2 * size) or len(terms) > 1:
            parts.append(Part(terms))
        else:
            seconds = term_ranges(uses, int(uses.sum()) // (2 * total // longest + 1) + 1)
            parts += [Part(terms, (own.start * (own.start > 1), own.stop)) for own in seconds]
    return parts


def gathered(shards: Shards, part: Part, uses: Array, is_wanted: Array, max_words: int) -> Gathered:
    """`uses` are those of the part's terms in these shards."""
    wanted = np.flatnonzero(is_wanted)
    starts = offsets_of(uses[wanted])
    cursors = np.full(len(uses), -1, np.int64)
    docs = np.zeros(len(uses), np.int64)
    cursors[wanted] = starts[:-1]
    records = np.empty((starts[-1] + 1, max_words), np.uint32)  # only what is written takes memory
    first, per_doc = part.terms.start, shards.fields_per_doc
    _gather(shards.words, first, part.seconds, cursors, per_doc, records, docs)
    sizes = cursors[wanted] - starts[:-1]
    return Gathered(first + wanted, docs[wanted], sizes, records[: sizes.sum()])


def send_records(
    shard: Shards,
    first_doc: int,
    parts: list[Part],
    merged: Pack,
    least: int,
    max_words: int,
    path: Path,
) -> tuple[Pack, Array]:
    """A pack of one shard's records, and where each part starts in its terms and its records."""
    terms = shard.array(0, "terms")
    own_uses = np.diff(shard.array(0, "position_starts"))
    records = np.empty((int(own_uses.sum()), max_words), np.uint32)
    bounds = np.zeros((len(parts) + 1, 2), np.int64)
    groups = []
    for number, part in enumerate(parts):
        own = slice(*terms.searchsorted(np.array([part.terms.start, part.terms.stop], np.uint32)))
        uses = np.zeros(len(part.terms), np.int64)
        uses[terms[own] - part.terms.start] = own_uses[own]
        is_wanted = (merged["uses"][part.terms.start : part.terms.stop] >= least) & (uses > 0)
        found = gathered(shard, part, uses, is_wanted, max_words)
        found.records[:, 0] += np.uint32(first_doc)
        groups.append(np.column_stack(found[:3]).astype(np.uint32))
        bounds[number + 1] = bounds[number] + (len(found.terms), len(found.records))
        records[bounds[number, 1] : bounds[number + 1, 1]] = found.records
    arrays = {"groups": np.concatenate(groups), "records": records[: bounds[-1, 1]]}
    return write_pack(path, arrays), bounds


@kernel
def _regroup(sent: Array, groups: Array, sizes: Array, cursors: Array, records: Array) -> None:
    """Add a shard's records, as flat cells, each to its term's."""
    start = unsigned(0)
    for number in range(len(groups)):
        cursor = unsigned(cursors[groups[number]])
        for cell in range(unsigned(sizes[number])):
            records[cursor + cell] = sent[start + cell]
        start += unsigned(sizes[number])
        cursors[groups[number]] += sizes[number]


def received(sent: list[tuple[Pack, Array]], max_words: int) -> Gathered:
    """A part's records from every shard, given where they start and end in each one's pack."""
    tables = [pack.rows("groups", *bounds[:, 0]).astype(np.int64) for pack, bounds in sent]
    every = np.concatenate(tables)
    terms, owners = np.unique(every[:, 0], return_inverse=True)
    docs, sizes = (np.bincount(owners, column).astype(np.int64) for column in every.T[1:])
    records = np.empty((sizes.sum(), max_words), np.uint32)
    cursors = offsets_of(sizes) * max_words
    for (pack, bounds), table in zip(sent, tables, strict=True):
        cells = pack.rows("records", *bounds[:, 1])
        groups = terms.searchsorted(table[:, 0])
        _regroup(cells.reshape(-1), groups, table[:, 2] * max_words, cursors, records.reshape(-1))
    return Gathered(terms, docs, sizes, records)


def count_part(
    source: Shards | list[tuple[Pack, Array]],
    part: Part,
    path: Path,
    merged: Pack,
    threshold: Threshold,
    max_words: int,
) -> Pack:
    """A pack of the levels of a part's frequent phrases."""
    uses = merged["uses"]
    least = max(threshold)
    if isinstance(source, Shards):
        own = uses[part.terms.start : part.terms.stop]
        found = gathered(source, part, own, own >= least, max_words)
    else:
        found = received(source, max_words)
    longer = mine(found.records, found.sizes, len(uses), least, by_uses=threshold.min_uses > 1)
    frequent = (found.docs >= threshold.min_docs) & (part.seconds[0] == 0)  # a split term's first
    if longer:
        longer[0] = longer[0]._replace(parent=(np.cumsum(frequent) - 1)[longer[0].parent])
    terms = found.terms[frequent]
    levels = [Level(np.zeros_like(terms), terms, found.docs[frequent], uses[terms]), *longer]
    kinds = (np.int32, np.int32, np.uint32, np.int64)
    arrays = {
        name: np.concatenate(columns, dtype=kind, casting="unsafe")
        for name, kind, columns in zip(Level._fields, kinds, zip(*levels, strict=True), strict=True)
    }
    return write_pack(path, arrays | {"ends": np.cumsum([len(level.last) for level in levels])})


def levels_in(pack: Pack) -> Iterator[Level]:
    for first, end in pairwise([0, *pack["ends"].tolist()]):
        yield Level(*(pack[name][first:end] for name in Level._fields))
