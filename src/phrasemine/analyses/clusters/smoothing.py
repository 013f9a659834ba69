"""Each point drawn toward its nearest neighbours, so that chains of rewordings close up."""

import numpy as np
from scipy import sparse

from phrasemine.runtime.kernels import Array, kernel
from phrasemine.vectors.meaning import unit_rows

_NEIGHBOURS = 10
_ROUNDS = 16
_ROWS_AT_ONCE = 256


@kernel
def _highest(cosines: Array, best: Array, places: Array) -> None:
    """Keep each row of `best` descending, and in `places` the columns that it came from."""
    last = best.shape[1] - 1
    for row in range(len(cosines)):
        for column in range(cosines.shape[1]):
            cosine = cosines[row, column]
            if cosine > best[row, last]:
                slot = last
                while slot and best[row, slot - 1] < cosine:
                    best[row, slot] = best[row, slot - 1]
                    places[row, slot] = places[row, slot - 1]
                    slot -= 1
                best[row, slot] = cosine
                places[row, slot] = column


def _nearest(points: Array, count: int) -> Array:
    """For each point; it is one of them itself."""
    best = np.full((len(points), count), -np.inf, np.float32)
    places = np.zeros(best.shape, np.int64)
    for start in range(0, len(points), _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        _highest(points[some] @ points.T, best[some], places[some])
    return places


def smoothed(points: Array, n_clusters: int) -> Array:
    # Neighbourhoods as large as the clusters would run them together.
    count = min(_NEIGHBOURS, len(points) // (4 * n_clusters))
    if count < 3:
        return points
    nearest = _nearest(points, count).ravel()
    starts = np.arange(0, len(nearest) + 1, count)
    shape = (len(points), len(points))
    links = sparse.csr_array((np.ones(len(nearest), np.float32), nearest, starts), shape)
    links += links.T
    for _ in range(_ROUNDS):
        points = unit_rows(links @ points)
    return points
