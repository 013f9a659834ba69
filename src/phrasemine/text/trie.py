"""The phrase dictionary: a trie as arrays, and the walk of a token stream through it.

Ids ascend with the number of documents, then with length, then alphabetically.
"""

import itertools
from typing import NamedTuple

import numpy as np

from phrasemine.runtime.kernels import (
    GOLDEN,
    Array,
    helper,
    inlined,
    kernel,
    mix,
    offsets_of,
    prefetch,
    signed,
    unsigned,
)
from phrasemine.runtime.memory import Zeros
from phrasemine.text.token import GAP_RUN, gap_of, spelling_of

NONE = -1
PHRASE_BYTES = 57  # while the trie is made
PHRASE = (1 << 31) - 1
COPIED = 1 << 31  # set on a phrase id by `walk` when one of its words is in a copied passage
_CROWDED = -(1 << 31)  # set on a row's term when a child that hashes there lies further on


class Level(NamedTuple):
    """The frequent phrases of one length, in alphabetical order."""

    parent: Array  # a place in the level before
    last: Array
    docs: Array
    uses: Array


class Trie(NamedTuple):
    parent: Array  # the phrase without its last term
    link: Array  # the phrase without its first term
    last: Array
    length: Array
    docs: Array
    uses: Array
    of_term: Array  # the phrase of each single term
    children: Array  # a hash table whose rows are (parent, term, child); term 0 marks a free row


@inlined
def _slot(children: Array, parent: int, term: int) -> int:
    mixed = mix(signed(parent) << 32 | signed(term), GOLDEN, 0)
    return (mixed >> 32 & 0xFFFFFFFF) * len(children) >> 32


@inlined
def child(children: Array, parent: int, term: int) -> int:
    """A phrase with one more term, or NONE."""
    row = unsigned(_slot(children, parent, term))
    found = (children[row, 0] == parent) & (children[row, 1] & ~_CROWDED == term)
    if (children[row, 1] < 0) > found:  # one test, seldom true, so it is well predicted
        while children[row, 1] != 0 and not found:
            row = row + unsigned(1) if row + 1 < len(children) else unsigned(0)
            found = (children[row, 0] == parent) & (children[row, 1] & ~_CROWDED == term)
    return signed(children[row, 2]) | signed(found) - 1


@kernel
def _insert(parent: Array, last: Array, of_term: Array, children: Array, waiting: Array) -> None:
    """Fill in the lookups. The commonest phrases get their own rows; the others follow."""
    n_waiting = 0
    for phrase in range(len(parent) - 1, -1, -1):
        before, term = signed(parent[phrase]), signed(last[phrase])
        row = _slot(children, before, term)
        ahead = max(phrase - 16, 0)
        prefetch(children, 3 * _slot(children, signed(parent[ahead]), signed(last[ahead])))
        if before == NONE:
            of_term[term] = phrase
        elif children[row, 1] == 0:
            children[row, 0] = before
            children[row, 1] = term
            children[row, 2] = phrase
        else:
            children[row, 1] |= _CROWDED
            waiting[n_waiting] = phrase
            n_waiting += 1
    for phrase in waiting[:n_waiting]:
        row = _slot(children, signed(parent[phrase]), signed(last[phrase]))
        while children[row, 1] != 0:
            row = (row + 1) % len(children)
        children[row, 0] = parent[phrase]
        children[row, 1] = last[phrase]
        children[row, 2] = phrase


@kernel
def _link(
    order: Array, parent: Array, last: Array, of_term: Array, children: Array, link: Array
) -> None:
    """Fill in the suffix links. `order` goes through the longer phrases, from short to long."""
    for phrase in order:
        shorter = signed(link[parent[phrase]])
        term = signed(last[phrase])
        link[phrase] = of_term[term] if shorter == NONE else child(children, shorter, term)


@kernel
def _place(
    level: Level, length: int, parents: Array, cursors: Array, ids: Array, trie: Trie
) -> None:
    """A counting sort by documents. `parents` has the ids of the level before, for this part."""
    for at in range(len(ids)):
        phrase = ids[at] = cursors[level.docs[at]]
        cursors[level.docs[at]] += 1
        trie.parent[phrase] = parents[level.parent[at] + 1] if length > 1 else NONE
        trie.last[phrase], trie.length[phrase] = level.last[at], length
        trie.docs[phrase], trie.uses[phrase] = level.docs[at], level.uses[at]


