"""What the default method knows of each boundary between two words near a capital.

No feature names a capitalised word by itself, so that the weights learn how names are built, and
not which ones the training text had.
"""

from typing import NamedTuple

import numpy as np

from phrasemine.counts.orthography import CAPITAL, DIGITS, Orthography, case_counts
from phrasemine.lang import english
from phrasemine.lang.lexicon import FUNCTION, is_common_word
from phrasemine.runtime.hashing import span_keys
from phrasemine.runtime.kernels import Array, inlined, kernel, scrambled, signed
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.token import GAP_RUN, GAP_SENTENCE
from phrasemine.text.trie import NONE, Trie, child

BITS = 17
MOST_BETWEEN = 3  # words in small letters inside a name
_MARGIN = 3
_LEAST_USES = 3

# A term's cells, and a token's.
_KIND, _HASH, _IS_CLOSED, _IS_ORDINARY, _JOINS = range(5)
SHAPE, KIND, WORD, SMALL_WORD, GAP, BRIDGE, HEAD, PLACE, BOND = range(9)
# Each feature joins some (cell, offset), where offset 0 is the word after the boundary.
_TEMPLATES = [
    [(SHAPE, -1), (GAP, 0), (SHAPE, 0)],
    [(SHAPE, -2), (GAP, -1), (SHAPE, -1), (GAP, 0), (SHAPE, 0)],
    [(SHAPE, -1), (GAP, 0), (SHAPE, 0), (GAP, 1), (SHAPE, 1)],
    [(KIND, -1), (GAP, 0), (SHAPE, 0)],
    [(SHAPE, -1), (GAP, 0), (KIND, 0)],
    [(KIND, -1), (GAP, 0), (KIND, 0)],
    [(GAP, -1), (KIND, -1), (SHAPE, 0)],
    [(SHAPE, -2), (KIND, -1), (GAP, 0), (SHAPE, 0)],
    [(GAP, 0), (KIND, 0), (GAP, 1), (SHAPE, 1)],
    [(GAP, 0), (KIND, 0), (GAP, 1), (KIND, 1)],
    [(SMALL_WORD, -1), (SHAPE, 0)],
    [(SHAPE, -1), (SMALL_WORD, 0)],
    [(SMALL_WORD, -1), (GAP, 0), (SMALL_WORD, 0)],
    [(SMALL_WORD, -2), (SMALL_WORD, -1), (SHAPE, 0)],
    [(SHAPE, -1), (SMALL_WORD, 0), (SMALL_WORD, 1)],
    [(BRIDGE, -1), (PLACE, -1), (SHAPE, 0)],
    [(BRIDGE, 0), (PLACE, 0)],
    [(BRIDGE, -1), (PLACE, -1), (HEAD, -1)],
    [(BRIDGE, 0), (PLACE, 0), (HEAD, 0)],
    [(BRIDGE, 0), (PLACE, 0), (KIND, -1), (KIND, 1)],
    [(BRIDGE, -1), (PLACE, -1), (KIND, -2), (KIND, 0)],
    [(BRIDGE, -2), (BRIDGE, 0), (PLACE, 0)],
    [(BRIDGE, -3), (BRIDGE, -1), (PLACE, -1)],
    [(BOND, -1), (SHAPE, -1), (SHAPE, 0)],
    [(BOND, 0), (SHAPE, -1), (SHAPE, 0)],
]
_TABLE = np.array([cells + [(-1, 0)] * (5 - len(cells)) for cells in _TEMPLATES])


class Boundaries(NamedTuple):
    offsets: Array  # of the token after each
    features: Array
    bonds: Array  # for each token, from 0 to 6: how firmly its bridge holds its two sides


def _term_cells(snapshot: Snapshot) -> Array:
    vocabulary = snapshot.vocabulary
    (small, capital) = snapshot.derived(case_counts)
    terms = vocabulary.terms.series()
    habit = np.digitize((capital + 0.01) / (small + capital + 0.02), [0.15, 0.499, 0.501, 0.85])
    is_closed = (vocabulary.traits & FUNCTION != 0) | terms.is_in(
        f"{english.TITLES} {english.CALENDAR}".split()
    ).to_numpy()
    is_common = is_common_word(terms)
    joins = ~is_common | terms.is_in(english.IN_NAMES.split()).to_numpy()
    kinds = (habit * 2 + is_common) * 16 + vocabulary.all_classes
    starts = vocabulary.terms.starts
    hashes = span_keys(vocabulary.terms.bytes, starts[:-1], starts[1:])
    return np.column_stack([kinds, hashes, is_closed, is_common & (capital <= small), joins])


def is_ordinary(snapshot: Snapshot, terms: Array) -> Array:
    """Whether each is a common word that the collection does not mostly give a capital."""
    return snapshot.derived(_term_cells)[:, _IS_ORDINARY].take(terms) != 0


