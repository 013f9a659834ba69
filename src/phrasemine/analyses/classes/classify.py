"""`classify`: train on one slice, label another, and tell how well that went."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from phrasemine.analyses.answer import Answer
from phrasemine.analyses.classes.classifier import Classifier
from phrasemine.analyses.classes.labels import Labels
from phrasemine.analyses.classes.training import Labelled, trained
from phrasemine.query.slices import nonempty_slice
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.runtime.types import Query
from phrasemine.stats import metrics
from phrasemine.store.snapshot import Snapshot
from phrasemine.vectors.documents import meanings_in_index
from phrasemine.vectors.weights import doc_frequencies

TABLES = ("documents", "scores", "confusion", "phrases")
_HELD_BACK = 5


def _slices(
    snapshot: Snapshot, labels: Labels, train: Query | None, apply: Query | None, *, to_score: bool
) -> tuple[Array, Array]:
    training = (
        nonempty_slice(snapshot, "*" if train is None else train, "`train=`").mask & labels.is_given
    )
    applied = ~training if apply is None else nonempty_slice(snapshot, apply, "`apply=`").mask
    if train is None and apply is not None and (training > applied).any():
        training = training > applied
    elif apply is None and not (applied & labels.is_given if to_score else applied).any():
        applied = training & (snapshot.shards.text_hashes % _HELD_BACK == 0)  # copies stay together
        if applied.any() and labels.n_classes(training > applied) >= min(
            labels.n_classes(training), 2
        ):
            training = training > applied
            notes.inform(
                f"One in {_HELD_BACK} of the labelled documents is held back to apply to. To train "
                "on all, pass `apply='*'`."
            )
        else:  # there are too few different texts to hold any back
            applied = training
    if both := int((training & applied).sum()):
        notes.warn(f"{both:,} of the applied documents were trained on, so the scores flatter.")
    return training.nonzero()[0], applied.nonzero()[0]


@dataclass(frozen=True)
class Classified:
    snapshot: Snapshot
    labels: Labels
    classifier: Classifier
    description: str
    training: Labelled
    codes: Array  # the field's value for each class
    docs: Array

    @cached_property
    def _verdicts(self) -> tuple[pl.DataFrame, Array, Array]:
        counts = self.classifier.columns.in_index(self.snapshot, self.docs)
        return self.classifier.verdicts(
            counts, lambda meaning: meanings_in_index(meaning, self.snapshot, self.docs)
        )

    @cached_property
    def documents(self) -> pl.DataFrame:
        table = self._verdicts[0].insert_column(0, self.snapshot.ids.gather(self.docs))
        actual = self.labels.column.gather(self.docs)
        return table.with_columns(actual=actual) if actual.count() else table

    @cached_property
    def _checked(self) -> tuple[Labelled, Array, Array]:
        """The applied documents that have labels, with their scores and chosen classes."""
        rows = self.labels.is_given[self.docs].nonzero()[0]
        if not len(rows):
            raise PhrasemineError(f"No applied document has a {self.labels.name} to check against.")
        known, codes = self.labels.of(self.docs[rows], self.codes)
        scores = np.full(known.truth.shape, -np.inf, np.float32)
        chosen = np.zeros_like(known.truth)
        for wide, own in zip((scores, chosen), self._verdicts[1:], strict=True):
            wide[:, codes.searchsorted(self.codes)] = own[rows]
        return known, scores, chosen

    @cached_property
    def scores(self) -> pl.DataFrame:
        known, scores, chosen = self._checked

        def row(label: str, truth: Array, values: Array, given: Array) -> dict[str, Any]:
            figures = metrics.of_labels(truth, given)
            even = metrics.tied_break_even(truth, values)
            names = ("precision", "recall", "f", "break_even")
            measured = dict(zip(names, map(float, (*figures, even)), strict=True))
            return {"label": label, "docs": int(truth.sum())} | measured

        each = pl.DataFrame(
            [
                row(*columns)
                for columns in zip(known.classes, known.truth.T, scores.T, chosen.T, strict=True)
            ]
        )
        micro = pl.DataFrame(
            [row("all (micro)", known.truth.ravel(), scores.ravel(), chosen.ravel())]
        )
        macro = (
            each.filter(pl.col("docs") > 0)
            .mean()
            .with_columns(label=pl.lit("mean (macro)"), docs=micro["docs"])
        )
        return pl.concat([micro, macro, each])

    @property
    def confusion(self) -> pl.DataFrame:
        """With several labels, each right one counts, and each missed one with each wrong one."""
        (_, truth, classes, _), _, chosen = self._checked
        missed, wrong = (
            np.column_stack([own, ~own.any(axis=1) & other.any(axis=1)]).astype(np.float32)
            for own, other in ((truth > chosen, chosen > truth), (chosen > truth, truth > chosen))
        )
        counts = (missed.T @ wrong + np.diag([*(truth & chosen).sum(axis=0), 0])).astype(np.int64)
        names = pl.Series([*classes, "(none)"])
        (actual, label) = counts.nonzero()
        return pl.DataFrame(
            {
                "actual": names.gather(actual),
                "label": names.gather(label),
                "docs": counts[actual, label],
            }
        )

    def phrases(self, k: int) -> pl.DataFrame:
        """Those that do most for a class: by weight, and by how many of its documents have them."""
        classifier, tables = self.classifier, []
        counts = classifier.columns.in_index(self.snapshot, self.training.docs)
        for label, truth, weights in zip(
            classifier.classes, self.training.truth.T, classifier.feature_weights.T, strict=True
        ):
            held = doc_frequencies(counts[truth])
            best = np.argsort(-weights * np.log1p(held), kind="stable")[
                : min(k, np.count_nonzero(weights * held > 0))
            ]
            tables.append(
                pl.DataFrame(
                    {
                        "phrase": classifier.columns.names(best),
                        "score": weights[best].astype(np.float64),
                        "docs": held[best],
                    }
                ).insert_column(0, pl.lit(label).alias("label"))
            )
        return pl.concat(tables)

    def answer(self, table: str, k: int | None) -> Answer:
        is_checked = self.labels.is_given[self.docs].any()
        if is_checked:
            measure = "Micro-F1" if self.training.several else "Accuracy"
            known, _, chosen = self._checked
            f = metrics.of_labels(known.truth, chosen)[2]
            notes.inform(
                f"{measure}: {f:.1%}, on {notes.plural(len(known.docs), 'applied document')} with "
                "a label."
            )
        shown = self.phrases(k or 10) if table == "phrases" else getattr(self, table)[:k]
        sizes = {"trained on": len(self.training.docs), "applied to": len(self.docs)}
        return Answer(
            shown,
            sizes,
            chosen={"model": self.description},
            drawn=lambda: self.confusion if is_checked else self.documents,
        )

    def detached(self) -> Classifier:
        return replace(
            self.classifier, columns=self.classifier.columns.detached(self.snapshot.trie.link)
        )


def classified(
    snapshot: Snapshot,
    label: str,
    train: Query | None,
    apply: Query | None,
    table: str,
    *settings: Any,
) -> Classified:
    labels = Labels(snapshot.value_field(label))
    docs, applied = _slices(
        snapshot, labels, train, apply, to_score=table in ("scores", "confusion")
    )
    training, codes = labels.of(docs)
    if len(codes) < (1 if training.several else 2):
        raise PhrasemineError(
            f"The training documents need two or more values of {labels.name}; they have "
            f"{len(codes)}."
        )
    return Classified(
        snapshot, labels, *trained(snapshot, training, *settings), training, codes, applied
    )
