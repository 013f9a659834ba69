"""Make the shipped weights for names from the train and dev splits of CrossNER and WNUT 2017.

python scripts/make_name_weights.py ner_crossner.jsonl.zst ner_wnut17.jsonl.zst
"""

import re
import sys

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.linear_model import LogisticRegression

import phrasemine as pm
from phrasemine.counts.orthography import CAPITAL, DIGITS, orthography_of
from phrasemine.readable.names import learned, lex
from phrasemine.readable.names.features import BITS, boundaries_of
from phrasemine.store import models
from phrasemine.store.text import text_of

ADDED_SPACE = re.compile(r" (?=[,.;:)?!%]|'s\b|n't\b)|(?<=\() |(?<=')(?<= ') (?=s\b)| (?=' s\b)")


def as_written(text, spans):
    """The sets put spaces around punctuation, and users' text has none."""
    gone = [found.start() for found in ADDED_SPACE.finditer(text)]
    return ADDED_SPACE.sub("", text), spans - np.searchsorted(gone, spans)


def labelled(sentences):
    """An index, its stream, and the number of the name that each token is in, or 0."""
    index = pm.build(texts=[text for text, _ in sentences], language="en")
    shards, numbers, count = index._snapshot.shards, [], 0
    orthography = orthography_of(shards, np.arange(len(index)))
    for doc, (_, spans) in enumerate(sentences):
        words = text_of(shards, doc).spans
        own = np.zeros(len(words) + 1, int)
        shapes = orthography.shapes[len(numbers) :][: len(words)]
        for count, (start, end) in enumerate(spans, count + 1):  # noqa: B020
            inside = np.flatnonzero((words[:, 0] >= start) & (words[:, 0] < end))
            if len(inside) and shapes[inside[0]] >= DIGITS and shapes[inside].max() >= CAPITAL:
                own[inside] = count
        numbers += own.tolist()
    return index, orthography, np.array(numbers)


def best_threshold(index, orthography, numbers, power):
    starts, ends, left = runs = lex.runs_of(index._snapshot, orthography)
    strengths = lex.strengths(index._snapshot, orthography, runs, power)
    is_one = (numbers[starts[left]] == numbers[ends[left + 1] - 1]) & (numbers[starts[left]] > 0)
    return float(np.quantile(strengths, 1 - is_one.mean()))  # it merges as often as the labels do


sets = []
for path in sys.argv[1:]:
    rows = pl.read_ndjson(path).filter(pl.col("split") != "test").select("text", "entities").rows()
    spaced = [
        (text, np.array([(e["start"], e["end"]) for e in names]).reshape(-1, 2))
        for text, names in rows
    ]
    sets += [labelled(spaced), labelled([as_written(*sentence) for sentence in spaced])]
features, moves = [], []
for index, orthography, numbers in sets:
    found = boundaries_of(index._snapshot, orthography)
    before, after = numbers[found.offsets - 1], numbers[found.offsets]
    edge = learned.OPENS * (after > 0) + learned.CLOSES * (before > 0)
    features.append(found.features)
    moves.append(np.where((before == after) & (after > 0), learned.INSIDE, edge))
columns = np.concatenate(features)
starts = np.arange(len(columns) + 1) * columns.shape[1]
matrix = sparse.csr_array(
    (np.ones(columns.size), columns.reshape(-1), starts), (len(columns), 1 << BITS)
)
used = np.flatnonzero(matrix.sum(axis=0) > 2)
fitted = LogisticRegression(C=0.25, fit_intercept=False, max_iter=400).fit(
    matrix[:, used], np.concatenate(moves)
)
weights = np.zeros((1 << BITS, len(fitted.classes_)), np.float16)
weights[used] = np.round(fitted.coef_.T * 32) / 32
about = {
    "source": "CrossNER (Liu et al. 2021) and WNUT 2017 (Derczynski et al.), train and dev splits",
    "thresholds": {name: best_threshold(*sets[1], power) for name, power in lex.POWERS.items()},
}
models.save(models.SHIPPED / "names.npz", models.Stored("names", about, {"weights": weights}))
