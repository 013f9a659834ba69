"""The two rounds in which shards exchange hashes to find their copies."""

from concurrent.futures import Future
from itertools import pairwise

import numpy as np

from phrasemine.indexing import copies
from phrasemine.indexing.tasks import Tasks
from phrasemine.kernels import Array
from phrasemine.store.shards import Shards


def find_copies(tasks: Tasks, shards: Shards, ranks: Array) -> list[tuple[Array, Array]]:
    """For each shard, the starts and lengths of the spans that another document owns."""
    each = range(len(shards))
    prints = [tasks.start(copies.sorted_fingerprints, shards, shard) for shard in each]
    edges = np.linspace(0, 256, min(len(shards), 256) + 1).astype(np.int64)
    cuts = (edges[1:-1] << 24).astype(np.uint32)
    parts = [np.split(own, np.searchsorted(own, cuts)) for own in map(Future.result, prints)]
    again = [tasks.start(copies.repeated, list(part)) for part in zip(*parts, strict=True)]
    wanted = copies.filter_of(np.concatenate([future.result() for future in again]))
    del prints, parts, again

    own_ranks = np.split(ranks, shards.doc_starts[1:-1])
    futures = [tasks.start(copies.claims_of, shards, n, wanted, own_ranks[n]) for n in each]
    claims = list(tasks.results("Finding copies", futures))
    settled = []
    for first, end in pairwise(edges):
        spans = [slice(own.buckets[first], own.buckets[end]) for own in claims]
        part = [(own.hashes[s], own.ranks[s]) for own, s in zip(claims, spans, strict=True)]
        settled.append(tasks.start(copies.settle, part))
    lost = map(np.concatenate, zip(*map(Future.result, settled), strict=True))
    return [(own.starts[m], own.lengths[m]) for own, m in zip(claims, lost, strict=True)]