@inlined
def _bond(trie: Trie, terms: Array, first: int, last: int) -> int:
    """The share of its rarer end word's uses that a phrase has, in steps; 0 if it is rare."""
    phrase = signed(trie.of_term[terms[first]])
    for at in range(first + 1, last + 1):
        phrase = NONE if phrase == NONE else child(trie.children, phrase, signed(terms[at]))
    if phrase == NONE or trie.uses[phrase] < _LEAST_USES:
        return 0
    one, other = trie.uses[trie.of_term[terms[first]]], trie.uses[trie.of_term[terms[last]]]
    share = trie.uses[phrase] / min(one, other)
    lesser = trie.uses[phrase] / max(one, other)
    return (
        1
        + (share > 0.03)
        + (share > 0.15)
        + (share > 0.4)
        + (share > 0.4 and lesser > 0.1)
        + (lesser > 0.4)
    )


@kernel
def _fill_cells(
    orthography: Orthography, of_term: Array, trie: Trie, cells: Array, is_near: Array
) -> None:
    """A bridge is the few words in small letters between two capitals, or before a number."""
    terms, gaps, shapes, signs = orthography
    last = -MOST_BETWEEN - 2
    for at in range(len(terms)):
        shape = shapes[at]
        own = cells[at]
        term = terms[at]
        own[SHAPE] = shape + 8 * (term == 0)
        own[KIND] = of_term[term, _KIND] * 8 + shape
        own[WORD] = of_term[term, _HASH]
        is_named = shape < DIGITS or of_term[term, _IS_CLOSED]
        own[SMALL_WORD] = of_term[term, _HASH] ^ (shape >= CAPITAL) if is_named else shape
        own[GAP] = min(gaps[at], GAP_SENTENCE) << 8 | signs[at] * (gaps[at] == GAP_RUN)
        if gaps[at] >= GAP_SENTENCE:
            last = -MOST_BETWEEN - 2
        if shape >= DIGITS and at - last <= MOST_BETWEEN + 1:
            bridge = scrambled(signed(shape == DIGITS), own[GAP])
            is_run = gaps[at] < GAP_RUN
            for between in range(last + 1, at):
                bridge = scrambled(cells[between, GAP], scrambled(cells[between, WORD], bridge))
                is_run &= gaps[between] < GAP_RUN
            is_open = not (of_term[term, _IS_CLOSED] or of_term[terms[last], _IS_CLOSED])
            is_open &= (
                gaps[last] < GAP_SENTENCE
                or at == last + 1
                or not of_term[terms[last], _IS_ORDINARY]
            )
            if at > last + 1:  # a sentence that is often repeated is no name
                is_open &= of_term[terms[last + 1], _JOINS] != 0
            bond = _bond(trie, terms, last, at) if is_run and is_open else 0
            for between in range(last + 1, max(at, last + 2)):
                cell = cells[between]
                cell[BRIDGE] = bridge
                cell[PLACE] = between - last
                cell[BOND] = bond
                cell[HEAD] = of_term[terms[last], _HASH] * (at > last + 1)
                is_near[between + 1] = True
        if shape >= CAPITAL:
            last = at
            is_near[at - (at > 0 and shapes[at - 1] == DIGITS)] = is_near[at] = is_near[
                at + 1
            ] = is_near[at + 2] = True
        elif shape == DIGITS and is_near[at]:
            is_near[at + 1] = True


@kernel
def _fill_features(
    cells: Array, terms: Array, offsets: Array, templates: Array, features: Array
) -> None:
    """Cells beyond the field count as 0, so that no document sways its neighbour."""
    for row in range(len(offsets)):
        at = first = offsets[row]
        while first > max(at - _MARGIN, 0) and terms[first - 1]:
            first -= 1
        last = at + (terms[at] != 0)
        for number in range(len(templates)):
            key = number + 1
            for part in range(templates.shape[1]):
                cell, token = templates[number, part, 0], at + templates[number, part, 1]
                if cell >= 0:
                    key = scrambled(cells[token, cell] if first <= token <= last else 0, key)
            features[row, number] = key >> 64 - BITS & (1 << BITS) - 1


def boundaries_of(snapshot: Snapshot, orthography: Orthography) -> Boundaries:
    size = len(orthography.terms)
    cells = np.zeros((size, BOND + 1), np.int64)
    is_near = np.zeros(size + 2, np.bool_)
    _fill_cells(orthography, snapshot.derived(_term_cells), snapshot.trie, cells, is_near)
    offsets = is_near[:size].nonzero()[0]
    features = np.empty((len(offsets), len(_TABLE)), np.int32)
    _fill_features(cells, orthography.terms, offsets, _TABLE, features)
    return Boundaries(offsets, features, cells[:, BOND])
