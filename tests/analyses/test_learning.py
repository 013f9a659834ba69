import math
import pickle
import random
from collections import Counter

import numpy as np
import oracle
import polars as pl
import pytest
from hypothesis import given
from sklearn import metrics, naive_bayes
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import phrasemine as pm
from phrasemine.analyses.classes.training import METHODS
from phrasemine.stats.metrics import tied_break_even

TOPICS = {
    "sea": "sailing boat, harbour, anchor, waves, captain, salt water",
    "farm": "barn door, tractor, harvest, cattle, wheat field, plough",
    "sky": "jet engine, runway, pilot, clouds, altitude, cabin crew",
}
SPLITS = {"label": "topic", "train": "split:train", "apply": "split:test"}


def records(count=120, strays=0):
    rng, noise = random.Random(0), oracle.made_up_words(40)
    for number in range(count):
        topic, other = rng.sample(sorted(TOPICS), 2)
        own = [topic, other] if number % 4 == 0 else [topic]
        words = [
            *rng.sample(TOPICS[topic].split(", "), 3),
            *rng.sample(noise, 4),
            *rng.sample(TOPICS[other].split(", "), strays),
        ]
        yield {
            "id": f"d{number}",
            "text": ", ".join(words),
            "topic": topic,
            "tags": own,
            "split": "test" if number % 3 == 0 else "train",
            "both": ", ".join(
                word for one in own for word in rng.sample(TOPICS[one].split(", "), 4)
            ),
        }


@pytest.fixture(scope="module")
def index():
    return pm.build(records(), text="text")


def cells(values, features):
    return [
        {
            features[column]: value
            for column, value in zip(row.indices.tolist(), row.data.tolist(), strict=True)
        }
        for row in (values[[n]] for n in range(values.shape[0]))
    ]


@given(oracle.collections)
def test_a_matrix_equals_a_plain_count(collection):
    texts = [row["text"] for row in collection]
    held = oracle.doc_counts(texts, 3)
    built = pm.build(collection, text="text", min_docs=2)
    expected = [{p: n for p, n in oracle.uses(text, 3).items() if held[p] >= 2} for text in texts]
    values, ids, features = built.matrix(max_words=3, min_docs=2)
    assert (cells(values, features), ids.to_list()) == (expected, [row["id"] for row in collection])
    weighted = built.matrix(weight="tfidf", max_words=3, min_docs=2).values
    assert weighted.sum() == pytest.approx(
        sum(n * math.log(len(texts) / held[p]) for row in expected for p, n in row.items()),
        rel=1e-4,
    )
    if any(expected):
        vectorizer = pm.PhraseVectorizer(max_words=3, min_docs=2)
        assert (
            cells(vectorizer.fit_transform(texts), vectorizer.get_feature_names_out()) == expected
        )
        assert (
            cells(vectorizer.transform(texts[::-1]), vectorizer.get_feature_names_out())
            == expected[::-1]
        )


def test_stems_and_stop_words():
    values, _, features = pm.build(texts=["the engines of the engine"]).matrix(
        stems=True, function_words=False, weight="binary"
    )
    assert cells(values, features) == [{"engine": 1}]
    vectorizer = pm.PhraseVectorizer(min_docs=1, max_words=1, stems=True).fit(["engine"])
    assert vectorizer.transform(["Engines, engine", None]).toarray().tolist() == [[2], [0]]


@pytest.mark.parametrize("method", ["auto", *METHODS])
def test_each_method_learns_and_its_model_carries_over(index, method, tmp_path):
    table = index.classify(**SPLITS, method=method, save_model=tmp_path / "m")
    assert (table["label"] == table["actual"]).mean() >= 0.9
    again = pm.predict(index.export("split:test").drop("topic"), model=tmp_path / "m")
    assert again.select("id", "label").equals(table.select("id", "label"))
    assert again["score"].to_list() == pytest.approx(table["score"].to_list(), abs=1e-4)
    row = pm.predict(texts=["The pilot left the runway."], model=tmp_path / "m").row(0, named=True)
    assert (row["label"], set(row["phrases"])) == ("sky", {"pilot", "runway"})
    several = pm.build(records(), text="both").classify(
        **SPLITS | {"label": "tags"}, method=method, table="scores"
    )
    assert several["f"][0] >= 0.85


