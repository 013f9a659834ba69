import math
from collections import Counter

import oracle
import polars as pl
import pytest
from hypothesis import given
from sklearn.metrics import average_precision_score, ndcg_score

import phrasemine as pm

NINE = ["h", "s", "u", "h s", "h u", "s u", "h s u", "h u", "s u"]
TERMS = {"h": "hardware", "s": "software", "u": "users"}


@pytest.fixture(scope="module")
def nine():
    texts = (" ".join(map(TERMS.get, letters.split())) for letters in NINE)
    return pm.build([{"id": f"A{n}", "text": text} for n, text in enumerate(texts, 1)])


def test_the_nine_documents(nine):
    assert sorted(nine.search("hardware AND software")["id"]) == ["A4", "A7"]
    assert set(nine.search("hardware OR software")["id"]) == {
        f"A{n}" for n in (1, 2, *range(4, 10))
    }
    found = nine.search("hardware and software", plain=True, rank="binary")
    assert found["id"].to_list() == ["A4", "A7", "A1", "A2", "A5", "A6", "A8", "A9"]
    assert found["score"].round(2).to_list() == [1, 0.82, 0.71, 0.71, 0.5, 0.5, 0.5, 0.5]


def slow_scores(bags, query, rank):
    held = Counter(word for bag in bags.values() for word in bag)
    n = len(bags)
    query = Counter(word for word in query if held[word])
    mean = sum(bag.total() for bag in bags.values()) / n

    def bm25(bag):
        damping = 1.5 * (0.25 + 0.75 * bag.total() / mean)
        rarity = {word: math.log(1 + (n - held[word] + 0.5) / (held[word] + 0.5)) for word in query}
        return sum(query[w] * rarity[w] * 2.5 * bag[w] / (bag[w] + damping) for w in query)

    def vector(bag):
        weight = {
            "binary": lambda w: 1,
            "tf": bag.get,
            "tfidf": lambda w: bag[w] * math.log(n / held[w]),
        }
        return {word: weight[rank](word) for word in bag}

    def cosine(bag):
        one, other = vector(query), vector(bag)
        lengths = math.hypot(*one.values()) * math.hypot(*other.values())
        return sum(one[word] * other.get(word, 0) for word in one) / (lengths or 1)

    scores = {name: (bm25 if rank == "bm25" else cosine)(bag) for name, bag in bags.items() if bag}
    return {name: score for name, score in scores.items() if score > 0}


@given(oracle.collections)
def test_scores_equal_a_slow_calculation(records):
    index = pm.build(records, text="text")
    words = oracle.made_up_words(12)
    bags = {row["id"]: oracle.uses(row["text"], 1) for row in records}
    query = [*words[:4:2], words[0]]
    for rank in ("bm25", "tfidf", "tf", "binary"):
        found = index.search(" ".join(query), plain=True, rank=rank, feedback=0, k=99)
        assert dict(found.select("id", "score").rows()) == pytest.approx(
            slow_scores(bags, query, rank), rel=1e-5
        )
        assert found["score"].is_sorted(descending=True)
    alike = slow_scores(bags, bags["d0"].elements(), "tfidf")
    alike.pop("d0", None)
    found = index.similar("d0", meaning="none", k=99)
    assert dict(found.select("id", "score").rows()) == pytest.approx(alike)


def test_stems_snippets_and_feedback():
    texts = [
        "The <b>engines</b> stalled at altitude.",
        "An engine on the bench",
        "Stalled at altitude, twice",
        "Soup",
    ]
    index = pm.build([{"id": str(n), "text": text} for n, text in enumerate(texts)])
    found = index.search("why do engines fail?", plain=True, feedback=0).sort("id")
    assert found["snippet"].to_list() == [
        "The **engines** stalled at altitude.",
        "An **engine** on the bench",
    ]
    assert index.search("engines", plain=True, exact=True, feedback=0)["id"].to_list() == ["0"]
    assert index.search("engines", plain=True)["id"].to_list()[2:] == ["2"]
    assert index.similar(text="a stall at high altitudes", within="NOT twice")["id"].to_list() == [
        "0"
    ]
    assert index.similar("0")["id"].to_list() == ["2", "1"]
    assert index.similar("0", within=[]).is_empty()
    assert index.search("=The")["snippet"][0].startswith("**The**")


def test_odd_queries_and_several_fields():
    records = [{"title": "John Doe", "text": "engine england engrave " * n} for n in (1, 30)]
    index = pm.build(records)
    assert all("**engine**" in text for text in index.search("engine")["snippet"])
    assert index.search("eng*", rank="tf")["score"].max() <= 1
    assert index.search("does", plain=True).is_empty()


@pytest.mark.parametrize(
    "rows",
    [
        {"hardware": "A1"},
        [{"query": "hardware", "relevant": "['A1']"}],
        *(
            [{"query": "hardware", "id": f"A{n}", name: flag} for n, flag in ((1, "1"), (2, "0"))]
            for name in ("label", "relevant")
        ),
    ],
)
def test_judgements_as_people_write_them(nine, rows):
    assert nine.evaluate(rows, feedback=0).select("relevant", "map", "precision").row(0) == (
        1,
        1,
        0.1,
    )


def test_evaluation_agrees_with_scikit_learn(tmp_path):
    records = oracle.random_records(3, 60, 12)
    word = oracle.made_up_words(12)[1]
    index = pm.build(records, text="text")
    ids = index.search(word, plain=True, k=99)["id"].to_list()
    grades = [(n % 3 == 1) * (1 + n % 2) for n in range(len(ids))]
    order = range(len(ids), 0, -1)
    pl.DataFrame({"Query": word, "id": ids, "grade": grades}).write_csv(
        tmp_path / "j.csv", separator=";"
    )
    row = index.evaluate(tmp_path / "j.csv").row(0, named=True)
    wanted = sum(map(bool, grades))
    assert row["map"] == pytest.approx(average_precision_score(list(map(bool, grades)), order))
    assert row["ndcg"] == pytest.approx(ndcg_score([grades], [order], k=10))
    assert (row["precision"], row["recall"], row["f"]) == pytest.approx(
        (0.3, 3 / wanted, 6 / (10 + wanted))
    )
    assert row["break_even"] == pytest.approx(sum(map(bool, grades[:wanted])) / wanted)
    assert index.report("evaluate", tmp_path / "j.csv").figure.data[0].y[0] == 0.5
    with pytest.raises(pm.PhrasemineError, match="no relevant document"):
        index.evaluate({word: ["absent"]})
