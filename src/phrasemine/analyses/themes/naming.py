"""A theme's name and its commonest phrases, in the words of its own sentences."""

import math
from dataclasses import dataclass

import numpy as np

from phrasemine.analyses.themes.parts import Parts
from phrasemine.analyses.themes.sample import Sample
from phrasemine.analyses.themes.wordings import Wording
from phrasemine.analyses.themes.words import Words, token_sentiments
from phrasemine.lang.lexicon import ADV, FUNCTION, NEGATION, NOUN, PARTICLE, PRONOUN, PROPN
from phrasemine.runtime.kernels import Array, offsets_of, span_rows
from phrasemine.store.vocabulary import Vocabulary
from phrasemine.text.token import GAP_DOT
from phrasemine.vectors.meaning import unit_rows

_MOST_WORDS, _MOST_PHRASES, _MOST_WEIGHED = 5, 5, 300
_COUNT_WEIGHT, _WORD_COST, _SHAPE_BONUS = 0.05, 0.03, 0.08
_TELLING_SHARE = 0.3  # of a theme's sentences; a rarer word would make its name too narrow
_NAMED_SHARE = 0.6  # of them, those that a name's words must be in; or it takes another phrase
_ADDED_SHARE = 0.08  # of them, what another phrase must add
_TELLING_BONUS = 0.2
_MOST_NAME_WORDS = 3


@dataclass(frozen=True)
class Phrase:
    text: str
    tokens: Array  # of one use
    stems: frozenset[int]  # of its content words
    docs: int
    is_whole: bool  # it holds all of a wording, and not only one part of a pair


def _holds(sample: Sample, parts: Parts, part: int, starts: Array, ends: Array) -> Array:
    uses = parts.uses(part)
    following = uses[np.minimum(uses.searchsorted(starts), len(uses) - 1)]
    return (following >= starts) & (following + parts.sizes[part] <= ends)


def _spans(sample: Sample, words: Words, sentences: Array) -> tuple[Array, Array]:
    """Every short stretch of some sentences that has whole edges and no punctuation."""
    is_own = np.zeros(sample.n_sentences, np.bool_)
    is_own[sentences] = True
    tokens = np.flatnonzero(is_own[sample.sentences])
    own = words.of_token[tokens]
    # A phrase that left out its negation would say the opposite.
    opens = words.is_content[own] & (sample.negations[tokens] == 0)
    opens |= words.traits[own] & NEGATION != 0
    closes = words.is_content[own] | (words.traits[own] & PARTICLE != 0)
    is_break = (sample.gaps[tokens] >= GAP_DOT) | (
        ~words.is_content[own] & (words.traits[own] & FUNCTION == 0)
    )
    runs = np.cumsum(is_break)
    starts, ends = [], []
    for size in range(1, min(_MOST_WORDS, len(tokens)) + 1):
        n = len(tokens) - size + 1
        is_span = opens[:n] & closes[size - 1 :] & (runs[:n] == runs[size - 1 :])
        starts.append(tokens[:n][is_span])
        ends.append(starts[-1] + size)
    return np.concatenate(starts), np.concatenate(ends)


