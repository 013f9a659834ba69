"""Groups of clauses that mean about the same, with those that the slice favours first."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from phrasemine.analyses.themes.clauses import Clauses
from phrasemine.analyses.themes.sample import Sample
from phrasemine.runtime.kernels import Array
from phrasemine.vectors.meaning import unit_rows

N_SEEDS = 800
LEAST_DOCS = 3
_NEIGHBOURS, _ROUNDS = 12, 3
_RADII = (0.5, 0.55, 0.6, 0.65)  # as the least cosine with the center
_POLAR = 0.2  # in a center's column of sentiment; about half of its clauses then lean its way
_SIZE_WEIGHT = 0.02  # where nothing is commoner than in the background, size decides


@dataclass(frozen=True)
class Group:
    center: Array
    radius: float
    cosines: Array  # for each sentence, that of its nearest clause
    is_opposed: Array  # for each sentence: it has praise where the group blames, or the reverse

    @property
    def is_member(self) -> Array:
        return self.cosines >= self.radius


def _centers(vectors: Array) -> Array:
    """Evenly drawn clauses, each moved to the mean of its neighbours: a short mean shift."""
    seeds = np.linspace(0, len(vectors) - 1, min(N_SEEDS, len(vectors))).astype(np.int64)
    n_neighbours = min(_NEIGHBOURS, max(2, len(vectors) // 20), len(vectors))
    centers = vectors[seeds]
    for _ in range(_ROUNDS):
        cosines = centers @ vectors.T
        nearest = np.argpartition(cosines, -n_neighbours, axis=1)[:, -n_neighbours:]
        nearest = np.unique(np.sort(nearest, axis=1), axis=0)  # seeds that have met go on as one
        centers = unit_rows(vectors[nearest].sum(axis=1))
    return centers


def _score(sample: Sample, sentences: Array) -> float:
    """G2 of the documents, against each side's amount of text: longer ones say more of anything."""
    a, b = sample.count_docs(sentences)
    if a < LEAST_DOCS:
        return 0
    share = sample.n_slice / sample.n_sentences
    if a <= share * (a + b):
        return _SIZE_WEIGHT * a
    g2 = 2 * a * math.log(a / (a + b) / share)
    if b:
        g2 += 2 * b * math.log(b / (a + b) / (1 - share))
    return g2 + _SIZE_WEIGHT * a


def _opposed(vectors: Array, center: Array) -> Array:
    return (vectors[:, -1] * center[-1] < 0) & (abs(center[-1]) >= _POLAR)


def _around(sample: Sample, clauses: Clauses, center: Array, radius: float) -> Group:
    nearest = np.zeros(sample.n_sentences, np.float32)
    opposed = _opposed(clauses.vectors, center)
    np.maximum.at(nearest, clauses.sentences, clauses.vectors @ center * ~opposed)
    is_opposed = np.zeros(sample.n_sentences, np.bool_)
    is_opposed[clauses.sentences[opposed]] = True
    return Group(center, radius, nearest, is_opposed & (nearest < radius))


def groups_of(sample: Sample, clauses: Clauses, is_taken: Array) -> Iterator[Group]:
    """Best first. After each, the caller marks in `is_taken` the sentences that are now spent."""
    if not clauses.n_slice:
        return
    centers = _centers(clauses.vectors[: clauses.n_slice])
    cosines = centers @ clauses.vectors.T
    members: dict[tuple[int, float], Array] = {}
    for seed, own in enumerate(cosines):
        near = np.flatnonzero(own >= _RADII[0])
        near = near[~_opposed(clauses.vectors[near, -1:], centers[seed])]
        for radius in _RADII:
            members[seed, radius] = clauses.sentences[near[own[near] >= radius]]
    queue = [(-_score(sample, sentences), key) for key, sentences in members.items()]
    heapq.heapify(queue)

    while queue and queue[0][0] < 0:
        _, key = heapq.heappop(queue)
        sentences = members[key]
        left = sentences[~is_taken[sentences]]
        if 2 * len(left) < len(sentences):  # the rim of an earlier group
            continue
        score = _score(sample, left)
        if queue and score < -queue[0][0]:
            heapq.heappush(queue, (-score, key))
            continue
        seed, radius = key
        is_member = (cosines[seed] >= radius) & ~is_taken[clauses.sentences]
        is_member &= ~_opposed(clauses.vectors, centers[seed])
        center = clauses.vectors[np.flatnonzero(is_member[: clauses.n_slice])].sum(axis=0)
        center = unit_rows(centers[seed] + unit_rows(center[None]))[0]
        yield _around(sample, clauses, center, radius)
