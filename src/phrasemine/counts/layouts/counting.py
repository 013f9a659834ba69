"""Counting whole forward lists, on as many threads as pay."""

import functools
import itertools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from phrasemine.runtime import threads
from phrasemine.runtime.kernels import (
    Array,
    inlined,
    kernel,
    lower_bound,
    prefetch,
    signed,
    unsigned,
)
from phrasemine.runtime.memory import keep_freed_blocks, reused
from phrasemine.store import shards as store
from phrasemine.store.snapshot import Snapshot

_THREADED_WORDS = 200_000  # from here on a second thread saves more than it costs
_SHARE_WORDS = 500_000
_BAND_WORDS = 8
_AHEAD = 3

keep_freed_blocks()


@inlined
def fetch_list(entries: Array, start: int, end: int) -> None:
    """Ask for its first cache lines. The processor follows a longer list by itself."""
    line = 64 // entries.itemsize
    for entry in range(start, min(end, start + 40 * line), line):
        prefetch(entries, entry)


@inlined
def _add_lists(entries: Array, starts: Array, at: int, ahead: int, counts: Array) -> None:
    fetch_list(entries, starts[ahead], starts[ahead + 2])
    step = 4 // len(counts)  # to the next document's start, or to that of the copied part
    for part in range(len(counts)):
        own = counts[part]
        for entry in range(unsigned(starts[at]), unsigned(starts[at + step])):
            own[entries[entry]] += np.uint16(1)
        at += step


@kernel
def _count(table: Array, docs: Array, rare: bool, counts: Array) -> None:
    """Add one for each entry of the rare, or the common, lists of ascending documents."""
    shard = signed(0)
    for number in range(len(docs)):
        shard = store.shard_of_doc(table, docs[number], shard)
        starts = store.list_starts_of(table, shard)
        first_doc = store.first_doc(table, shard)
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
    shard = size = signed(0)
    for doc in docs:
        shard = store.shard_of_doc(table, doc, shard)
        starts = store.list_starts_of(table, shard)[store.list_row(table, shard, doc) :]
        for part in range(2):
            start, stop = starts[1 + 2 * part], starts[3 + 2 * part]
            cursor = start + (
                lower_bound(store.rare_of(table, shard)[start:stop], first) if first else 0
            )
            lists[size, 0] = shard
            lists[size, 1] = cursor
            lists[size, 2] = stop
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
            entries = store.rare_of(table, lists[number, 0])
            own = counts[unsigned(lists[number, 3])]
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
    shares = np.linspace(0, 1, threads.cores() + 1)[:-1] ** 0.6
    cuts = [*(int(share * n_phrases) // step * step for share in shares), n_phrases]
    rooms = np.empty((threads.cores(), 2 * len(docs) + 1, 4), np.int64)
    return counts, [
        functools.partial(_count_bands, table, docs, (first, end, step), room, counts)
        for (first, end), room in zip(itertools.pairwise(cuts), rooms, strict=True)
    ]


def count_lists(
    snapshot: Snapshot, docs: Array, parts: int, *, rare: bool = True, common: bool = True
) -> Array:
    """Threads share the rare phrases by bands, and the few common ones by documents."""
    table = snapshot.shards.lists_of(docs)
    n_phrases = len(snapshot.trie.docs)
    first_common = store.first_common(n_phrases)

    def count_common(some: Array) -> Array:
        counts = np.zeros((parts, n_phrases - first_common), np.uint16)
        _count(table, some, False, counts)
        return counts

    doc_words = snapshot.n_words / snapshot.n_docs
    words = int(len(docs) * doc_words)
    shares = min(3 * threads.cores() if rare else threads.cores(), 1 + words // _SHARE_WORDS)
    size = len(docs) // shares + 1
    if rare:
        total, bands = _rare_counts(table, docs, n_phrases, parts, doc_words)
    else:
        total = np.zeros((parts, n_phrases), np.uint16)
        bands = []
    firsts = range(0, len(docs), size) if common else ()
    commons = (functools.partial(count_common, docs[at : at + size]) for at in firsts)
    jobs: list[Callable[[], Any]] = [*bands[:1], *commons, *bands[1:]]
    is_worth_threads = words > _THREADED_WORDS or len(bands) > 1
    for found in list((threads.spread if is_worth_threads else map)(operator.call, jobs)):
        if found is not None:
            total[:, first_common:] += found
    return total
