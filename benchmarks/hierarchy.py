"""Time the hierarchy: steps, the export beside colibri-core and Polars, and `segment`.

    python benchmarks/hierarchy.py CORPUS.jsonl.zst

The peers only count the phrases of up to ten words that repeat, from text that is already split.
"""

import logging
import random
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from main_job import seconds
from older_peers import peer_seconds

import phrasemine as pm


def steps(index):
    """Random walks from the words that it offers to start from."""
    rng, taken = random.Random(0), []
    starts = index.browse(k=200).sort("count", descending=True)["phrase"]
    for phrase in starts:
        while phrase:
            taken.append(seconds(index.browse, phrase))
            phrase = rng.choice(index.browse(phrase)["phrase"].to_list() or [None])
    first = np.median([seconds(index.browse, word) for word in starts])
    print(
        f"{len(taken)} steps: median {np.median(taken) * 1e3:.1f} ms",
        f"and {first * 1e3:.1f} ms from a starting word",
    )
    print(f"{starts[0]}: {min(seconds(index.browse, starts[0]) for _ in range(5)) * 1e3:.0f} ms")


def polars_count(words):
    stream = words.to_frame("word").with_columns(phrase="word")
    total = 0
    phrase = pl.col("phrase")
    stream = stream.with_row_index("at").drop_nulls()
    for length in range(1, 11):
        if length > 1:
            joined = pl.col("at").shift(-1) == pl.col("at") + 1
            stream = stream.select(
                "at", phrase=pl.when(joined).then((phrase * 31 + phrase.shift(-1)).hash())
            )
        stream = stream.drop_nulls("phrase")
        counts = (
            stream.lazy()
            .group_by("phrase")
            .len()
            .filter(pl.col("len") > 1)
            .collect(engine="streaming")
        )
        stream = stream.filter(phrase.is_in(counts["phrase"].implode()))
        total = total + len(counts)
    return total


def export(index, texts, folder):
    runs = (
        texts.str.to_lowercase().str.extract_all(r"[\w\s'-]+").explode().str.extract_all(r"[\w']+")
    )
    ended = runs.list.eval(pl.element().hash().append(pl.lit(None, pl.UInt64))).explode()
    path = folder / "edges.csv"
    jobs = (lambda: index.browse(export=path), lambda: polars_count(ended))
    ours, polars = np.min([[seconds(job) for job in jobs] for _ in range(3)], axis=0)
    print(f"export: {jobs[0]():,} edges, {path.stat().st_size / 1e6:.0f} MB, {ours:.1f} s")
    print(f"Polars: {polars:.1f} s, {polars / ours:.1f}x", flush=True)
    tenth = runs[: len(runs) // 10].list.join(" ").drop_nulls()  # the whole takes many minutes
    print(f"colibri-core, on a tenth of the text: {peer_seconds('colibri', tenth):.1f} s")


def segments(texts):
    real = texts.filter(texts.str.len_bytes().cum_sum() < 6_000_000).str.join("\n\n")[0]
    for name, text in {
        "text": real,
        "one word": "la " * 10**5,
        "ten times that": "la " * 10**6,
    }.items():
        index = pm.build(texts=[text], progress=False)
        rate = index.info()["words"] / min(seconds(index.segment, "doc-1") for _ in range(3))
        print(f"segment, {name}: {rate / 1e6:.1f}M words a second")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    collection = pm.build(sys.argv[1], text="text", progress=False)
    documents = pl.scan_ndjson(sys.argv[1]).select("text").collect()["text"]
    steps(collection)
    segments(documents)
    with tempfile.TemporaryDirectory() as scratch:
        export(collection, documents, Path(scratch))
