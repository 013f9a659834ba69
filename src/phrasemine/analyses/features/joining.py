"""Text with its fixed expressions joined into single words, as in new_york."""

from dataclasses import replace

import numpy as np
import polars as pl

from phrasemine.readable.shape import NUMBERED, cohesions, describe
from phrasemine.runtime.kernels import Array, kernel, signed
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.strings import places_among
from phrasemine.text.stream import words_of
from phrasemine.text.terms import terms_of
from phrasemine.text.token import GAP_RUN, gap_of, spelling_of
from phrasemine.text.trie import NONE, child, terms_in
from phrasemine.vectors.columns import Columns, columns_of

_TEXTS_AT_ONCE = 2_000


def fixed_phrases(snapshot: Snapshot, threshold: float) -> Columns:
    """Those with whole edges whose normalised PMI reaches a threshold."""
    trie = snapshot.trie
    phrases = np.flatnonzero(snapshot.trie.length > 1)
    rows = terms_in(trie, phrases, snapshot.max_words)
    is_whole = describe(snapshot, rows, abstract=False)[0] > NUMBERED
    phrases = phrases[is_whole & (cohesions(snapshot, phrases, rows) >= threshold)]
    columns = columns_of(snapshot, snapshot.max_words, stems=False, function_words=True)
    of_phrase = np.zeros(len(trie.last), np.uint32)
    of_phrase[phrases] = np.arange(1, len(phrases) + 1)
    return replace(columns, of_word=np.zeros_like(columns.of_word), of_phrase=of_phrase).detached(
        trie.link
    )


@kernel
def _mark_joints(
    tokens: Array, term_of: Array, lookups: tuple[Array, Array], of_phrase: Array, is_joint: Array
) -> None:
    """From the left, the longest phrase at each word that no earlier one took."""
    (of_term, children), start = lookups, 0
    while start < len(tokens):
        phrase = signed(of_term[term_of[spelling_of(tokens[start])]])
        at = start + 1
        end = start + 1
        while phrase != NONE and gap_of(tokens[at]) < GAP_RUN and term_of[spelling_of(tokens[at])]:
            phrase = child(children, phrase, signed(term_of[spelling_of(tokens[at])]))
            at = at + 1
            if phrase != NONE and of_phrase[phrase]:
                end = at
        for inner in range(start + 1, end):
            is_joint[inner] = True
        start = end


def joined(columns: Columns, texts: pl.Series) -> list[str]:
    """Only the gaps inside a phrase change."""
    rewritten = []
    for some in texts.to_frame().iter_slices(_TEXTS_AT_ONCE):
        content, (starts, ends, tokens), spellings = words_of(some.to_series().to_list())
        term_of = places_among(columns.terms, terms_of(pl.Series(spellings))["term"])
        is_joint = np.zeros(len(tokens), np.bool_)
        _mark_joints(tokens, term_of, columns.lookups, columns.of_phrase, is_joint)
        is_joint[1:] &= starts[1:] > ends[:-1]  # as in "Nokia's", there is no gap
        pieces, after = [], 0
        for at in np.flatnonzero(is_joint | (spelling_of(tokens) == 0)).tolist():
            pieces.append(content[after : ends[at - 1] if is_joint[at] else starts[at]])
            after = starts[at] + (not is_joint[at])
            if not is_joint[at]:
                rewritten.append(b"_".join(pieces).decode())
                pieces = []
    return rewritten
