import gzip
import json
import random

import numpy as np
import oracle
import polars as pl
import pytest
from hypothesis import given

import phrasemine as pm
from phrasemine.analyses.keywords import learners
from phrasemine.analyses.keywords.described import described
from phrasemine.analyses.keywords.pages import page_of, pages_of
from phrasemine.analyses.keywords.sources import ExternalData
from phrasemine.analyses.keywords.training import Training, examples_of
from phrasemine.read.documents import Schema
from phrasemine.read.files import ReadOptions

STORY = (
    "Caf\u00e9 owners \U0001f600 like the new espresso machine from Brewtek. The espresso machine "
    "heats water in seconds, and its steam wand froths milk well. Reviewers said on Monday that "
    "espresso machines from Brewtek need a water filter, and that the steam wand is loud."
)
PAGE = f"""<!doctype html><html><head><title>Brewtek espresso machine review - Daily Gadget</title>
<meta name="keywords" content="water filter"></head><body><nav><a href="/">Home page</a></nav>
<article><p>By Avery Quillfeather</p><p>{STORY}</p><p>Read more: Toaster roundup</p></article>"""


def test_keywords_are_as_written_and_do_not_repeat():
    table = pm.keywords(texts=[STORY, "", "the of"], explain=True)
    assert set(table["id"]) == {"doc-1"}
    phrases = table["phrase"].to_list()
    assert {"espresso machine", "Brewtek", "steam wand"} <= set(phrases[:7])
    assert not {"espresso", "machine", "espresso machines", "Monday"} & set(phrases)
    assert [STORY[start:end] for start, end in table.select("start", "end").rows()] == phrases
    assert table["score"].is_sorted(descending=True) and table["score"].is_between(0, 1).all()
    assert table.filter(phrase="espresso machine")["uses"].item() == 3
    assert "+" in table["why"][0]


def test_a_page_loses_its_furniture_and_its_marks_count(run, tmp_path):
    (tmp_path / "a.html").write_text(PAGE, encoding="utf-8")
    rows = json.loads(run("keywords", tmp_path / "a.html", "-k", 50, "--format", "json")[1])
    scores = {row["phrase"]: row["score"] for row in rows}
    assert not [
        one for one in scores if {"Quillfeather", "Gadget", "Home", "Toaster"} & set(one.split())
    ]
    assert scores == dict(pm.keywords(texts=PAGE, k=50).select("phrase", "score").rows())
    plain = pm.keywords(texts=PAGE.replace('content="water filter"', ""), k=50)
    assert plain.filter(phrase="water filter")["score"].item() < scores["water filter"]


def test_each_document_is_judged_alone_in_its_own_language():
    french = "Le chat noir dort dans la cuisine, et le chat noir est avec nous pour une semaine."
    texts = [STORY, french, STORY[:120], "Short title\nand a steam wand"]
    together = pm.keywords(texts=texts).partition_by("id", include_key=False)
    assert [one.rows() for one in together] == [
        pm.keywords(texts=text).drop("id").rows() for text in texts
    ]
    assert (
        "chat noir" in together[1]["phrase"] and "la" not in " ".join(together[1]["phrase"]).split()
    )


@given(oracle.collections)
def test_candidates_and_their_counts_equal_a_plain_scan(records):
    for text in (row["text"].replace("-", " ") for row in records[:4]):
        read = described([page_of("a", {"text": text})], "en", ExternalData())
        counts = {}
        for number, use in enumerate(read.found.firsts if read else ()):
            start = read.batch.starts[read.found.starts[use]]
            end = read.batch.ends[read.found.ends[use] - 1]
            counts[" ".join(read.batch.content[start:end].decode().lower().split())] = (
                read.features.counts[number]
            )
        assert counts == oracle.uses(text)


def test_a_query_log_and_an_index(tmp_path):
    pl.DataFrame({"Query": ["Steam Wands", "milk", "tea"], "count": [9, 2, 5]}).write_csv(
        tmp_path / "q.csv"
    )
    assert set(pm.keywords(texts=STORY, queries=tmp_path / "q.csv", restrict=True)["phrase"]) == {
        "steam wand",
        "milk",
    }
    assert pm.keywords(texts=STORY, queries=tmp_path / "q.csv", most_queries=2, restrict=True)[
        "phrase"
    ].to_list() == ["steam wand"]
    read = described(
        [page_of("a", {"text": "steam wand"})],
        "en",
        ExternalData(pm.build(texts=["steam wand", "steam", "x"])._snapshot),
    )
    assert np.exp(-read.features.of_candidates["df: idf"]) == pytest.approx([2 / 4, 1 / 4, 1 / 4])


@pytest.fixture(scope="module")
def taught():
    """Each document's keyword is the pair of words that it has only once, at its end."""
    rng = random.Random(0)
    words = oracle.made_up_words(900)
    records = []
    for _ in range(80):
        keyword = " ".join(rng.sample(words[:400], 2))
        body = ", ".join(rng.choices(rng.sample(words[400:], 8), k=20))
        records.append({"text": f"{body}, {keyword}", "Keywords": f"{keyword}; not there"})
    return records


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"method": "logistic"},
        {"method": "logistic", "instances": "separate"},
        {"method": "logistic", "instances": "words"},
    ],
)
def test_a_model_learns_what_its_examples_show(taught, options, tmp_path):
    model = pm.train(taught[:60], tmp_path / "my.model", text="text", **options)
    texts = [row["text"] for row in taught[60:]]
    found = pm.keywords(texts=texts, model=tmp_path / "my.model", k=1)
    assert found.equals(pm.keywords(texts=texts, model=model, k=1))
    assert (
        sum(text.endswith(f", {one}") for text, one in zip(texts, found["phrase"], strict=True))
        >= 18
    )


