"""How good, how honest and how fast `themes` is.

python benchmarks/themes.py DATA TOOLS [quality | honesty | speed | bertopic]

DATA holds the corpora as .jsonl.zst, and TOOLS score_themes.py. The last part needs bertopic.
"""

import logging
import sys
import time
from pathlib import Path

import numpy as np
import polars as pl

import phrasemine as pm

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"


def read(data, name):
    return pl.read_ndjson(data / f"{name}.jsonl.zst", infer_schema_length=None)


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def quality(data):
    from score_themes import ROWS, score, trials

    scores = []
    for documents, hidden in trials(read(data, "banking77").to_dicts()):
        index = pm.build(documents, text="text")
        queries = index.themes("lot:in", k=ROWS)["query"]
        rows = [index.export(f"lot:in ({query})")["id"] for query in queries]
        scores.append(score(rows, [set(map(str, gold)) for gold in hidden]))
    print(f"score_themes on banking77: {np.mean(scores):.3f}")


def excess(index, queries):
    sides = [(side, index.count(side)) for side in ("label:neg", "label:pos")]
    shares = [sum(index.count(query, within=side) for query in queries) / n for side, n in sides]
    return shares[0] - shares[1]


def honesty(data):
    hotels = read(data, "reviews_hotels")
    kept = []
    for seed in range(3):
        shuffled = hotels.sample(fraction=1, shuffle=True, seed=seed)
        first, second = (pm.build(half, text="text") for half in (shuffled[::2], shuffled[1::2]))
        queries = first.themes("label:neg")["query"]
        kept.append(f"{excess(second, queries) / excess(first, queries):.0%}")
    print("excess kept on the other half of reviews_hotels:", *kept)
    index = pm.build(hotels, text="text")
    dice = np.random.default_rng(0)
    tables = [index.themes(dice.random(len(index)) < share) for share in (0.05, 0.2, 0.5) * 3]
    sure = [table["evidence"].is_in(["good", "strong"]).sum() for table in tables]
    print("good or strong rows of random slices:", *sure)


def some_reviews(data):
    return read(data, "imdb").filter(pl.col("label").is_in(["neg", "pos"])).sample(2000, seed=0)


def speed(data):
    jobs = {
        "reviews_hotels": read(data, "reviews_hotels"),
        "2,000 reviews of imdb": some_reviews(data),
        "imdb": data / "imdb.jsonl.zst",
    }
    for name, source in jobs.items():
        index = pm.build(source, text="text")
        times = [timed(lambda index=index: index.themes("label:neg")) for _ in range(4)]
        print(f"{name}, label:neg: first {times[0]:.2f} s, then {np.median(times[1:]):.2f} s")


def bertopic(data):
    """Both start from the texts, with their models loaded and their code compiled."""
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer

    texts = read(data, "reviews_hotels")["text"].to_list()
    model = SentenceTransformer(TEACHER)
    BERTopic(embedding_model=model).fit(texts[:100])
    pm.build(texts=texts[:100]).themes()
    theirs = timed(lambda: BERTopic(embedding_model=model).fit(texts))
    ours = timed(lambda: pm.build(texts=texts).themes())
    print(f"reviews_hotels: {ours:.2f} s, BERTopic {theirs:.1f} s: {theirs / ours:.0f}x")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.path.append(sys.argv[2])
    for part in sys.argv[3:] or ["quality", "honesty", "speed"]:
        {one.__name__: one for one in (quality, honesty, speed, bertopic)}[part](Path(sys.argv[1]))
