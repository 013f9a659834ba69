"""The ways to fit a rule. Each takes a row for each feature, the labels and their weights."""

from collections.abc import Callable

import numpy as np

from phrasemine.analyses.keywords.scorer import DEPTH, DecisionRule, Forest
from phrasemine.runtime.kernels import Array

_TREES = 150
_KEA_BINS = 8
LINEAR_SHARE = 0.25


def logistic(matrix: Array, labels: Array, weights: Array) -> DecisionRule:
    from sklearn.linear_model import LogisticRegression

    means = matrix.mean(axis=1)
    scales = matrix.std(axis=1) + 1e-6
    fitted = LogisticRegression(solver="newton-cholesky").fit(
        ((matrix.T - means) / scales).astype(np.float64), labels, weights
    )
    slopes = fitted.coef_[0] / scales * (np.ptp(matrix, axis=1) > 0)
    return DecisionRule(np.append(slopes, fitted.intercept_[0] - slopes @ means), Forest.of(0))


def trees(matrix: Array, labels: Array, weights: Array) -> DecisionRule:
    """Boosted trees, averaged with the logistic rule, which carries better to other text."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    settings = {
        "max_iter": _TREES,
        "max_depth": DEPTH,
        "learning_rate": 0.1,
        "l2_regularization": 10,
        "min_samples_leaf": 40,
        "max_features": 0.5,
    }
    fitted = HistGradientBoostingClassifier(**settings, early_stopping=False, random_state=0).fit(
        matrix.T, labels, weights
    )
    forest = Forest.of(_TREES)
    for tree, (predictor,) in enumerate(fitted._predictors):  # scikit-learn has no public way in
        level = np.zeros(1, np.int64)
        for depth in range(DEPTH):
            nodes = predictor.nodes[level]
            slots = slice((1 << depth) - 1, (2 << depth) - 1)
            is_leaf = nodes["is_leaf"] != 0
            rounded = nodes["num_threshold"].astype(np.float32)
            forest.features[tree, slots] = nodes["feature_idx"]
            forest.thresholds[tree, slots] = np.where(
                rounded > nodes["num_threshold"], np.nextafter(rounded, -np.inf), rounded
            )
            level = np.where(is_leaf, level, [nodes["left"], nodes["right"]]).T.reshape(-1)
        forest.leaves[tree] = predictor.nodes["value"][level]
    constant = fitted.decision_function(matrix.T[:1]) - DecisionRule(
        np.zeros(len(matrix) + 1), forest
    ).log_odds(matrix[:, :1].copy())
    linear = LINEAR_SHARE * logistic(matrix, labels, weights).weights
    linear[-1] += (1 - LINEAR_SHARE) * constant[0]
    return DecisionRule(linear, forest._replace(leaves=(1 - LINEAR_SHARE) * forest.leaves))


def kea(matrix: Array, labels: Array, weights: Array) -> DecisionRule:
    """Naive Bayes on binned features (Frank et al. 1999), with a stump for each bin's edge."""
    from sklearn.naive_bayes import CategoricalNB

    edges = np.quantile(matrix[:, labels], np.arange(1, _KEA_BINS) / _KEA_BINS, axis=1).T.astype(
        np.float32
    )
    bins = (matrix[:, None, :] > edges[:, :, None]).sum(axis=1)
    fitted = CategoricalNB(min_categories=_KEA_BINS).fit(bins.T, labels, weights)
    ratios = np.array([logs[1] - logs[0] for logs in fitted.feature_log_prob_])
    forest = Forest.of(edges.size)
    forest.features[:, 0] = np.repeat(np.arange(len(matrix)), _KEA_BINS - 1)
    forest.thresholds[:, 0] = edges.reshape(-1)
    forest.leaves[:, 1 << DEPTH - 1 :] = np.diff(ratios).reshape(-1, 1)
    return DecisionRule(
        np.append(np.zeros(len(matrix)), np.diff(fitted.class_log_prior_) + ratios[:, 0].sum()),
        forest,
    )


# Each method's learner, and the features that it is held to.
METHODS: dict[str, tuple[Callable[[Array, Array, Array], DecisionRule], tuple[str, ...]]] = {
    "trees": (trees, ()),
    "logistic": (logistic, ()),
    "kea": (kea, ("df: tfidf", "position: first, as a share")),
    "tfidf": (logistic, ("df: tfidf",)),
}