def test_cross_validation(taught):
    table = pm.evaluate_keywords(taught, text="text", method="logistic", folds=2, groups=True, k=2)
    assert table.row(0)[:4] == ("logistic, combined", 1, 1, pytest.approx(2 / 3))
    assert table["model"].str.starts_with("without").sum() == 13
    assert (
        "position: first"
        not in Training("logistic", without=("position",))
        .scorer(
            examples_of(
                pages_of(taught, Schema(["text"], None, None), ReadOptions(), "keywords"),
                "en",
                ExternalData(),
            )
        )
        .names
    )
    rng = random.Random(0)
    chance = [row | {"Keywords": rng.choice(row["text"].split(", "))} for row in taught] * 2
    assert pm.evaluate_keywords(chance, text="text", method="logistic", folds=3)["top_1"][0] < 0.45
    with pytest.raises(pm.PhrasemineError, match="at least 10"):
        pm.train(taught[:3], text="text")


def test_the_stored_rules_agree_with_scikit_learn(monkeypatch):
    from sklearn.ensemble import HistGradientBoostingClassifier as Trees

    matrix = np.random.default_rng(0).normal(size=(4, 900)).astype(np.float32)
    fit = Trees.fit
    fitted = []
    monkeypatch.setattr(Trees, "fit", lambda *given: fitted.append(given[0]) or fit(*given))
    monkeypatch.setattr(learners, "LINEAR_SHARE", 0)
    rule = learners.trees(matrix, matrix[0] * matrix[1] > matrix[2], np.ones(900))
    assert rule.log_odds(matrix) == pytest.approx(fitted[0].decision_function(matrix.T), abs=1e-4)


def test_kea_is_naive_bayes_on_bins():
    matrix = np.array([[0.0] * 30 + [1.0] * 10], np.float32)
    labels = np.array([True] * 6 + [False] * 24 + [True] * 6 + [False] * 4)
    odds = learners.kea(matrix, labels, np.ones(40)).log_odds(matrix)
    assert np.exp(odds[[0, -1]]) == pytest.approx([12 / 28 * (7 / 20) / (n / 36) for n in (25, 5)])


def test_whole_names_real_fields_and_queries_in_french(run, tmp_path):
    row = {
        "pros": "A letter from Ada Lovelace.",
        "cons": "Then Lovelace left the White House, and Lovelace slept.",
    }
    table = pm.keywords([row], text=["pros", "cons"])
    assert {"Ada Lovelace", "White House"} <= set(table["phrase"]) and "Lovelace" not in table[
        "phrase"
    ]
    assert all(
        row[one["field"]][one["start"] : one["end"]] == one["phrase"]
        for one in table.rows(named=True)
    )
    french = (
        "Nous avons vu les chevaux sauvages dans la plaine, et ils sont avec nous pour une heure."
    )
    assert pm.keywords(texts=french, queries=["cheval sauvage"], restrict=True)[
        "phrase"
    ].to_list() == ["chevaux sauvages"]
    (path := tmp_path / "a.csv").write_text("text\nsome words")
    assert "left alone" in run("keywords", path, "-o", path)[2]
    assert path.read_text() == "text\nsome words"


def test_restricted_keywords_do_not_grow_into_names_that_nobody_asks_for(tmp_path):
    text = "Today we met Barack Obama. The crowd cheered as Barack Obama spoke, and Obama waved."
    (log := tmp_path / "q.txt.gz").write_bytes(gzip.compress(b"obama\nweather\n"))
    assert pm.keywords(texts=[text], queries=log, restrict=True)["phrase"].to_list() == ["Obama"]
    with pytest.raises(pm.PhrasemineError, match="no file"):
        pm.keywords(texts=[text], queries=tmp_path / "none.txt")


@pytest.mark.parametrize("name", ["title", "description", "url"])
def test_the_name_of_the_text_field_changes_no_keyword(name):
    usual = pm.keywords([{"body": STORY}], text="body").drop("field")
    assert pm.keywords([{name: STORY}], text=name).drop("field").equals(usual)


def test_text_that_opens_with_a_comment_is_no_page():
    text = f"<!-- draft -->\n{STORY}"
    table = pm.keywords(texts=[text])
    assert [text[start:end] for start, end in table.select("start", "end").rows()] == list(
        table["phrase"]
    )
    assert pm.keywords(texts=f"<!-- saved -->\n{PAGE}").equals(pm.keywords(texts=PAGE))


def test_files_are_read_as_for_an_index(tmp_path, caplog):
    (path := tmp_path / "a.dat").write_text(f'id,text\ndoc-2,"{STORY}"\n,"{STORY}"\n3,a,b\n')
    table = pm.keywords(path, read_as="csv", skip_errors=True, k=1)
    assert table["id"].to_list() == ["doc-2", "doc-4"]
    assert "Skipped 1 broken row" in caplog.text