def trie_of(parts: list[list[Level]], n_terms: int, zeros: Zeros = np.zeros) -> Trie:
    """From the levels of consecutive ranges of phrases. A parent of -1 ends the range before."""
    sizes = np.array([[len(level.last) for level in levels] for levels in parts]).T
    total = int(sizes.sum())
    starts = offsets_of(sizes.reshape(-1)) + 1
    tally = np.zeros(max(level.docs.max(initial=0) for one in parts for level in one) + 1, np.int64)
    for level in itertools.chain.from_iterable(parts):
        np.add.at(tally, level.docs, 1)
    kinds = (np.int32, np.int32, np.int32, np.uint8, np.uint32, np.int64)
    trie = Trie._make(
        [
            *(zeros(total, kind) for kind in kinds),
            np.full(n_terms, NONE, np.int32),
            zeros((2 * int(sizes[1:].sum()) + 1, 3), np.int32),
        ]
    )
    trie.link[:] = NONE
    ids = zeros(total + 1, np.int32)
    cursors = offsets_of(tally)
    for number, level in enumerate(itertools.chain.from_iterable(zip(*parts, strict=True))):
        parents = ids[starts[max(number - len(parts), 0)] - 1 :]
        own = ids[starts[number] : starts[number + 1]]
        _place(level, number // len(parts) + 1, parents, cursors, own, trie)
    _insert(trie.parent, trie.last, trie.of_term, trie.children, zeros(total, np.int32))
    _link(ids[starts[len(parts)] :], trie.parent, trie.last, trie.of_term, trie.children, trie.link)
    return trie


def lookups_of(parent: Array, last: Array, n_terms: int) -> tuple[Array, Array]:
    """`of_term` and `children`, for some phrases that include their parents."""
    of_term = np.full(n_terms, NONE, np.int32)
    children = np.zeros((2 * len(parent) + 1, 3), np.int32)
    _insert(parent, last, of_term, children, np.zeros(len(parent), np.int32))
    return of_term, children


def first_terms(trie: Trie, max_words: int) -> Array:
    """Right for the phrases of up to so many words."""
    first = np.arange(len(trie.last))
    for _ in range(max_words - 1):
        first = np.where(trie.parent[first] == NONE, first, trie.parent[first])
    return trie.last[first]


def terms_in(trie: Trie, phrases: Array, width: int) -> Array:
    """A row of terms for each phrase, filled up with zeros."""
    terms = np.zeros((len(phrases), width), np.int32)
    _fill_terms(phrases.astype(np.int64), trie.parent, trie.last, trie.length, terms)
    return terms


@kernel
def _fill_terms(phrases: Array, parent: Array, last: Array, length: Array, terms: Array) -> None:
    for row in range(len(phrases)):
        phrase = phrases[row]
        ahead = phrases[min(row + 16, len(phrases) - 1)]
        prefetch(length, ahead)
        prefetch(last, ahead)
        prefetch(parent, ahead)
        before = parent[phrases[min(row + 8, len(phrases) - 1)]]
        prefetch(last, signed(before))
        prefetch(parent, signed(before))
        for column in range(length[phrase] - 1, -1, -1):
            terms[row, column] = last[phrase]
            phrase = parent[phrase]


def phrases_of(trie: Trie, rows: Array) -> Array:
    """The id of each row of terms, or NONE. A zero ends a row early."""
    phrases = np.empty(len(rows), np.int64)
    _follow(rows, trie.of_term, trie.children, phrases)
    return phrases


def phrase_of(trie: Trie, terms: tuple[int, ...]) -> int:
    return phrases_of(trie, np.array([terms], np.int32)).item()


@kernel
def _follow(rows: Array, of_term: Array, children: Array, phrases: Array) -> None:
    for row in range(len(rows)):
        phrase = signed(of_term[rows[row, 0]])
        for column in range(1, rows.shape[1]):
            if phrase != NONE and rows[row, column]:
                phrase = child(children, phrase, signed(rows[row, column]))
        phrases[row] = phrase


def walk_space(n_tokens: int, max_words: int) -> Array:
    """Room for `walk` to work in, on up to so many tokens."""
    return np.empty((3, (n_tokens + 1) * max_words + 1), np.uint32)


@helper
def walk(
    tokens: Array,
    copied: Array,
    span: tuple[int, int],
    term_of: Array,
    of_term: Array,
    children: Array,
    max_words: int,
    space: Array,
) -> int:
    """Put each use of a frequent phrase in a span of tokens in `space[0]`; return their number.

    It goes a length at a time. A phrase is looked up only where both of its shorter parts were
    found, and the lookups of a length do not wait for each other's memory.
    """
    found = space[0]
    places = space[1]
    joined = space[2]
    start, end = span
    size = unsigned(0)
    for at in range(unsigned(start), unsigned(end)):
        token = signed(tokens[at])
        term = term_of[spelling_of(token)]
        phrase = of_term[term]
        place = at - unsigned(start)
        joined[place] = term * (gap_of(token) < GAP_RUN)
        found[size] = phrase | (copied[at >> unsigned(3)] >> (signed(at) & 7) & 1) << 31
        places[size] = place
        size += unsigned(phrase != NONE)
    one, first = unsigned(1), unsigned(0)
    for length in range(one, unsigned(max_words)):
        shorter_end = asked = size
        for use in range(first + one, shorter_end):
            place = places[use - one]
            fits = places[use] == place + one
            term = joined[place + length * unsigned(fits)] * fits
            found[asked], places[asked] = found[use - one] | found[use] & COPIED, place
            cell = 3 * _slot(children, found[use - one] & PHRASE, term) * (term != 0)
            prefetch(children, cell)
            prefetch(children, cell + 5)
            asked += unsigned(term != 0)
        for use in range(shorter_end, asked):
            place = places[use]
            parent = signed(found[use])
            phrase = child(children, parent & PHRASE, signed(joined[place + length]))
            found[size], places[size] = phrase | parent & COPIED, place
            size += unsigned(phrase != NONE)
        first = shorter_end
    return signed(size)
