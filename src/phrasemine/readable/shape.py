"""What a phrase's words alone say: whether its edges are whole, and which phrases it varies."""

import math
from collections.abc import Sequence

import numpy as np

from phrasemine.lang.edges import is_content_word, may_close, may_open
from phrasemine.lang.lexicon import (
    ADDRESS,
    ADJ,
    FILLER,
    FUNCTION,
    LETTER,
    LINK,
    NAME,
    NEGATION,
    NOUN,
    NUMBER,
    PAIRS,
    PRONOUN,
    PROPN,
    SIGN,
)
from phrasemine.runtime.kernels import GOLDEN, Array, inlined, kernel, mix, prefetch, signed
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.trie import NONE, Trie

# How a phrase's words fit together, from worst to best.
BROKEN, NUMBERED, CLAUSE, DESCRIPTION, THING = range(5)
_WORD_WEIGHTS = np.array([0.4, 0.4, 0.4, 0.8, 1.0])
_PHRASE_WEIGHTS = np.array([0.5, 0.6, 0.6, 0.8, 1.0])
# cohesion: at the first a phrase gains nothing, at the second all
_LOOSE = 0.1
_FIXED = 0.45
# the cohesion from which a number belongs
_NUMBER_OF_NAME = 0.35
_NUMBER_OF_WORD = 0.6
MOST_WEIGHT = 4.5
_ASKED_WEIGHT = 0.6


@inlined
def _form(terms: Array, size: int, traits: Array, classes: Array) -> int:
    first, last = traits[terms[0]], traits[terms[size - 1]]
    has_content = negated = False
    for word in range(size):
        trait = traits[terms[word]]
        if trait & ADDRESS:
            return BROKEN
        has_content |= trait & (FUNCTION | NUMBER | LETTER) == 0
        negated |= trait & NEGATION != 0 and word < 2
    if not has_content:
        return BROKEN
    if not may_open(first, negated) or not may_close(
        last, is_content_word(traits[terms[size - 2]])
    ):
        return BROKEN
    if first & NUMBER and traits[terms[1]] & FUNCTION:
        return BROKEN
    if last & NUMBER and traits[terms[size - 2]] & (FUNCTION | NUMBER):
        return BROKEN
    if (first | last) & NUMBER:
        return NUMBERED
    opens, closes = classes[terms[0]], classes[terms[size - 1]]
    if negated or (closes in (NOUN, PROPN) and NOUN <= opens <= ADJ):
        return THING
    return DESCRIPTION if closes == ADJ or (size == 2 and closes in (NOUN, PROPN)) else CLAUSE


@kernel
def _describe(
    rows: Array,
    lexicon: tuple[Array, Array, Array, Array],
    blurred: int,
    forms: Array,
    keys: Array,
) -> None:
    """Give each row its form and two keys: the hash of its stems, with and without initials.

    Stems are hashed as one string, so "co-operation" meets "cooperation", and what comes before
    a link goes last, so "war in Vietnam" meets "Vietnam war". Words with one of the
    `blurred` traits count as that trait alone.
    """
    traits, classes, stems, stem_starts = lexicon
    for row in range(len(rows)):
        for term in rows[min(row + 8, len(rows) - 1)]:
            prefetch(stem_starts, signed(term))
            prefetch(traits, signed(term))
            prefetch(classes, signed(term))
        for term in rows[min(row + 4, len(rows) - 1)]:
            prefetch(stems, stem_starts[term])
        terms, size = rows[row], 0
        while size < len(terms) and terms[size]:
            size += 1
        forms[row] = _form(terms, size, traits, classes)
        key = loose = moved = 0
        span = moved_span = 1
        is_pair = False
        for word in range(size):
            trait = traits[terms[word]]
            if trait & blurred:
                piece = signed(trait & blurred)
                scale = GOLDEN
            elif trait & (LINK | PAIRS) and moved == 0 and key == loose and 0 < word < size - 1:
                is_pair = trait & PAIRS != 0
                moved = key
                moved_span = span
                key = 0
                loose = 0
                continue
            elif trait & FILLER and forms[row] != BROKEN:
                continue
            elif trait & NEGATION:
                piece, scale = 1, GOLDEN
            else:
                piece, scale = 0, 1
                for at in range(stem_starts[terms[word]], stem_starts[terms[word] + 1]):
                    piece, scale = mix(piece, GOLDEN, stems[at]), mix(scale, GOLDEN, 0)
            key, span = mix(key, scale, piece), mix(span, scale, 0)
            if not (trait & LETTER and 0 < word < size - 1):
                loose = mix(loose, scale, piece)
        if is_pair:  # a product has no order
            key = key | 1
            loose = loose | 1
            moved_span = moved | 1
            moved = 0
        keys[row, 0], keys[row, 1] = mix(key, moved_span, moved), mix(loose, moved_span, moved)


