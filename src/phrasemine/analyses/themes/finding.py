"""Themes drafted from a sample: each group that a query can pick out, and at most one verdict."""

import itertools
from dataclasses import dataclass

import numpy as np

from phrasemine.analyses.themes import cover, naming, wordings
from phrasemine.analyses.themes.clauses import clauses_of
from phrasemine.analyses.themes.evidence import cross_validated_g2
from phrasemine.analyses.themes.groups import LEAST_DOCS, Group, groups_of
from phrasemine.analyses.themes.parts import parts_of
from phrasemine.analyses.themes.queries import query_of
from phrasemine.analyses.themes.sample import Sample
from phrasemine.analyses.themes.wordings import Candidates
from phrasemine.analyses.themes.words import words_of
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot
from phrasemine.vectors.meaning import Meaning

_TRIES_A_THEME = 4
_CORE = 0.1  # nearer than the radius; what else a query leaves may go to a later theme
_SAME_THEME = (0.8, 0.65)  # the cosine of two centers, by the sample's plenty
_LEAST_VERDICT_SHARE = 0.05
_PASSAGE_WORDS = (7, 35)


@dataclass(frozen=True)
class Draft:
    name: str
    phrases: list[str]
    query: str
    examples: Array  # sentences of the sample, the most typical first
    g2: float  # cross-validated, on the sample
    is_verdict: bool


class _Drafter:
    def __init__(self, snapshot: Snapshot, sample: Sample, meaning: Meaning | None) -> None:
        self.vocabulary, self.sample = snapshot.vocabulary, sample
        self.words = words_of(snapshot, sample, meaning)
        self.clauses = clauses_of(sample, self.words, meaning)
        self.parts = parts_of(sample, self.words)
        self.is_taken = np.zeros(sample.n_sentences, np.bool_)
        self.drafts: list[Draft] = []

    def _typical_first(self, sentences: Array, fit: Array) -> Array:
        sizes = np.diff(self.sample.starts)[sentences]
        is_readable = (sizes >= _PASSAGE_WORDS[0]) & (sizes <= _PASSAGE_WORDS[1])
        return sentences[np.argsort(-fit[sentences] - 0.2 * is_readable, kind="stable")]

    def _add(self, candidates: Candidates, center: Array | None, fit: Array) -> bool:
        """`fit` is how typical each sentence is. A verdict has no center."""
        sample, words, parts = self.sample, self.words, self.parts
        chosen = cover.choose(sample, candidates)
        matched = candidates.matched(chosen)
        own = matched[matched < sample.n_slice]
        if sample.count_docs(own[~self.is_taken[own]])[0] < LEAST_DOCS:
            return False
        picked = [candidates.wordings[number] for number in chosen]
        phrases = naming.phrases_in(self.vocabulary, sample, words, parts, picked, own)
        if not phrases:
            return False
        commonest = naming.commonest(phrases)
        if center is None:
            name = naming.verdict_name(words, phrases)
        else:
            earlier = [draft.name for draft in self.drafts]
            name = naming.name_of(sample, words, phrases, own, center, earlier)
        draft = Draft(
            name=name,
            phrases=commonest,
            query=query_of(self.vocabulary, sample, words, parts, picked, own),
            examples=self._typical_first(own, fit),
            g2=cross_validated_g2(sample, candidates),
            is_verdict=center is None,
        )
        self.drafts.append(draft)
        self.is_taken[matched] = True
        return True

    def _candidates(self, group: Group) -> Candidates:
        return wordings.for_group(self.sample, self.words, self.parts, group, self.is_taken)

    def add_subjects(self, k: int) -> None:
        groups = groups_of(self.sample, self.clauses, self.is_taken)
        same_theme = np.interp(self.sample.plenty, (0, 1), _SAME_THEME)
        centers: list[Array] = []
        for group in itertools.islice(groups, _TRIES_A_THEME * k):
            is_new = all(center @ group.center < same_theme for center in centers)
            if is_new and self._add(self._candidates(group), group.center, group.cosines):
                centers.append(group.center)
                self.is_taken |= group.cosines >= group.radius + _CORE * self.sample.plenty
            else:
                self.is_taken |= group.is_member
            if len(centers) == k:
                break

    def add_verdict(self) -> None:
        sample, verdicts = self.sample, self.clauses.verdicts
        sign = 1 if verdicts[: sample.n_slice].sum() > 0 else -1
        is_verdict = verdicts == sign
        n_docs = sample.count_docs(np.flatnonzero(is_verdict))[0]
        if n_docs >= _LEAST_VERDICT_SHARE * sample.n_slice_docs:
            found = wordings.for_verdict(sample, self.parts, is_verdict, sign)
            self._add(found, None, is_verdict.astype(np.float32))


def drafts_of(snapshot: Snapshot, sample: Sample, meaning: Meaning | None, k: int) -> list[Draft]:
    """Up to k subjects, and then perhaps a verdict."""
    if not sample.n_slice:
        return []
    drafter = _Drafter(snapshot, sample, meaning)
    drafter.add_subjects(k)
    drafter.add_verdict()
    return drafter.drafts
