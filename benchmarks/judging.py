"""Search beside bm25s, sentiment beside VADER, and names: their quality and their speed.

python benchmarks/judging.py DATA TOOLS [search|sentiment|names]

DATA holds the corpora as .jsonl.zst, and TOOLS the scorer score_entities.py.
"""

import logging
import runpy
import sys
from collections import defaultdict

import numpy as np
import polars as pl
from main_job import seconds

import phrasemine as pm


def table(data, name):
    return pl.read_ndjson(f"{data}/{name}.jsonl.zst", infer_schema_length=None)


def search(data, tools):
    import bm25s
    import Stemmer

    cranfield = pm.build(table(data, "ir_cranfield"))
    cosines = [{"rank": rank} for rank in ("tfidf", "tf", "binary")]
    for options in ({}, {"meaning": "none"}, {"feedback": 0}, *cosines):
        figures = cranfield.evaluate(table(data, "ir_cranfield_queries"), **options)
        print(f"Cranfield {options or 'default'}: MAP {figures['map'][0]:.3f}")
    reviews = table(data, "imdb")
    index, peer = pm.build(reviews, text="text"), bm25s.BM25()
    settings = {"stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    peer.index(bm25s.tokenize(reviews["text"].to_list(), **settings), show_progress=False)
    openings = reviews["text"].sample(301, seed=0).str.split(" ").list.slice(10, 8).list.join(" ")
    first, *queries = [query for query in openings if query.strip()]
    jobs = (
        lambda query: index.search(query, plain=True, feedback=0, words=0, k=10),
        lambda query: peer.retrieve(bm25s.tokenize(query, **settings), k=10, show_progress=False),
        lambda query: index.search(query, plain=True, feedback=0, k=10),
    )
    for job in jobs:
        job(first)
    runs = np.array([[sum(seconds(job, one) for one in queries) for job in jobs] for _ in range(5)])
    (ours, theirs, shown) = runs.min(axis=0) / len(queries) * 1e3
    cold = runs[0, 0] / len(queries) * 1e3
    print(f"ranking: {ours:.2f} ms, bm25s {theirs:.2f} ms: {theirs / ours:.1f}x")
    print(f"in the first round: {cold:.2f} ms, {theirs / cold:.1f}x; with snippets: {shown:.2f} ms")


def sentiment(data, tools):
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    reviews = table(data, "imdb")
    test = reviews.filter(split="test")
    sets = {
        "imdb test": reviews,
        "polarity_v2": table(data, "polarity_v2"),
        "reviews_hotels": table(data, "reviews_hotels"),
        "80% praise": pl.concat(
            test.filter(label=label).sample(n, seed=0)
            for label, n in (("pos", 4000), ("neg", 1000))
        ),
    }
    seeds = {
        "positive": ["excellent", "great", "wonderful"],
        "negative": ["poor", "bad", "terrible"],
    }
    for name, documents in sets.items():
        index, right = pm.build(documents.select("id", "text")), []
        gold = test if name == "imdb test" else documents
        for options in ({}, seeds, {"method": "turney"}):
            judged = index.sentiment(**options).join(gold, "id")
            right.append(((judged["score"] > 0) == (judged["label"] == "pos")).mean())
        print("{}: default {:.1%}, 3 + 3 seeds {:.1%}, Turney {:.1%}".format(name, *right))
    index = pm.build(reviews, text="text")
    vader = SentimentIntensityAnalyzer()
    ours = min(seconds(lambda: pm.open(index.path).sentiment()) for _ in range(3))
    theirs = 20 * seconds(list, map(vader.polarity_scores, reviews["text"].gather_every(20)))
    print(f"all reviews: {ours:.2f} s, VADER {theirs:.0f} s (from one in 20): {theirs / ours:.0f}x")


def names(data, tools):
    score = runpy.run_path(f"{tools}/score_entities.py")["score"]
    gold = table(data, "ner_crossner").filter(split="test")
    index = pm.build(gold.select("id", "text"))
    for method in ("default", "pmi", "scp"):
        spans = defaultdict(list)
        for one, *span in (
            index.names(method=method, spans=True).select("id", "start", "end").rows()
        ):
            spans[one].append(span)
        scores = score(gold.to_dicts(), spans)
        print(f"{method}: F1 {scores['all']['f1']:.3f}, complex {scores['complex']['f1']:.3f}")
    index = pm.build(table(data, "imdb"), text="text")
    for spans in (False, True):
        taken = min(seconds(pm.open(index.path).names, spans=spans) for _ in range(3))
        print(f"imdb, spans={spans}: {index.info()['words'] / taken / 1e6:.1f}M words/s")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    for part in (search, sentiment, names):
        if sys.argv[3:] in ([], [part.__name__]):
            part(*sys.argv[1:3])
