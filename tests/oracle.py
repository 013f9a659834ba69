"""Slow, plain restatements of what the product computes, for texts of simple words."""

import math
import random
import re
from collections import Counter

from hypothesis import strategies as st


def runs(text):
    return [run.lower().split() for run in re.split(r"[,;!?]|\n\n", text.replace("-", " "))]


def uses(text, most=5):
    return Counter(
        " ".join(run[at : at + size])
        for run in runs(text)
        for size in range(1, most + 1)
        for at in range(len(run) - size + 1)
    )


def doc_counts(texts, most=5):
    return Counter(phrase for text in texts for phrase in uses(text, most))


def g2(a, b, n, m):
    rows, total = [[a, n - a], [b, m - b]], n + m
    columns = [a + b, total - a - b]
    return 2 * sum(
        seen * math.log(seen * total / (sum(row) * column))
        for row in rows
        for seen, column in zip(row, columns, strict=True)
        if seen
    )


def chi2(a, b, n, m):
    held = (a + b) / (n + m)
    cells = [(a, n * held), (b, m * held), (n - a, n * (1 - held)), (m - b, m * (1 - held))]
    return sum((seen - expected) ** 2 / expected for seen, expected in cells)


def pmi(a, b, n, m):
    return math.log2((a / n) / ((a + b) / (n + m)))


SCORES = {
    "g2": g2,
    "ratio": lambda a, b, n, m: a / (a + b),
    "pmi": pmi,
    "chi2": chi2,
    "jlh": lambda a, b, n, m: (a / n - b / m) * (a / n) / ((b or 1) / m),
    "kl": lambda a, b, n, m: a / n * pmi(a, b, n, m),
    "log-odds": lambda a, b, n, m: (
        math.log((a + 0.5) / (n - a + 0.5)) - math.log((b + 0.5) / (m - b + 0.5))
    ),
    "frequency": lambda a, b, n, m: a,
}


def ranking(everything, inside, outside, score, min_docs, most=5):
    """Every candidate phrase's (score, docs, background docs), from three lists of texts."""
    overall, ins, outs = (doc_counts(texts, most) for texts in (everything, inside, outside))
    n, m = len(inside), len(outside)
    return {
        phrase: (SCORES[score](a, outs[phrase], n, m), a, outs[phrase])
        for phrase, a in ins.items()
        if overall[phrase] >= min_docs and (score == "frequency" or a * m > outs[phrase] * n)
    }


def random_text(rng, vocabulary, size):
    words = rng.choices(vocabulary, [1 / (rank + 1) for rank in range(len(vocabulary))], k=size)
    gaps = rng.choices([" ", ", ", "-", "\n", "\n\n", "! "], [30, 2, 1, 1, 1, 1], k=size)
    cased = (word.title() if rng.random() < 0.1 else word for word in words)
    return "".join(word + gap for word, gap in zip(cased, gaps, strict=True))


def made_up_words(count):
    syllables = [first + second for first in "bdfgkmnprtvz" for second in "aiou"]
    words = [first + second + "k" for first in syllables for second in syllables]
    return random.Random(0).sample(words, count)


def random_records(seed, n_docs, n_words=8, longest=40):
    rng, vocabulary = random.Random(seed), made_up_words(n_words)
    return [
        {
            "id": f"d{number}",
            "text": random_text(rng, vocabulary, rng.randrange(longest)),
            "group": "abc"[number % 3],
            "size": rng.randrange(10),
        }
        for number in range(n_docs)
    ]


collections = st.builds(
    random_records, st.integers(0, 10**6), st.integers(3, 40), st.integers(1, 12)
)


def answers(index):
    """What two indexes of the same documents must agree on."""
    word = made_up_words(1)[0]
    tables = [index.top("*", raw=True, score="frequency", k=10**6), index.context(word)]
    tables += [index.export().sort("id"), index.fields()]
    if 0 < index.count("group:a") < len(index):
        tables.append(index.top("group:a", evidence="none", examples=True))
    return [table.rows() for table in tables]
