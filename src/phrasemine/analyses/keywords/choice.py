"""Each page's best candidates, with whole names and without near-repeats."""

import numpy as np

from phrasemine.analyses.keywords.candidates import Candidates
from phrasemine.analyses.keywords.described import PageCandidates
from phrasemine.analyses.keywords.pages import PARTS
from phrasemine.analyses.keywords.words import ADJECTIVE, ADVERB, FUNCTION, PARTICIPLE, Text
from phrasemine.runtime.kernels import Array, helper, inlined, kernel, lower_bound, offsets_of
from phrasemine.text.token import GAP_RUN

_OVERLAP = 0.5  # the share of a candidate's uses that better keywords may touch
_PARTS = len(PARTS)


@inlined
def _words_within(text: Text, found: Candidates, one: int, other: int) -> bool:
    """Whether another candidate has each content word of one."""
    one, other = found.firsts[one], found.firsts[other]
    for at in range(found.starts[one], found.ends[one]):
        is_there = text.tags[at] == FUNCTION
        for place in range(found.starts[other], found.ends[other]):
            is_there |= text.stems[place] == text.stems[at]
        if not is_there:
            return False
    return True


@inlined
def _is_capital(text: Text, at: int) -> bool:
    return text.capitals[at] == 1 and text.tags[at] < FUNCTION


@helper
def _whole_name(text: Text, found: Candidates, own: Array) -> int:
    """The name that a candidate is mostly part of, or is the last of two words of; or itself."""
    whole = found.owners[own[0]]
    parts = 0
    uses = 0
    is_surname = False
    for use in own:
        start, end = found.starts[use], found.ends[use]
        if text.fields[start] % _PARTS == 0:  # a title's capitals say nothing
            continue
        if not _is_capital(text, start) or not _is_capital(text, end - 1):
            return found.owners[use]
        while text.gaps[start] < GAP_RUN and _is_capital(text, start - 1) and end - start < 4:
            start -= 1
        while text.gaps[end] < GAP_RUN and _is_capital(text, end) and end - start < 4:
            end += 1
        uses = uses + 1
        at = lower_bound(found.starts, start)
        while at < len(found.starts) and found.starts[at] == start:
            if found.ends[at] == end and at != use:
                if not parts:
                    whole = found.owners[at]
                    is_surname = end - start == 2 and end == found.ends[use] and uses == 1
                parts += 1
            at += 1
    return whole if is_surname or 2 * parts > uses else found.owners[own[0]]


@helper
def _is_unfit(
    text: Text, found: Candidates, own: Array, taken: Array, chosen: Array, for_publishers: bool
) -> bool:
    candidate = found.owners[own[0]]
    opening = found.starts[own[0]]
    touched = 0
    is_name = True
    for use in own:
        is_touched = False
        for at in range(found.starts[use], found.ends[use]):
            is_touched |= taken[at]
        touched += is_touched
        is_name &= text.capitals[found.starts[use]] == 1
    is_word, tag = found.ends[own[0]] == opening + 1, text.tags[opening]
    is_unfit = touched > _OVERLAP * len(own) or (
        for_publishers
        and is_word
        and (tag == ADJECTIVE or (tag in (PARTICIPLE, ADVERB) and not is_name))
    )
    for other in chosen:
        if _words_within(text, found, candidate, other):
            is_unfit |= is_name or is_word or _words_within(text, found, other, candidate)
    return is_unfit


@kernel
def _choose(
    text: Text,
    found: Candidates,
    uses: tuple[Array, Array],
    ranked: Array,
    is_allowed: Array,
    edges: Array,
    options: tuple[int, bool],
    taken: Array,
    chosen: Array,
) -> int:
    """`uses` has them grouped by candidate, and `edges` each page's part of `ranked`."""
    (order, use_starts), (k, for_publishers), size = uses, options, 0
    for page in range(len(edges) - 1):
        first = size
        for rated in ranked[edges[page] : edges[page + 1]]:
            own = order[use_starts[rated] : use_starts[rated + 1]]
            best = _whole_name(text, found, own) if for_publishers else rated
            best = best if is_allowed[best] else rated
            own = order[use_starts[best] : use_starts[best + 1]]
            if not _is_unfit(text, found, own, taken, chosen[0, first:size], for_publishers):
                chosen[0, size] = best
                chosen[1, size] = rated
                size = size + 1
                for use in own:
                    for at in range(found.starts[use], found.ends[use]):
                        taken[at] = True
                if size - first == k:
                    break
    return size


def best_candidates(
    read: PageCandidates, odds: Array, k: int, *, for_publishers: bool
) -> tuple[Array, Array]:
    """The keywords, and for each the candidate whose score it has: itself, or a part of it."""
    found = read.found
    pages = read.features.pages
    allowed = np.flatnonzero(odds > -np.inf)
    ranked = allowed[
        np.argsort(
            pages[allowed]
            - np.clip(odds[allowed], -60, 60).astype(np.float32).astype(np.float64) / 128,
            kind="stable",
        )
    ]
    uses = np.argsort(found.owners, kind="stable"), offsets_of(read.features.counts)
    chosen = np.empty((2, len(odds)), np.int64)
    taken = np.zeros(len(read.batch.tokens), np.bool_)
    size = _choose(
        read.batch.text,
        found,
        uses,
        ranked,
        odds > -np.inf,
        offsets_of(np.bincount(pages[allowed])),
        (min(k, len(odds)), for_publishers),
        taken,
        chosen,
    )
    return chosen[0, :size], chosen[1, :size]
