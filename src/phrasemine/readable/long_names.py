"""The pieces into which punctuation cuts a name: "Environment, Food and Rural Affairs"."""

import numpy as np

from phrasemine.counts.lookup import Terms
from phrasemine.lang.lexicon import FUNCTION
from phrasemine.readable.completion import is_name
from phrasemine.readable.contexts import Contexts, Sampler, has_capital, term_in
from phrasemine.runtime.kernels import Array
from phrasemine.text.token import GAP_SENTENCE

_REACH = 20
_MOST_USES = 0.75
_LEAST_USES = 4


def _usual_words(cells: Array, traits: Array) -> list[int]:
    """The words of a name with which most uses go on. The columns lead away from the phrase."""
    words, agree = [], np.ones(len(cells), np.bool_)
    for column in cells.T:
        terms = term_in(column)
        usual = int(np.sort(terms[agree])[agree.sum() // 2])  # a majority holds the middle
        agree &= (terms == usual) & (has_capital(column) | bool(traits[usual] & FUNCTION))
        if usual == 0 or agree.sum() < _MOST_USES * len(cells):
            break
        words.append(usual)
    return words


def whole_name(contexts: Contexts, sampler: Sampler, traits: Array) -> Terms:
    """The longer name in which most uses of a name stand, read across commas; or nothing."""
    terms, uses = contexts.terms, len(contexts.places)
    if uses < _LEAST_USES or not has_capital(contexts.windows.item(0, contexts.reach)):
        return ()
    most_going_on = (1 - _MOST_USES) * uses
    is_cut = any(np.count_nonzero(contexts.column(at)) <= most_going_on for at in (-1, len(terms)))
    if not is_cut or not is_name(contexts):
        return ()
    windows = sampler.read(terms, contexts.places, reach=_REACH, barrier=GAP_SENTENCE).windows
    before = _usual_words(windows[:, _REACH - 1 :: -1], traits)
    after = _usual_words(windows[:, _REACH + len(terms) :], traits)
    return (*reversed(before), *terms, *after) if before or after else ()
