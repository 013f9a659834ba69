"""Step 3: each document's forward list, the distinct frequent phrases that it holds.

A list has two parts, the document's own phrases and those that it holds only in copied
passages. Each part is split again: the 65,536 commonest phrases take 16 bits, the others 32.
"""

from pathlib import Path

import numpy as np

from phrasemine.indexing.copies import copied_bits
from phrasemine.indexing.exchange import CopiedSpans
from phrasemine.indexing.layouts import LAYOUTS, Lists
from phrasemine.indexing.plan import Plan
from phrasemine.indexing.tokenize import Paths
from phrasemine.runtime.kernels import Array, kernel, signed, unsigned
from phrasemine.runtime.memory import Zeros
from phrasemine.store import shards as store
from phrasemine.store.pack import Pack, write_pack
from phrasemine.store.shards import Shards
from phrasemine.text.trie import COPIED, PHRASE, walk, walk_space

_SWEPT_PHRASES = 1 << 21  # above so many, clearing every mark takes longer than clearing those set


@kernel
def _sort_into_bands(
    rare: Array, list_starts: Array, bits: int, cursors: Array, room: Array
) -> None:
    """A counting sort of each part of each rare list."""
    for part in range(2 * len(list_starts) - 2):
        start = list_starts[part >> 1, 1 + 2 * (part & 1)]
        end = list_starts[part + 1 >> 1, 3 - 2 * (part & 1)]
        if end - start > 1:
            for band in range(len(cursors)):
                cursors[band] = 0
            for at in range(unsigned(end - start)):
                room[at] = rare[unsigned(start) + at]
                cursors[unsigned(room[at] >> bits)] += 1
            for band in range(len(cursors)):
                cursors[band], start = start, start + cursors[band]
            for at in range(unsigned(end - list_starts[part >> 1, 1 + 2 * (part & 1)])):
                own = unsigned(room[at] >> bits)
                rare[unsigned(cursors[own])] = room[at]
                cursors[own] += 1


@kernel
def _encode(
    table: Array,
    copied: Array,
    of_term: Array,
    children: Array,
    max_words: int,
    space: Array,
    last_doc: Array,
    firsts: tuple[int, int],
    lists: tuple[Array, Array, Array],
    copies: Array,
) -> int:
    """Fill in the lists. Each use in a copied passage goes to `copies`, whose size is returned, as
    twice its phrase, plus one if the document holds the phrase only there and this is the first."""
    common, rare, list_starts = lists
    tokens = store.tokens_of(table, 0)
    field_starts = store.field_starts_of(table, 0)
    term_of = store.spelling_terms_of(table, 0)
    found = space[0]
    n_docs = len(list_starts) - 1
    per_doc = (len(field_starts) - 1) // n_docs
    first_common, first_swept = firsts
    n_common = n_rare = n_copies = cleared = unsigned(0)
    for doc in range(n_docs):
        span = (field_starts[doc * per_doc], field_starts[(doc + 1) * per_doc])
        size = unsigned(walk(tokens, copied, span, term_of, of_term, children, max_words, space))
        stamp = doc % 255 + 1  # one byte a phrase, so that they fit the processor's cache
        if stamp == 1:
            swept = last_doc[first_swept:]
            for phrase in range(len(swept)):
                swept[phrase] = 0
            for entry in range(cleared, n_rare if first_swept else cleared):
                last_doc[rare[entry]] = 0
            cleared = n_rare
        for part in range(2):
            list_starts[doc, 2 * part], list_starts[doc, 2 * part + 1] = n_common, n_rare
            deferred = unsigned(0)
            for use in range(size):
                phrase = signed(found[use])
                if phrase & COPIED:
                    found[deferred] = phrase & PHRASE
                    deferred += unsigned(1)
                    continue
                is_new = last_doc[phrase] != stamp
                last_doc[phrase] = stamp
                common[n_common], rare[n_rare] = phrase - first_common, phrase
                n_common += unsigned(is_new & (phrase >= first_common))
                n_rare += unsigned(is_new & (phrase < first_common))
                if part:
                    copies[n_copies] = 2 * phrase + is_new
                    n_copies += unsigned(1)
            size = deferred
    list_starts[n_docs, 0], list_starts[n_docs, 1] = n_common, n_rare
    return signed(n_copies)


def encode_shard(
    phrases: Pack, plan: Plan, shard: Shards, copied_spans: CopiedSpans, paths: Paths
) -> tuple[Pack, Pack]:
    """The pack of a shard's lists, and a scratch pack that counts its `copies`."""
    copied = copied_bits(shard, *copied_spans.spans())
    max_words = plan.max_words
    doc_starts = shard.array(0, "field_starts")[:: shard.fields_per_doc]
    most = doc_starts[-1] * max_words + 1
    common, rare, copies = (np.empty(most, kind) for kind in (np.uint16, np.uint32, np.uint32))
    list_starts = np.zeros((len(doc_starts), 4), np.int64)
    copied.flags.writeable = False  # as it will be when stored, so that one compiled walk serves
    n_phrases = len(phrases["length"])
    space = walk_space(np.diff(doc_starts).max(), max_words)
    first_common = store.first_common(n_phrases)
    n_copies = _encode(
        shard.words,
        copied,
        phrases["of_term"],
        phrases["children"],
        max_words,
        space,
        np.zeros(n_phrases, np.uint8),
        (first_common, first_common * (n_phrases > _SWEPT_PHRASES)),
        (common, rare, list_starts),
        copies,
    )
    if n_phrases >> (bits := store.band_bits(n_phrases)):
        _sort_into_bands(
            rare, list_starts, bits, np.empty((n_phrases >> bits) + 1, np.int64), space[0]
        )
    lists = Lists(common[: list_starts[-1, 0]], rare[: list_starts[-1, 1]], list_starts)
    kept = LAYOUTS[plan.layout].stored(lists, phrases["parent"])
    arrays = {"copied": copied} | (kept._asdict() if kept else {})
    return write_pack(paths[0], arrays), write_pack(paths[1], {"copies": copies[:n_copies]})


@kernel
def _discount(copies: Array, docs: Array, uses: Array) -> None:
    for copy in copies:
        docs[copy >> 1] -= copy & 1
        uses[copy >> 1] -= 1


def write_originals(phrases: Pack, copies: list[Pack], zeros: Zeros, path: Path) -> Pack:
    """Each phrase's documents and uses outside copied passages."""
    docs, uses = zeros(len(phrases["docs"]), np.uint32), zeros(len(phrases["docs"]), np.int64)
    docs[:], uses[:] = phrases["docs"], phrases["uses"]
    for pack in copies:
        _discount(pack.reopened()["copies"], docs, uses)
    return write_pack(path, {"docs": docs, "uses": uses})