def phrases_in(
    vocabulary: Vocabulary,
    sample: Sample,
    words: Words,
    parts: Parts,
    wordings: list[Wording],
    sentences: Array,
) -> list[Phrase]:
    """Those that hold some part of a wording, commonest first."""
    starts, ends = _spans(sample, words, sentences)
    holds = {
        part: _holds(sample, parts, part, starts, ends) for wording in wordings for part in wording
    }
    is_whole = np.any([holds[one[0]] & holds[one[-1]] for one in wordings], axis=0)
    is_kept = np.any(list(holds.values()), axis=0)
    starts, ends, is_whole = starts[is_kept], ends[is_kept], is_whole[is_kept]

    rows = span_rows(sample.terms, starts, ends, _MOST_WORDS)
    keys = rows.view(f"V{rows.itemsize * _MOST_WORDS}").reshape(-1)
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    owners = sample.owners[sample.sentences[starts]]
    docs = np.bincount(np.unique(numbers * len(sample.docs) + owners) // len(sample.docs))
    best = np.lexsort((firsts, ~is_whole[firsts], -docs))[:_MOST_WEIGHED]
    firsts = firsts[best]
    phrases = []
    for text, first, count in zip(vocabulary.write(rows[firsts]), firsts, docs[best], strict=True):
        tokens = np.arange(starts[first], ends[first])
        own = words.of_token[tokens]
        stems = frozenset(words.stems[own[words.is_content[own]]].tolist())
        phrases.append(Phrase(text, tokens, stems, int(count), bool(is_whole[first])))
    return phrases


def _different(phrases: list[Phrase], most: int) -> list[Phrase]:
    """The first few, less any that only adds to an earlier one or is another form of it."""
    kept: list[Phrase] = []
    for phrase in phrases:
        if len(kept) < most and not any(one.stems <= phrase.stems for one in kept):
            kept.append(phrase)
    return kept


def commonest(phrases: list[Phrase]) -> list[str]:
    """Different wordings first; then, if there are few, the usual ways to extend them."""
    whole = [phrase for phrase in phrases if phrase.is_whole] or phrases
    shown = _different(whole, _MOST_PHRASES)
    for phrase in whole:
        is_new = all(one.stems != phrase.stems for one in shown)
        if len(shown) < _MOST_PHRASES and is_new and phrase.docs > 1:
            shown.append(phrase)
    return [phrase.text for phrase in shown]


def verdict_name(words: Words, phrases: list[Phrase]) -> str:
    """The two commonest wordings, of those that judge in so many words if there are any."""
    judging = [one for one in phrases if words.is_verdict[words.of_token[one.tokens]].any()]
    named = _different(judging or phrases, 2)
    return ", ".join(phrase.text for phrase in named)


def _shape_score(words: Words, own: Array) -> float:
    """A name is best short, with a noun, and with no idle word at an edge."""
    classes = words.classes[own]
    is_content = words.is_content[own]
    has_noun = bool(((classes == NOUN) | (classes == PROPN))[is_content].any())
    is_ragged = bool(is_content[0] and classes[0] == ADV) or words.is_vague[own[is_content]].all()
    has_pronoun = bool((words.traits[own] & PRONOUN).any())
    return _SHAPE_BONUS * (
        has_noun - int(is_ragged) - has_pronoun - (len(own) > 4)
    ) - _WORD_COST * len(own)


def _holders(sample: Sample, words: Words, sentences: Array, stems: set[int]) -> dict[int, Array]:
    """For each stem, whether each of the sentences has it."""
    sizes = sample.starts[sentences + 1] - sample.starts[sentences]
    owners = np.repeat(np.arange(len(sentences)), sizes)
    tokens = np.arange(len(owners)) + (sample.starts[sentences] - offsets_of(sizes)[:-1])[owners]
    own = words.stems[words.of_token[tokens]]
    return {stem: np.bincount(owners[own == stem], minlength=len(sizes)) > 0 for stem in stems}


def _name_scores(
    sample: Sample, words: Words, phrases: list[Phrase], shares: dict[int, float], center: Array
) -> Array:
    owns = [words.of_token[phrase.tokens] for phrase in phrases]
    vectors = unit_rows(np.array([words.vectors[own].sum(axis=0) for own in owns]))
    scores = vectors @ unit_rows(center[None, :-1])[0]
    for number, (phrase, own) in enumerate(zip(phrases, owns, strict=True)):
        scores[number] += _COUNT_WEIGHT * math.log(phrase.docs) - _SHAPE_BONUS * (phrase.docs == 1)
        scores[number] += _shape_score(words, own)
        for stem in set(words.stems[own[words.is_content[own] & ~words.is_vague[own]]].tolist()):
            scores[number] += _TELLING_BONUS if shares[stem] >= _TELLING_SHARE else -_TELLING_BONUS
    # Where a theme praises or blames, its name should say which.
    sentiments = token_sentiments(sample, words)
    signs = np.sign([sentiments[phrase.tokens].sum() for phrase in phrases])
    return scores + signs * center[-1] / 2


def name_of(
    sample: Sample,
    words: Words,
    phrases: list[Phrase],
    sentences: Array,
    center: Array,
    earlier: list[str],
) -> str:
    """The phrase that is near the theme's center, true of many of its sentences, and well shaped.

    If it is one word, and many of the sentences lack it, their common wordings follow it.
    """
    holders = _holders(sample, words, sentences, {stem for one in phrases for stem in one.stems})
    shares = {stem: float(holds.mean()) for stem, holds in holders.items()}
    scores = _name_scores(sample, words, phrases, shares, center)
    scores -= [phrase.text in earlier for phrase in phrases]
    named = [phrases[int(scores.argmax())]]
    is_named = np.any([holders[stem] for stem in named[0].stems], axis=0)
    room = _MOST_NAME_WORDS - 1 if len(named[0].tokens) == 1 else 0
    for phrase in phrases:
        if is_named.mean() >= _NAMED_SHARE:
            break
        holds = np.all([holders[stem] for stem in phrase.stems], axis=0)
        adds = (holds & ~is_named).mean() >= _ADDED_SHARE
        if adds and phrase.is_whole and len(phrase.tokens) <= room:
            named.append(phrase)
            is_named |= holds
            room -= len(phrase.tokens)
    return ", ".join(phrase.text for phrase in named)
