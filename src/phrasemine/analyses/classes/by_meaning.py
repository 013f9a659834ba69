"""The part of a classifier that goes by what a text means, and so knows words it never saw."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from phrasemine.lang.languages import ENGLISH
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.runtime.types import MeaningChoice
from phrasemine.vectors.learners import Rule, Task, svm
from phrasemine.vectors.meaning import Meaning, meaning_of, unit_rows

_COST = 1.0
# A file keeps this text's vector, to tell whether its source of meanings is still the same.
_PROBE = "The parcel came late, but the staff were kind."
_LEAST_PROBE_COSINE = 0.999


def check_storable(choice: MeaningChoice) -> None:
    if callable(choice):
        raise PhrasemineError(
            "A model file cannot hold your own function. To use `save_model=`, give `meaning=` a "
            "sentence model's name or folder."
        )


def _centred(meanings: Array, centre: Array) -> Array:
    """A document without a meaning stays at zero."""
    return unit_rows(meanings - centre) * meanings.any(axis=1, keepdims=True)


@dataclass(frozen=True)
class ByMeaning:
    choice: MeaningChoice
    meaning: Meaning
    centre: Array  # of the training documents
    rule: Rule
    share: float  # of the score; the words have the rest

    def blended(self, by_words: Array, meanings: Array) -> Array:
        own = self.rule.scores(_centred(meanings, self.centre))
        return (1 - self.share) * by_words + self.share * own

    def stored(self) -> tuple[dict[str, Any], dict[str, Array]]:
        assert not callable(self.choice)
        name = os.fspath(self.choice)
        if name != "builtin" and os.path.isdir(name):
            name = os.path.abspath(name)
        arrays = {
            "meaning_centre": self.centre,
            "meaning_weights": self.rule.weights,
            "meaning_biases": self.rule.biases,
            "meaning_probe": self.meaning.of_texts([_PROBE])[0],
        }
        return {"name": name, "share": self.share}, arrays

    @staticmethod
    def restored(about: Mapping[str, Any], arrays: Mapping[str, Array]) -> ByMeaning:
        name = about["name"]
        meaning = meaning_of(name, ENGLISH)  # the table was used only if it fitted the language
        assert meaning
        then, now = arrays["meaning_probe"], meaning.of_texts([_PROBE])[0]
        if then.shape != now.shape or then @ now < _LEAST_PROBE_COSINE:
            raise PhrasemineError(
                f"The meanings of {name} have changed since this model was trained. Train it again."
            )
        rule = Rule(arrays["meaning_weights"], arrays["meaning_biases"])
        return ByMeaning(name, meaning, arrays["meaning_centre"], rule, about["share"])


def fitted(meanings: Array, truth: Array, *, several: bool) -> tuple[Array, Rule]:
    """The centre, and a rule: an SVM's margin plus the cosine with each class's mean.

    The margin parts classes that lie close, and the mean is steadier on a few examples.
    """
    centre = meanings.mean(axis=0)
    centred = _centred(meanings, centre)
    margins = svm(Task(sparse.csr_array(centred), truth, several, _COST))
    means = unit_rows(truth.T.astype(np.float32) @ centred)
    return centre, Rule(margins.weights + means.T, margins.biases)
