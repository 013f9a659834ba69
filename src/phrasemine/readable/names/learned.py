"""The default method: a logistic model rates each boundary, and the likeliest reading wins."""

import numpy as np

from phrasemine.counts.orthography import ALL_CAPITALS, CAPITAL, DIGITS, INITIAL, Orthography
from phrasemine.lang import english
from phrasemine.lang.lexicon import ADV, FUNCTION, PRONOUN, VERB
from phrasemine.readable.names.features import Boundaries, boundaries_of, is_ordinary
from phrasemine.runtime.kernels import Array, kernel
from phrasemine.store import models
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.token import GAP_RUN, GAP_SENTENCE

OUTSIDE, OPENS, CLOSES, CLOSES_AND_OPENS, INSIDE = range(5)
_NEVER = -1e9
# Added to INSIDE, by bond. The training text is too small to have taught what counts can tell.
_BOND_GAINS = np.array([0, 0, 0, 0.5, 1.5, 3, 6])
_ENDING_GAIN = 8


@kernel
def _best_reading(
    orthography: Orthography,
    found: Boundaries,
    weights: Array,
    lexicon: tuple[Array, Array, Array],
    moves: Array,
) -> None:
    """Viterbi's method. A row of `moves` has the best way to end outside a name, and inside one;
    afterwards its first column has the move that was taken."""
    (terms, gaps, shapes, _), (traits, classes, is_ending) = orthography, lexicon
    outside, inside = 0.0, _NEVER
    for row in range(len(found.offsets)):
        at = found.offsets[row]
        if (row and at != found.offsets[row - 1] + 1) or terms[at - 1] == 0:
            outside, inside = 0.0, _NEVER
        stay = opens = closes = both = 0.0
        goes_on = _BOND_GAINS[
            max(found.bonds[at], found.bonds[at - 1] * (shapes[at - 1] < CAPITAL))
        ]
        goes_on += _ENDING_GAIN * (
            is_ending[terms[at]] and gaps[at] < GAP_RUN and shapes[at] >= CAPITAL
        )
        for feature in found.features[row]:
            stay, opens = stay + weights[feature, OUTSIDE], opens + weights[feature, OPENS]
            closes = closes + weights[feature, CLOSES]
            both = both + weights[feature, CLOSES_AND_OPENS]
            goes_on += weights[feature, INSIDE]
        # A capital says nothing on a sentence's "The", or on the "I" that a verb follows.
        trait = traits[terms[at]]
        is_idle = trait & FUNCTION != 0 and gaps[at] >= GAP_SENTENCE and shapes[at] != ALL_CAPITALS
        if trait & PRONOUN and shapes[at] == INITIAL and gaps[at + 1] < GAP_RUN:
            is_idle |= VERB <= classes[terms[at + 1]] <= ADV
        may_open = 0 if shapes[at] >= DIGITS and not is_idle else _NEVER
        may_close = _NEVER if shapes[at - 1] < CAPITAL and traits[terms[at - 1]] & FUNCTION else 0
        stay, closes = outside + stay, inside + closes + may_close
        opens, both = outside + opens + may_open, inside + both + may_open + may_close
        goes_on += inside if gaps[at] < GAP_SENTENCE and not is_idle else _NEVER
        outside, inside = max(stay, closes), max(opens, both, goes_on)
        moves[row, 0] = OUTSIDE if outside == stay else CLOSES
        moves[row, 1] = (
            OPENS if inside == opens else INSIDE if inside == goes_on else CLOSES_AND_OPENS
        )
    is_inside = False
    for row in range(len(found.offsets) - 1, -1, -1):
        is_inside &= (
            row + 1 < len(found.offsets) and found.offsets[row + 1] == found.offsets[row] + 1
        )
        moves[row, 0] = moves[row, 1 if is_inside else 0]
        is_inside = moves[row, 0] >= CLOSES


def _weights(snapshot: Snapshot) -> Array:
    return models.shipped("names").arrays["weights"].astype(np.float32)


def _firm_endings(snapshot: Snapshot) -> Array:
    return snapshot.vocabulary.terms.series().is_in(english.FIRM_ENDINGS.split()).to_numpy()


def _no_names(snapshot: Snapshot) -> Array:
    """Words that take a capital, and make no name by themselves."""
    words = f"{english.CALENDAR} {english.TITLES} {english.FIRM_ENDINGS} ok".split()
    return np.array([term for word in words for term in snapshot.vocabulary.ids(word)], np.uint32)


def learned_names(snapshot: Snapshot, orthography: Orthography) -> tuple[Array, Array]:
    """The start and end of each name in a stream."""
    found = boundaries_of(snapshot, orthography)
    traits = snapshot.vocabulary.traits
    moves = np.empty((len(found.offsets), 2), np.uint8)
    _best_reading(
        orthography,
        found,
        snapshot.derived(_weights),
        (traits, snapshot.vocabulary.classes, snapshot.derived(_firm_endings)),
        moves,
    )
    starts, ends = (
        found.offsets[(moves[:, 0] == move) | (moves[:, 0] == CLOSES_AND_OPENS)]
        for move in (OPENS, CLOSES)
    )
    telling = (orthography.shapes >= CAPITAL) & (
        (traits[orthography.terms] & FUNCTION == 0) | (orthography.shapes == ALL_CAPITALS)
    )
    opens_plainly = (orthography.gaps >= GAP_SENTENCE) & (np.roll(orthography.shapes, -1) < CAPITAL)
    telling &= ~(opens_plainly & is_ordinary(snapshot, orthography.terms))
    telling &= ~np.isin(orthography.terms, snapshot.derived(_no_names), kind="table")
    before = np.append(0, np.cumsum(telling))
    return starts[before[ends] > before[starts]], ends[before[ends] > before[starts]]
