"""For a group of terms, the documents that use it and how often: from positions, then kept."""

import threading
from collections import OrderedDict
from typing import NamedTuple

import numpy as np

from phrasemine.query.positions import Search
from phrasemine.runtime.kernels import Array, kernel, true_places, unsigned
from phrasemine.store.shards import field_of
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.token import GAP_RUN

type Ranges = tuple[tuple[int, int], ...]  # of terms
_KEPT_BYTES = 200_000_000
_ENTRY_BYTES = 500


class Postings(NamedTuple):
    docs: Array
    counts: Array


@kernel
def _add_uses(places: Array, per_doc: int, counts: Array) -> None:
    for place in places:
        counts[unsigned(field_of(place) if per_doc == 1 else field_of(place) // per_doc)] += 1


class PostingsCache:
    """The least recently used go first."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._kept: OrderedDict[Ranges, Postings] = OrderedDict()
        self._lock = threading.Lock()
        self._size = 0

    def of(self, snapshot: Snapshot, ranges: Ranges) -> Postings:
        with self._lock:
            if found := self._kept.get(ranges):
                self._kept.move_to_end(ranges)
                return found
        counts = np.zeros(snapshot.n_docs, np.uint32)
        search = Search(snapshot)
        for first, end in ranges:
            _add_uses(search.find([(first, end, GAP_RUN)]), len(snapshot.text_fields), counts)
        docs = true_places(counts != 0)
        found = Postings(docs.astype(np.uint32), counts.take(docs).astype(np.float32))
        with self._lock:
            self._size += (8 * len(docs) + _ENTRY_BYTES) * (ranges not in self._kept)
            self._kept[ranges] = found
            while self._size > _KEPT_BYTES:
                self._size -= 8 * len(self._kept.popitem(last=False)[1].docs) + _ENTRY_BYTES
        return found
