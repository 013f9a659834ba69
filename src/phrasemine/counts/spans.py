"""Phrase counts from the text itself: for uses, which lists lack, and for parts of documents."""

import numpy as np

from phrasemine.query.places import Spans
from phrasemine.runtime.kernels import Array, kernel, signed
from phrasemine.store import shards as store
from phrasemine.store.shards import POSITION, Shards
from phrasemine.store.snapshot import Snapshot
from phrasemine.text import marks
from phrasemine.text.trie import COPIED, PHRASE, walk, walk_space


@kernel
def _count(
    table: Array,
    spans: Spans,
    per_doc: int,
    trie: tuple[Array, Array, int],
    with_copies: bool,
    space: Array,
    last_holder: Array,
    counts: Array,
) -> None:
    """Count uses, or documents if `last_holder` has room to remember them."""
    of_term, children, max_words = trie
    shard = signed(0)
    for number in range(len(spans.starts)):
        field = spans.starts[number] >> 32
        shard = store.shard_of_field(table, field, shard)
        tokens, copied = store.tokens_of(table, shard), store.copied_of(table, shard)
        span = (spans.starts[number] & POSITION, spans.ends[number] & POSITION)
        term_of = store.spelling_terms_of(table, shard)
        size = walk(tokens, copied, span, term_of, of_term, children, max_words, space)
        holder = field // per_doc + 1
        for use in space[0, :size]:
            if with_copies or not use & COPIED:
                phrase = use & PHRASE
                if len(last_holder):
                    counts[phrase] += last_holder[phrase] != holder
                    last_holder[phrase] = holder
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
    return Spans(fields << 32 | starts, fields << 32 | ends)


@kernel
def _widen_to_sentences(table: Array, starts: Array, ends: Array) -> None:
    shard = signed(0)
    for span in range(len(starts)):
        shard = store.shard_of_field(table, starts[span] >> 32, shard)
        tokens = store.tokens_of(table, shard)
        if span and starts[span - 1] <= starts[span] < ends[span - 1]:  # no need to walk it again
            starts[span] = starts[span - 1]
            ends[span] = max(ends[span], ends[span - 1])
        while tokens[starts[span] & POSITION] < marks.SENTENCE:
            starts[span] -= 1
        while tokens[ends[span] & POSITION] < marks.SENTENCE:
            ends[span] += 1


def around(shards: Shards, matches: Spans, words: int | None) -> Spans:
    """The text within so many words of ascending matches, or for None their sentences."""
    if words is None:
        starts, ends = matches.starts.copy(), matches.ends.copy()
        _widen_to_sentences(shards.text_at(starts), starts, ends)
    else:
        fields = matches.starts >> 32
        first, last = (shards.field_spans[fields] | fields[:, None] << 32).T
        starts = np.maximum(matches.starts - words, first)
        ends = np.minimum(matches.ends + words, last)
    ends = np.maximum.accumulate(ends)
    opens = np.append(True, starts[1:] > ends[:-1])[: len(starts)]
    return Spans(starts[opens], ends[np.roll(opens, -1)])


def inside_spans(spans: Spans, places: Array, length: int | Array) -> Array:
    """Whether each phrase of a length, at these places, lies within one of the spans."""
    before = spans.starts.searchsorted(places, side="right") - 1
    return places + length <= np.append(spans.ends, 0)[before]
