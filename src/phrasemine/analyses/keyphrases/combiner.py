"""The logistic combination of phraseness and informativeness, fitted on a user's labels."""

import os
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from phrasemine.read.collection import whole_table
from phrasemine.read.plain_columns import as_text
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError, about
from phrasemine.runtime.kernels import Array
from phrasemine.runtime.locations import name_of
from phrasemine.store.field_names import named

_LABELS = dict.fromkeys(("1", "true", "yes", "y", "good"), True)
_LABELS |= dict.fromkeys(("0", "false", "no", "n", "bad"), False)


class Combiner(NamedTuple):
    phraseness: float
    informativeness: float
    intercept: float

    def log_odds(self, phraseness: Array, informativeness: Array) -> Array:
        return (
            self.phraseness * phraseness + self.informativeness * informativeness + self.intercept
        )

    def probability(self, phraseness: Array, informativeness: Array) -> Array:
        return np.exp(-np.logaddexp(0, -self.log_odds(phraseness, informativeness)))


def fit_combiner(phraseness: Array, informativeness: Array, labels: list[bool]) -> Combiner:
    from sklearn.linear_model import LogisticRegression

    if len(set(labels)) < 2:
        raise PhrasemineError("The labels need both good and bad phrases that the text has.")
    features = np.column_stack([phraseness, informativeness])
    scales = np.where(features.std(axis=0) > 0, features.std(axis=0), 1)
    model = LogisticRegression(alpha=0.1, max_iter=1000).fit(features / scales, labels)
    combiner = Combiner(*np.append(model.coef_[0] / scales, model.intercept_).tolist())
    notes.inform(
        f"Fitted on {len(labels)} phrases: log-odds = {combiner.phraseness:.4g} phraseness "
        f"{combiner.informativeness:+.4g} informativeness {combiner.intercept:+.4g}."
    )
    return combiner


def labels_of(source: Mapping[str, bool] | str | os.PathLike[str]) -> Mapping[str, bool]:
    """A mapping as it is; or a table's columns `phrase` and `label`."""
    if isinstance(source, Mapping):
        return source
    table = whole_table(source)
    with about(name_of(source)):
        phrases, labels = (as_text(table[named(one, table.columns)]) for one in ("phrase", "label"))
    labels = labels.str.strip_chars().str.to_lowercase()
    if odd := set(labels.drop_nulls()) - {"", *_LABELS}:
        raise PhrasemineError(
            f"In {name_of(source)}, {min(odd)!r} is no label. Write one of: {', '.join(_LABELS)}."
        )
    return {
        phrase: _LABELS[label]
        for phrase, label in zip(phrases, labels, strict=True)
        if phrase and label
    }
