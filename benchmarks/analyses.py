"""Time groups and trends on one collection, or keyphrases beside gensim's Phrases.

python benchmarks/analyses.py groups CORPUS.jsonl.zst BY OVER
python benchmarks/analyses.py keyphrases CORPUS.jsonl.zst
"""

import logging
import re
import subprocess
import sys

import polars as pl
from main_job import seconds
from older_peers import peer_seconds

import phrasemine as pm


def groups(corpus, by, over):
    index = pm.build(corpus, text="text", progress=False)
    jobs = {
        ("top", "*", "--by", by): lambda: index.top("*", by=by),
        ("trends", "--over", over): lambda: index.trends(over=over),
    }
    for (name, *arguments), job in jobs.items():
        command = [sys.executable, "-m", "phrasemine", name, index.path, *arguments]
        inside = min(seconds(job) for _ in range(5))
        whole = min(
            seconds(subprocess.run, command, check=True, capture_output=True) for _ in range(5)
        )
        print(f"{name} {' '.join(arguments)}: {inside:.2f} s in Python, {whole:.2f} s as a command")


def keyphrases(corpus):
    sentences = []

    def split():
        texts = pl.scan_ndjson(corpus).select("text").collect()["text"]
        sentences.extend(re.findall(r"\w+", text.lower()) for text in texts)

    splitting = seconds(split)
    pm.build(texts=["load the kernels"] * 3).keyphrases()
    ours = theirs = float("inf")
    for _ in range(3):
        ours = min(
            ours, seconds(lambda: pm.build(corpus, text="text", progress=False).keyphrases())
        )
        theirs = min(theirs, peer_seconds("gensim", map(" ".join, sentences)))
    print(f"index and keyphrases: {ours:.2f} s, gensim {theirs:.1f} s: {theirs / ours:.1f}x")
    print(f"with gensim's splitting, {splitting:.1f} s: {(theirs + splitting) / ours:.1f}x")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    {"groups": groups, "keyphrases": keyphrases}[sys.argv[1]](*sys.argv[2:])
