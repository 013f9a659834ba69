"""Keywords beside YAKE: F1@10 on test splits, and words per second.

python benchmarks/keywords.py DATA TOOLS [shipped|trained|speed]

DATA holds the corpora as .jsonl.zst, and TOOLS the scorer score_keywords.py.
"""

import logging
import runpy
import sys

import numpy as np
import polars as pl
import yake
from judging import table
from main_job import seconds

import phrasemine as pm

SETS = ("inspec", "semeval2010", "kpcrowd", "semeval2017", "wikinews_fr")


def documents(data, name, split):
    return table(data, f"kp_{name}").filter(split=split)


def unlabelled(rows):
    return rows.select(pl.selectors.by_name("id", "title", "text", require_all=False))


def whole_texts(rows):
    return [f"{row.get('title') or ''}\n\n{row['text']}" for row in rows.to_dicts()]


def f1(tools, rows, found):
    scorer = runpy.run_path(f"{tools}/score_keywords.py")
    if isinstance(found, pl.DataFrame):
        found = dict(found.group_by("id").agg("phrase").rows())
    golds = {row["id"]: scorer["present_gold"](row) for row in rows.to_dicts()}
    return scorer["score"](golds, found)["F1@10"]


def shipped(data, tools):
    figures = []
    for name in SETS:
        rows = documents(data, name, "test")
        peer = yake.KeywordExtractor(lan="fr" if name.endswith("fr") else "en", top=10)
        theirs = (
            [phrase for phrase, _ in peer.extract_keywords(text)] for text in whole_texts(rows)
        )
        figures.append(
            (
                f1(tools, rows, pm.keywords(unlabelled(rows))),
                f1(tools, rows, dict(zip(rows["id"], theirs, strict=True))),
            )
        )
        print("{}: {:.1f}, YAKE {:.1f}".format(name, *figures[-1]))
    print("mean of the first four: {:.1f}, YAKE {:.1f}".format(*np.mean(figures[:4], axis=0)))


def trained(data, tools):
    ways = [{"method": method} for method in ("trees", "logistic", "kea", "tfidf")]
    ways += [{"method": "logistic", "instances": how} for how in ("separate", "words")]
    for name in SETS[:3]:
        examples, rows = documents(data, name, "train"), documents(data, name, "test")
        for way in ways:
            is_baseline = way["method"] in ("kea", "tfidf")  # they need true document counts
            shared = {"index": pm.build(unlabelled(examples), min_docs=1) if is_baseline else None}
            model = pm.train(examples, keywords="keyphrases", **way, **shared)
            print(
                f"{name}, {', '.join(way.values())}: "
                f"{f1(tools, rows, pm.keywords(unlabelled(rows), model=model, **shared)):.1f}"
            )


def speed(data, tools):
    peer = yake.KeywordExtractor(top=10)
    lone = " ".join(documents(data, "semeval2010", "test")["text"][0].split()[:500])
    batches = {name: whole_texts(documents(data, name, "test")) for name in SETS[:4]}
    for name, texts in (batches | {"one call": [lone]}).items():
        jobs = (
            lambda some: pm.keywords(texts=some),
            lambda some: list(map(peer.extract_keywords, some)),
        )
        runs = [[seconds(job, texts) for job in jobs] for _ in range(3 if len(texts) > 1 else 20)]
        ours, theirs = sum(len(text.split()) for text in texts) / np.min(runs, axis=0) / 1e3
        print(f"{name}: {ours:.0f}k words/s, YAKE {theirs:.0f}k: {ours / theirs:.1f}x")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    for part in (shipped, trained, speed):
        if sys.argv[3:] in ([], [part.__name__]):
            part(*sys.argv[1:3])
