"""The layout `phrases`: each document lists every frequent phrase that it holds."""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from phrasemine import scores, threads
from phrasemine.counts.layouts.lists import Lists
from phrasemine.kernels import Array, inlined, kernel, lower_bound, prefetch, unsigned
from phrasemine.memory import reused
from phrasemine.scores import Score
from phrasemine.store import shards as store
from phrasemine.store.shards import COMMON_PHRASES
from phrasemine.store.snapshot import Snapshot

_THREADED_WORDS = 200_000  # from here on a second thread saves more than it costs
_SHARE_WORDS = 500_000
_BAND_WORDS = 8
_AHEAD = 3
_WORTH_A_TRY = 150  # a slice of so many times the documents of any rare phrase
_BY_EVIDENCE = (scores.g2, scores.chi2, scores.kl, scores.frequency)

# Once glibc has freed a block this large, it keeps smaller ones for reuse. Otherwise each query's
# counters would be fresh pages from the system, which cost more than the counting.
np.empty(30 << 20, np.uint8)


@inlined
def _add_lists(entries: Array, starts: Array, at: int, ahead: int, counts: Array) -> None:
    line = 64 // entries.itemsize
    for entry in range(starts[ahead], min(starts[ahead + 2], starts[ahead] + 40 * line), line):
        prefetch(entries, entry)
    step = 4 // len(counts)  # to the next document's start, or to that of the copied part
    for part in range(len(counts)):
        own = counts[part]
        for entry in range(unsigned(starts[at]), unsigned(starts[at + step])):
            own[entries[entry]] += np.uint16(1)
        at += step


@kernel
def _count(table: Array, docs: Array, rare: bool, counts: Array) -> None:
    """Add one for each entry of the rare, or the common, lists of ascending documents."""
    shard = 0
    for number in range(len(docs)):
        while docs[number] >= store.first_doc(table, shard + 1):
            shard += 1
        starts, first_doc = store.list_starts_of(table, shard), store.first_doc(table, shard)
        prefetch(starts, 4 * (docs[min(number + 3 * _AHEAD, len(docs) - 1)] - first_doc))
        ahead = min(4 * (docs[min(number + _AHEAD, len(docs) - 1)] - first_doc), len(starts) - 4)
        at = 4 * (docs[number] - first_doc)
        if rare:
            _add_lists(store.rare_of(table, shard), starts, at + 1, ahead + 1, counts)
        else:
            _add_lists(store.common_of(table, shard), starts, at, ahead, counts)


@kernel
def _count_bands(
    table: Array, docs: Array, bands: tuple[int, int, int], lists: Array, counts: Array
) -> None:
    """Set the counts of a range of ids, in steps of a band, from the rare lists.

    `lists` is room for a row (shard, cursor, end, row of counts) for each part of a list.
    """
    first, end, step = bands
    shard = size = 0
    for doc in docs:
        while doc >= store.first_doc(table, shard + 1):
            shard += 1
        starts, at = (
            store.list_starts_of(table, shard),
            4 * (doc - store.first_doc(table, shard)) + 1,
        )
        for part in range(2):
            start, stop = starts[at + 2 * part], starts[at + 2 * part + 2]
            cursor = start + (
                lower_bound(store.rare_of(table, shard)[start:stop], first) if first else 0
            )
            lists[size, 0], lists[size, 1], lists[size, 2] = shard, cursor, stop
            lists[size, 3] = min(part, len(counts) - 1)
            size += cursor < stop
    for low in range(first, end, step):
        high = min(low + step, end)
        for row in range(len(counts)):
            for phrase in range(unsigned(low), unsigned(high)):
                counts[unsigned(row), phrase] = 0
        for number in range(size):
            ahead = min(number + 2 * _AHEAD, size - 1)
            for line in range(3):
                prefetch(store.rare_of(table, lists[ahead, 0]), lists[ahead, 1] + 16 * line)
            entries, own = (
                store.rare_of(table, lists[number, 0]),
                counts[unsigned(lists[number, 3])],
            )
            entry, last = unsigned(lists[number, 1]), unsigned(lists[number, 2])
            while entry < last and entries[entry] < high:
                own[entries[entry]] += np.uint16(1)
                entry += unsigned(1)
            lists[number, 1] = entry


