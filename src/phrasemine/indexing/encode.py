"""Step 3: each document's forward list, the distinct frequent phrases that it holds.

A list has two parts, the document's own phrases and those that it holds only in copied
passages. Each part is split again: the 65,536 commonest phrases take 16 bits, the others 32.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from phrasemine.kernels import Array, kernel, signed, unsigned
from phrasemine.store import shards as store
from phrasemine.store.pack import Pack, write_pack
from phrasemine.store.shards import COMMON_PHRASES, Shards
from phrasemine.trie import COPIED, PHRASE, walk, walk_space


@dataclass(frozen=True)
class Encoded:
    pack: Pack
    copied: Array  # the phrases that the shard has in copied passages
    copied_counts: Array  # for each: the documents that hold it only there, and its uses there


@kernel
def _encode(
    table: Array,
    shard: int,
    copied: Array,
    of_term: Array,
    children: Array,
    max_words: int,
    space: Array,
    last_holder: Array,
    lists: tuple[Array, Array, Array],
    copies: Array,
) -> None:
    common, rare, list_starts = lists
    tokens, field_starts = store.tokens_of(table, shard), store.field_starts_of(table, shard)
    term_of, found = store.term_map_of(table, shard), space[0]
    n_docs = len(list_starts) - 1
    per_doc = (len(field_starts) - 1) // n_docs
    first_common = max(0, len(last_holder) - COMMON_PHRASES)
    n_common = n_rare = unsigned(0)
    for doc in range(n_docs):
        span = (field_starts[doc * per_doc], field_starts[(doc + 1) * per_doc])
        size = unsigned(walk(tokens, copied, span, term_of, of_term, children, max_words, space))
        stamp = doc % 255 + 1  # one byte a phrase, so that they fit the processor's cache
        for phrase in range(len(last_holder) * (stamp == 1)):
            last_holder[phrase] = 0
        for part in range(2):
            list_starts[doc, 2 * part], list_starts[doc, 2 * part + 1] = n_common, n_rare
            deferred = unsigned(0)
            for use in range(size):
                phrase = signed(found[use])
                if phrase & COPIED:
                    found[deferred] = phrase & PHRASE
                    deferred += unsigned(1)
                    continue
                is_new = last_holder[phrase] != stamp
                last_holder[phrase] = stamp
                common[n_common], rare[n_rare] = phrase - first_common, phrase
                n_common += unsigned(is_new & (phrase >= first_common))
                n_rare += unsigned(is_new & (phrase < first_common))
                if part:
                    copies[phrase, 0] += is_new
                    copies[phrase, 1] += 1
            size = deferred
    list_starts[n_docs, 0], list_starts[n_docs, 1] = n_common, n_rare


def encode_shard(
    shards: Shards, shard: int, copied: Array, phrases: Pack, max_words: int, path: Path
) -> Encoded:
    """`copied` has a bit for each token that stands in a copied passage."""
    doc_starts = shards.array(shard, "field_starts")[:: shards.fields_per_doc]
    n_phrases, most = len(phrases["docs"]), doc_starts[-1] * max_words + 1
    common, rare = np.empty(most, np.uint16), np.empty(most, np.uint32)
    list_starts = np.zeros((len(doc_starts), 4), np.int64)
    copies = np.zeros((n_phrases, 2), np.uint32)
    copied.flags.writeable = False  # as it will be when stored, so that one compiled walk serves
    _encode(
        shards.words,
        shard,
        copied,
        phrases["of_term"],
        phrases["children"],
        max_words,
        walk_space(np.diff(doc_starts).max(), max_words),
        np.empty(n_phrases, np.uint8),
        (common, rare, list_starts),
        copies,
    )
    arrays = {
        "common": common[: list_starts[-1, 0]],
        "rare": rare[: list_starts[-1, 1]],
        "list_starts": list_starts,
        "copied": copied,
    }
    held = np.flatnonzero(copies.view(np.uint64) != 0)
    return Encoded(write_pack(path, arrays), held, copies.take(held, axis=0))
