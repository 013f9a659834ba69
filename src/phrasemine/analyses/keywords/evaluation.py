"""`evaluate-keywords`: how well a model finds the given keywords, by cross-validation."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from phrasemine.analyses.keywords.extract import Extractor
from phrasemine.analyses.keywords.learners import METHODS
from phrasemine.analyses.keywords.model import ANY_LANGUAGE, KeywordModel
from phrasemine.analyses.keywords.training import INSTANCES, Example, Training, feature_names
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.stats import metrics


def _hits(extractor: Extractor, example: Example) -> tuple[int, int, int]:
    """In the first place, in the first k, and how many there are to find."""
    is_right = example.is_right[extractor.ranked(example.read)[0]]
    return int(is_right[:1].sum()), int(is_right.sum()), len(example.wanted)


def _figures(hits: list[tuple[int, int, int]], k: int) -> dict[str, float]:
    first, found, wanted = np.array(hits).T
    f1 = np.mean([metrics.precision_recall_f(right, k, due)[2] for _, right, due in hits])
    return {
        "top_1": float(first.mean()),
        "top_k": float(found.sum() / np.minimum(wanted, k).sum()),
        "f1_at_k": float(f1),
    }


def evaluate(
    extractor: Extractor,
    examples: Sequence[Example],
    recipe: Training,
    folds: int,
    *,
    compare: bool,
    groups: bool,
) -> pl.DataFrame:
    if len(examples) < folds:
        raise PhrasemineError(
            f"Only {len(examples)} documents have a keyword that stands in their text; {folds} are "
            "needed."
        )

    if groups and METHODS[recipe.method][1]:
        raise PhrasemineError("`groups=True` needs a method that takes all features.")
    fold_of = {
        own: at % folds for at, own in enumerate(sorted({one.text_hash for one in examples}))
    }

    def validated(own: Training) -> dict[str, float]:
        hits = []
        for fold in range(folds):
            scorer = own.scorer([one for one in examples if fold_of[one.text_hash] != fold])
            taught = replace(extractor, model=KeywordModel({ANY_LANGUAGE: scorer}))
            hits += [
                _hits(taught, example) for example in examples if fold_of[example.text_hash] == fold
            ]
        return _figures(hits, extractor.k)

    recipes = [recipe]
    if compare:
        recipes += [Training(method) for method in ("trees", "logistic", "kea", "tfidf")]
        recipes += [Training("logistic", instances) for instances in INSTANCES]
    rows = {f"{own.method}, {own.instances}": validated(own) for own in dict.fromkeys(recipes)}
    whole = next(iter(rows.values()))
    rows["the given model, as it is"] = _figures(
        [_hits(extractor, example) for example in examples], extractor.k
    )
    for group in (
        dict.fromkeys(name.partition(":")[0] for name in feature_names(examples)) if groups else ()
    ):
        figures = validated(replace(recipe, without=(group,)))
        rows[f"without {group}"] = figures | {"adds": whole["f1_at_k"] - figures["f1_at_k"]}
    return pl.DataFrame([{"model": name} | figures for name, figures in rows.items()])
