"""Phrase counts from the text itself: for uses, which lists lack, and for parts of documents."""

import numpy as np

from phrasemine.query.places import Spans, surroundings
from phrasemine.runtime.kernels import Array, kernel, signed
from phrasemine.store import shards as store
from phrasemine.store.shards import Shards, field_of, place_at, position_of
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.trie import COPIED, PHRASE, walk, walk_space


@kernel
def _count(
    table: Array,
    spans: Spans,
    per_doc: int,
    trie: tuple[Array, Array, int],
    with_copies: bool,
    space: Array,
    last_doc: Array,
    counts: Array,
) -> None:
    """Count uses, or documents if `last_doc` has room to remember them."""
    of_term, children, max_words = trie
    shard = signed(0)
    for number in range(len(spans.starts)):
        field = field_of(spans.starts[number])
        shard = store.shard_of_field(table, field, shard)
        tokens = store.tokens_of(table, shard)
        copied = store.copied_of(table, shard)
        span = (position_of(spans.starts[number]), position_of(spans.ends[number]))
        term_of = store.spelling_terms_of(table, shard)
        size = walk(tokens, copied, span, term_of, of_term, children, max_words, space)
        doc = field // per_doc + 1
        for use in space[0, :size]:
            if with_copies or not use & COPIED:
                phrase = use & PHRASE
                if len(last_doc):
                    counts[phrase] += last_doc[phrase] != doc
                    last_doc[phrase] = doc
                else:
                    counts[phrase] += 1


def count_spans(snapshot: Snapshot, spans: Spans, *, by_uses: bool, with_copies: bool) -> Array:
    """A count for every phrase, over ascending spans that do not overlap."""
    trie, shards = snapshot.trie, snapshot.shards
    counts = np.zeros(len(trie.docs), np.int64)
    _count(
        shards.text_at(spans.starts),
        spans,
        shards.fields_per_doc,
        (trie.of_term, trie.children, snapshot.max_words),
        with_copies,
        walk_space((spans.ends - spans.starts).max(initial=0), snapshot.max_words),
        np.zeros(0 if by_uses else len(counts), np.uint32),
        counts,
    )
    return counts


def whole_documents(shards: Shards, docs: Array) -> Spans:
    fields = shards.fields_of(docs)
    starts, ends = shards.field_spans[fields].T
    return Spans(place_at(fields, starts), place_at(fields, ends))


def around(shards: Shards, matches: Spans, words: int | None) -> Spans:
    """The text within so many words of ascending matches, or for None their sentences."""
    starts, ends = surroundings(shards, matches, words)
    ends = np.maximum.accumulate(ends)
    opens = np.append(True, starts[1:] > ends[:-1])[: len(starts)]
    return Spans(starts[opens], ends[np.roll(opens, -1)])


def inside_spans(spans: Spans, places: Array, length: int | Array) -> Array:
    """Whether each phrase of a length, at these places, lies within one of the spans."""
    before = spans.starts.searchsorted(places, side="right") - 1
    return places + length <= np.append(spans.ends, 0)[before]
