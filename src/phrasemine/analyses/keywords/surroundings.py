"""What several groups of features need to know of a batch's words, uses and candidates."""

from typing import NamedTuple

import numpy as np

from phrasemine.analyses.keywords.candidates import Candidates
from phrasemine.analyses.keywords.pages import PARTS
from phrasemine.analyses.keywords.words import FUNCTION, Batch
from phrasemine.runtime.kernels import Array, kernel, offsets_of
from phrasemine.text.token import GAP_RUN, GAP_SENTENCE, starts_line

_LONGEST_TITLE = 20


@kernel
def _count_alike(keys: Array, pages: Array, slots: Array, firsts: Array) -> None:
    """Give each item the first of its page that has the same key."""
    for at in range(len(keys)):
        slot = keys[at] >> 8 & len(slots) - 1
        while (
            slots[slot]
            and pages[slots[slot] - 1] == pages[at]
            and keys[slots[slot] - 1] != keys[at]
        ):
            slot = slot + 1 & len(slots) - 1
        if not slots[slot] or pages[slots[slot] - 1] != pages[at]:
            slots[slot] = at + 1
        firsts[at] = slots[slot] - 1


def first_alike(keys: Array, pages: Array) -> Array:
    firsts = np.empty(len(keys), np.int64)
    longest = int(np.bincount(pages).max())
    _count_alike(keys, pages, np.zeros(2 << longest.bit_length(), np.int32), firsts)
    return firsts


@kernel
def _reduce(values: Array, starts: Array, ends: Array, found: Array) -> None:
    for span in range(len(starts)):
        least = np.inf
        most = -np.inf
        total = 0.0
        size = 0
        for at in range(starts[span], ends[span]):
            if not np.isnan(values[at]):
                least = min(least, values[at])
                most = max(most, values[at])
                total = total + values[at]
                size = size + 1
        found[0, span] = least
        found[1, span] = total / size
        found[2, span] = most


class Spread(NamedTuple):
    least: Array
    mean: Array
    most: Array


def _in_title(batch: Batch, parts: Array, pages: Array, positions: Array) -> Array:
    """For each word. Where a page has no title, a short first line is one."""
    is_untitled = np.bincount(pages, parts == 0) == 1
    breaks = np.flatnonzero(
        starts_line(batch.tokens) & (positions > 1) & (positions <= _LONGEST_TITLE)
    )
    line_ends = np.zeros(len(is_untitled), np.int64)
    line_ends[pages[breaks[::-1]]] = positions[breaks[::-1]]
    return (parts == 0) | ((parts == 1) & (positions < (line_ends * is_untitled)[pages]))


class FeatureInputs:
    def __init__(self, batch: Batch, found: Candidates) -> None:
        self.batch, self.text = batch, batch.text
        tags, gaps = batch.text.tags, batch.text.gaps

        # For each word.
        word_pages, parts = np.divmod(batch.text.fields, len(PARTS))
        self.positions = np.arange(len(tags)) - offsets_of(np.bincount(word_pages))[word_pages]
        self.is_body, self.is_content = parts <= 1, tags < FUNCTION
        self.in_title = _in_title(batch, parts, word_pages, self.positions)
        self.same_word = first_alike(batch.text.stems, word_pages)

        # For each use. `before` and `after` are a neighbour's tag, or above all tags a break.
        self.starts = found.starts
        self.ends = found.ends
        self.owners = found.owners
        self.lasts = found.ends - 1
        self.opens, self.closes = gaps[self.starts] >= GAP_RUN, gaps[self.ends] >= GAP_RUN
        self.before = np.where(self.opens, FUNCTION + gaps[self.starts], tags[self.starts - 1])
        self.after = np.where(self.closes, FUNCTION + gaps[self.ends], tags[self.ends])
        self.capital_tells = (gaps[self.starts] < GAP_SENTENCE) & ~self.in_title[self.starts]

        # For each candidate. `start` and `end` are those of its first use.
        self.keys, self.marked = found.keys, found.parts
        self.start, self.end = found.starts[found.firsts], found.ends[found.firsts]
        self.n_words = self.end - self.start
        self.counts = np.bincount(found.owners)
        self.pages = word_pages[self.start]
        self.page_words = np.bincount(word_pages, self.is_body)[self.pages]

    def sum_in_candidate(self, of_words: Array) -> Array:
        before = offsets_of(of_words)
        return before[self.end] - before[self.start]

    def sum_in_use(self, of_words: Array) -> Array:
        before = offsets_of(of_words)
        return before[self.ends] - before[self.starts]

    def greatest(self, of_uses: Array) -> Array:
        most = np.zeros(len(self.keys), of_uses.dtype)
        np.maximum.at(most, self.owners, of_uses)
        return most

    def log_count(self, of_uses: Array) -> Array:
        return np.log1p(np.bincount(self.owners, of_uses))

    def over_words(self, of_words: Array) -> Spread:
        """Among each candidate's content words."""
        found = np.empty((3, len(self.start)), np.float32)
        values = np.where(self.is_content, of_words, np.nan).astype(np.float32)
        _reduce(values, self.start, self.end, found)
        return Spread(*found)
