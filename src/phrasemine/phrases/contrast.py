"""A slice and the background that it is held against."""

from dataclasses import dataclass

import numpy as np

from phrasemine.errors import PhrasemineError
from phrasemine.kernels import Array
from phrasemine.options import Query
from phrasemine.query.slices import Slice, slice_of
from phrasemine.store.snapshot import Snapshot


@dataclass(frozen=True)
class Contrast:
    inside: Slice
    outside: Slice | None  # None for the rest of the collection, whose counts follow from totals

    @property
    def n(self) -> int:
        return len(self.inside.docs)

    @property
    def m(self) -> int:
        return len(self.outside.docs) if self.outside else len(self.inside.mask) - self.n

    def on_each_side(self, docs: Array) -> tuple[int, int]:
        """How many of some documents are in the slice, and how many in the background."""
        inside = int(self.inside.mask[docs].sum())
        return inside, int(self.outside.mask[docs].sum()) if self.outside else len(docs) - inside


def nonempty_slice(snapshot: Snapshot, query: Query, role: str = "The query") -> Slice:
    found = slice_of(snapshot, query)
    if not len(found.docs):
        advice = found.hints or ["Try fewer words, OR between them, or a prefix such as batter*."]
        raise PhrasemineError(" ".join([f"{role} selects no documents.", *advice]))
    return found.noted()


def contrast_of(
    snapshot: Snapshot, query: Query, against: Query | None, *, needs_background: bool = True
) -> Contrast:
    inside, outside = nonempty_slice(snapshot, query), None
    if against is not None:
        outside = Slice(
            np.greater(nonempty_slice(snapshot, against, "--against").mask, inside.mask)
        )
    contrast = Contrast(inside, outside)
    if needs_background and contrast.m == 0:
        taken = "every document of --against" if outside else "every document"
        raise PhrasemineError(
            f"The query selects {taken}, so there is nothing to hold it against. Narrow the "
            "query, or list its commonest phrases with --score frequency."
        )
    return contrast


def best_first(scores: Array, k: int, *ties: Array) -> Array:
    """The places of the k highest scores. Ties go to the lowest of each key in turn."""
    chosen = np.arange(len(scores))
    if len(scores) > k:
        chosen = (scores >= np.partition(scores, -k)[-k]).nonzero()[0]
    return chosen[np.lexsort([key[chosen] for key in reversed(ties)] + [-scores[chosen]])[:k]]
