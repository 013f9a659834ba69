"""The layout `text`: no lists. Each query walks its documents' words through the dictionary."""

import numpy as np

from phrasemine.counts.layouts.layout import Layout
from phrasemine.counts.spans import count_spans, whole_documents
from phrasemine.runtime import threads
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot


def _count(snapshot: Snapshot, docs: Array, parts: int) -> Array:
    spans = whole_documents(snapshot.shards, docs)

    def held(with_copies: bool) -> Array:
        counts = count_spans(snapshot, spans, by_uses=False, with_copies=with_copies)
        return counts.astype(np.uint16)

    if parts == 1:
        return held(with_copies=True)[None]
    every, own = threads.spread(held, (True, False))
    return np.stack([own, every - own])


LAYOUT = Layout(_count)
