"""Every phrase's counts in a set of documents, each kind worked out when it is first needed."""

from functools import cached_property

import numpy as np

from phrasemine.counts.layouts import count_slice
from phrasemine.counts.spans import count_spans, whole_documents
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot


class Totals:
    def __init__(self, snapshot: Snapshot, docs: Array | None = None) -> None:
        """Of ascending documents; by default of the collection, whose counts are stored."""
        self.snapshot = snapshot
        self._uses = dict[bool, Array]()
        self.docs = None if docs is None or len(docs) == snapshot.n_docs else docs
        self.n_docs = snapshot.n_docs if docs is None else len(docs)

    @cached_property
    def n_words(self) -> int:
        if self.docs is None:
            return self.snapshot.n_words
        return int(self.snapshot.shards.doc_words.take(self.docs).sum())

    @cached_property
    def mask(self) -> Array:
        """Whether each document of the collection is among these."""
        mask = np.zeros(self.snapshot.n_docs, np.bool_)
        mask[slice(None) if self.docs is None else self.docs] = True
        return mask

    @cached_property
    def _held(self) -> Array:
        assert self.docs is not None
        return count_slice(self.snapshot, self.docs, parts=2)

    def counts(self, *, by_uses: bool, with_copies: bool) -> Array:
        snapshot = self.snapshot
        if self.docs is None:
            return snapshot.totals(by_uses=by_uses, with_copies=with_copies)
        if not by_uses:
            return self._held[0] + self._held[1] if with_copies else self._held[0]
        if with_copies not in self._uses:
            spans = whole_documents(snapshot.shards, self.docs)
            self._uses[with_copies] = count_spans(
                snapshot, spans, by_uses=True, with_copies=with_copies
            )
        return self._uses[with_copies]

    def true_docs(self, phrases: Array) -> Array:
        """The documents that hold some phrases, in copied passages or not."""
        if self.docs is None:
            return self.snapshot.trie.docs[phrases].astype(np.int64)
        return self._held[0][phrases].astype(np.int64) + self._held[1][phrases]

    def holding(self, docs: Array) -> int:
        """How many of some documents are among these."""
        if self.docs is None:
            return len(docs)
        return int((self.docs.searchsorted(docs, "right") - self.docs.searchsorted(docs)).sum())
