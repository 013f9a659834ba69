"""Stage 2: the phrases of up to five words that could be keywords, and their uses."""

from typing import NamedTuple

import numpy as np

from phrasemine.analyses.keywords.pages import PARTS
from phrasemine.analyses.keywords.words import FUNCTION, NUMBER, Text, batch_of
from phrasemine.runtime.kernels import Array, inlined, kernel, scrambled
from phrasemine.text.token import GAP_HYPHEN, GAP_RUN

MOST_WORDS = 5
_PARTS = len(PARTS)


class Candidates(NamedTuple):
    """Phrases with the same stems are one candidate. A page's candidates are consecutive."""

    starts: Array  # of each use, ascending
    ends: Array
    owners: Array  # the candidate of each use
    firsts: Array  # each candidate's first use
    keys: Array
    parts: Array  # a bit for each part of the page that has it


@inlined
def _is_glued(gap: int) -> bool:
    return GAP_HYPHEN <= gap <= GAP_HYPHEN + 1


@kernel
def _find(text: Text, slots: Array, found: Candidates) -> tuple[int, int]:
    """`slots` is a hash table of candidates plus one; those of earlier pages count as free."""
    n_uses = n_candidates = earlier = page = 0
    for start in range(len(text.tags)):
        part = text.fields[start] % _PARTS
        if text.fields[start] // _PARTS != page:
            page, earlier = text.fields[start] // _PARTS, n_candidates
        if _is_glued(text.gaps[start]) or text.tags[start] > FUNCTION:
            continue
        if text.tags[start] == FUNCTION and not _is_glued(text.gaps[start + 1]):
            continue
        key, has_word = 0, False
        for last in range(start, start + MOST_WORDS):
            if last > start and text.gaps[last] >= GAP_RUN:
                break
            key = scrambled(text.stems[last], key)
            has_word |= (
                text.tags[last] != NUMBER
                and text.tags[last] != FUNCTION
                and (text.sizes[last] > 1 or last > start)
            )
            if (
                not has_word
                or _is_glued(text.gaps[last + 1])
                or (text.tags[last] == FUNCTION and not _is_glued(text.gaps[last]))
            ):
                continue
            slot = key >> 32 & len(slots) - 1
            while slots[slot] > earlier and found.keys[slots[slot] - 1] != key:
                slot = slot + 1 & len(slots) - 1
            if slots[slot] <= earlier:
                if part > 1:
                    continue
                found.firsts[n_candidates] = n_uses
                found.keys[n_candidates] = key
                found.parts[n_candidates] = 0
                slots[slot] = n_candidates = n_candidates + 1
            found.parts[slots[slot] - 1] |= 1 << part
            if part <= 1:
                found.starts[n_uses] = start
                found.ends[n_uses] = last + 1
                found.owners[n_uses] = slots[slot] - 1
                n_uses += 1
    return n_uses, n_candidates


def candidates_of(text: Text) -> Candidates:
    room = np.empty((len(Candidates._fields), MOST_WORDS * len(text.tags)), np.int64)
    longest = int(np.bincount(text.fields // _PARTS).max())
    n_uses, n_candidates = _find(
        text, np.zeros(8 << longest.bit_length(), np.int32), Candidates(*room)
    )
    return Candidates(*room[:3, :n_uses], *room[3:, :n_candidates])


def stems_of_phrases(phrases: list[str], language: str) -> tuple[Array, Array, Array]:
    """The stems of some whole phrases, and where each phrase starts and ends among them."""
    text = batch_of(phrases or [""], language).text
    ends = np.flatnonzero(text.tags > FUNCTION)[: len(phrases)]
    return text.stems, np.append(0, ends + 1)[:-1], ends