def test_scores_agree_with_scikit_learn():
    noisy = pm.build(records(200, strays=2), text="text")
    train, test = (
        noisy.matrix(stems=True).values[(noisy.export()["split"] == split).to_numpy()]
        for split in ("train", "test")
    )
    labels = noisy.export("split:train")["topic"]
    for method, theirs in (
        ("nb", naive_bayes.MultinomialNB()),
        ("bernoulli", naive_bayes.BernoulliNB()),
    ):
        table = noisy.classify(**SPLITS, method=method)
        assert table["score"].to_numpy() == pytest.approx(
            theirs.fit(train, labels).predict_joint_log_proba(test).max(axis=1), rel=1e-4
        )
    scores, confusion = (
        noisy.classify(**SPLITS, method="bernoulli", table=name) for name in ("scores", "confusion")
    )
    expected = metrics.precision_recall_fscore_support(
        table["actual"], table["label"], average=None
    )
    assert (
        pytest.approx(np.array(expected))
        == scores[2:].select("precision", "recall", "f", "docs").to_numpy().T
    )
    assert scores["f"][0] == pytest.approx((table["label"] == table["actual"]).mean()) != 1
    assert {row[:2]: row[2] for row in confusion.rows()} == Counter(
        table.select("actual", "label").rows()
    )


def test_applied_labels_and_order_play_no_part(index):
    hidden = [
        row | {"topic": None if row["split"] == "test" else row["topic"]} for row in records()
    ]
    table = index.classify(**SPLITS)
    blind = pm.build(hidden[::-1], text="text").classify(label="topic")
    assert blind.reverse().equals(table.drop("actual"))
    phrases = index.classify(**SPLITS, table="phrases", k=3)
    assert all(
        phrase in TOPICS[label] for label, phrase in phrases.select("label", "phrase").rows()
    )
    with pytest.raises(pm.PhrasemineError, match="mined as text"):
        index.classify(label="text")


@pytest.mark.parametrize("method", ["kmeans", "hierarchical"])
def test_clusters_find_and_name_the_topics(index, method):
    table = index.cluster(method=method, assignments=True)
    assert metrics.adjusted_rand_score(table["cluster"], index.export()["topic"]) > 0.9
    assert table.equals(
        pm.build(list(records())[::-1], text="text")
        .cluster(method=method, assignments=True)
        .reverse()
    )
    report = index.report("cluster", clusters=3, method=method)
    for phrases, typical in report.table.select("phrases", "typical").rows():
        assert phrases and set(phrases) <= set(
            TOPICS[index.export(typical)["topic"][0]].split(", ")
        )
    assert len(report.figure.data) == (3 if method == "kmeans" else 2)


def test_a_costly_method_is_refused_at_once(index, monkeypatch):
    monkeypatch.setattr("phrasemine.analyses.clusters.grouping.MOST_FOR_HIERARCHY", 50)
    monkeypatch.setattr("phrasemine.vectors.learners.MOST_FOR_KERNEL", 50)
    for job in (
        lambda: index.cluster(method="hierarchical"),
        lambda: index.classify(**SPLITS, method="kernel-svm"),
    ):
        with pytest.raises(pm.PhrasemineError, match="would need"):
            job()


