"""The layout `text`: no lists. Each query walks its documents' words through the dictionary."""

import numpy as np

from phrasemine import threads
from phrasemine.counts.layouts.lists import Lists
from phrasemine.counts.spans import count_spans, whole_documents
from phrasemine.kernels import Array
from phrasemine.store.snapshot import Snapshot


def stored(lists: Lists, parent: Array) -> None:
    return None


def count(snapshot: Snapshot, docs: Array, parts: int) -> Array:
    spans = whole_documents(snapshot.shards, docs)

    def held(with_copies: bool) -> Array:
        return count_spans(snapshot, spans, by_uses=False, with_copies=with_copies).astype(
            np.uint16
        )

    every, *own = threads.spread(held, (True, False)[:parts])
    return np.stack([own[0], every - own[0]] if own else [every])
