"""Training a classifier. What the user leaves open is picked on held-out training documents."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from phrasemine.analyses.classes.by_meaning import ByMeaning, fitted
from phrasemine.analyses.classes.classifier import Classifier, chosen_labels
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.runtime.kernels import Array
from phrasemine.runtime.types import MeaningChoice
from phrasemine.stats import metrics
from phrasemine.store.snapshot import Snapshot
from phrasemine.vectors import learners as methods
from phrasemine.vectors.columns import Columns, columns_of, narrowed
from phrasemine.vectors.documents import meanings_in_index
from phrasemine.vectors.learners import Rule, Task
from phrasemine.vectors.meaning import Meaning, meaning_of
from phrasemine.vectors.weights import Weighting, doc_frequencies, for_cosine

METHODS: dict[str, Callable[[Task], Rule]] = {
    "svm": methods.svm,
    "nb-svm": methods.bayes_svm,
    "kernel-svm": methods.kernel_svm,
    "rocchio": methods.rocchio,
    "nb": methods.multinomial,
    "bernoulli": methods.bernoulli,
    "knn": methods.nearest,
    "perceptron": methods.perceptron,
}
_ALIASES = {"multinomial": "nb"}
_COSTS = {"nb-svm": 0.3, "svm": 2.0, "kernel-svm": 4.0}
_HELD_OUT = 4
_LEAST_FOR_TRIALS = 40
_MOST_FOR_TRIALS = 30_000
_MOST_WEIGHTS = 400_000_000
_WITH_MEANING = ("svm", "nb-svm")  # their scores are margins, as those by meaning are
_MOST_FOR_TABLE = 5_000  # beyond this, the documents teach most of what the table knows
_FEW_EXAMPLES = 20  # for each class; too few to hold any out
_SHARE_IF_FEW = 2 / 3
_SHARES = (1 / 2, 2 / 3, 1 / 3, 1 / 5, 0)  # of meaning in the score; a tie goes to the first


class Settings(NamedTuple):
    method: str
    max_words: int
    stems: bool = True
    function_words: bool = False

    def __str__(self) -> str:
        unit = "words" if self.max_words == 1 else f"phrases of up to {self.max_words} words"
        return f"{self.method} on {unit}"


# Words tell topics; how a thing is said takes longer phrases, and the small words.
_CHOICES = [
    Settings("nb-svm", 2, True, True),
    Settings("nb-svm", 3, False, True),
    Settings("svm", 2),
    Settings("svm", 1),
]


_CHOICE_IF_FEW = Settings("svm", 1, True, True)


class Trial(NamedTuple):
    f_score: float
    threshold: float | None  # that gives it


class Labelled(NamedTuple):
    docs: Array  # ascending
    truth: Array
    classes: list[str]
    several: bool


@dataclass(frozen=True)
class _Trainer:
    snapshot: Snapshot
    labelled: Labelled
    cost: float | None
    choice: MeaningChoice
    meaning: Meaning | None

    @cached_property
    def meanings(self) -> Array:
        assert self.meaning
        return meanings_in_index(self.meaning, self.snapshot, self.labelled.docs)

    def counts(self, recipe: Settings) -> tuple[Columns, Any]:
        columns = columns_of(
            self.snapshot,
            recipe.max_words,
            stems=recipe.stems,
            function_words=recipe.function_words,
        )
        counts = columns.in_index(self.snapshot, self.labelled.docs)
        if not counts.nnz:
            raise PhrasemineError("The training documents have no words, but for such as 'the'.")
        columns, counts = narrowed(columns, counts, doc_frequencies(counts) > 0)
        if (size := columns.width * len(self.labelled.classes)) > _MOST_WEIGHTS:
            raise PhrasemineError(
                f"{len(self.labelled.classes):,} classes would need {size:,} weights, over the "
                f"limit of {_MOST_WEIGHTS:,}. Is that the field of labels? If so, try "
                "`max_words=1`."
            )
        return columns, counts

    def fit(self, method: str, counts: Any, rows: Array) -> tuple[Weighting, Task, Rule]:
        counts = counts[rows]
        weighting = {"nb": Weighting("tf"), "bernoulli": Weighting("binary")}.get(
            method
        ) or for_cosine(counts)
        task = Task(
            weighting.of(counts),
            self.labelled.truth[rows],
            self.labelled.several,
            self.cost or _COSTS.get(method, 1),
        )
        return weighting, task, METHODS[method](task)

    def held_out_scores(self, recipe: Settings, taught: Array, held: Array) -> Array:
        counts = self.counts(recipe)[1]
        weighting, _, rule = self.fit(recipe.method, counts, taught)
        return rule.scores(weighting.of(counts[held]))

    def by_meaning(self, rows: Array, share: float) -> ByMeaning:
        assert self.meaning
        truth = self.labelled.truth[rows]
        centre, rule = fitted(self.meanings[rows], truth, several=self.labelled.several)
        return ByMeaning(self.choice, self.meaning, centre, rule, share)

    def best_on_held_out(
        self, recipes: list[Settings], taught: Array, held: Array
    ) -> tuple[Settings, float, Trial]:
        """The best recipe, and then the best share of meaning beside it."""
        scores = {recipe: self.held_out_scores(recipe, taught, held) for recipe in recipes}
        trials = {recipe: self.trial(scores[recipe], held) for recipe in recipes}
        recipe = max(recipes, key=lambda one: trials[one].f_score)
        if not self.meaning:
            return recipe, 0, trials[recipe]
        part = self.by_meaning(taught, 1)
        blends = {}
        for share in _SHARES:
            blended = replace(part, share=share).blended(scores[recipe], self.meanings[held])
            blends[share] = self.trial(blended, held)
        share = max(blends, key=lambda one: blends[one].f_score)
        return recipe, share, blends[share]

    def trial(self, scores: Array, held: Array) -> Trial:
        truth = self.labelled.truth[held]

        def f_score(threshold: float | None) -> float:
            chosen = chosen_labels(scores, threshold, needs_one=self.needs_one)
            return metrics.of_labels(truth, chosen)[2]

        shares = np.minimum(truth.mean() * np.linspace(0.6, 1.3, 15), 1)
        threshold = (
            max(np.quantile(scores, 1 - shares).tolist(), key=f_score)
            if self.labelled.several
            else None
        )
        return Trial(f_score(threshold), threshold)

    @property
    def needs_one(self) -> bool:
        return bool(self.labelled.truth.any(axis=1).mean() > 0.95)


def _recipes(snapshot: Snapshot, method: str, max_words: int | None) -> list[Settings]:
    method = method.lower().replace("_", "-")
    if (method := _ALIASES.get(method, method)) not in ("auto", *METHODS):
        raise unknown("method", method, ["auto", *METHODS])
    recipes = [one for one in _CHOICES if method in ("auto", one.method)] or [Settings(method, 1)]
    return list(
        dict.fromkeys(
            one._replace(max_words=max_words or min(one.max_words, snapshot.max_words))
            for one in recipes
        )
    )


def _meaning(choice: MeaningChoice, language: str, method: str, n_examples: int) -> Meaning | None:
    if choice == "builtin" and (method not in _WITH_MEANING or n_examples > _MOST_FOR_TABLE):
        return None
    if choice != "none" and method not in _WITH_MEANING:
        raise PhrasemineError("`meaning=` goes only with the methods auto, svm and nb-svm.")
    return meaning_of(choice, language)


def _described(recipe: Settings, share: float) -> str:
    return f"{recipe} and their meaning" if share else str(recipe)


def trained(
    snapshot: Snapshot,
    labelled: Labelled,
    method: str,
    max_words: int | None,
    cost: float | None,
    choice: MeaningChoice,
) -> tuple[Classifier, str]:
    """Also what it is, in words."""
    recipes = _recipes(snapshot, method, max_words)
    if cost is not None and not (cost > 0 and recipes[0].method in _COSTS):
        raise PhrasemineError("`cost=` goes only with an SVM, and must be above 0.")
    meaning = _meaning(choice, snapshot.language, recipes[0].method, len(labelled.docs))
    trainer = _Trainer(snapshot, labelled, cost, choice, meaning)
    rows = np.argsort(snapshot.ranks[labelled.docs])  # so that the order of indexing plays no part
    recipe = recipes[-1]
    threshold = 0.0 if labelled.several else None
    tried = rows[:_MOST_FOR_TRIALS]
    is_held = (
        snapshot.shards.text_hashes[labelled.docs[tried]] % _HELD_OUT == 0
    )  # copies stay together
    can_try = len(rows) >= _LEAST_FOR_TRIALS and 0 < is_held.mean() < 1
    are_few = len(rows) <= _FEW_EXAMPLES * len(labelled.classes) or not can_try
    share = 0.0
    if meaning and are_few and not labelled.several:  # several labels need a tried threshold
        share = _SHARE_IF_FEW
        if recipe.method == _CHOICE_IF_FEW.method:
            recipe = _CHOICE_IF_FEW._replace(max_words=recipe.max_words)
    elif can_try and (len(recipes) > 1 or labelled.several or meaning):
        recipe, share, trial = trainer.best_on_held_out(recipes, tried[~is_held], tried[is_held])
        threshold = trial.threshold
        notes.inform(
            f"Using {_described(recipe, share)}, with an F score of {trial.f_score:.1%} on "
            "held-out training documents."
        )
    columns, counts = trainer.counts(recipe)
    weighting, task, rule = trainer.fit(recipe.method, counts, rows)
    feature_weights = (
        rule.weights
        if recipe.method in ("svm", "nb-svm", "perceptron", "rocchio")
        else methods.rocchio(task).weights
    )
    return Classifier(
        columns,
        weighting,
        rule,
        feature_weights,
        labelled.classes,
        threshold,
        trainer.needs_one,
        snapshot.text_fields,
        trainer.by_meaning(rows, share) if share else None,
    ), _described(recipe, share)
