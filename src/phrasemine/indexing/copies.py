"""Which words are copies: passages that another document has too, boilerplate lines, quotations.

A repeated passage stays original in one document, the one of lowest rank. Shards exchange hashes in
two rounds. The first is a filter: a window's fingerprint is the least hash of its 8-word parts, so
neighbours share one and a third as many are sent. The second sends the full hash of just those
windows whose fingerprint repeats.
"""

from typing import NamedTuple

import numpy as np

from phrasemine.indexing.lines import lines_of
from phrasemine.runtime.kernels import (
    GOLDEN,
    Array,
    kernel,
    mix,
    offsets_of,
    prefetch,
    scrambled,
    signed,
    unsigned,
)
from phrasemine.store import shards as store
from phrasemine.store.shards import Shards
from phrasemine.store.strings import Strings
from phrasemine.text.token import GAP_FIELD, follows_colon, gap_of, spelling_of

PASSAGE_WORDS = 12
SHORT_TEXT_WORDS = 25  # many people may each type a text this short, so it is never a copy
_REPLIES = ("re", "fw", "fwd", "aw", "wg", "tr")
BUCKET_BITS = 14
_LOW_32 = (1 << 32) - 1


class HashedSpans(NamedTuple):
    """Spans of a shard that may be repeated, ordered by the buckets of their hashes."""

    hashes: Array
    ranks: Array  # of their documents
    starts: Array
    lengths: Array


@kernel
def _fingerprint(tokens: Array, term_of: Array, prints: Array, ends: Array) -> int:
    """Write each change of fingerprint, and the position where its first window ends."""
    size = unsigned(0)
    recent = a = b = c = d = 0
    previous = -1
    for at in range(len(tokens)):
        mixed = mix(term_of[spelling_of(tokens[at])], GOLDEN, 0)
        recent = recent << 8 ^ mixed ^ mixed >> 32  # a term drops out after 8 shifts
        e = scrambled(signed(0), recent)
        least = min(min(a, b), min(c, d), e) >> 20 & _LOW_32
        a = b
        b = c
        c = d
        d = e
        prints[size], ends[size] = least, at
        size += unsigned(least != previous)
        previous = least
    ends[size] = len(tokens)
    return signed(size)


def _fingerprints(shard: Shards) -> tuple[Array, Array]:
    tokens = shard.array(0, "tokens")
    prints, ends = np.empty((2, len(tokens) + 1), np.uint32)
    size = _fingerprint(tokens, shard.array(0, "term_of"), prints, ends)
    return prints[:size], ends[: size + 1]


def sorted_fingerprints(shard: Shards) -> tuple[Array, Array]:
    """And where each bucket starts among them."""
    prints = np.sort(_fingerprints(shard)[0])
    firsts = np.arange(1 << BUCKET_BITS, dtype=np.uint32) << 32 - BUCKET_BITS
    return prints, np.append(prints.searchsorted(firsts), len(prints))


def filter_bits(parts: list[Array], buckets: range, shift: int) -> Array:
    """A bit for each value of a fingerprint less its last `shift` bits, in some buckets: whether a
    fingerprint with that value occurs more than once in the shards' parts."""
    prints = np.concatenate(parts)
    prints.sort()
    bits = (
        prints[1:][prints[1:] == prints[:-1]] - np.uint32(buckets.start << 32 - BUCKET_BITS)
        >> shift
    )
    table = np.zeros(len(buckets) << 32 - BUCKET_BITS - shift - 3, np.uint8)
    np.bitwise_or.at(table, bits >> 3, (1 << (bits & 7)).astype(np.uint8))
    return table


@kernel
def _suspect_windows(prints: Array, ends: Array, wanted: Array, starts: Array) -> int:
    size = 0
    for change in range(len(prints)):
        prefetch(wanted, signed(prints[min(change + 16, len(prints) - 1)]) * len(wanted) >> 32)
        bit = signed(prints[change]) * len(wanted) >> 29
        if wanted[bit >> 3] >> (bit & 7) & 1:
            for end in range(max(signed(ends[change]), PASSAGE_WORDS - 1), ends[change + 1]):
                starts[size] = end + 1 - PASSAGE_WORDS
                size += 1
    return size


@kernel
def _hash_spans(table: Array, starts: Array, lengths: Array, hashes: Array, fields: Array) -> None:
    """Hash the terms of each span, and give its field: -1 if it is not inside one."""
    tokens = store.tokens_of(table, 0)
    term_of = store.spelling_terms_of(table, 0)
    ranks = store.field_ranks_of(table, 0)
    for span in range(len(starts)):
        mixed, inside = lengths[span], True
        for at in range(unsigned(starts[span]), unsigned(starts[span] + lengths[span])):
            term = signed(term_of[spelling_of(tokens[at])])
            mixed = scrambled(term, mixed)
            inside &= term != 0
        hashes[span] = mixed
        fields[span] = store.field_at(ranks, starts[span]) if inside else -1


