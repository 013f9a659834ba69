"""The classifiers. Each takes vectors and a column of true or false for each class."""

import threading
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.vectors.weights import with_values

NEIGHBOURS = 30
MOST_FOR_KERNEL = 20_000
_ALPHA = 16
_BETA = 4
_CELLS_AT_ONCE = 20_000_000


SOLVING = threading.Lock()  # the solvers share one random generator, and the warnings' filters


class Rule(NamedTuple):
    """Scores are linear in the vectors; or, with `examples`, in the likenesses to those."""

    weights: Array  # a column for each class
    biases: Array
    examples: Any = None
    similarity: str = ""  # "nearest" or "gaussian"

    def scores(self, vectors: Any) -> Array:
        if self.examples is None:
            return vectors @ self.weights + self.biases
        step = _CELLS_AT_ONCE // self.examples.shape[0] + 1
        others = self.examples.T.tocsr()
        parts = (
            _similarity(self.similarity, vectors[at : at + step], others) @ self.weights
            for at in range(0, max(vectors.shape[0], 1), step)
        )
        return np.concatenate(list(parts)) + self.biases


def _similarity(kind: str, vectors: Any, others: Any) -> Array:
    cosines = (vectors @ others).toarray()
    if kind == "gaussian":
        return np.exp(2 * cosines - 2)  # exp(-|x - z|^2), for unit vectors
    k = min(NEIGHBOURS, int(cosines.shape[1] ** 0.5))
    votes = cosines * (cosines >= np.partition(cosines, -k)[:, -k, None])
    return votes / np.maximum(votes.sum(axis=1, keepdims=True), 1e-9)


class Task(NamedTuple):
    vectors: Any
    truth: Array
    several: bool  # whether a document may have any number of labels
    cost: float  # of an error inside an SVM's margin

    def sums(self, vectors: Any) -> tuple[Array, Array]:
        """Over each class's documents, and over the others."""
        inside = (sparse.csr_array(self.truth.T.astype(np.float32)) @ vectors).toarray().T
        return inside, np.maximum(vectors.sum(axis=0)[:, None] - inside, 0)

    def one_against_rest(
        self, fit: Callable[[int, Array], tuple[Array, float]], size: int
    ) -> tuple[Array, Array]:
        from sklearn.exceptions import ConvergenceWarning

        weights = np.zeros((size, self.truth.shape[1]), np.float32)
        biases = np.zeros(self.truth.shape[1], np.float32)
        for number, labels in enumerate(self.truth.T):
            if labels.all() or not labels.any():
                biases[number] = 1 if labels.all() else -1
            elif number == 1 and self.truth.shape[1] == 2 and not self.several:
                weights[:, 1], biases[1] = -weights[:, 0], -biases[0]
            else:
                with SOLVING, warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                    weights[:, number], biases[number] = fit(number, labels)
        return weights, biases


def rocchio(task: Task) -> Rule:
    (inside, outside) = task.sums(task.vectors)
    sizes = task.truth.sum(axis=0)
    prototypes = _ALPHA * inside / np.maximum(sizes, 1) - _BETA * outside / np.maximum(
        len(task.truth) - sizes, 1
    )
    return Rule(
        (prototypes / np.maximum(np.linalg.norm(prototypes, axis=0), 1e-9)).astype(np.float32),
        np.zeros(len(sizes)),
    )


def _bayes(task: Task, logs: Callable[[Array, Array], tuple[Array, Array]]) -> Rule:
    """The log of each class's joint probability; with several labels, less that of its absence."""
    sizes = task.truth.sum(axis=0)
    total = len(task.truth)
    sides = [
        (*logs(sums, size), np.log(np.maximum(size, 1e-9) / total))
        for sums, size in zip(task.sums(task.vectors), (sizes, total - sizes), strict=True)
    ]
    weights, bias, prior = (own - other * task.several for own, other in zip(*sides, strict=True))
    return Rule(weights.astype(np.float32), bias + prior)


def multinomial(task: Task) -> Rule:
    return _bayes(task, lambda sums, size: (np.log((sums + 1) / (sums + 1).sum(axis=0)), 0 * size))


def bernoulli(task: Task) -> Rule:
    def logs(sums: Array, size: Array) -> tuple[Array, Array]:
        shares = (sums + 1) / (size + 2)
        return np.log(shares / (1 - shares)), np.log1p(-shares).sum(axis=0)

    return _bayes(task, logs)


def nearest(task: Task) -> Rule:
    return Rule(
        task.truth.astype(np.float32),
        np.full(task.truth.shape[1], -0.5 * task.several),
        task.vectors,
        "nearest",
    )


def _linear(task: Task, solver: Any, scales: Array | None = None) -> Rule:
    vectors = task.vectors.astype(np.float64)

    def fit(number: int, labels: Array) -> tuple[Array, float]:
        scale = np.ones(1) if scales is None else scales[:, number].copy()
        scaled = (
            vectors
            if scales is None
            else with_values(vectors, vectors.data * scale[vectors.indices])
        )
        return solver.fit(scaled, labels).coef_[0] * scale, solver.intercept_[0]

    return Rule(*task.one_against_rest(fit, vectors.shape[1]))


def perceptron(task: Task) -> Rule:
    from sklearn.linear_model import Perceptron

    return _linear(task, Perceptron(random_state=0))


def _margin_solver(task: Task) -> Any:
    from sklearn.svm import LinearSVC

    return LinearSVC(C=task.cost, dual=True, tol=0.1, max_iter=200, random_state=0)


def svm(task: Task) -> Rule:
    return _linear(task, _margin_solver(task))


def bayes_svm(task: Task) -> Rule:
    """An SVM on features scaled by naive Bayes' log ratios (Wang and Manning 2012)."""
    inside, outside = (
        sums + 1 for sums in task.sums(with_values(task.vectors, np.ones_like(task.vectors.data)))
    )
    return _linear(
        task,
        _margin_solver(task),
        np.log(inside / inside.sum(axis=0) / outside * outside.sum(axis=0)),
    )


def kernel_svm(task: Task) -> Rule:
    from sklearn.svm import SVC

    if (size := len(task.truth)) > MOST_FOR_KERNEL:
        raise PhrasemineError(
            f"A kernel SVM on {size:,} documents would need {12 * size**2 / 1e9:.0f} GB. Train on "
            f"up to {MOST_FOR_KERNEL:,}, or use `method='svm'`."
        )
    others = task.vectors.T.tocsr()
    kernel = np.empty((size, size))
    for at in range(0, size, 1000):
        kernel[at : at + 1000] = _similarity("gaussian", task.vectors[at : at + 1000], others)

    def fit(number: int, labels: Array) -> tuple[Array, float]:
        solver = SVC(C=task.cost, kernel="precomputed").fit(kernel, labels)
        weights = np.zeros(size)
        weights[solver.support_] = solver.dual_coef_[0]
        return weights, solver.intercept_[0]

    return Rule(*task.one_against_rest(fit, size), task.vectors, "gaussian")
