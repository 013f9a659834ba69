"""What a query can be made of: each stem of a sample, and its short recurring phrases."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from phrasemine.analyses.themes import english
from phrasemine.analyses.themes.sample import Sample
from phrasemine.analyses.themes.words import Words, token_sentiments
from phrasemine.lang.lexicon import NEGATION, PARTICLE
from phrasemine.runtime.kernels import Array, offsets_of
from phrasemine.text.token import GAP_DOT

_LEAST_USES = 2


@dataclass(frozen=True)
class Parts:
    # For each use, ordered by part and then by token:
    starts: Array
    firsts: Array  # for each part, its first use; and one more, for the end
    # For each part:
    sizes: Array  # in words
    vectors: Array  # the sum of its words', as a mean over its uses
    lengths: Array  # of those vectors
    sentiments: Array  # as a query would read: "worth" praises, though most uses follow "not"
    is_subject: Array
    is_verdict: Array
    is_negated: Array
    by_sentence: Any  # a sparse matrix of sentences by parts, as rows
    by_part: Any  # and as columns

    def uses(self, part: int) -> Array:
        """The first token of each."""
        return self.starts[self.firsts[part] : self.firsts[part + 1]]

    def tokens(self, part: int) -> Array:
        """Of its first use."""
        return self.starts[self.firsts[part]] + np.arange(self.sizes[part])


def _phrase_starts(sample: Sample, words: Words, size: int) -> Array:
    """Where a phrase with whole edges starts: "front desk", "top up", "not very clean"."""
    n = max(len(sample.terms) - size + 1, 0)
    first, last = words.of_token[:n], words.of_token[size - 1 :]
    is_joined = np.ones(n, np.bool_)
    for offset in range(1, size):
        is_joined &= sample.gaps[offset : offset + n] < GAP_DOT
    is_content = words.is_content
    is_negated = (words.traits[first] & NEGATION != 0) & is_content[last]
    if size == 2:
        opens = is_content | words.listed(english.OPENING_PHRASES)
        closes = (words.traits & PARTICLE != 0) | words.listed(english.CLOSING_PHRASES)
        is_whole = (opens[first] & is_content[last]) | (is_content[first] & closes[last])
    else:
        links = words.listed(english.INSIDE_PHRASES)[words.of_token[1 : 1 + n]]
        is_whole = is_content[first] & links & is_content[last]
    return np.flatnonzero(is_joined & (is_whole | is_negated))


def _recurring(sample: Sample, starts: Array, keys: Array) -> tuple[Array, Array]:
    """The uses of the keys that recur in the slice, ordered by key; and how many each key has."""
    order = np.argsort(keys, kind="stable")
    starts = starts[order]
    numbers = np.cumsum(np.diff(keys[order], prepend=-1) > 0) - 1
    in_slice = np.bincount(numbers, starts < sample.starts[sample.n_slice])
    recurs = in_slice >= _LEAST_USES
    return starts[recurs[numbers]], np.bincount(numbers)[recurs]


def _vectors(words: Words, starts: Array, sizes: Array, owners: Array, counts: Array) -> Array:
    """Each part's mean over its uses. `counts` is for each part, and the rest for each use."""
    rows = np.concatenate([owners[sizes > offset] for offset in range(3)])
    tokens = np.concatenate([starts[sizes > offset] + offset for offset in range(3)])
    weights = (1 / counts[rows]).astype(np.float32)
    shape = (len(counts), len(words.terms))
    return sparse.csr_array((weights, (rows, words.of_token[tokens])), shape=shape) @ words.vectors


def parts_of(sample: Sample, words: Words) -> Parts:
    single = np.flatnonzero(words.is_content[words.of_token])
    found = [_recurring(sample, single, words.stems[words.of_token[single]])]
    for size in (2, 3):
        starts = _phrase_starts(sample, words, size)
        keys = np.zeros(len(starts), np.int64)
        for offset in range(size):
            keys = keys * len(words.terms) + words.of_token[starts + offset]
        found.append(_recurring(sample, starts, keys))
    starts = np.concatenate([own for own, _ in found])
    counts = np.concatenate([own for _, own in found])
    sizes = np.repeat([1, 2, 3], [len(own) for _, own in found])
    owners = np.repeat(np.arange(len(counts)), counts)
    in_slice = starts < sample.starts[sample.n_slice]

    def mean_of(values: Array) -> Array:
        """Of a value for each token, summed over a use."""
        running = np.append(0, np.cumsum(values))
        sums = running[starts + sizes[owners]] - running[starts]
        return np.bincount(owners, sums * in_slice) / np.bincount(owners, in_slice)

    is_subject = words.is_content & ~words.is_vague & ~words.is_verdict
    firsts = offsets_of(counts)
    first_words = words.of_token[starts[firsts[:-1]]]
    is_negated = words.traits[first_words] & NEGATION != 0
    as_written = mean_of(words.sentiments[words.of_token])
    vectors = _vectors(words, starts, sizes[owners], owners, counts)
    ones = np.ones(len(starts), np.bool_)
    shape = (sample.n_sentences, len(counts))
    by_sentence = sparse.csr_array((ones, (sample.sentences[starts], owners)), shape=shape)
    return Parts(
        starts=starts,
        firsts=firsts,
        sizes=sizes,
        vectors=vectors,
        lengths=np.maximum(np.linalg.norm(vectors, axis=1), 1e-12),
        sentiments=np.where(is_negated, mean_of(token_sentiments(sample, words)), as_written),
        is_subject=mean_of(is_subject[words.of_token]) > 0.5,
        is_verdict=mean_of(words.is_verdict[words.of_token]) > 0.5,
        is_negated=is_negated,
        by_sentence=by_sentence,
        by_part=by_sentence.tocsc(),
    )
