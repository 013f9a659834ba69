"""Build and query one collection beside the peers, alternating, best of five.

    python benchmarks/main_job.py CORPUS.jsonl.zst [--peers FILE] [--only build|query|command]

Slices are one-word queries whose numbers of documents are nearest to each size.
"""

import argparse
import logging
import multiprocessing
import resource
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import phrasemine as pm

ROUNDS, MIN_DOCS, WORDS_PER_SIZE = 5, 10, 7


def seconds(job, *arguments, **options):
    began = time.perf_counter()
    job(*arguments, **options)
    return time.perf_counter() - began


def our_build(corpus, folder):
    options = {"text": "text", "min_docs": MIN_DOCS, "force": True, "progress": False}
    return pm.build(corpus, folder / "index", **options)


def one_build(who, corpus, folder, peers):
    """Seconds and peak bytes, in a fresh process with its code loaded."""
    if who == "phrasemine":
        pm.build(texts=["load the kernels"] * 2, progress=False)
        taken = seconds(our_build, corpus, folder)
    else:
        taken = seconds(runpy.run_path(peers)["polars_build"], corpus, folder, MIN_DOCS)
    return taken, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def compare_builds(corpus, folder, peers):
    runs = {"phrasemine": [], "polars": []}
    for _ in range(ROUNDS):
        for who, results in runs.items():
            with multiprocessing.get_context("spawn").Pool(1) as fresh:
                results.append(fresh.apply(one_build, (who, corpus, folder, peers)))
    (ours, our_peak), (theirs, their_peak) = (np.min(results, axis=0) for results in runs.values())
    print(f"build: {ours:.2f} s, Polars {theirs:.2f} s: {theirs / ours:.1f}x")
    print(f"peak memory: {our_peak / 1e6:.0f} MB, Polars {their_peak / 1e6:.0f} MB: ", end="")
    print(f"{our_peak / their_peak:.2f}")
    text = pl.scan_ndjson(corpus).select(pl.col("text").str.len_bytes().sum()).collect().item()
    size = pm.open(folder / "index").info()["bytes"]
    print(f"index: {size / 1e6:.0f} MB, text {text / 1e6:.0f} MB: {size / text:.2f}")


def word_slices(index, corpus, sizes):
    """For each size, some (query, document numbers)."""
    ids = pl.scan_ndjson(corpus).select(pl.col("id").cast(pl.String)).collect()["id"]
    phrases = index.top("*", raw=True, score="frequency", k=10**7)
    words = phrases.filter(pl.col("phrase").str.contains("^[a-z]+$"))
    for size in sizes:
        nearest = words.sort((pl.col("docs") - size).abs(), "phrase")["phrase"][:WORDS_PER_SIZE]
        holders = [index.context(word, words=0)["id"].implode() for word in nearest]
        docs = [ids.is_in(held).arg_true().to_numpy() for held in holders]
        yield list(zip(nearest, docs, strict=True))


def compare_queries(corpus, folder, peers):
    index = pm.open(folder / "index")
    peer_code = runpy.run_path(peers)
    peer = peer_code["ScipyTop"](peer_code["polars_build"](corpus, folder, MIN_DOCS), len(index))
    jobs = {
        "scipy": lambda query, docs: peer.top(docs, 100),
        "raw": lambda query, docs: index.top(query, raw=True, k=100),
        "default": lambda query, docs: index.top(query),
    }
    sizes, ratios = (50, 500, 5000, len(index) // 4), []
    for size, slices in zip(sizes, word_slices(index, corpus, sizes), strict=True):
        runs = [
            [[seconds(job, *one) for job in jobs.values()] for one in slices] for _ in range(ROUNDS)
        ]
        theirs, raw, default = np.median(np.min(runs, axis=0), axis=0) * 1e3
        ratios.append((theirs / raw, theirs / default))
        print(
            f"top of {size} documents: SciPy {theirs:.2f} ms, raw {raw:.2f} ms "
            f"({theirs / raw:.1f}x), default {default:.2f} ms ({theirs / default:.1f}x)"
        )
    raw, default = map(statistics.geometric_mean, zip(*ratios[1:], strict=True))
    print(f"geometric mean from 500 up: raw {raw:.1f}x, default {default:.1f}x")


def time_commands(corpus, folder, peers):
    top = ["top", str(folder / "index"), "world"]
    build = ["index", corpus, "-o", str(folder / "index"), "--force", "--min-docs", str(MIN_DOCS)]
    for name, arguments in {
        "--help": ["--help"],
        "top --raw": [*top, "--raw", "-k", "100"],
        "top": top,
        "index": [*build, "--text", "text"],
    }.items():
        command = [sys.executable, "-m", "phrasemine", *arguments]
        runs = [
            seconds(subprocess.run, command, check=True, capture_output=True) for _ in range(ROUNDS)
        ]
        print(f"phrasemine {name}: {min(runs):.2f} s")


if __name__ == "__main__":
    parts = {"build": compare_builds, "query": compare_queries, "command": time_commands}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--peers", default=str(Path(__file__).with_name("peers.py")))
    parser.add_argument("--only", choices=parts)
    logging.disable(logging.WARNING)
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if chosen.only in ("query", "command"):
            our_build(chosen.corpus, Path(scratch))
        for part in [parts[chosen.only]] if chosen.only else parts.values():
            part(chosen.corpus, Path(scratch), chosen.peers)
