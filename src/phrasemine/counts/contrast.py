"""A slice and the background that it is held against."""

from dataclasses import dataclass

import numpy as np

from phrasemine.counts.totals import Totals
from phrasemine.query.slices import Slice, nonempty_slice
from phrasemine.runtime.kernels import Array
from phrasemine.runtime.types import Query
from phrasemine.store.snapshot import Snapshot


@dataclass(frozen=True)
class Contrast:
    inside: Slice
    whole: Totals  # the slice and its background together, which several contrasts may share

    @property
    def n(self) -> int:
        return len(self.inside.docs)

    @property
    def m(self) -> int:
        return self.whole.n_docs - self.n

    def on_each_side(self, docs: Array) -> tuple[int, int]:
        """How many of some documents are in the slice, and how many in the background."""
        inside = int(np.count_nonzero(self.inside.mask[docs]))
        return inside, self.whole.holding(docs) - inside


def contrast_of(snapshot: Snapshot, query: Query, against: Query | None) -> Contrast:
    inside = nonempty_slice(snapshot, query)
    if against is None:
        return Contrast(inside, Totals(snapshot))
    outside = nonempty_slice(snapshot, against, "`against=`")
    return Contrast(inside, Totals(snapshot, (inside.mask | outside.mask).nonzero()[0]))
