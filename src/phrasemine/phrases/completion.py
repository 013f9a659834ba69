"""A phrase gives way to the longer one in which most of its uses stand."""

from typing import NamedTuple

import numpy as np

from phrasemine.kernels import Array, helper, inlined, kernel, signed
from phrasemine.phrases.usage import CAPITAL, GAP, TERM_SHIFT, Terms, Usage
from phrasemine.text import marks
from phrasemine.text.lexicon import (
    ADDRESS,
    ADJ,
    ARTICLE,
    AUXILIARY,
    FILLER,
    FUNCTION,
    HELPER,
    NAME,
    NEGATION,
    PARTICLE,
    PRONOUN,
    SIGN,
    TRAILING,
)

MOST, NEARLY_ALL = 0.6, 0.9
_NAMING = NAME | FUNCTION | FILLER  # a title such as Mr. is a filler
_QUOTATION_WORDS = 6  # from here on, a phrase keeps function words that it always has
_ATTACHED, _HYPHEN, _DOT, _SENTENCE = (
    gap >> marks.GAP_SHIFT for gap in (marks.ATTACHED, marks.HYPHEN, marks.DOT, marks.SENTENCE)
)


class Completion(NamedTuple):
    terms: Terms
    halved: int  # -1 or 1 if most uses are part of a longer word on that side, else 0
    negated: bool  # most uses follow a negation
    helped: bool  # most uses follow "does", "would" or the like
    modifies: bool  # it ends in an adjective, and most uses go on to a word that it describes
    in_names: bool  # it is one word, and most uses stand beside a name's other words


@inlined
def _is_tight(cell: int) -> bool:
    return _HYPHEN <= cell & GAP <= _DOT


@helper
def _may_end(
    windows: Array, alive: Array, column: int, step: int, size: int, always: bool, traits: Array
) -> bool:
    """Whether the word that the alive uses have in a column may be a phrase's edge."""
    uses = tight = attached = capital = at_break = trait = inner = 0
    for use in range(len(windows)):
        if alive[use]:
            cell, joint = windows[use, column], windows[use, column + (step < 0)]
            trait = signed(traits[cell >> TERM_SHIFT])
            inner = signed(traits[windows[use, column - step] >> TERM_SHIFT])
            uses += 1
            tight += _is_tight(joint)
            attached += joint & GAP == _ATTACHED
            capital += cell & CAPITAL != 0 and cell & GAP < _SENTENCE
            at_break += windows[use, column + step] == 0
    if not trait & FUNCTION or 2 * tight > uses or (trait & SIGN and 2 * attached > uses):
        return True
    if 2 * capital > uses and not trait & ARTICLE and not inner & FUNCTION:  # "Air Force One"
        return step > 0 or not trait & PRONOUN
    if size >= _QUOTATION_WORDS and always and (2 * at_break > uses or trait & PRONOUN):
        return True
    if step < 0:
        return trait & NEGATION != 0 or (trait & AUXILIARY != 0 and inner & NEGATION != 0)
    return not inner & FUNCTION and (trait & PARTICLE != 0 or (trait & TRAILING != 0 and always))


@kernel
def _complete(windows: Array, length: int, traits: Array, work: Array, result: Array) -> None:
    """Write how far the phrase goes on to the left and right, a use that does so, and counts.

    The counts are of uses that are tied to a word on the left, tied on the right, negated, helped,
    followed by a content word, and beside a name.
    """
    uses, reach = len(windows), (windows.shape[1] - length) // 2
    alive, kept = work[0], work[1]
    size, enough = length, max(MOST * uses, min(uses, 3), 2)
    for use in range(uses):
        kept[use] = True
    for side in (1, 0):
        step, edge = 2 * side - 1, reach + side * (length - 1)
        for use in range(uses):
            alive[use] = kept[use]
        for extent in range(1, reach):
            column, term, lead = edge + step * extent, 0, 0
            for use in range(uses):  # Boyer and Moore's majority vote
                if alive[use]:
                    term = windows[use, column] >> TERM_SHIFT if lead == 0 else term
                    lead += 1 if windows[use, column] >> TERM_SHIFT == term else -1
            agree = 0
            for use in range(uses):
                alive[use] &= windows[use, column] >> TERM_SHIFT == term
                agree += alive[use]
            if agree < enough or term == 0 or traits[term] & ADDRESS:
                break
            always = agree >= NEARLY_ALL * uses
            if _may_end(windows, alive, column, step, size + extent, always, traits):
                result[side] = extent
                for use in range(uses):
                    kept[use] = alive[use]
        size += result[side]
    for use in range(uses):
        before = traits[windows[use, reach - 1] >> TERM_SHIFT]
        earlier = traits[windows[use, reach - 2] >> TERM_SHIFT] if before & FILLER else 0
        result[2] = use if kept[use] else result[2]
        result[3] += _is_tight(windows[use, reach])
        result[4] += _is_tight(windows[use, reach + length])
        result[5] += (before | earlier) & NEGATION != 0
        result[6] += before & HELPER != 0
        after = windows[use, reach + length] >> TERM_SHIFT
        result[8] += before & _NAMING == NAME or traits[after] & _NAMING == NAME
        result[7] += (
            after != 0
            and not traits[after] & FUNCTION
            and not _is_tight(windows[use, reach + length - 1])
        )


def complete(usage: Usage, traits: Array, classes: Array) -> Completion:
    uses, length, reach = len(usage.places), len(usage.terms), usage.reach
    result = np.zeros(9, np.int64)
    _complete(usage.windows, length, traits, np.empty((2, uses), np.bool_), result)
    left, right, use, tied_left, tied_right, negated, helped, followed, named = result.tolist()
    terms = usage.terms
    if left or right:
        terms = tuple(
            (usage.windows[use, reach - left : reach + length + right] >> TERM_SHIFT).tolist()
        )
    halved = -1 if 2 * tied_left > uses else 1 if 2 * tied_right > uses else 0
    modifies = length > 1 and followed >= MOST * uses and classes[usage.terms[-1]] == ADJ
    most = MOST * uses
    in_names = length == 1 and named >= most
    return Completion(terms, halved, negated >= most, helped >= most, modifies, in_names)


def neighbours(usage: Usage, step: int) -> list[Terms]:
    """The phrase with each of its few commonest neighbours on one side, if they are tied to it."""
    length, reach = len(usage.terms), usage.reach
    column = reach - 1 if step < 0 else reach + length
    terms = usage.windows[:, column] >> TERM_SHIFT
    joints = usage.windows[:, column + (step < 0)] & GAP
    tied = (joints >= _HYPHEN) & (joints <= _DOT)
    found, counts = np.unique(terms[tied if tied.mean() > 0.5 else terms != 0], return_counts=True)
    common = found[np.argsort(-counts, kind="stable")[:8]].tolist()
    return [(term, *usage.terms) if step < 0 else (*usage.terms, term) for term in common]
