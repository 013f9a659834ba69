"""How the words of some documents are written, and how the collection usually writes them."""

from typing import NamedTuple

import numpy as np

from phrasemine.counts.spans import whole_documents
from phrasemine.counts.streams import sample_of, term_stream
from phrasemine.query.places import Spans
from phrasemine.runtime.kernels import Array, inlined, kernel, signed
from phrasemine.store import shards as store
from phrasemine.store.shards import Shards, field_of, position_of
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.characters import END_BYTE
from phrasemine.text.token import GAP_SENTENCE, has_plain_gap, spelling_of

SMALL, DIGITS, CAPITAL, ALL_CAPITALS, MIXED, INITIAL = range(6)  # from CAPITAL on, a word has one
_A, _Z, _ZERO, _NINE, _QUOTE, _APOSTROPHE = b"AZ09\"'"
_CURLY = 0xE2  # the first byte of every typographic quotation mark
_SAMPLE_WORDS = 3_000_000


class Orthography(NamedTuple):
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
    shard = signed(0)
    size = 0
    for number in range(len(fields.starts)):
        field = field_of(fields.starts[number])
        shard = store.shard_of_field(table, field, shard)
        tokens = store.tokens_of(table, shard)
        gaps = store.gaps_of(table, shard)
        letters = store.spellings_of(table, shard)
        starts = store.spelling_starts_of(table, shard)
        gap = store.gap_starts_of(table, shard)[field - store.first_field(table, shard)]
        for at in range(position_of(fields.starts[number]), position_of(fields.ends[number]) + 1):
            spelling = spelling_of(tokens[at])
            sign = 0
            if not has_plain_gap(tokens[at]):
                while gaps[gap] != END_BYTE:
                    if sign == 0 and gaps[gap] > 32:
                        sign = _QUOTE if gaps[gap] in (_APOSTROPHE, _CURLY) else signed(gaps[gap])
                    gap += 1
                gap += 1
            word = letters[starts[spelling] : starts[spelling + 1]]
            shapes[size] = _shape(word, store.capitals_of(table, shard)[spelling])
            signs[size] = sign
            size += 1


def orthography_of(shards: Shards, docs: Array) -> Orthography:
    (terms, gaps), fields = term_stream(shards, docs), whole_documents(shards, docs)
    orthography = Orthography(terms, gaps, np.empty_like(gaps), np.empty_like(gaps))
    _read(shards.text_at(fields.starts), fields, orthography.shapes, orthography.signs)
    return orthography


def case_counts(snapshot: Snapshot) -> tuple[Array, Array]:
    """Each term's uses in small letters, and with a capital inside a sentence; in a sample."""
    terms, gaps, shapes, _ = orthography_of(snapshot.shards, sample_of(snapshot, _SAMPLE_WORDS))
    small, capital = shapes < CAPITAL, (shapes >= CAPITAL) & (gaps < GAP_SENTENCE)
    size = len(snapshot.vocabulary)
    return np.bincount(terms[small], minlength=size), np.bincount(terms[capital], minlength=size)
