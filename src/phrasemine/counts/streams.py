"""The terms of whole documents, in order."""

import numpy as np

from phrasemine.counts.spans import whole_documents
from phrasemine.query.places import Spans, docs_of
from phrasemine.runtime.kernels import Array, kernel, offsets_of, signed, unsigned
from phrasemine.store import shards as store
from phrasemine.store.shards import Shards, batches, field_of, position_of, stream_sizes
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.negation import negation_distances, word_kinds
from phrasemine.text.token import gap_of, spelling_of


@kernel
def _read(table: Array, spans: Spans, terms: Array, gaps: Array) -> None:
    shard = signed(0)
    size = unsigned(0)
    for span in range(len(spans.starts)):
        shard = store.shard_of_field(table, field_of(spans.starts[span]), shard)
        tokens = store.tokens_of(table, shard)
        term_of = store.spelling_terms_of(table, shard)
        for at in range(
            unsigned(position_of(spans.starts[span])), unsigned(position_of(spans.ends[span]) + 1)
        ):
            terms[size] = term_of[spelling_of(tokens[at])]
            gaps[size] = gap_of(tokens[at])
            size += unsigned(1)


def term_stream(shards: Shards, docs: Array) -> tuple[Array, Array]:
    """Some documents' terms, with a 0 after each field; and the kind of gap before each."""
    spans = whole_documents(shards, docs)
    size = stream_sizes(shards, docs).sum()
    terms, gaps = np.empty(size, np.uint32), np.empty(size, np.uint8)
    _read(shards.text_at(spans.starts), spans, terms, gaps)
    return terms, gaps


def _word_kinds(snapshot: Snapshot) -> Array:
    return word_kinds(snapshot.vocabulary.traits, snapshot.vocabulary.ids)


def negations_in(snapshot: Snapshot, terms: Array, gaps: Array) -> Array:
    return negation_distances(terms, gaps, snapshot.derived(_word_kinds))


def stream_offsets(shards: Shards, docs: Array, places: Array) -> Array:
    """Where some places are in the stream of ascending documents that hold them all."""
    spans = whole_documents(shards, docs)
    fields = spans.starts.searchsorted(places, "right") - 1
    return offsets_of(spans.ends - spans.starts + 1)[fields] + places - spans.starts[fields]


def stream_places(shards: Shards, docs: Array, offsets: Array) -> Array:
    """The reverse of `stream_offsets`."""
    spans = whole_documents(shards, docs)
    starts = offsets_of(spans.ends - spans.starts + 1)
    fields = starts.searchsorted(offsets, "right") - 1
    return spans.starts[fields] + offsets - starts[fields]


def sample_of(snapshot: Snapshot, words: int) -> Array:
    """The documents of lowest rank, up to about so many words."""
    order = np.argsort(snapshot.ranks)
    return np.sort(order[: np.cumsum(snapshot.shards.doc_words[order]).searchsorted(words) + 1])


def is_affirmed(snapshot: Snapshot, spans: Spans) -> Array:
    """Whether no negation reaches each of some uses."""
    shards = snapshot.shards
    owners = docs_of(shards, spans.starts)
    is_plain = np.ones(len(spans.starts), np.bool_)
    for docs in batches(shards, np.unique(owners)) if len(owners) else ():
        own = slice(*owners.searchsorted([docs[0], docs[-1] + 1]))
        negated = negations_in(snapshot, *term_stream(shards, docs))
        is_plain[own] = negated[stream_offsets(shards, docs, spans.starts[own])] == 0
    return is_plain
