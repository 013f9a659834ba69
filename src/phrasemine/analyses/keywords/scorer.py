"""Stage 4: log-odds from features, as a weighted sum and a forest of shallow trees."""

import functools
import zlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from phrasemine.analyses.keywords.candidates import Candidates
from phrasemine.analyses.keywords.features import Features
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import GOLDEN, Array, kernel, unsigned

DEPTH = 5
RATE_BITS = 23
RATE_STEPS = 16
_INNER = (1 << DEPTH) - 1
_BLOCK = 128


def rate_slots(name: str, kinds: Array) -> Array:
    return ((kinds ^ zlib.crc32(name.encode())) * GOLDEN >> 64 - RATE_BITS) & (1 << RATE_BITS) - 1


def matrix_of(
    features: Features, found: Candidates, rates: Array, names: list[str], *, per_use: bool
) -> Array:
    """A row for each named feature, and a column for each candidate or use."""
    matrix = np.empty((len(names), len(found.owners if per_use else found.keys)), np.float32)
    for row, name in zip(matrix, names, strict=True):
        if name in features.of_candidates:
            row[:] = features.of_candidates[name][found.owners if per_use else slice(None)]
            continue
        if name in features.kinds:
            values = rates[rate_slots(name, features.kinds[name])] / RATE_STEPS
        else:
            values = features.of_uses[name]
        row[:] = values if per_use else np.bincount(found.owners, values) / features.counts
    return matrix


class Forest(NamedTuple):
    """Complete trees, a row each. Node n's children are 2n + 1 and, above the threshold, 2n + 2."""

    features: Array
    thresholds: Array
    leaves: Array

    @staticmethod
    def of(size: int) -> Forest:
        return Forest(
            np.zeros((size, _INNER), np.uint8),
            np.full((size, _INNER), np.inf, np.float32),
            np.zeros((size, _INNER + 1), np.float32),
        )


@kernel
def _add_trees(matrix: Array, forest: Forest, block: Array, nodes: Array, odds: Array) -> None:
    """A block of columns goes down each tree a level at a time, so no step waits for another."""
    for first in range(0, len(odds), _BLOCK):
        size = unsigned(min(_BLOCK, len(odds) - first))
        for row in range(len(matrix)):
            for at in range(size):
                block[unsigned(row * _BLOCK) + at] = matrix[row, unsigned(first) + at]
        for tree in range(len(forest.leaves)):
            features = forest.features[tree]
            thresholds = forest.thresholds[tree]
            leaves = forest.leaves[tree]
            for at in range(size):
                nodes[at] = 1 + (block[unsigned(features[0] * _BLOCK) + at] > thresholds[0])
            for _ in range(DEPTH - 1):
                for at in range(size):
                    node = nodes[at]
                    nodes[at] = (
                        2 * node
                        + 1
                        + (block[unsigned(features[node] * _BLOCK) + at] > thresholds[node])
                    )
            for at in range(size):
                odds[unsigned(first) + at] += leaves[unsigned(nodes[at] - _INNER)]


class DecisionRule(NamedTuple):
    weights: Array  # for each feature, and then the constant
    forest: Forest

    def log_odds(self, matrix: Array) -> Array:
        rows = self.weights[:-1].nonzero()[0]
        odds = (
            np.einsum("i,ij->j", self.weights[rows].astype(np.float64), matrix[rows])
            + self.weights[-1]
        )
        _add_trees(
            matrix,
            self.forest,
            np.empty(len(matrix) * _BLOCK, np.float32),
            np.empty(_BLOCK, np.uint32),
            odds,
        )
        return odds


def probability(odds: Array) -> Array:
    return np.exp(-np.logaddexp(0, -odds))


@dataclass(frozen=True)
class Scorer:
    """With `instances` "words" it has three rules: a word is in a keyword, starts one, ends one."""

    instances: str
    names: list[str]
    rules: list[DecisionRule]
    typical: Array  # each feature's median
    rated: Array  # the slots of the kinds that training saw
    rates: Array  # the log of how much more often each was a keyword than expected, in steps

    @functools.cached_property
    def _table(self) -> Array:
        table = np.zeros(1 << RATE_BITS, np.int8)
        table[self.rated] = self.rates
        return table

    def matrix(self, features: Features, found: Candidates) -> Array:
        return matrix_of(
            features, found, self._table, self.names, per_use=self.instances != "combined"
        )

    def log_odds(self, matrix: Array, found: Candidates) -> Array:
        """For each candidate."""
        odds = self.rules[0].log_odds(matrix)
        if self.instances == "combined":
            return odds
        if self.instances == "words":
            is_word = found.ends - found.starts == 1
            (inside, opens, closes) = np.full((3, found.ends.max()), np.log(0.2))
            for logs, rule in zip((inside, opens, closes), self.rules, strict=True):
                logs[found.starts[is_word]] = -np.logaddexp(0, -rule.log_odds(matrix)[is_word])
            before = np.append(0, np.cumsum(inside))
            mean = (before[found.ends] - before[found.starts]) / (found.ends - found.starts)
            logs = np.minimum(mean + opens[found.starts] + closes[found.ends - 1], -1e-9)
            odds = logs - np.log(-np.expm1(logs))
        best = np.full(len(found.keys), -np.inf)
        np.maximum.at(best, found.owners, odds)
        return best

    def stored(self, prefix: str) -> tuple[dict[str, Any], dict[str, Array]]:
        arrays = {
            "typical": self.typical,
            "steps": np.diff(self.rated, prepend=0).astype(np.uint32),
            "rates": self.rates,
        }
        arrays["weights"] = np.stack([rule.weights for rule in self.rules])
        for number, rule in enumerate(self.rules):
            arrays |= {f"{name}{number}": array for name, array in rule.forest._asdict().items()}
        return {"instances": self.instances, "names": self.names}, {
            f"{prefix}.{name}": array for name, array in arrays.items()
        }

    @staticmethod
    def restored(prefix: str, about: dict[str, Any], arrays: Any) -> Scorer:
        own = {name.removeprefix(f"{prefix}."): array for name, array in arrays.items()}
        rules = [
            DecisionRule(weights, Forest(*(own[f"{name}{number}"] for name in Forest._fields)))
            for number, weights in enumerate(own["weights"])
        ]
        for _, forest in rules:  # the kernel checks no bounds
            shapes = [array.shape for array in Forest.of(len(forest.leaves))]
            if (
                [array.shape for array in forest] != shapes
                or forest.features.dtype != np.uint8
                or (forest.features >= len(about["names"])).any()
            ):
                raise PhrasemineError("The model's trees are damaged.")
        return Scorer(
            about["instances"],
            about["names"],
            rules,
            own["typical"],
            np.cumsum(own["steps"], dtype=np.int64),
            own["rates"],
        )
