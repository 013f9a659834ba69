"""`train`: a model from pages whose keywords are given."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import xxhash

from phrasemine.analyses.keywords.candidates import stems_of_phrases
from phrasemine.analyses.keywords.described import PageCandidates, described
from phrasemine.analyses.keywords.learners import METHODS
from phrasemine.analyses.keywords.model import ANY_LANGUAGE, KeywordModel
from phrasemine.analyses.keywords.pages import PARTS, Page
from phrasemine.analyses.keywords.scorer import RATE_BITS, RATE_STEPS, Scorer, matrix_of, rate_slots
from phrasemine.analyses.keywords.sources import ExternalData
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.runtime.hashing import span_keys
from phrasemine.runtime.kernels import Array

INSTANCES = ("combined", "separate", "words")
ONE_LANGUAGE = ("class", "history")  # the groups that say nothing of another language
# The log-odds for a mark that no training page had.
UNTAUGHT = {
    "meta: keywords": 0.8,
    "meta: description": 0.4,
    "markup: headings": 0.3,
    "markup: link_texts": 0.3,
    "markup: url": 0.4,
    "queries: found": 0.4,
}
_FOLDS = 5
_MOST_WRONG = 2000
_LEAST_RIGHT = 10
_LEAST_RATE = 3


class Example(NamedTuple):
    read: PageCandidates
    wanted: set[int]  # the keys of the page's keywords that are in its text
    is_right: Array  # for each candidate
    weight: float = 1

    @property
    def text_hash(self) -> int:
        """It settles order and folds, so that copies stay together."""
        return xxhash.xxh32_intdigest(self.read.batch.text.stems.tobytes())


def examples_of(
    pages: Iterable[Page], language: str | None, external: ExternalData
) -> list[Example]:
    """One for each page that has any of its keywords."""
    examples = []
    for page in pages:
        read = described([page], language or page.language, external) if page.given else None
        if read:
            text = read.batch.text
            (stems, starts, ends) = stems_of_phrases(list(page.given), read.language)
            body = text.stems[text.fields < PARTS.index("text") + 1].tobytes()
            is_there = [
                end > start and stems[start:end].tobytes() in body
                for start, end in zip(starts, ends, strict=True)
            ]
            keys = span_keys(stems, starts, ends)[is_there]
            examples += [Example(read, set(keys.tolist()), np.isin(read.found.keys, keys))] * any(
                is_there
            )
    return examples


def _rate_tables(examples: Sequence[Example], names: list[str]) -> list[Array]:
    """From all pages; then without each fold's, so that no page's features tell its own labels."""
    entries: list[Any] = [np.zeros((4, 0), np.int64)]
    for example in examples:
        (read, _, is_right, weight), fold = example, example.text_hash % _FOLDS
        owners = read.found.owners
        shares = min(weight, 1) / read.features.counts[owners]
        for name in set(names) & set(read.features.kinds):
            slots = rate_slots(name, read.features.kinds[name])
            entries.append(
                (
                    slots,
                    np.full(len(slots), fold),
                    shares * is_right[owners],
                    shares * is_right.mean(),
                )
            )
    slots, folds, right, expected = (
        np.concatenate(column) for column in zip(*entries, strict=True)
    )
    used, slots = np.unique(slots, return_inverse=True)
    tables = []
    for fold in range(-1, _FOLDS):
        seen, due = (np.bincount(slots, column * (folds != fold)) for column in (right, expected))
        steps = np.clip(np.round(RATE_STEPS * np.log((seen + 1) / (due + 1))), -127, 127)
        tables.append(np.zeros(1 << RATE_BITS, np.int8))
        tables[-1][used] = steps * (np.abs(steps) >= _LEAST_RATE)
    return tables


def _labels(example: Example, instances: str) -> tuple[Array, Array]:
    """A row of labels for each rule, and which columns each may learn from."""
    found, is_right = example.read.found, example.is_right
    labels = is_right[None] if instances == "combined" else is_right[None, found.owners]
    if instances != "words":
        return labels, np.ones_like(labels)
    starts, ends = found.starts[labels[0]], found.ends[labels[0]]
    depth = np.cumsum(
        np.bincount(starts, minlength=found.ends.max() + 1)
        - np.bincount(ends, minlength=found.ends.max() + 1)
    )
    is_inside, is_word = depth[found.starts] > 0, found.ends - found.starts == 1
    return np.stack(
        [is_inside, np.isin(found.starts, starts), np.isin(found.ends, ends)]
    ), np.stack([is_word, is_word & is_inside, is_word & is_inside])


@dataclass(frozen=True)
class Training:
    method: str = "trees"
    instances: str = "combined"
    without: tuple[str, ...] = ()  # groups of features

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise unknown("method", self.method, METHODS)
        if self.instances not in INSTANCES:
            raise unknown("way to take instances", self.instances, INSTANCES)

    def scorer(self, examples: Sequence[Example]) -> Scorer:
        if sum(example.is_right.sum() for example in examples) < _LEAST_RIGHT:
            raise PhrasemineError(
                f"Training needs at least {_LEAST_RIGHT} keywords that stand in their documents' "
                "text."
            )
        examples = sorted(examples, key=lambda example: example.text_hash)
        learner, only = METHODS[self.method]
        names = list(only) or [
            name for name in feature_names(examples) if name.partition(":")[0] not in self.without
        ]
        (rates, *partial) = _rate_tables(examples, names)
        random = np.random.default_rng(0)
        parts = []
        for example in examples:
            labels, usable = _labels(example, self.instances)
            share = np.where(labels[0], 1, min(1, _MOST_WRONG / labels.shape[1]))
            kept = random.random(len(share)) < share
            matrix = matrix_of(
                example.read.features,
                example.read.found,
                partial[example.text_hash % _FOLDS],
                names,
                per_use=self.instances != "combined",
            )
            parts.append(
                (matrix[:, kept], labels[:, kept], (usable * example.weight / share)[:, kept])
            )
        matrix, labels, weights = (
            np.concatenate(column, axis=1) for column in zip(*parts, strict=True)
        )
        rules = []
        for own, weight in zip(labels, weights, strict=True):
            if len(set(own[weight > 0].tolist())) < 2:
                raise PhrasemineError(
                    "These documents have too few kinds of keywords and other words to learn from."
                )
            rules.append(learner(matrix[:, weight > 0], own[weight > 0], weight[weight > 0]))
        for name in UNTAUGHT.keys() & names:
            if not matrix[names.index(name)].any():
                rules[0].weights[names.index(name)] = UNTAUGHT[name]
        return Scorer(
            self.instances,
            names,
            rules,
            np.median(matrix, axis=1),
            rates.nonzero()[0],
            rates[rates != 0],
        )

    def model(self, examples: Sequence[Example], external: ExternalData) -> KeywordModel:
        """A scorer for the commonest language, and one for any."""
        neutral = Training(self.method, self.instances, self.without + ONE_LANGUAGE).scorer(
            examples
        )
        language = Counter(example.read.language for example in examples).most_common(1)[0][0]
        log = external.log(language) if external.log else None
        return KeywordModel(
            {language: self.scorer(examples), ANY_LANGUAGE: neutral},
            log,
            needs_index=external.snapshot is not None,
        )


def feature_names(examples: Sequence[Example]) -> list[str]:
    features = examples[0].read.features
    return [*features.of_candidates, *features.of_uses, *features.kinds]
