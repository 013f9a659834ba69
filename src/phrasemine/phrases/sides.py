"""Every phrase's counts in a slice and in its background, in the unit that is to be scored."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from phrasemine.counts.lists import count_slice
from phrasemine.counts.spans import around, count_spans, inside_spans, whole_documents
from phrasemine.errors import PhrasemineError, unknown
from phrasemine.kernels import Array
from phrasemine.phrases.contrast import Contrast
from phrasemine.query.places import Spans, docs_of, only, union
from phrasemine.store.snapshot import Snapshot

_FEW_DOCS, _LONG_DOC_WORDS = 30, 500


class Counts(NamedTuple):
    """For some phrases: what is scored on each side, and the true numbers of documents."""

    scored: Array
    background_scored: Array
    docs: Array
    background_docs: Array


def _near_matches(snapshot: Snapshot, contrast: Contrast, near: int | str) -> Spans:
    if near != "sentence" and not (str(near).isdigit() and 0 < int(near) <= 100_000):
        raise PhrasemineError(f"near takes a number of words, or 'sentence', not {near!r}.")
    inside = contrast.inside
    matches = union(inside.matches) if inside.matches else Spans(*np.empty((2, 0), np.int64))
    matches = only(matches, inside.mask[docs_of(snapshot.shards, matches.starts)])
    if not len(matches.starts):
        raise PhrasemineError("near needs a query with words, to mine the text around them.")
    return around(snapshot.shards, matches, None if near == "sentence" else int(near))


class Sides:
    """With `with_copies` off, copied passages add nothing to what is scored."""

    def __init__(
        self,
        snapshot: Snapshot,
        contrast: Contrast,
        unit: str | None,
        near: int | str | None,
        *,
        with_copies: bool,
    ) -> None:
        if unit not in (None, "docs", "uses"):
            raise unknown("unit", str(unit), ["docs", "uses"])
        self.snapshot, self.contrast, self._with_copies = snapshot, contrast, with_copies
        inside, outside, doc_words = contrast.inside, contrast.outside, snapshot.shards.doc_words
        words = int(doc_words[inside.docs].sum())
        others = int(doc_words[outside.docs].sum()) if outside else snapshot.n_words - words
        if unit is None:  # a few long documents hold nearly every phrase, or none
            docs, their_words = min((contrast.n, words), (contrast.m, others))
            unit = "uses" if docs < _FEW_DOCS and their_words > _LONG_DOC_WORDS * docs else "docs"
        self.by_uses = unit == "uses"
        self.spans = None if near is None else _near_matches(snapshot, contrast, near)
        self.words = int((self.spans.ends - self.spans.starts).sum()) if self.spans else words
        self.background_words = others
        sizes = (self.words, others) if self.by_uses else (contrast.n, contrast.m)
        self.n, self.m = float(max(sizes[0], 1)), float(max(sizes[1], 1))

        # Rows: outside copied passages, and only in them.
        self._held = count_slice(snapshot, inside.mask, inside.docs, parts=2)
        self._others_held: Array | None = None
        whole = self._in_unit(self._held, inside.docs)
        self.scored = self._in_spans(self.spans) if self.spans else whole
        if outside:
            self._others_held = count_slice(snapshot, outside.mask, outside.docs, parts=2)
            self.totals = self.scored + self._in_unit(self._others_held, outside.docs).astype("i8")
        else:
            self.totals = snapshot.totals(by_uses=self.by_uses, with_copies=with_copies)
            self.totals = self.totals - whole + self.scored if self.spans else self.totals

    def _in_spans(self, spans: Spans) -> Array:
        return count_spans(
            self.snapshot, spans, by_uses=self.by_uses, with_copies=self._with_copies
        )

    def _in_unit(self, held: Array, docs: Array) -> Array:
        if self.by_uses:
            return self._in_spans(whole_documents(self.snapshot.shards, docs))
        return held[0] + held[1] if self._with_copies else held[0]

    @cached_property
    def stretch(self) -> float:
        """How much more text a document of the slice has for a phrase to turn up in."""
        if self.by_uses or not self.background_words or not self.words:
            return 1.0
        ratio = (self.words / self.n) / (self.background_words / self.m)
        return ratio if self.spans else max(ratio, 1.0)

    def background_size(self, background: Array) -> Array:
        """How many documents as long as the slice's the background is worth, for each phrase.

        The documents that hold a phrase stay; those that lack it shrink by the stretch.
        """
        return background + (self.m - background) / self.stretch

    def holders(self, phrase: int) -> int:
        """The slice's documents that hold a phrase outside copied passages."""
        return self._held.item(0, phrase)

    def of_phrases(self, phrases: Array) -> Counts:
        scored = self.scored[phrases].astype(np.float64)
        docs = self._held[0][phrases].astype(np.int64) + self._held[1][phrases]
        if self._others_held is None:
            others = self.snapshot.trie.docs[phrases] - docs
        else:
            others = self._others_held[:, phrases].sum(axis=0, dtype=np.int64)
        return Counts(scored, self.totals[phrases] - scored, docs, others)

    def of_places(self, places: Array, original: Array, length: int) -> Counts:
        """For one phrase that the dictionary lacks, from all its places and its original ones."""

        def on_each_side(found: Array, by_uses: bool) -> tuple[int, int]:
            docs = docs_of(self.snapshot.shards, found)
            docs = docs if by_uses else np.unique(docs)
            return self.contrast.on_each_side(docs)

        scored, background = on_each_side(original, self.by_uses)
        if self.spans:
            scored, _ = on_each_side(
                original[inside_spans(self.spans, original, length)], self.by_uses
            )
        counts = (float(scored), float(background), *on_each_side(places, False))
        return Counts(*(np.array([count]) for count in counts))
