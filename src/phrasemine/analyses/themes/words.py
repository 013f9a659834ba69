"""What is known of each distinct word of a sample: its stem, meaning and sentiment."""

from dataclasses import dataclass

import numpy as np
import xxhash
from scipy import sparse

from phrasemine.analyses.themes import english
from phrasemine.analyses.themes.sample import Sample
from phrasemine.lang.english import EMPTY
from phrasemine.lang.languages import ENGLISH, stemmed
from phrasemine.lang.lexicon import ADDRESS, ADJ, ADV, FUNCTION, LETTER, NAME, NUMBER, stems_of
from phrasemine.runtime.kernels import Array
from phrasemine.store import models
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.token import GAP_DOT, GAP_SLASH
from phrasemine.vectors.meaning import Meaning, WordTable

_UBIQUITOUS, _UBIQUITOUS_IN_SLICE, _EVERYWHERE = 0.5, 0.7, 0.95  # shares of the documents
_SHORT_DOC = 30  # words
_STRONG_SENTIMENT = 1.5  # the shipped weights below this are mostly those of films' subjects
_RANDOM_BYTES = 32
_CODE_SHARE = 0.7
_LAST_LATIN = "\u024f"


@dataclass(frozen=True)
class Words:
    of_token: Array
    # For each word:
    terms: Array
    texts: list[str]
    traits: Array
    classes: Array
    stems: Array
    vectors: Array
    sentiments: Array  # -1, 0 or 1
    is_content: Array
    is_verdict: Array
    is_vague: Array  # it is no subject, here or anywhere

    def listed(self, words: str) -> Array:
        """Whether each word is among some, which spaces part."""
        return _listed(self.texts, words)


def _listed(texts: list[str], words: str) -> Array:
    wanted = set(words.split())
    return np.array([text in wanted for text in texts], np.bool_)


def _strong_sentiments() -> dict[str, int]:
    arrays = models.shipped("sentiment").arrays
    weights = arrays["weights"][:, 0].tolist()
    found = {
        word: 1 if weight > 0 else -1
        for word, weight in zip(models.unpacked(arrays["words"]), weights, strict=True)
        if abs(weight) >= _STRONG_SENTIMENT
    }
    praise = dict.fromkeys(english.PRAISE.split(), 1)
    return found | praise | dict.fromkeys(english.BLAME.split(), -1)


def _sentiment(word: str, strong: dict[str, int]) -> int:
    """The opposite of praise blames, though the weights may lack it: unfriendly."""
    is_opposite = word.startswith("un") and strong.get(word.removeprefix("un"), 0) > 0
    return strong.get(word, -int(is_opposite))


def _is_ubiquitous(sample: Sample, keys: Array) -> Array:
    """For each key of a token, whether it goes without saying, as "hotel" in reviews of hotels."""
    ones = np.ones(len(keys), np.bool_)
    shape = (len(sample.docs), keys.max() + 1)
    held = sparse.csr_array((ones, (sample.owners[sample.sentences], keys)), shape=shape)
    in_slice = held[: sample.n_slice_docs].sum(axis=0) / sample.n_slice_docs
    if len(keys) < _SHORT_DOC * len(sample.docs):  # what most short answers say is the finding
        return in_slice >= _EVERYWHERE
    return (in_slice >= _UBIQUITOUS_IN_SLICE) | (held.sum(axis=0) >= _UBIQUITOUS * shape[0])


def _random_vectors(stems: list[str]) -> Array:
    """With no meanings, each stem has a direction of its own, so only shared stems count."""
    digests = (xxhash.xxh3_128_digest(stem.encode(), seed) for stem in stems for seed in range(2))
    bits = np.unpackbits(np.frombuffer(b"".join(digests), np.uint8))
    return (bits.reshape(len(stems), 8 * _RANDOM_BYTES).astype(np.float32) - 0.5) / 8


def _is_code(sample: Sample, of_token: Array) -> Array:
    """Whether each word mostly touches a dot or a slash, as in a path or a document's number."""
    is_tied = (sample.gaps == GAP_DOT) | (sample.gaps == GAP_SLASH)
    is_tied[:-1] |= is_tied[1:]
    return np.bincount(of_token, is_tied) > _CODE_SHARE * np.bincount(of_token)


def words_of(snapshot: Snapshot, sample: Sample, meaning: Meaning | None) -> Words:
    vocabulary = snapshot.vocabulary
    terms = np.flatnonzero(np.bincount(sample.terms))
    numbers = np.zeros(len(vocabulary), np.int64)
    numbers[terms] = np.arange(len(terms))
    of_token = numbers[sample.terms]
    texts = [vocabulary.terms[term] for term in terms.tolist()]
    traits, classes = vocabulary.traits[terms], vocabulary.classes[terms]

    stem_texts = stemmed(texts, snapshot.language)
    stems = np.unique(stem_texts, return_inverse=True)[1]
    synonyms = np.unique(stems_of(texts, snapshot.language), return_inverse=True)[1]
    # Rare terms have no traits, so their shape is looked at here.
    has_letter = np.array([text[0].isalpha() and "@" not in text for text in texts], np.bool_)
    is_content = has_letter & (traits & (FUNCTION | NUMBER | LETTER | ADDRESS) == 0)
    is_content &= ~_is_code(sample, of_token)
    is_vague = _is_ubiquitous(sample, synonyms[of_token])[synonyms]

    is_verdict = np.zeros(len(terms), np.bool_)
    sentiments = np.zeros(len(terms), np.int8)
    if snapshot.language == ENGLISH:
        is_verdict = _listed(texts, f"{english.PRAISE} {english.BLAME}")
        is_vague |= _listed(texts, f"{english.AROUND_VERDICTS} {EMPTY}")
        strong = _strong_sentiments()
        sentiments[:] = [_sentiment(text, strong) for text in texts]
        sentiments[~is_content | (traits & NAME != 0) | (is_vague & ~is_verdict)] = 0
        # An adjective that judges is not its stem: friendly, friends.
        stems = 2 * stems + ((classes == ADJ) & (sentiments != 0))
        is_vague |= (classes == ADV) & np.array([text.endswith("ly") for text in texts])

    if meaning is None:
        vectors = _random_vectors(stem_texts) * is_content[:, None]
    else:
        vectors = meaning.of_words(texts)
    if isinstance(meaning, WordTable):  # it knows next to nothing of other scripts
        foreign = np.flatnonzero([text[0] > _LAST_LATIN for text in texts] & is_content)
        vectors[foreign] = _random_vectors([stem_texts[word] for word in foreign])
    return Words(
        of_token=of_token,
        terms=terms,
        texts=texts,
        traits=traits,
        classes=classes,
        stems=stems,
        vectors=vectors,
        sentiments=sentiments,
        is_content=is_content,
        is_verdict=is_verdict,
        is_vague=is_vague,
    )


def token_sentiments(sample: Sample, words: Words) -> Array:
    """A negation turns praise to blame. "Not bad" is left as neither."""
    plain = words.sentiments[words.of_token]
    return np.where(sample.negations > 0, -np.maximum(plain, 0), plain)
