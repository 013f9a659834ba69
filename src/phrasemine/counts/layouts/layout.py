"""How a layout's lists are counted. `indexing/layouts.py` writes them."""

from collections.abc import Callable
from dataclasses import dataclass

from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot


@dataclass(frozen=True)
class TopBounds:
    """What a layout must know of a top k, to skip the phrases that cannot enter it."""

    score: Callable[[float, float], float]  # of a phrase's documents in the slice, and outside
    kth_score: Callable[[Array], float]  # the k-th best among some counts
    grows_with_count: bool  # a few documents cannot make a high score
    ignores_background: bool


@dataclass(frozen=True)
class Layout:
    # As `count_slice`, for as many documents as 16-bit counters can take.
    count: Callable[[Snapshot, Array, int], Array]
    # As `count_for_top`, if the layout can skip anything.
    count_for_top: Callable[[Snapshot, Array, TopBounds], Array] | None = None
