"""Sentences cut into clauses that each say about one thing, and a vector for each clause."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from phrasemine.analyses.themes import english
from phrasemine.analyses.themes.sample import Sample
from phrasemine.analyses.themes.words import Words, token_sentiments
from phrasemine.lang.lexicon import FUNCTION, NEGATION
from phrasemine.runtime.kernels import Array
from phrasemine.text.token import GAP_RUN
from phrasemine.vectors.meaning import Meaning, Model, unit_rows

_USUAL_WORDS, _LEAST_WORDS, _MOST_WORDS = 12, 5, 40
_VAGUE_WEIGHT = 0.35
_CENTERING = 0.7  # of the mean; all of it would make the commonest subject vanish
_SENTIMENT_WEIGHT = 0.3
_CONTEXT_WEIGHT, _FEW_CLAUSES = 0.6, 3


@dataclass(frozen=True)
class Clauses:
    """Those that name a subject, in the sample's order."""

    sentences: Array
    vectors: Array  # at length 1; the last column is the sentiment
    n_slice: int
    verdicts: Array  # for each sentence: 1 or -1 if it has a clause that only judges; or 0


def _clause_starts(sample: Sample, words: Words) -> Array:
    """At each sentence, at "but", and in a long sentence at a comma about every dozen words."""
    tokens = np.arange(len(sample.terms))
    before = tokens - sample.starts[sample.sentences]
    after = sample.starts[sample.sentences + 1] - tokens
    has_room = after >= _LEAST_WORDS
    opens = (before == 0) | words.listed(english.CONTRASTS)[words.of_token]
    opens |= (before % _MOST_WORDS == 0) & has_room

    commas = np.flatnonzero((sample.gaps == GAP_RUN) & (before >= _USUAL_WORDS) & has_room)
    stretches = commas - before[commas] % _USUAL_WORDS
    opens[commas[np.diff(stretches, prepend=-1) > 0]] = True
    return np.append(np.flatnonzero(opens), len(tokens))


def _summed(words: Words, starts: Array) -> Array:
    # Verdicts weigh little, so that "great view" lies by "view" and not by "great food".
    weights = np.where(words.is_vague | words.is_verdict, _VAGUE_WEIGHT, 1).astype(np.float32)
    weights[~words.is_content & (words.traits & FUNCTION == 0)] = 0
    shape = (len(starts) - 1, len(words.terms))
    uses = sparse.csr_array((weights[words.of_token], words.of_token, starts), shape=shape)
    return unit_rows(uses @ words.vectors)


def _texts(words: Words, starts: Array) -> list[str]:
    tokens = [words.texts[word] for word in words.of_token.tolist()]
    return [" ".join(tokens[start:end]) for start, end in pairwise(starts.tolist())]


def _with_context(vectors: Array, owners: Array) -> Array:
    """A document of a few clauses has one subject, so each takes in some of its neighbours."""
    is_short = np.bincount(owners)[owners] <= _FEW_CLAUSES
    firsts = np.flatnonzero((np.diff(owners) == 0) & is_short[1:])
    blended = vectors.copy()
    blended[firsts] += _CONTEXT_WEIGHT * vectors[firsts + 1]
    blended[firsts + 1] += _CONTEXT_WEIGHT * vectors[firsts]
    return blended


def clauses_of(sample: Sample, words: Words, meaning: Meaning | None) -> Clauses:
    starts = _clause_starts(sample, words)
    sentences = sample.sentences[starts[:-1]]

    def total(values: Array) -> Array:
        return np.add.reduceat(values.astype(np.int32), starts[:-1])

    is_subject = words.is_content & ~words.is_vague & ~words.is_verdict
    has_subject = total(is_subject[words.of_token]) > 0
    only_judges = ~has_subject & (total(words.is_verdict[words.of_token]) > 0)
    sentiments = np.sign(total(token_sentiments(sample, words)))
    verdicts = np.zeros(sample.n_sentences, np.int8)
    verdicts[sentences[only_judges]] = sentiments[only_judges]
    is_negated = total((words.traits & NEGATION != 0)[words.of_token]) > 0
    is_return = total(words.listed(english.RETURNING)[words.of_token]) > 0
    verdicts[sentences[~has_subject & is_negated & is_return]] = -1

    if isinstance(meaning, Model):
        vectors = meaning.of_texts(_texts(words, starts))
    else:
        vectors = _summed(words, starts)
    vectors, sentences = vectors[has_subject], sentences[has_subject]
    vectors -= _CENTERING * vectors.sum(axis=0) / max(len(vectors), 1)
    vectors = _with_context(unit_rows(vectors), sample.owners[sentences])
    # Opposites lie close together in any table of meanings. This column parts them.
    leaning = (_SENTIMENT_WEIGHT * sentiments[has_subject]).astype(np.float32)
    vectors = unit_rows(np.column_stack([unit_rows(vectors), leaning]))
    return Clauses(sentences, vectors, int(sentences.searchsorted(sample.n_slice)), verdicts)
