"""A few of the candidate wordings, chosen to cover a group and little else."""

import numpy as np

from phrasemine.analyses.themes.sample import Sample
from phrasemine.analyses.themes.wordings import LEAST_DOCS, POLAR, Candidates
from phrasemine.runtime.kernels import Array

_MOST_WORDINGS = 14
_LEAST_GAIN, _LEAST_GAIN_SHARE = 0.9, 0.015
_PAIR_WEIGHT, _PAIR_COST = 0.9, 2.0  # a pair must do clearly better than one part
_LIFT_POWERS = (0.5, 0.65)  # of its group's lift that a wording must keep, by the sample's plenty
_AMPLE_LIFT = 5.0  # for any group
_LEAST_KINSHIP = 0.38  # the cosine of a wording with the first that is chosen


def _keeps_contrast(sample: Sample, candidates: Candidates, is_seen: Array) -> Array:
    """False for a word too general for its theme, as "bathroom" is for one about dirt."""
    n_own = candidates.worth.shape[1]
    seen = candidates.matches & is_seen
    a = np.count_nonzero(seen[:, :n_own], axis=1)
    if candidates.lift <= 1:
        return a >= LEAST_DOCS
    b = np.count_nonzero(seen[:, n_own:], axis=1)
    expected = b * sample.n_slice / (sample.n_sentences - sample.n_slice)
    least_lift = candidates.lift ** np.interp(sample.plenty, (0, 1), _LIFT_POWERS)
    return (a >= LEAST_DOCS) & (a >= min(least_lift, _AMPLE_LIFT) * expected)


def _of_one_side(candidates: Candidates, worth: Array) -> Array:
    """Praise and blame never share a query: the side that has more of the group stays."""
    praises, blames = candidates.sentiments > POLAR, candidates.sentiments < -POLAR
    praise, blame = (worth[side].max(axis=0, initial=0).sum() for side in (praises, blames))
    return ~blames if praise > blame else ~praises


def _without_redundant(chosen: list[int], matches: Array) -> list[int]:
    """A later, wider wording may hold all of an earlier one."""
    kept = list(chosen)
    for wording in chosen:
        others = [other for other in kept if other != wording]
        if (matches[wording] <= matches[others].any(axis=0)).all():
            kept = others
    return kept


def choose(sample: Sample, candidates: Candidates, is_seen: Array | None = None) -> list[int]:
    """Greedy set cover. `is_seen` marks those of the candidates' sentences that may be used."""
    if not candidates.wordings:
        return []
    if is_seen is None:
        is_seen = np.ones(len(candidates.sentences), np.bool_)
    n_own = candidates.worth.shape[1]
    matches = candidates.matches[:, :n_own] & is_seen[:n_own]
    is_left = is_seen[:n_own].astype(np.float32)
    is_open = _keeps_contrast(sample, candidates, is_seen)
    is_open &= _of_one_side(candidates, candidates.worth * is_left * is_open[:, None])
    is_pair = np.array([len(wording) == 2 for wording in candidates.wordings])
    weights = np.where(is_pair, _PAIR_WEIGHT, 1)
    costs = is_pair * _PAIR_COST * sample.plenty
    least_kinship = _LEAST_KINSHIP * (2 * sample.plenty - 1)

    chosen: list[int] = []
    total = 0.0
    while len(chosen) < _MOST_WORDINGS:
        gains = (candidates.worth @ is_left * weights - costs) * is_open
        gains[gains < max(_LEAST_GAIN, _LEAST_GAIN_SHARE * total)] = 0
        if not gains.any():
            break
        best = int(gains.argmax())
        if not chosen:  # a group between two subjects, such as smells and beds, keeps only one
            is_open &= candidates.vectors @ candidates.vectors[best] >= least_kinship
        chosen.append(best)
        total += gains[best]
        is_left[matches[best]] = 0
    return _without_redundant(chosen, matches)