def describe(snapshot: Snapshot, rows: Array, *, abstract: bool) -> tuple[Array, Array]:
    """The form and the two keys of each row of terms."""
    vocabulary = snapshot.vocabulary
    forms = np.empty(len(rows), np.int64)
    keys = np.empty((len(rows), 2), np.int64)
    lexicon = (
        vocabulary.traits,
        vocabulary.classes,
        vocabulary.stems.bytes,
        vocabulary.stems.starts,
    )
    _describe(rows, lexicon, (PRONOUN | NUMBER | SIGN) * abstract, forms, keys)
    return forms, keys


def with_whole_edges(snapshot: Snapshot, phrases: Array) -> Array:
    """A first cut of the broken phrases, by their outer words alone."""
    trie = snapshot.trie
    kept = np.empty_like(phrases)
    return kept[: _keep_whole(phrases, trie.parent, trie.last, snapshot.vocabulary.traits, kept)]


@kernel
def _keep_whole(phrases: Array, parent: Array, last: Array, traits: Array, kept: Array) -> int:
    size = 0
    for at in range(len(phrases)):
        phrase = phrases[at]
        ahead = phrases[min(at + 12, len(phrases) - 1)]
        prefetch(last, ahead)
        prefetch(parent, ahead)
        if may_close(traits[last[phrase]], True):
            first = phrase
            while parent[first] != NONE:
                first = parent[first]
            kept[size] = phrase
            size += may_open(traits[last[first]], True)
    return size


@inlined
def _cohesion(trie: Trie, phrase: int, first: int, n_words: int) -> float:
    """Normalised PMI (Bouma 2009) between a phrase's more loosely held end word and the rest."""
    uses, of_term = trie.uses, trie.of_term
    apart = max(
        float(uses[trie.parent[phrase]]) * uses[of_term[trie.last[phrase]]],
        float(uses[trie.link[phrase]]) * uses[of_term[first]],
    )
    share = uses[phrase] / (n_words + 1)
    return math.log(share / apart * n_words * n_words) / -math.log(share)


@kernel
def _cohesions(trie: Trie, phrases: Array, rows: Array, n_words: int, found: Array) -> None:
    for row in range(len(phrases)):
        prefetch(trie.uses, signed(phrases[min(row + 8, len(phrases) - 1)]))
        prefetch(trie.link, signed(phrases[min(row + 8, len(phrases) - 1)]))
        phrase = signed(phrases[row])
        is_known = phrase != NONE and trie.parent[phrase] != NONE
        found[row] = _cohesion(trie, phrase, signed(rows[row, 0]), n_words) if is_known else _FIXED


def cohesions(snapshot: Snapshot, phrases: Array, rows: Array) -> Array:
    """A phrase that the dictionary lacks was completed from the text, so it counts as fixed."""
    found = np.empty(len(phrases))
    _cohesions(snapshot.trie, phrases, rows, snapshot.n_words, found)
    return found


@kernel
def _weigh(rows: Array, forms: Array, traits: Array, asked: Array, held: Array) -> None:
    """Turn each row's cohesion into its weight."""
    for row in range(len(rows)):
        form, size = forms[row], 0
        has_asked = has_name = is_loose = False
        for term in rows[row]:
            size += term != 0
            has_name |= traits[term] & NAME != 0
            is_loose |= traits[term] & (FUNCTION | NAME) == FUNCTION
            for other in asked:
                has_asked |= term == other
        fixedness = min(max((held[row] - _LOOSE) / (_FIXED - _LOOSE), 0), 1)
        weight = _PHRASE_WEIGHTS[form] * (1 + (MOST_WEIGHT - 1) * fixedness)
        if has_asked and form != THING:
            weight *= _ASKED_WEIGHT
        if has_asked and is_loose:
            weight *= _ASKED_WEIGHT
        if form == NUMBERED and held[row] < (_NUMBER_OF_NAME if has_name else _NUMBER_OF_WORD):
            weight = 0
        held[row] = _WORD_WEIGHTS[form] if size == 1 else weight


def weights(
    snapshot: Snapshot, phrases: Array, rows: Array, forms: Array, asked: Sequence[int] = ()
) -> Array:
    """What each phrase's score is multiplied by: more for a fixed expression than for one word.

    A bare number at an edge gives 0, unless it belongs to the word beside it, as in "Apollo 11".
    Any phrase with an `asked` term is absent from the background by definition, so a loose one is
    cut.
    """
    found = cohesions(snapshot, phrases, rows)
    _weigh(rows, forms, snapshot.vocabulary.traits, np.array(asked, np.int64), found)
    return found
