"""The layout `prefix`: only the phrases that no longer one of the document starts with."""

import numpy as np

from phrasemine.counts.layouts.layout import Layout
from phrasemine.runtime.kernels import Array, inlined, kernel, signed
from phrasemine.store import shards as store
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.trie import NONE


@inlined
def _add_prefixes(phrase: int, doc: int, parent: Array, last_doc: Array, counts: Array) -> None:
    while phrase != NONE and last_doc[phrase] != doc:
        last_doc[phrase] = doc
        counts[phrase] += 1
        phrase = signed(parent[phrase])


@kernel
def _count_prefixes(
    table: Array, docs: Array, parent: Array, last_doc: Array, counts: Array
) -> None:
    shard = signed(0)
    first_common = store.first_common(len(parent))
    for number in range(len(docs)):
        shard = store.shard_of_doc(table, docs[number], shard)
        starts = store.list_starts_of(table, shard)[store.list_row(table, shard, docs[number]) :]
        for part in range(2):
            at = 2 * part
            own = counts[min(part, len(counts) - 1)]
            for entry in store.common_of(table, shard)[starts[at] : starts[at + 2]]:
                _add_prefixes(first_common + entry, number + 1, parent, last_doc, own)
            for phrase in store.rare_of(table, shard)[starts[at + 1] : starts[at + 3]]:
                _add_prefixes(signed(phrase), number + 1, parent, last_doc, own)


def _count(snapshot: Snapshot, docs: Array, parts: int) -> Array:
    parent = snapshot.trie.parent
    counts = np.zeros((parts, len(parent)), np.uint16)
    _count_prefixes(
        snapshot.shards.lists_of(docs), docs, parent, np.zeros(len(parent), np.uint16), counts
    )
    return counts


LAYOUT = Layout(_count)
