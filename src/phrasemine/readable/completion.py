"""A phrase gives way to the longer one in which most of its uses stand."""

from typing import Any, NamedTuple

import numpy as np

from phrasemine.counts.lookup import Terms
from phrasemine.lang.edges import is_content_word, may_close, may_open
from phrasemine.lang.lexicon import (
    ADDRESS,
    ADJ,
    ARTICLE,
    FILLER,
    FUNCTION,
    HELPER,
    LETTER,
    NAME,
    NEGATION,
    PRONOUN,
    SIGN,
    TRAILING,
)
from phrasemine.readable.contexts import Contexts, gap_in, has_capital, term_in
from phrasemine.runtime.kernels import Array, formula, helper, inlined, kernel, signed
from phrasemine.text.token import GAP_ATTACHED, GAP_DOT, GAP_HYPHEN, GAP_SENTENCE, GAP_SLASH

MOST = 0.6
NEARLY_ALL = 0.9
_MOST_FOR_CLAUSE = 0.75  # to go on past a function word, unless to a name
_QUOTATION_WORDS = 6  # from here on, a phrase keeps function words that it always has


class Completion(NamedTuple):
    terms: Terms
    halved: int  # -1 or 1 if most uses are part of a longer word on that side, else 0
    negated: bool  # most uses follow a negation
    helped: bool  # most uses follow "does", "would" or the like
    modifies: bool  # it ends in an adjective, and most uses go on to a word that it describes
    is_path: bool  # most uses have two slashes or more
    in_names: bool  # most uses stand beside a name's other words


@inlined
def _is_tight(cell: int) -> bool:
    return GAP_HYPHEN <= gap_in(cell) <= GAP_DOT


@formula
def is_label(letter: Any, following: Any) -> Any:
    """Whether the cell of an "A" is as in "vitamin A helps", and not as in "Buy A Car"."""
    return has_capital(letter) > has_capital(following)


@helper
def _may_end(
    windows: Array, alive: Array, column: int, step: int, size: int, always: bool, traits: Array
) -> bool:
    """Whether the word that the alive uses have in a column may be a phrase's edge."""
    uses = tight = attached = capital = lettered = at_break = trait = inner = 0
    for use in range(len(windows)):
        if alive[use]:
            cell, joint = windows[use, column], windows[use, column + (step < 0)]
            trait = signed(traits[term_in(cell)])
            inner = signed(traits[term_in(windows[use, column - step])])
            uses += 1
            tight += _is_tight(joint)
            attached += gap_in(joint) == GAP_ATTACHED
            capital += has_capital(cell) and gap_in(cell) < GAP_SENTENCE
            lettered += is_label(cell, windows[use, column + step])
            at_break += windows[use, column + step] == 0
    if is_content_word(trait) or 2 * tight > uses or (trait & SIGN and 2 * attached > uses):
        return True
    if step > 0 and trait & ARTICLE and trait & LETTER and 2 * lettered > uses:
        return is_content_word(inner)
    if 2 * capital > uses and not trait & ARTICLE and not inner & FUNCTION:  # "Air Force One"
        return step > 0 or not trait & PRONOUN
    if (
        size >= _QUOTATION_WORDS + 2 * (trait & ARTICLE != 0)
        and always
        and (2 * at_break > uses or trait & PRONOUN)
    ):
        return True
    if step < 0:
        return may_open(trait, inner & NEGATION != 0)
    is_attached = is_content_word(inner) and trait & TRAILING != 0 and always
    return is_attached or may_close(trait, is_content_word(inner))


@helper
def _extend(windows: Array, length: int, traits: Array, work: Array) -> tuple[int, int, int]:
    """How far the phrase goes on to the left and to the right, and a use that does so."""
    uses = len(windows)
    reach = (windows.shape[1] - length) // 2
    alive, kept = work[0], work[1]
    left = right = example = 0
    for use in range(uses):
        kept[use] = True
    for step in range(1, -2, -2):
        edge, crossed = reach + (step > 0) * (length - 1), False
        for use in range(uses):
            alive[use] = kept[use]
        for extent in range(1, reach):
            column = edge + step * extent
            term = 0
            lead = 0
            for use in range(uses):  # Boyer and Moore's majority vote
                if alive[use]:
                    term = term_in(windows[use, column]) if lead == 0 else term
                    lead += 1 if term_in(windows[use, column]) == term else -1
            agree = 0
            for use in range(uses):
                alive[use] &= term_in(windows[use, column]) == term
                agree += alive[use]
            share = _MOST_FOR_CLAUSE if crossed and not traits[term] & NAME else MOST
            if agree < max(share * uses, min(uses, 3), 2) or term == 0 or traits[term] & ADDRESS:
                break
            always = agree >= NEARLY_ALL * uses
            if _may_end(
                windows, alive, column, step, length + right * (step < 0) + extent, always, traits
            ):
                left, right = (left, extent) if step > 0 else (extent, right)
                for use in range(uses):
                    kept[use] = alive[use]
                    example = use if alive[use] else example
            else:
                crossed = True
    return left, right, example