def hashed_spans(shard: Shards, wanted: Array, ranks: Array) -> tuple[HashedSpans, Array]:
    """A shard's windows that pass the filter, and the short lines at its fields' edges.

    With them comes where each bucket starts.
    """
    tokens = shard.array(0, "tokens")
    windows = np.empty(len(tokens), np.int64)
    windows = windows[: _suspect_windows(*_fingerprints(shard), wanted, windows)]
    lines = lines_of(tokens)
    edge = lines.at_edge & (lines.lengths < PASSAGE_WORDS)
    starts = np.concatenate([windows, lines.starts[edge]])
    lengths = np.concatenate([np.full(len(windows), PASSAGE_WORDS), lines.lengths[edge]])
    hashes, fields = np.empty((2, len(starts)), np.int64)
    _hash_spans(shard.words, starts, lengths, hashes, fields)
    inside = np.flatnonzero(fields >= 0)
    buckets = (hashes[inside].view(np.uint64) >> 64 - BUCKET_BITS).astype(np.uint16)
    order = inside[np.argsort(buckets, kind="stable")]
    spans = HashedSpans(
        hashes[order],
        ranks[fields[order] // shard.fields_per_doc],
        starts[order].astype(np.uint32),
        lengths[order].astype(np.uint8),
    )
    return spans, offsets_of(np.bincount(buckets, minlength=1 << BUCKET_BITS))


@kernel
def _lowest_ranks(hashes: Array, ranks: Array, table: Array, slots: Array) -> None:
    """Fill a hash table with rows (hash, lowest rank + 1), and give each span's row."""
    for span in range(len(hashes)):
        slot = hashes[span] >> 16 & len(table) - 1
        while table[slot, 1] != 0 and table[slot, 0] != hashes[span]:
            slot = slot + 1 & len(table) - 1
        if table[slot, 1] == 0 or table[slot, 1] > ranks[span]:
            table[slot, 0], table[slot, 1] = hashes[span], ranks[span] + 1
        slots[span] = slot


def settle(parts: list[tuple[Array, Array]]) -> Array:
    """For the shards' (hashes, ranks) in one range: which are held by a lower rank too."""
    hashes, ranks = map(np.concatenate, zip(*parts, strict=True))
    table = np.zeros((1 << (3 * len(hashes) // 2).bit_length(), 2), np.int64)
    slots = np.empty(len(hashes), np.int64)
    _lowest_ranks(hashes, ranks, table, slots)
    return table[slots, 1] <= ranks


@kernel
def _cover(starts: Array, lengths: Array, value: int, copied: Array) -> None:
    for span in range(len(starts)):
        for at in range(starts[span], starts[span] + lengths[span]):
            copied[at] = value


def _reply_subjects(shard: Shards, line_starts: Array) -> Array:
    """The lines that open a field with "Re:", and so quote another's subject."""
    tokens = shard.array(0, "tokens")
    spellings = Strings(shard.packs[0][0], "spellings")
    firsts, seconds = tokens[line_starts[:-1]], tokens[line_starts[:-1] + 1]
    labelled = ((gap_of(firsts) >= GAP_FIELD) & follows_colon(seconds)).nonzero()[0]
    labels = spelling_of(firsts[labelled])
    replies = [one for one in np.unique(labels).tolist() if spellings[one].lower() in _REPLIES]
    return labelled[np.isin(labels, replies)]


def copied_bits(shard: Shards, starts: Array, lengths: Array) -> Array:
    """A bit for each copied token, given the spans that a lower rank holds too."""
    tokens, field_starts = shard.array(0, "tokens"), shard.array(0, "field_starts")
    starts = starts.astype(np.int64)
    lengths = lengths.astype(np.int64)
    lines = lines_of(tokens)
    copied = np.zeros(len(tokens), np.uint8)
    _cover(starts, lengths, 1, copied)

    sizes = np.diff(field_starts) - 1
    short = np.flatnonzero((sizes <= SHORT_TEXT_WORDS) & lines.one_paragraph)
    words = field_starts[short, None] + np.minimum(np.arange(SHORT_TEXT_WORDS), sizes[short, None])
    typed_again = short[copied[words].sum(axis=1) >= sizes[short] - 2]

    # A field's longest line is what it has to say, however many others say it too.
    is_line = lengths < PASSAGE_WORDS
    spared = is_line & np.isin(starts, lines.starts[lines.is_longest], kind="table")
    if spared.any():
        copied[:] = 0
        _cover(starts[~spared], lengths[~spared], 1, copied)
    _cover(field_starts[typed_again], sizes[typed_again], 0, copied)
    _cover(lines.starts[lines.is_quoted], lines.lengths[lines.is_quoted], 1, copied)
    replies = _reply_subjects(shard, lines.starts)
    _cover(lines.starts[replies], lines.lengths[replies], 1, copied)
    return np.packbits(copied, bitorder="little")
