"""Every phrase's counts in a slice and in its background, in the unit that is to be scored."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from phrasemine.counts.bunching import Bunching, dispersion_by_documents
from phrasemine.counts.contrast import Contrast
from phrasemine.counts.spans import around, count_spans, inside_spans, whole_documents
from phrasemine.counts.totals import Totals
from phrasemine.query.places import Spans, distinct_docs, docs_of, originals
from phrasemine.query.slices import Slice
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot

_FEW_DOCS = 30
_LONG_DOC_WORDS = 500


class Counts(NamedTuple):
    """For some phrases: what is scored on each side, and the true numbers of documents."""

    scored: Array
    background_scored: Array
    docs: Array
    background_docs: Array
    dispersion: Array  # by which the scored counts are divided for a test; see counts/bunching.py


def unit_for(unit: str | None, docs: float, words: float) -> str:
    """The unit asked for; or uses for a few long documents, which hold every phrase or none."""
    if unit not in (None, "docs", "uses"):
        raise unknown("unit", str(unit), ["docs", "uses"])
    return unit or ("uses" if docs < _FEW_DOCS and words > _LONG_DOC_WORDS * docs else "docs")


def length_ratio_of(n: Any, words: Any, m: Any, other_words: Any) -> Array:
    """How much more text a document of the slice has than one of the background."""
    return (np.maximum(words, 1) * np.maximum(m, 1)) / (np.maximum(other_words, 1) * n)


def windows_of(snapshot: Snapshot, inside: Slice, near: int | str) -> Spans:
    """The text around the uses of a query's words in its slice."""
    if near != "sentence" and not (str(near).isdecimal() and 0 < int(near) <= 100_000):
        raise PhrasemineError(f"`near=` takes a number of words, or 'sentence', not {near!r}.")
    if not inside.matches:
        raise PhrasemineError("`near=` needs a query with words, to mine the text around them.")
    return around(snapshot.shards, inside.uses(snapshot), None if near == "sentence" else int(near))


def _background_windows(contrast: Contrast, near: int | str) -> tuple[Spans, int] | None:
    """And how many documents have one; or nothing, if the background is to be taken whole.

    It is, where it lacks the query's words, or is just the rest and has them here and there.
    """
    whole, inside = contrast.whole, contrast.inside
    spans = windows_of(whole.snapshot, Slice(whole.mask > inside.mask, inside.matches), near)
    docs = len(distinct_docs(whole.snapshot.shards, spans.starts))
    return (spans, docs) if docs and (whole.docs is not None or docs == contrast.m) else None


def _words_in(spans: Spans) -> int:
    return int((spans.ends - spans.starts).sum())


class PhraseCounts:
    """With `with_copies` off, copied passages add nothing to what is scored."""

    def __init__(
        self,
        contrast: Contrast,
        unit: str | None,
        near: int | str | None = None,
        *,
        with_copies: bool = False,
        is_tested: bool = True,
    ) -> None:
        """Unless the counts are to be tested, how their uses bunch is not worked out."""
        self.snapshot = snapshot = contrast.whole.snapshot
        self.contrast = contrast
        self.inside = Totals(snapshot, contrast.inside.docs)
        self._with_copies, words = with_copies, self.inside.n_words
        others = contrast.whole.n_words - words
        self.unit = unit_for(unit, *min((contrast.n, words), (contrast.m or np.inf, others)))
        self.by_uses = self.unit == "uses"
        self._may_bunch = self.by_uses and is_tested and not with_copies
        kind = {"by_uses": self.by_uses, "with_copies": with_copies}
        self.scored = self.inside.counts(**kind)
        self.totals = contrast.whole.counts(**kind)
        self.spans: Spans | None = None
        self._background_spans, other_docs = None, contrast.m
        if near is not None:
            self.spans = windows_of(snapshot, contrast.inside, near)
            background = self.totals - self.scored
            if found := _background_windows(contrast, near):
                self._background_spans, other_docs = found
                background = count_spans(snapshot, found[0], **kind)
                others = _words_in(found[0])
            self.scored, words = count_spans(snapshot, self.spans, **kind), _words_in(self.spans)
            self.totals = background + self.scored
        sizes = (words, others) if self.by_uses else (contrast.n, other_docs)
        self.n, self.m = float(max(sizes[0], 1)), float(max(sizes[1], 1))
        length_ratio = float(length_ratio_of(self.n, words, self.m, others))
        # Shorter documents get no allowance, unless the text was cut short here.
        self.length_ratio = max(length_ratio, 1.0) if self.spans is None else length_ratio

    @cached_property
    def original_docs(self) -> Array:
        """For each phrase, the slice's documents that hold it outside copied passages."""
        return self.inside.counts(by_uses=False, with_copies=False)

    @cached_property
    def bunching(self) -> Bunching:
        shards, docs = self.snapshot.shards, self.contrast.inside.docs
        return Bunching(self.snapshot, self.spans or whole_documents(shards, docs))

    def _dispersion_outside(self, uses: Array, docs: Array) -> Array:
        return dispersion_by_documents(uses, docs, max(self.contrast.m, 1))

    def is_distinctive(self, term: int) -> bool:
        """Whether a word is three times as common in the slice as outside it."""
        phrase = self.snapshot.trie.of_term[term]
        count = float(self.scored[phrase])
        return count * self.m >= 3 * (self.totals[phrase] - count) * self.n

    def of_phrases(self, phrases: Array) -> Counts:
        scored = self.scored[phrases].astype(np.float64)
        docs = self.inside.true_docs(phrases)
        background = self.totals[phrases] - scored
        others = self.contrast.whole.true_docs(phrases) - docs
        if self._may_bunch:
            outside = self._dispersion_outside(background, others)
            dispersion = self.bunching.of_phrases(phrases, outside)
        else:
            dispersion = np.ones(len(phrases))
        return Counts(scored, background, docs, others, dispersion)

    def true_counts(self, places: Array, length: int, *, by_uses: bool) -> tuple[int, int]:
        """A phrase's uses or documents on each side, copies included, in the counted text."""
        shards, contrast = self.snapshot.shards, self.contrast
        sides, find_docs = [], docs_of if by_uses else distinct_docs
        for side, spans in enumerate((self.spans, self._background_spans)):
            counted = places if spans is None else places[inside_spans(spans, places, length)]
            sides.append(contrast.on_each_side(find_docs(shards, counted))[side])
        return sides[0], sides[1]

    def of_places(self, places: Array, length: int) -> Counts:
        """For one phrase, from all its places in the collection."""
        original = places if self._with_copies else originals(self.snapshot.shards, places, length)

        def on_each_side(found: Array, by_uses: bool) -> tuple[int, int]:
            docs = (docs_of if by_uses else distinct_docs)(self.snapshot.shards, found)
            return self.contrast.on_each_side(docs)

        scored, background = on_each_side(original, self.by_uses)
        counted = original
        if self.spans is not None:
            counted = original[inside_spans(self.spans, original, length)]
            scored, _ = on_each_side(counted, self.by_uses)
        if self._background_spans is not None:
            nearby = original[inside_spans(self._background_spans, original, length)]
            _, background = on_each_side(nearby, self.by_uses)
        sides = (float(scored), float(background), *on_each_side(places, False), 1.0)
        counts = Counts(*(np.array([count]) for count in sides))
        if not self._may_bunch:
            return counts
        outside = self._dispersion_outside(counts.background_scored, counts.background_docs)
        return counts._replace(dispersion=self.bunching.of_places(counted, outside))
