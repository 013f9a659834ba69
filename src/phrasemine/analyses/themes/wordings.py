"""The wordings that might pick out a group: a part alone, or two parts in one sentence."""

from dataclasses import dataclass, replace

import numpy as np

from phrasemine.analyses.themes.groups import Group
from phrasemine.analyses.themes.parts import Parts
from phrasemine.analyses.themes.sample import Sample
from phrasemine.analyses.themes.words import Words
from phrasemine.runtime.kernels import Array
from phrasemine.vectors.meaning import unit_rows

Wording = tuple[int, ...]  # one part, or two

LEAST_DOCS = 2
POLAR = 0.3  # the mean sentiment from which a part praises or blames
_MOST_PARTS, _MOST_SYNONYMS, _MOST_CANDIDATES = 50, 25, 150
_RIM = 0.12  # a sentence this far outside the radius counts neither for a wording nor against it
_LEAST_COSINE = 0.45  # of a wording's own words with the center
_CREDIT_SPAN, _MOST_CREDIT = 0.15, 0.6
_MOST_LOST = 0.3  # of that cosine, by the weaker part of a pair, in a small sample
_LEAST_ADDED = 0.02  # to it, by a part that names no subject
_VERDICT_LIFT_POWER = 1.1
_OPPOSED_WORTH = -4  # so that "staff" alone cannot stand for friendly staff beside rude staff
_LEAST_WORTH = 0.25  # of a wording's mean sentence
_VERDICT_CREDIT = 0.12


@dataclass(frozen=True)
class Candidates:
    wordings: list[Wording]
    sentences: Array  # ascending; those that some wording matches
    matches: Array  # a row for each wording, a column for each of those sentences
    worth: Array  # of each match in the slice, at most 1; it has only the slice's columns
    sentiments: Array  # of each wording
    vectors: Array  # of each wording's own words, at length 1
    lift: float  # how many times commoner the group is in the slice

    def matched(self, chosen: list[int]) -> Array:
        """The sentences of some wordings."""
        return self.sentences[self.matches[chosen].any(axis=0)]


def _likely_parts(parts: Parts, members: Array) -> Array:
    """Those that are both common in the members and typical of them."""
    inside = np.bincount(parts.by_sentence[members].indices, minlength=len(parts.sizes))
    scores = inside * np.sqrt(inside / np.diff(parts.by_part.indptr))
    best = np.argsort(-scores, kind="stable")[:_MOST_PARTS]
    return best[inside[best] >= LEAST_DOCS]


def _synonyms(parts: Parts, direction: Array) -> Array:
    """Words that mean the theme, though their sentences may say too much else to be members."""
    words = np.flatnonzero(parts.sizes == 1)
    cosines = parts.vectors[: len(words)] @ direction / parts.lengths[words]
    best = np.argsort(-cosines, kind="stable")[:_MOST_SYNONYMS]
    return best[cosines[best] >= _LEAST_COSINE]


def _share_a_stem(words: Words, parts: Parts, chosen: Array) -> Array:
    stems = [set(words.stems[words.of_token[parts.tokens(part)]].tolist()) for part in chosen]
    shared = [[not one.isdisjoint(other) for other in stems] for one in stems]
    return np.array(shared, np.bool_).reshape(len(chosen), len(chosen))


def _pair_cosines(vectors: Array, direction: Array) -> Array:
    """For each two vectors, the cosine of their sum. The diagonal has each alone."""
    along = vectors @ direction
    products = vectors @ vectors.T
    squares = products.diagonal()
    lengths = np.sqrt(np.maximum(squares[:, None] + squares + 2 * products, 1e-12))
    return (along[:, None] + along) / lengths


def _unfit_pairs(
    sample: Sample, words: Words, parts: Parts, chosen: Array, cosines: Array
) -> Array:
    """Those that stand together by chance, that mix praise and blame, or that say a word twice."""
    alone = cosines.diagonal()
    slack = _MOST_LOST * (1 - sample.plenty)
    is_idle = cosines < np.maximum(alone[:, None], alone) - slack
    is_vague = ~parts.is_subject[chosen]
    is_filler = is_vague[:, None] & (cosines < alone + _LEAST_ADDED - slack)
    is_idle |= is_filler | is_filler.T
    sentiments = parts.sentiments[chosen]
    is_mixed = (sentiments[:, None] > POLAR) & (sentiments < -POLAR)
    is_unfit = is_idle | is_mixed | is_mixed.T | _share_a_stem(words, parts, chosen)
    np.fill_diagonal(is_unfit, False)
    return is_unfit


