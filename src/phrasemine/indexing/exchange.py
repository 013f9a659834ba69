"""The two rounds in which shards exchange hashes, through scratch files, to find their copies."""

import functools
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phrasemine.indexing import copies
from phrasemine.indexing.tasks import Tasks
from phrasemine.runtime.kernels import Array, offsets_of
from phrasemine.store.pack import Pack, write_pack
from phrasemine.store.shards import Shards

type Rows = tuple[Pack, int, int]  # a pack, and a range of its rows
type Sent = list[tuple[Pack, Array]]  # each shard's pack, and where each bucket starts in it
_PRINT_BYTES = 16
_SPAN_BYTES = 100
_USUAL_ROWS = 1 << 18


class CopiedSpans(NamedTuple):
    """A shard's hashed spans, and which of them a document of lower rank has too."""

    hashed: Pack
    lost: list[Rows]

    def spans(self) -> tuple[Array, Array]:
        lost = np.concatenate([pack.rows("lost", first, end) for pack, first, end in self.lost])
        spans = self.hashed.reopened()
        return spans["starts"][lost], spans["lengths"][lost]


def _send_prints(shard: Shards, path: Path) -> tuple[Pack, Array]:
    prints, starts = copies.sorted_fingerprints(shard)
    return write_pack(path, {"prints": prints}), starts.astype(np.uint32)


def _filter_part(shift: int, buckets: range, rows: list[Rows]) -> Array:
    return copies.filter_bits([pack.rows("prints", *own) for pack, *own in rows], buckets, shift)


def _send_spans(wanted: Pack, shard: Shards, ranks: Array, path: Path) -> tuple[Pack, Array]:
    spans, starts = copies.hashed_spans(shard, wanted["bits"], ranks)
    return write_pack(path, spans._asdict()), starts.astype(np.uint32)


def _settle(rows: list[Rows], path: Path) -> Pack:
    parts = [(pack.rows("hashes", *own), pack.rows("ranks", *own)) for pack, *own in rows]
    return write_pack(path, {"lost": copies.settle(parts)})


def _ranges(sent: Sent, most_rows: Callable[[int], int]) -> Iterator[tuple[range, list[Rows]]]:
    """Ranges of buckets, with each shard's rows in them. `most_rows` limits a usual size."""
    total = sum(int(starts[-1]) for _, starts in sent)
    n_buckets = 1 << copies.BUCKET_BITS
    count = total // most_rows(max(_USUAL_ROWS, total // 128)) + 1
    for first, end in pairwise(
        np.linspace(0, n_buckets, min(count, n_buckets) + 1, dtype=int).tolist()
    ):
        yield range(first, end), [(pack, int(own[first]), int(own[end])) for pack, own in sent]


def _repeat_filter(tasks: Tasks, shards: list[Shards], scratch: Callable[[str], Path]) -> Pack:
    """A table of 8 to 16 bits for each fingerprint, as far as the budget allows."""
    paths = [scratch(f"prints-{number}") for number in range(len(shards))]
    sent = tasks.each("Hashing", _send_prints, shards, paths)
    size = tasks.budget.units(2, sum(int(starts[-1]) for _, starts in sent))
    shift = min(max(29 - size.bit_length(), 0), 29 - copies.BUCKET_BITS)
    ranges = _ranges(sent, functools.partial(tasks.budget.units, _PRINT_BYTES))
    parts = tasks.each(
        "Comparing", functools.partial(_filter_part, shift), *zip(*ranges, strict=True)
    )
    for path in paths:
        path.unlink()
    return write_pack(scratch("filter"), {"bits": np.concatenate(parts)})


def find_copies(
    tasks: Tasks, shards: Shards, ranks: Array, scratch: Callable[[str], Path]
) -> list[CopiedSpans]:
    each = [shards.only(number) for number in range(len(shards))]
    send = functools.partial(_send_spans, _repeat_filter(tasks, each, scratch))
    paths = [scratch(f"spans-{number}") for number in range(len(shards))]
    sent = tasks.each("Finding copies", send, each, np.split(ranks, shards.doc_starts[1:-1]), paths)
    ranges = [rows for _, rows in _ranges(sent, functools.partial(tasks.budget.units, _SPAN_BYTES))]
    paths = [scratch(f"lost-{number}") for number in range(len(ranges))]
    copied_spans = [CopiedSpans(pack, []) for pack, _ in sent]
    for pack, rows in zip(
        tasks.each("Settling copies", _settle, ranges, paths), ranges, strict=True
    ):
        starts = offsets_of(np.array([end - first for _, first, end in rows])).tolist()
        for own, (first, end) in zip(copied_spans, pairwise(starts), strict=True):
            own.lost.append((pack, first, end))
    return copied_spans
