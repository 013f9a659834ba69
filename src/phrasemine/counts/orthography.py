"""How the words of some documents are written, and how the collection usually writes them."""

from typing import NamedTuple

import numpy as np

from phrasemine.counts.spans import whole_documents
from phrasemine.counts.streams import sample_of, term_stream
from phrasemine.query.places import Spans
from phrasemine.runtime.kernels import Array, inlined, kernel, signed
from phrasemine.store import shards as store
from phrasemine.store.shards import POSITION, Shards
from phrasemine.store.snapshot import Snapshot
from phrasemine.text import marks
from phrasemine.text.characters import END_BYTE
from phrasemine.text.marks import GAP_SENTENCE

SMALL, DIGITS, CAPITAL, ALL_CAPITALS, MIXED, INITIAL = range(6)  # from CAPITAL on, a word has one
_A, _Z, _ZERO, _NINE, _QUOTE, _APOSTROPHE = b"AZ09\"'"
_CURLY = 0xE2  # the first byte of every typographic quotation mark
_SAMPLE_WORDS = 3_000_000


class Writing(NamedTuple):
    """An entry for each token of a stream."""

    terms: Array
    gaps: Array
    shapes: Array
    signs: Array  # the first byte of punctuation in the gap, or 0


@inlined
def _shape(word: Array, opens_with_capital: bool) -> int:
    later_capitals = 0
    for letter in word[1:]:
        later_capitals += _A <= letter <= _Z
    if not opens_with_capital:
        if later_capitals:
            return MIXED
        return DIGITS if len(word) and _ZERO <= word[0] <= _NINE else SMALL
    if len(word) == 1:
        return INITIAL
    if not later_capitals:
        return CAPITAL
    return ALL_CAPITALS if 2 * later_capitals + 1 >= len(word) else MIXED


@kernel
def _read(table: Array, fields: Spans, shapes: Array, signs: Array) -> None:
    shard, size = signed(0), 0
    for number in range(len(fields.starts)):
        field = fields.starts[number] >> 32
        shard = store.shard_of_field(table, field, shard)
        tokens, gaps = store.tokens_of(table, shard), store.gaps_of(table, shard)
        letters, starts = store.spellings_of(table, shard), store.spelling_starts_of(table, shard)
        gap = store.gap_starts_of(table, shard)[field - store.first_field(table, shard)]
        for at in range(fields.starts[number] & POSITION, (fields.ends[number] & POSITION) + 1):
            spelling, sign = tokens[at] & marks.SPELLING, 0
            if not tokens[at] & marks.PLAIN:
                while gaps[gap] != END_BYTE:
                    if sign == 0 and gaps[gap] > 32:
                        sign = _QUOTE if gaps[gap] in (_APOSTROPHE, _CURLY) else signed(gaps[gap])
                    gap += 1
                gap += 1
            word = letters[starts[spelling] : starts[spelling + 1]]
            shapes[size] = _shape(word, store.capitals_of(table, shard)[spelling])
            signs[size] = sign
            size += 1


def writing_of(shards: Shards, docs: Array) -> Writing:
    (terms, gaps), fields = term_stream(shards, docs), whole_documents(shards, docs)
    writing = Writing(terms, gaps, np.empty_like(gaps), np.empty_like(gaps))
    _read(shards.text_at(fields.starts), fields, writing.shapes, writing.signs)
    return writing


def case_counts(snapshot: Snapshot) -> tuple[Array, Array]:
    """Each term's uses in small letters, and with a capital inside a sentence; in a sample."""
    terms, gaps, shapes, _ = writing_of(snapshot.shards, sample_of(snapshot, _SAMPLE_WORDS))
    small, capital = shapes < CAPITAL, (shapes >= CAPITAL) & (gaps < GAP_SENTENCE)
    size = len(snapshot.vocabulary)
    return np.bincount(terms[small], minlength=size), np.bincount(terms[capital], minlength=size)
