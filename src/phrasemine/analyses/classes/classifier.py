"""A trained classifier: its verdicts, the phrases behind them, and its file."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from phrasemine.analyses.classes.by_meaning import ByMeaning
from phrasemine.runtime import errors, notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.store import models
from phrasemine.vectors.columns import Columns
from phrasemine.vectors.learners import Rule
from phrasemine.vectors.meaning import Meaning
from phrasemine.vectors.reasons import as_lists, strongest
from phrasemine.vectors.weights import Weighting

KIND = "classes"


def chosen_labels(scores: Array, threshold: float | None, *, needs_one: bool) -> Array:
    """The best class; or with a threshold, all that pass it."""
    chosen = np.zeros(scores.shape, np.bool_) if threshold is None else scores > threshold
    chosen[np.arange(len(scores)), scores.argmax(axis=1)] |= needs_one
    return chosen


@dataclass(frozen=True)
class Classifier:
    columns: Columns
    weighting: Weighting
    rule: Rule
    feature_weights: Array  # how much each column speaks for each class
    classes: list[str]
    threshold: float | None  # where a document may have several labels
    needs_one: bool
    text_fields: list[str]
    by_meaning: ByMeaning | None

    def verdicts(
        self, counts: Any, meanings_from: Callable[[Meaning], Array]
    ) -> tuple[pl.DataFrame, Array, Array]:
        """The columns label, score and phrases; and each class's score and whether it is chosen."""
        vectors = self.weighting.of(counts)
        scores = self.rule.scores(vectors)
        sizes = np.diff(vectors.indptr)
        is_known = sizes > 0
        if self.by_meaning and len(sizes):
            meanings = meanings_from(self.by_meaning.meaning)
            scores = self.by_meaning.blended(scores, meanings)
            is_known |= meanings.any(axis=1)
        scores = scores.astype(np.float32, copy=False)
        if idle := int((~is_known).sum()):
            notes.warn(
                f"{idle:,} of the documents have no word that the model knows, and get no label."
            )
        chosen = chosen_labels(scores, self.threshold, needs_one=self.needs_one)
        chosen[~is_known] = False
        best = scores.argmax(axis=1)
        classes = pl.Series("label", self.classes, pl.String)
        if self.threshold is None:
            labels = classes.gather(best)
        else:  # the chosen classes are those of the highest scores
            order = np.argsort(-scores, axis=1, kind="stable")
            taken = chosen.sum(axis=1)
            labels = as_lists(
                classes.gather(order[np.arange(len(classes)) < taken[:, None]]), taken
            )
        gains = vectors.data * self.feature_weights[vectors.indices, np.repeat(best, sizes)]
        at, shown = strongest(gains, vectors.indices, sizes, np.ones(len(sizes)))
        phrases = as_lists(self.columns.names(vectors.indices[at]), shown).alias("phrases")
        table = pl.DataFrame([labels, pl.Series("score", scores.max(axis=1), pl.Float64), phrases])
        verdict = pl.when(pl.Series(is_known)).then(pl.col("label", "score")).name.keep()
        return table.with_columns(verdict), scores, chosen

    def save(self, path: str | os.PathLike[str]) -> None:
        (about, arrays) = self.columns.stored()
        (weights, biases, examples, similarity) = self.rule
        about |= {
            name: getattr(self, name)
            for name in ("classes", "threshold", "needs_one", "text_fields")
        }
        about |= {
            "damping": self.weighting.damping,
            "is_unit": self.weighting.is_unit,
            "likeness": similarity,
        }
        optional = {
            "rarities": self.weighting.idf,
            "telling": None if self.feature_weights is weights else self.feature_weights,
        }
        optional |= {name: getattr(examples, name, None) for name in ("data", "indices", "indptr")}
        arrays |= {name: array for name, array in optional.items() if array is not None}
        about["meaning"], of_meaning = self.by_meaning.stored() if self.by_meaning else (None, {})
        arrays |= of_meaning
        models.save(
            path, models.Stored(KIND, about, arrays | {"weights": weights, "biases": biases})
        )


def classifier_of(path: object) -> Classifier:
    if not isinstance(path, str | os.PathLike):
        raise PhrasemineError("A model is the path of a file that classify saved.")
    _, about, arrays = models.load(path, KIND)
    with errors.about(path):
        columns = Columns.restored(about, arrays)
        by_meaning = ByMeaning.restored(about["meaning"], arrays) if about["meaning"] else None
    examples = None
    if "indptr" in arrays:
        examples = sparse.csr_array(
            (arrays["data"], arrays["indices"], arrays["indptr"]),
            (len(arrays["indptr"]) - 1, columns.width),
        )
        examples.check_format()
    return Classifier(
        columns,
        Weighting(about["damping"], arrays.get("rarities"), about["is_unit"]),
        Rule(arrays["weights"], arrays["biases"], examples, about["likeness"]),
        arrays.get("telling", arrays["weights"]),
        about["classes"],
        about["threshold"],
        about["needs_one"],
        about["text_fields"],
        by_meaning,
    )