def _lift(sample: Sample, sentences: Array) -> float:
    a, b = sample.count_docs(sentences)
    return a / sample.n_slice * (sample.n_sentences - sample.n_slice) / (b + 1)


def _candidates(
    sample: Sample, parts: Parts, chosen: Array, credits: Array, worth: Array, members: Array
) -> Candidates:
    """`worth` is for each sentence. `credits` adds to it for each two of the chosen parts, and is
    NaN for two that may not be a wording."""
    holds = parts.by_part[:, chosen].T.toarray()
    rows = np.flatnonzero(holds[:, : sample.n_slice].any(axis=0))
    dense = holds[:, rows].astype(np.float32)
    counts = dense @ dense.T
    gains = (dense * worth[rows]) @ dense.T + credits * counts
    is_fit = (counts >= LEAST_DOCS) & (gains >= _LEAST_WORTH * counts)
    firsts, seconds = np.nonzero(np.triu(is_fit))
    best = np.argsort(-gains[firsts, seconds], kind="stable")[:_MOST_CANDIDATES]
    firsts, seconds = firsts[best], seconds[best]

    matches = holds[firsts] & holds[seconds]
    sentences = np.flatnonzero(matches.any(axis=0))
    matches = matches[:, sentences]
    own = sentences[sentences < sample.n_slice]
    credited = np.minimum(worth[own] + credits[firsts, seconds, None], 1)
    pairs = zip(chosen[firsts].tolist(), chosen[seconds].tolist(), strict=True)
    wordings: list[Wording] = [(one,) if one == other else (one, other) for one, other in pairs]
    return Candidates(
        wordings=wordings,
        sentences=sentences,
        matches=matches,
        worth=(credited * matches[:, : len(own)]).astype(np.float32),
        sentiments=np.array([parts.sentiments[list(wording)].sum() for wording in wordings]),
        vectors=unit_rows(parts.vectors[chosen[firsts]] + parts.vectors[chosen[seconds]]),
        lift=_lift(sample, members),
    )


def for_group(
    sample: Sample, words: Words, parts: Parts, group: Group, is_taken: Array
) -> Candidates:
    """Wordings whose own words mean the theme, and whose sentences mostly do."""
    members = np.flatnonzero(group.is_member & ~is_taken)
    direction = unit_rows(group.center[None, :-1])[0]
    likely = _likely_parts(parts, members[members < sample.n_slice])
    chosen = np.union1d(likely, _synonyms(parts, direction))
    cosines = _pair_cosines(parts.vectors[chosen], direction)
    is_subject = parts.is_subject[chosen]
    is_allowed = (cosines >= _LEAST_COSINE) & (is_subject[:, None] | is_subject)
    is_allowed &= ~_unfit_pairs(sample, words, parts, chosen, cosines)

    # The nearer a wording is itself, the less it matters what else its sentence says.
    credits = _MOST_CREDIT * np.clip((cosines - group.radius) / _CREDIT_SPAN + 0.5, 0, 1)
    worth = np.clip((group.cosines - group.radius) / _RIM + 1, -1, 1)
    worth[group.is_opposed] = _OPPOSED_WORTH
    worth[is_taken] = np.minimum(worth[is_taken], -_MOST_CREDIT)
    return _candidates(sample, parts, chosen, np.where(is_allowed, credits, np.nan), worth, members)


def for_verdict(sample: Sample, parts: Parts, is_verdict: Array, sign: int) -> Candidates:
    """Wordings that judge and name no subject. `is_verdict` marks the sentences that do."""
    members = np.flatnonzero(is_verdict)
    chosen = _likely_parts(parts, members[members < sample.n_slice])
    chosen = chosen[~parts.is_subject[chosen] & (parts.is_verdict | parts.is_negated)[chosen]]
    chosen = chosen[parts.sentiments[chosen] * sign >= 0]
    # "Awful" is still a verdict where its sentence goes on to give the reason.
    credits = np.full((len(chosen), len(chosen)), np.nan)
    np.fill_diagonal(credits, np.where(parts.is_verdict[chosen], _VERDICT_CREDIT, -_VERDICT_CREDIT))
    found = _candidates(sample, parts, chosen, credits, is_verdict.astype(np.float32), members)
    # A higher bar keeps out "recommend", which the other side uses after "not".
    lift = found.lift**_VERDICT_LIFT_POWER
    # All verdicts are one theme, however unlike their words.
    return replace(found, lift=lift, vectors=np.ones((len(found.wordings), 1)))