def _rare_counts(
    table: Array, docs: Array, n_phrases: int, parts: int, doc_words: float
) -> tuple[Array, list[Callable[[], None]]]:
    """Counters, and the jobs that fill them in: by bands, unless those would hold too little."""
    step = 1 << store.band_bits(n_phrases)
    if n_phrases <= step or doc_words < _BAND_WORDS * n_phrases / step:
        counts = np.zeros((parts, n_phrases), np.uint16)
        return counts, [functools.partial(_count, table, docs, True, counts)]
    counts = reused(2 * parts * n_phrases).view(np.uint16).reshape(parts, n_phrases)
    # The commoner bands have the more entries, and the rarer ones as many counters to clear.
    cuts = (
        (np.linspace(0, 1, threads.cores() + 1) ** 0.6 * n_phrases // step * step)
        .astype(int)
        .tolist()
    )
    rooms = np.empty((len(cuts), 2 * len(docs) + 1, 4), np.int64)
    return counts, [
        functools.partial(_count_bands, table, docs, (first, end, step), room, counts)
        for first, end, room in zip(cuts[:-1], [*cuts[1:-1], n_phrases], rooms, strict=False)
    ]


def _counted(snapshot: Snapshot, docs: Array, parts: int, *, rare: bool, common: bool) -> Array:
    """Threads share the rare phrases by bands, and the few common ones by documents."""
    table, n_phrases = snapshot.shards.lists_of(docs), len(snapshot.trie.docs)
    n_common = min(n_phrases, COMMON_PHRASES)

    def count_common(some: Array) -> Array:
        counts = np.zeros((parts, n_common), np.uint16)
        _count(table, some, False, counts)
        return counts

    doc_words = snapshot.n_words / snapshot.n_docs
    words = int(len(docs) * doc_words)
    shares = min(3 * threads.cores() if rare else threads.cores(), 1 + words // _SHARE_WORDS)
    size = len(docs) // shares + 1
    total, bands = (
        _rare_counts(table, docs, n_phrases, parts, doc_words)
        if rare
        else (np.zeros((parts, n_phrases), np.uint16), [])
    )
    commons = (
        functools.partial(count_common, docs[at : at + size])
        for at in range(0, len(docs) * common, size)
    )
    jobs: list[Callable[[], Any]] = [*bands[:1], *commons, *bands[1:]]
    is_worth_threads = words > _THREADED_WORDS or len(bands) > 1
    for found in list((threads.spread if is_worth_threads else map)(operator.call, jobs)):
        if found is not None:
            total[:, n_phrases - n_common :] += found
    return total


def count(snapshot: Snapshot, docs: Array, parts: int) -> Array:
    return _counted(snapshot, docs, parts, rare=True, common=True)


def count_promising(
    snapshot: Snapshot, docs: Array, score: Score, to_beat: Callable[[Array], float]
) -> Array:
    """In a large slice, a rare phrase seldom has the documents to beat the common ones."""
    n, rare = float(len(docs)), snapshot.trie.docs[:-COMMON_PHRASES]
    if not len(rare) or n < _WORTH_A_TRY * float(most := rare[-1]) or score not in _BY_EVIDENCE:
        return count(snapshot, docs, 1)[0]
    (counts,) = _counted(snapshot, docs, 1, rare=False, common=True)
    if score(np.array(float(most)), np.array(0.0), n, snapshot.n_docs - n) * (1 + 1e-9) >= to_beat(
        counts
    ):
        counts += _counted(snapshot, docs, 1, rare=True, common=False)[0]
    return counts


def stored(lists: Lists, parent: Array) -> Lists:
    return lists
