"""Collections of filler words, with phrases planted in some documents."""

import random

import oracle

import phrasemine as pm

FILLER = oracle.made_up_words(400)


def filler(rng, size):
    return " ".join(rng.choices(FILLER, k=size))


def records(*plants, others=(), size=200, seed=0):
    """`size` documents in each of the groups `in` and `out`. A plant is (text, documents)."""
    rng, rows = random.Random(seed), []
    for group, planted in (("in", plants), ("out", others)):
        parts = [[filler(rng, 12)] for _ in range(size)]
        for text, count in planted:
            for chosen in rng.sample(parts, count):
                chosen += [text, filler(rng, 6)]
        rows += [
            {"id": f"{group}{number}", "group": group, "text": " ".join(words)}
            for number, words in enumerate(parts)
        ]
    return rows


def index(*plants, others=(), **options):
    return pm.build(records(*plants, others=others), **options)


def top(*plants, others=(), query="group:in", **options):
    return index(*plants, others=others).top(query, **options)["phrase"].to_list()
