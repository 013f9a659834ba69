"""The sentences in which themes are looked for: some of the slice's, then some of the rest."""

from dataclasses import dataclass

import numpy as np

from phrasemine.counts.streams import negations_in, term_stream
from phrasemine.lang.lexicon import ADDRESS
from phrasemine.runtime.kernels import Array, offsets_of
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.token import GAP_SENTENCE

_DOCS = 12_000  # the most on each side
# The words on each side grow with the collection's, since a small one should answer at once.
_COLLECTION_WORDS, _WORDS = (1_000_000, 5_000_000), (150_000, 250_000)
_WORDS_A_DOC = 250  # longer documents are thinned, so that the sample still has many
_LONG_DOC = 50  # in so many words, a sentence that repeats or has an address is mostly furniture
_FEW, _PLENTY = 500, 3000  # sentences
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Sample:
    docs: Array  # the slice's by rank, then the background's by rank
    n_slice_docs: int
    # For each token:
    terms: Array
    gaps: Array
    negations: Array  # how far back the negation stands that reaches it; or 0
    sentences: Array
    # For each sentence:
    starts: Array  # its first token; and one more, for the end
    owners: Array  # its document's place in `docs`
    offsets: Array  # its first word's number within that document
    n_slice: int  # the sentences before this one are the slice's

    @property
    def n_sentences(self) -> int:
        return len(self.owners)

    @property
    def plenty(self) -> float:
        """From 0 to 1. The more sentences, the more words meet by chance, and the more can be
        asked of a wording."""
        return float(np.interp(self.n_slice, (_FEW, _PLENTY), (0, 1)))

    def count_docs(self, sentences: Array) -> tuple[int, int]:
        """The documents of some ascending sentences, in the slice and in the background."""
        owners = self.owners[sentences]
        distinct = owners[np.diff(owners, prepend=-1) > 0]
        in_slice = int(distinct.searchsorted(self.n_slice_docs))
        return in_slice, len(distinct) - in_slice


def _lowest_ranks(snapshot: Snapshot, mask: Array, words: float) -> Array:
    docs = np.flatnonzero(mask)
    docs = docs[np.argsort(snapshot.ranks[docs])][:_DOCS]
    total = np.cumsum(snapshot.shards.doc_words[docs])
    return docs[: total.searchsorted(words) + 1]


def _hashes(terms: Array, starts: Array) -> Array:
    """Of each sentence's words, in any order."""
    mixed = terms.astype(np.uint64) * _SCRAMBLE
    mixed ^= mixed >> np.uint64(29)
    return np.add.reduceat(mixed * _SCRAMBLE, starts)


def _is_first(keys: Array) -> Array:
    is_first = np.zeros(len(keys), np.bool_)
    is_first[np.unique(keys, return_index=True)[1]] = True
    return is_first


def sample_of(snapshot: Snapshot, in_slice: Array, in_background: Array) -> Sample:
    """From a mask for each side. Only ranks and words decide it, never the documents' order."""
    doc_words = snapshot.shards.doc_words
    words = float(np.interp(snapshot.n_words, _COLLECTION_WORDS, _WORDS))
    # Both sides are thinned alike, so that their counts can be compared.
    kept_share = min(1.0, _WORDS_A_DOC / max(doc_words[in_slice].mean(), 1))
    if doc_words[in_slice].sum() <= words:
        kept_share = 1.0
    slice_docs = _lowest_ranks(snapshot, in_slice, words / kept_share)
    background_docs = _lowest_ranks(snapshot, in_background, words / kept_share)
    docs = np.concatenate([slice_docs, background_docs])
    terms, gaps = term_stream(snapshot.shards, docs)
    doc_starts = offsets_of(doc_words[docs] + snapshot.shards.fields_per_doc)

    opens = (gaps >= GAP_SENTENCE) | (terms == 0)
    opens[1:] |= terms[:-1] == 0
    opens[0] = True
    starts = np.flatnonzero(opens)
    sizes = np.diff(starts, append=len(terms))
    owners = doc_starts.searchsorted(starts, "right") - 1

    hashes = _hashes(terms, starts)
    is_drawn = (hashes >> np.uint64(40)) < kept_share * (1 << 24)
    is_original = _is_first(hashes + (owners >= len(slice_docs)))
    is_address = snapshot.vocabulary.traits[terms] & ADDRESS != 0
    is_prose = is_original & ~np.logical_or.reduceat(is_address, starts)
    # A short document that repeats another is one more person giving the same answer.
    is_short = doc_words[docs][owners] < _LONG_DOC
    is_kept = (terms[starts] != 0) & is_drawn & (is_prose | is_short)

    tokens = np.repeat(is_kept, sizes)
    terms, gaps = terms[tokens], gaps[tokens]
    starts, sizes, owners = starts[is_kept], sizes[is_kept], owners[is_kept]
    return Sample(
        docs=docs,
        n_slice_docs=len(slice_docs),
        terms=terms,
        gaps=gaps,
        negations=negations_in(snapshot, terms, gaps),
        sentences=np.repeat(np.arange(len(sizes)), sizes),
        starts=offsets_of(sizes),
        owners=owners,
        offsets=starts - doc_starts[owners],
        n_slice=int(owners.searchsorted(len(slice_docs))),
    )
