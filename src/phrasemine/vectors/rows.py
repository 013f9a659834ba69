"""Documents as sparse rows of counts, from the features at each word."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from phrasemine.counts.streams import term_stream
from phrasemine.runtime import threads
from phrasemine.runtime.kernels import Array, kernel, offsets_of, signed, unsigned
from phrasemine.store.shards import batches, stream_sizes
from phrasemine.store.snapshot import Snapshot


class Rows(NamedTuple):
    """The parts of a CSR matrix. A row's features are in the order of their first use."""

    counts: Array
    features: Array
    starts: Array

    @property
    def owners(self) -> Array:
        """The row of each entry."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def times(self, weights: Array) -> Array:
        return np.bincount(
            self.owners, self.counts * weights[self.features], len(self.starts) - 1
        ).astype(np.float64)


@kernel
def _tally(stream: Array, ends: Array, entry_of: Array, rows: Rows) -> None:
    """`entry_of` is zero at first, and remembers each feature's latest entry, plus one."""
    size = start = 0
    for row in range(len(ends)):
        first = size
        for at in range(unsigned(start), unsigned(ends[row])):
            feature = stream[at]
            entry = signed(entry_of[feature]) - 1
            is_new = entry < first
            entry = size if is_new else entry
            rows.features[unsigned(size)], rows.counts[unsigned(size)] = feature, 0
            rows.counts[unsigned(entry)] += 1
            entry_of[feature] = (entry + 1) * (feature != 0)
            size += is_new & (feature != 0)
        rows.starts[row + 1], start = size, ends[row]


def rows_of(stream: Array, sizes: Array, n_features: int) -> Rows:
    """From the features of consecutive documents of some sizes. Feature 0 is left out."""
    room = len(stream) + 1
    rows = Rows(
        np.empty(room, np.float32), np.empty(room, np.int32), np.zeros(len(sizes) + 1, np.int64)
    )
    _tally(
        stream.astype(np.uint32, copy=False),
        np.cumsum(sizes),
        np.zeros(n_features, np.uint32),
        rows,
    )
    return Rows(
        rows.counts[: rows.starts[-1]].copy(), rows.features[: rows.starts[-1]].copy(), rows.starts
    )


def stacked(parts: list[Rows]) -> Rows:
    counts, features = (np.concatenate([part[n] for part in parts]) for n in (0, 1))
    return Rows(
        counts, features, offsets_of(np.concatenate([np.diff(part.starts) for part in parts]))
    )


def word_rows(
    snapshot: Snapshot, docs: Array, features_of: Callable[[Array, Array], Array], n_features: int
) -> Rows:
    """`features_of` takes a stream's terms and gaps."""
    shards = snapshot.shards

    def part(some: Array) -> Rows:
        return rows_of(
            features_of(*term_stream(shards, some)), stream_sizes(shards, some), n_features
        )

    return stacked(list(threads.spread(part, batches(shards, docs))))
