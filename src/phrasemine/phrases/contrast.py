"""A slice and the background that it is held against."""

from dataclasses import dataclass

import numpy as np

from phrasemine.counts.totals import Totals
from phrasemine.errors import PhrasemineError
from phrasemine.kernels import Array
from phrasemine.options import Query
from phrasemine.query.slices import Slice, slice_of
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


def nonempty_slice(snapshot: Snapshot, query: Query, role: str = "The query") -> Slice:
    found = slice_of(snapshot, query)
    if not len(found.docs):
        advice = found.hints or ["Try fewer words, OR between them, or a prefix such as batter*."]
        raise PhrasemineError(" ".join([f"{role} selects no documents.", *advice]))
    return found.noted()


def contrast_of(snapshot: Snapshot, query: Query, against: Query | None) -> Contrast:
    inside = nonempty_slice(snapshot, query)
    if against is None:
        return Contrast(inside, Totals(snapshot))
    outside = nonempty_slice(snapshot, against, "--against")
    return Contrast(inside, Totals(snapshot, (inside.mask | outside.mask).nonzero()[0]))


def best_first(scores: Array, k: int, *ties: Array) -> Array:
    """The places of the k highest scores. Ties go to the lowest of each key in turn."""
    chosen = np.arange(len(scores))
    if len(scores) > k:
        chosen = (scores >= np.partition(scores, -k)[-k]).nonzero()[0]
    return chosen[np.lexsort([key[chosen] for key in reversed(ties)] + [-scores[chosen]])[:k]]