@inlined
def _is_in_name(outer: int, inner: int, traits: Array) -> bool:
    """Whether a phrase's edge word and the word beside it both have a capital for a name."""
    is_plain = not traits[term_in(outer)] & (FUNCTION | FILLER)  # "Mr." is a filler
    opens = gap_in(outer) >= GAP_SENTENCE and not traits[term_in(outer)] & NAME
    return has_capital(outer) and has_capital(inner) and is_plain and not opens


@kernel
def _complete(
    windows: Array, length: int, traits: Array, work: Array
) -> tuple[tuple[int, ...], ...]:
    """The result of `_extend`, and how many uses have each kind of neighbour."""
    first = (windows.shape[1] - length) // 2
    tied_left = tied_right = negated = helped = followed = named = paths = 0
    for use in range(len(windows)):
        left, right = windows[use, first - 1], windows[use, first + length]
        opening, closing = windows[use, first], windows[use, first + length - 1]
        before = traits[term_in(left)]
        after = traits[term_in(right)]
        earlier = traits[term_in(windows[use, first - 2])] if before & FILLER else 0
        tied_left += _is_tight(opening)
        tied_right += _is_tight(right)
        negated += (before | earlier) & NEGATION != 0
        helped += before & HELPER != 0
        followed += right != 0 and not after & FUNCTION and not _is_tight(closing)
        named += _is_in_name(left, opening, traits) or _is_in_name(right, closing, traits)
        slashes = 0
        for column in range(first, first + length + 1):
            slashes += gap_in(windows[use, column]) == GAP_SLASH
        paths += slashes > 1
    neighbourhood = (tied_left, tied_right, negated, helped, followed, named, paths)
    return _extend(windows, length, traits, work), neighbourhood


def complete(contexts: Contexts, traits: Array, classes: Array) -> Completion:
    terms = contexts.terms
    uses = len(contexts.places)
    reach = contexts.reach
    extension, neighbourhood = _complete(
        contexts.windows, len(terms), traits, np.empty((2, uses), np.bool_)
    )
    (left, right, use), most = extension, MOST * uses
    tied_left, tied_right, negated, helped, followed, named, paths = neighbourhood
    if left or right:
        cells = contexts.windows[use, reach - left : reach + len(terms) + right]
        whole = tuple(term_in(cells).tolist())
    else:
        whole = terms
    return Completion(
        terms=whole,
        halved=-1 if 2 * tied_left > uses else 1 if 2 * tied_right > uses else 0,
        negated=negated >= most,
        helped=helped >= most,
        modifies=len(terms) > 1 and followed >= most and classes.item(terms[-1]) == ADJ,
        is_path=paths >= most,
        in_names=named >= most,
    )


def is_name(contexts: Contexts) -> bool:
    """Whether most uses have a capital at both ends."""
    first, last = contexts.column(0), contexts.column(len(contexts.terms) - 1)
    return bool(np.count_nonzero(has_capital(first & last)) >= MOST * len(first))


def neighbours(contexts: Contexts, step: int) -> list[Terms]:
    """The phrase with each of its few commonest neighbours on one side, if they are tied to it."""
    length = len(contexts.terms)
    reach = contexts.reach
    column = reach - 1 if step < 0 else reach + length
    terms = term_in(contexts.windows[:, column])
    joints = gap_in(contexts.windows[:, column + (step < 0)])
    tied = (joints >= GAP_HYPHEN) & (joints <= GAP_DOT)
    found, counts = np.unique(terms[tied if tied.mean() > 0.5 else terms != 0], return_counts=True)
    common = found[np.argsort(-counts, kind="stable")[:8]].tolist()
    return [(term, *contexts.terms) if step < 0 else (*contexts.terms, term) for term in common]
