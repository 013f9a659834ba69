"""Memory, growth and updates.

    python benchmarks/large.py memory CORPUS SIZE    a build under --memory beside the default
    python benchmarks/large.py growth SMALL LARGE    time for a word, and for 500 documents
    python benchmarks/large.py once CORPUS SIZE OUT  one build, then a cold and a warm query
    python benchmarks/large.py add CORPUS            adding the last 1% beside building
    python benchmarks/large.py moved CORPUS          the bytes that a cluster writes for each word

`growth` and `once` take collections from synthetic.py. Linux only.
"""

import logging
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
from main_job import seconds

import phrasemine as pm

COMMAND = [sys.executable, "-m", "phrasemine"]
SETTINGS = {"text": "text", "min_docs": 10, "force": True, "progress": False}


def build(corpus, out, memory=None):
    """The command's seconds, and its peak of anonymous memory, sampled every 5 ms."""
    flags = ["--text", "text", "--min-docs", "10", "--force", *["--memory", memory] * bool(memory)]
    began, peak = time.perf_counter(), 0
    with subprocess.Popen(
        [*COMMAND, "index", corpus, "-o", out, *flags], stderr=subprocess.PIPE
    ) as process:
        while process.poll() is None:
            found = re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak = max(peak, int(found[1]) * 1024 if found else 0)
            time.sleep(0.005)
        assert process.returncode == 0, process.stderr.read()
    return time.perf_counter() - began, peak


def slices(index, size=500, count=7):
    """One-word queries with about so many documents."""
    snapshot = index._snapshot
    words = snapshot.trie.of_term
    distances = np.where(words >= 0, np.abs(snapshot.trie.docs[words].astype(int) - size), np.inf)
    return [
        snapshot.vocabulary.terms[term] for term in np.argsort(distances, kind="stable")[:count]
    ]


def milliseconds(index, **options):
    runs = [[seconds(index.top, word, **options) for word in slices(index)] for _ in range(9)]
    return np.median(np.min(runs, axis=0)) * 1e3


def memory(scratch, corpus, size):
    runs = [
        [build(corpus, scratch / str(limit), limit) for limit in (None, size)] for _ in range(3)
    ]
    (usual, bounded), (usual_peak, peak) = np.min(runs, axis=0)[:, 0], np.max(runs, axis=0)[:, 1]
    print(f"default: {usual:.2f} s, {usual_peak / 1e6:.0f} MB")
    print(f"--memory {size}: {bounded:.2f} s ({bounded / usual:.2f}x), {peak / 1e6:.0f} MB")
    one, other = (pm.open(scratch / str(limit)) for limit in (None, size))
    same = [one.top(word).equals(other.top(word)) for word in slices(one)]
    same.append(all(map(np.array_equal, one._snapshot.trie, other._snapshot.trie, strict=False)))
    print(f"the same dictionary and lists: {all(same)}")


def growth(scratch, *corpora):
    figures = []
    for corpus in corpora:
        taken = min(seconds(pm.build, corpus, scratch, **SETTINGS) for _ in range(3))
        index = pm.open(scratch)
        info = index.info()
        raw = milliseconds(index, raw=True, k=100)
        default = milliseconds(index)
        figures.append((taken / info["words"] * 1e9, raw, default))
        print(
            f"{info['words']:,} words, {info['terms']:,} terms, {info['phrases']:,} phrases: ",
            end="",
        )
        print(
            "{:.0f} ns a word; 500 documents raw {:.2f} ms, default {:.2f} ms".format(*figures[-1])
        )
    print("ratios: build {:.2f}, raw {:.2f}, default {:.2f}".format(*np.divide(*figures[::-1])))


def cold_query(out, word):
    """The command's seconds, after the index has been dropped from the page cache."""
    for path in Path(out).iterdir():
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    command = [*COMMAND, "top", out, word, "--raw", "-k", "100"]
    return [seconds(subprocess.run, command, check=True, capture_output=True) for _ in range(2)]


def once(scratch, corpus, size, out):
    if corpus != "-":
        taken, peak = build(corpus, out, size)
        print(f"build: {taken:.0f} s, {peak / 1e9:.2f} GB")
    print(
        {name: pm.open(out).info()[name] for name in ("docs", "words", "terms", "phrases", "bytes")}
    )
    cold, again = cold_query(out, slices(pm.open(out))[0])
    print(f"the command: {cold:.1f} s cold, {again:.1f} s again")
    index = pm.open(out)
    raw = milliseconds(index, raw=True, k=100)
    default = milliseconds(index)
    print(f"warm: raw {raw:.1f} ms, default {default:.1f} ms")


def add(scratch, corpus):
    table = pl.read_ndjson(corpus, infer_schema_length=None)
    old, new = table[: -len(table) // 100], table[-len(table) // 100 :]
    runs = []
    for _ in range(5):
        whole = seconds(pm.build, corpus, scratch / "whole", **SETTINGS)
        runs.append(
            (whole, seconds(pm.build(old, scratch / "part", **SETTINGS).add, new, progress=False))
        )
    print("build {:.2f} s, add {:.2f} s".format(*np.min(runs, axis=0)))


def moved(scratch, corpus):
    from distributed import Client

    sizes = {}

    def look(stage, done):
        sizes.update({path.name: path.stat().st_size for path in scratch.glob("*-*") if done == 1})

    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with Client(**options) as client:
        words = pm.build(corpus, scratch, executor=client, **SETTINGS | {"progress": look}).info()[
            "words"
        ]
        taken = seconds(pm.build, corpus, scratch, executor=client, **SETTINGS)
    kinds = Counter()
    for name, size in sizes.items():
        kinds[re.sub(r"^\w+-|-\d+", "", name)] += size / words
    print({kind: round(size, 1) for kind, size in kinds.most_common() if size >= 0.05})
    print(
        f"{kinds.total():.0f} bytes written and {2 * taken / words * 1e9:.0f} core-ns for each word"
    )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    jobs = {job.__name__: job for job in (memory, growth, once, add, moved)}
    with tempfile.TemporaryDirectory() as folder:
        jobs[sys.argv[1]](Path(folder), *sys.argv[2:])