def test_results_become_fields(run, tmp_path):
    pm.build(records(), path := tmp_path / "a.pm", text="text")
    assert run("cluster", path, "--clusters", 3, "--save", "cluster")[0] == 0
    assert (
        run(
            "classify",
            path,
            "--label",
            "topic",
            "--apply",
            "split:test",
            "--save",
            "guess",
            "-o",
            tmp_path / "r.html",
        )[0]
        == 0
    )
    assert (
        run("sentiment", path, "--positive", "harbour", "--negative", "tractor", "--save", "mood")[
            0
        ]
        == 0
    )
    saved = pm.open(path)
    assert (saved.count("guess:*"), saved.count("mood:*"), saved.count("cluster:[1 TO 3]")) == (
        40,
        120,
        120,
    )
    assert saved.top("cluster:1")["phrase"][0] in ", ".join(TOPICS.values())
    assert saved.export()["cluster"].equals(saved.cluster(clusters=3, assignments=True)["cluster"])
    assert "--force" in run("cluster", path, "--save", "Topic")[2]
    assert saved.add(texts=["more"]) == 1 and saved.check()
    assert saved.export().drop("cluster", "guess", "mood")[:120].equals(pl.DataFrame(records()))


def test_the_vectorizer_in_a_grid_search_and_as_a_rewriter(index):
    rows = index.export()
    pipeline = make_pipeline(pm.PhraseVectorizer(), LogisticRegression())
    search = GridSearchCV(pipeline, {"phrasevectorizer__max_words": [1, 2]}, cv=2).fit(
        rows["text"].to_list(), rows["topic"].to_list()
    )
    assert pickle.loads(pickle.dumps(search)).predict(["a jet engine"]).tolist() == ["sky"]
    rewriter = pm.PhraseVectorizer(output="text").fit(rows["text"])
    assert rewriter.transform(["\u00c9, a Jet  Engine; jet, engine", "", "salt water"]) == [
        "\u00c9, a Jet_Engine; jet, engine",
        "",
        "salt_water",
    ]


def test_labels_as_people_write_them_and_copies(tmp_path):
    clean = pm.build(records(), text="both").classify(label="tags", table="scores")
    messy = [
        row | {"tags": "; ".join(row["tags"]).upper() if n % 7 == 0 else "|".join(row["tags"])}
        for n, row in enumerate(records())
    ]
    assert pm.build(messy, text="both").classify(label="tags", table="scores").equals(clean)
    rng = random.Random(0)
    chance = pm.build([{"text": row["text"], "side": rng.choice("ab")} for row in records(300)] * 2)
    assert chance.classify(label="side", table="scores")["f"][0] < 0.7
    with pytest.raises(pm.PhrasemineError, match="your own labels"):
        chance.classify(label="side", save="Side", force=True)
    vectorizer = pm.PhraseVectorizer(min_docs=1, stems=True, function_words=False).fit(
        ["wills", "it will"]
    )
    assert vectorizer.transform(["it will"]).nnz == 0


def test_break_even_shares_ties():
    truth = np.array([True, True, False, False])
    assert tied_break_even(truth, np.array([2, 1, 1, 1])) == pytest.approx((1 + 1 / 3) / 2)
    assert tied_break_even(truth, np.full(4, -np.inf)) == 0


def test_predict_checks_the_field_of_ids(tmp_path):
    pm.build(records(), text="text").classify(**SPLITS, save_model=tmp_path / "m")
    rows = [{"key": "doc-2", "text": "anchor"}, {"key": None, "text": "runway"}]
    table = pm.predict(rows, model=tmp_path / "m", id="key")
    assert table.select("id", "label").rows() == [("doc-2", "sea"), ("doc-4", "sky")]
    with pytest.raises(pm.PhrasemineError, match="kye"):
        pm.predict(rows, model=tmp_path / "m", id="kye")


def test_documents_are_labelled_even_if_they_all_repeat_the_training_texts():
    rows = [{"text": "great lovely stay", "label": "p"}, {"text": "awful dirty room", "label": "n"}]
    assert pm.build(rows * 30).classify(label="label")["label"].to_list() == ["p", "n"] * 30


def test_a_document_with_no_known_word_gets_no_label():
    rows = [{"text": "lovely", "label": "p"}, {"text": "dirty", "label": "n"}]
    index = pm.build([*rows * 5, {"text": ""}, {"text": "dirty"}, {"text": "zebra"}])
    assert index.classify(label="label", meaning="none")["label"].to_list() == [None, "n", None]
