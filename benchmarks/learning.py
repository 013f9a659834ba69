"""Classes, clusters and the vectorizer beside scikit-learn's usual pipelines.

python benchmarks/learning.py DATA [classes|methods|examples|clusters|short|vectorizer]
"""

import itertools
import logging
import sys
import time

import numpy as np
import polars as pl
from judging import table
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

import phrasemine as pm
from phrasemine.analyses.classes.training import METHODS

SPLITS = {"train": "split:train", "apply": "split:test", "table": "scores"}


def timed(job, *arguments, **options):
    began = time.perf_counter()
    return job(*arguments, **options), time.perf_counter() - began


def tasks(data):
    """Reuters' 90 topics are those with both a training and a test document."""
    news = table(data, "reuters21578")
    both = set.intersection(
        *(
            set(news.filter(split=split)["topics"].explode().drop_nulls())
            for split in ("train", "test")
        )
    )
    topics = pl.col("topics").list.set_intersection(list(both))
    news = news.select("id", "title", "text", "split", label=topics).filter(
        pl.col("label").list.len() > 0
    )
    return {"20ng": table(data, "20ng"), "imdb": table(data, "imdb"), "reuters": news}


def usual_pipeline(data):
    """NB-SVM on phrases of up to three words, which is as accurate as ours."""
    reviews = table(data, "imdb")
    train, test = (reviews.filter(split=split) for split in ("train", "test"))
    vectorizer = CountVectorizer(ngram_range=(1, 3), min_df=3, binary=True)
    labels = (train["label"] == "pos").to_numpy()
    counts = vectorizer.fit_transform(train["text"])
    above, below = (counts[side].sum(axis=0).A1 + 1 for side in (labels, ~labels))
    ratios = np.log(above / above.sum() / below * below.sum())
    model = LinearSVC().fit(normalize(counts).multiply(ratios).tocsr(), labels)
    given = model.predict(normalize(vectorizer.transform(test["text"])).multiply(ratios).tocsr())
    return (given == (test["label"] == "pos").to_numpy()).mean()


def classes(data):
    for name, rows in tasks(data).items():
        print(f"{name}: {pm.build(rows).classify(label='label', **SPLITS)['f'][0]:.1%}")
    jobs = (
        lambda: pm.build(f"{data}/imdb.jsonl.zst").classify(label="label", **SPLITS)["f"][0],
        lambda: usual_pipeline(data),
    )
    (_, ours), (accuracy, theirs) = np.min([[timed(job) for job in jobs] for _ in range(2)], axis=0)
    print(
        f"imdb from the file: {ours:.1f} s, scikit-learn {theirs:.1f} s ({accuracy:.1%}): "
        f"{theirs / ours:.1f}x"
    )


def methods(data):
    for name, rows in tasks(data).items():
        index = pm.build(rows)
        for method in [one for one in METHODS if (name, one) != ("imdb", "kernel-svm")]:
            scores, taken = timed(index.classify, label="label", method=method, **SPLITS)
            print(f"{name}, {method}: {scores['f'][0]:.1%} in {taken:.1f} s")


def examples(data):
    """From five examples a class, drawn five times."""
    for name in ("banking77", "20ng"):
        rows = table(data, name)
        index = pm.build(rows)
        pool = rows.filter(split="train")
        draws = [
            pool.sample(fraction=1, shuffle=True, seed=seed).group_by("label").head(5)["id"]
            for seed in range(5)
        ]
        for meaning in ("builtin", "none"):
            options = SPLITS | {"label": "label", "meaning": meaning}
            scores = [index.classify(**options | {"train": ids})["f"][0] for ids in draws]
            print(f"{name}, five examples a class, meaning {meaning}: {np.mean(scores):.1%}")


def short(data):
    questions = table(data, "banking77")
    for name, rows in (("all", questions), ("test", questions.filter(split="test"))):
        _cluster_questions(f"banking77 {name}", rows)


def _cluster_questions(name, questions):
    index = pm.build(questions.select("text"))
    for meaning, size in itertools.product(("builtin", "none"), (77, None)):
        found, taken = timed(index.cluster, clusters=size, meaning=meaning, assignments=True)
        labels = found["cluster"].fill_null(0)
        quality = normalized_mutual_info_score(questions["label"], labels)
        largest = labels.unique_counts().max() / len(labels)
        print(
            f"{name}, meaning {meaning}, {labels.max()} clusters: NMI {quality:.3f}, "
            f"the largest {largest:.1%}, in {taken:.1f} s"
        )


def clusters(data):
    posts = table(data, "20ng")
    texts = (posts["title"].fill_null("") + "\n" + posts["text"]).to_list()

    def ours(seed):
        return (
            pm.build(posts.select("title", "text"))
            .cluster(clusters=20, seed=seed, assignments=True)["cluster"]
            .fill_null(0)
        )

    def theirs(seed):
        vectors = TfidfVectorizer(
            sublinear_tf=True, stop_words="english", min_df=5, max_df=0.5
        ).fit_transform(texts)
        return KMeans(20, random_state=seed).fit_predict(vectors)

    runs = [[timed(job, seed) for job in (ours, theirs)] for seed in range(5)]
    for name, own in zip(
        ("phrasemine, indexing included", "TF-IDF and k-means"),
        zip(*runs, strict=True),
        strict=True,
    ):
        quality = np.mean(
            [normalized_mutual_info_score(posts["label"], labels) for labels, _ in own]
        )
        print(f"{name}: NMI {quality:.3f} in {np.median([taken for _, taken in own]):.1f} s")


def vectorizer(data):
    texts = table(data, "20ng")["text"].to_list()
    both = (pm.PhraseVectorizer(), CountVectorizer(ngram_range=(1, 5), min_df=5))
    ours, theirs = np.min(
        [[timed(one.fit_transform, texts)[1] for one in both] for _ in range(3)], axis=0
    )
    print(f"fit_transform: {ours:.2f} s, CountVectorizer {theirs:.1f} s: {theirs / ours:.0f}x")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for part in (classes, methods, examples, clusters, short, vectorizer):
        if sys.argv[2:] in ([], [part.__name__]):
            part(sys.argv[1])
