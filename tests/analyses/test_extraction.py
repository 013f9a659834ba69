import math
import random

import numpy as np
import pytest

import phrasemine as pm
from phrasemine.analyses.sentiment.turney import orientation
from phrasemine.store import models

FILLER = " ".join(["word"] * 12)


def test_association_counts_near_hits_and_leaves_negation_out():
    texts = ["fresh bread has a nice smell"] * 6 + [f"fresh bread {FILLER} nice smell"] * 2
    texts += ["fresh bread is not nice to smell", "fresh bread is nice", "a wet towel, nice smell"]
    table = pm.build(texts=texts).associate(
        "wet towel", "fresh bread", quality="nice", within="smell"
    )
    assert table.select("item", "score", "hits", "item_docs", "evidence").rows() == [
        ("fresh bread", 6 / 9, 6, 9, "enough"),
        ("wet towel", None, 1, 1, "not enough evidence"),
    ]
    near_words, words = 6 * 4 + 2 * 10 + 5, 6 * 6 + 2 * 16 + 7 + 5
    assert table["pmi"][0] == pytest.approx(math.log2(6 / near_words / (9 / words)))


def test_turney_as_published():
    assert orientation(20, 10, 200, 100) == pytest.approx(0, abs=0.001)
    texts = ["excellent, and low fees"] * 5 + ["poor, and low fees"] + ["poor, a dirty room"] * 4
    texts += [f"excellent {FILLER} dirty room", "poor, an old man", "low fees; dirty room; old man"]
    index = pm.build(texts=texts)
    fees, room = math.log2(5.01 * 6 / (1.01 * 6)), math.log2(0.01 * 6 / (4.01 * 6))
    assert dict(
        index.sentiment(method="turney", phrases=True).select("phrase", "score").rows()
    ) == pytest.approx({"low fees": fees, "dirty room": room})
    last = index.sentiment(method="turney").row(-1, named=True)
    assert (last["score"], last["phrases"]) == (pytest.approx((fees + room) / 2), ["dirty room"])


def test_a_few_reviews_need_no_seeds():
    texts = ["A wonderful kettle.", "It is not reliable.", "Broke at once, a terrible waste.", ""]
    table = pm.build(texts=texts).sentiment()
    assert table["leaning"].to_list() == ["positive", "negative", "negative", "neutral"]
    assert table["phrases"][1].to_list() == ["not reliable"]
    assert set(
        pm.build(texts=["Great and lovely", "Excellent value"] * 30).sentiment()["leaning"]
    ) == {"positive"}


def poles(rng, hot, cold):
    for number in range(200):
        own = hot if number % 5 else cold
        yield {"id": str(number), "text": ", ".join(rng.sample(own, 3)), "label": rng.choice("ab")}


@pytest.mark.parametrize(
    ("hot", "cold", "seeds", "language"),
    [
        (
            "hot sand camel dune cactus",
            "cold snow igloo sledge seal",
            {"positive": "hot", "negative": "col*"},
            "en",
        ),
        ("toll sauber ruhig zentral hell", "leider laut kaputt eng teuer", {}, "de"),
        ("wonderful zork blick frop glim", "terrible snarp vunk drit moop", {}, "en"),
    ],
)
def test_the_collection_teaches_new_words_in_an_uneven_mix(hot, cold, seeds, language):
    records = list(poles(random.Random(0), hot.split(), cold.split()))
    index = pm.build(records, text="text", language=language)
    table = index.sentiment(**seeds)
    assert (table["score"] > 0).to_list() == [number % 5 != 0 for number in range(200)]
    assert index.sentiment(["7"], **seeds).row(0) == table.row(7)
    unlabelled = pm.build(
        [row | {"label": ""} for row in records[::-1]], text="text", language=language
    )
    assert unlabelled.sentiment(**seeds)["score"].reverse().to_list() == pytest.approx(
        table["score"].to_list()
    )
    listed = index.sentiment(phrases=True, **seeds)
    assert set(listed.filter(side="negative")["phrase"]) == set(cold.split())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"positive": "good"}, "both poles"),
        ({"positive": "zzz", "negative": "bad"}, "No document has a positive"),
        ({"method": "x"}, "turney"),
    ],
)
def test_wrong_seeds_are_explained(options, message):
    with pytest.raises(pm.PhrasemineError, match=message):
        pm.build(texts=["good", "bad"]).sentiment(**options)


def test_complex_names_in_a_lone_text():
    text = "Then \U0001f600 she wrote to the Secretary of State. "
    text += "The Bank of England paid, and I think George W. Bush saw Intel and Microsoft."
    table = pm.build(texts=[text]).names(spans=True)
    assert table["name"].to_list() == [
        "Secretary of State",
        "Bank of England",
        "George W. Bush",
        "Intel",
        "Microsoft",
    ]
    assert [text[start:end] for start, end in table.select("start", "end").rows()] == table[
        "name"
    ].to_list()


@pytest.fixture(scope="module")
def firms():
    texts = ["They sued Procter and Gamble after the War of 1812, for soap."] * 9 + [
        "We met Intel and Microsoft."
    ]
    texts += ["Chips from Intel sold, and so on.", "Code from Microsoft sold, and so on."] * 12
    return pm.build([{"id": str(n), "text": text} for n, text in enumerate(texts)])


def test_counts_decide_what_and_joins(firms):
    expected = [("Intel", 13), ("Microsoft", 13), ("Procter and Gamble", 9), ("War of 1812", 9)]
    assert firms.names().select("name", "docs").rows() == expected
    assert firms.names(["0"], min_words=2)["name"].to_list() == [
        "Procter and Gamble",
        "War of 1812",
    ]
    assert any("Procter and Gamble" in name for name in firms.names(method="scp")["name"])
    assert set(firms.top("sued", pattern="names")["phrase"]) == {
        "Procter and Gamble",
        "War of 1812",
    }


@pytest.mark.parametrize("power", [1, 3])
def test_lex_strengths(firms, power):
    from phrasemine.counts import orthography as writing
    from phrasemine.readable.names import lex

    snapshot = firms._snapshot
    stream = writing.orthography_of(snapshot.shards, np.array([9]))
    n = snapshot.n_words
    found = lex.strengths(snapshot, stream, lex.runs_of(snapshot, stream), power)
    assert found[-1] == pytest.approx(math.log((1 / n) ** power / (13 / n * 34 / n * 13 / n)))


def test_text_with_no_capitals_has_no_names(caplog):
    assert pm.build(texts=["all small", ""]).names().is_empty()
    assert "capitals" in caplog.text


def test_a_model_file_is_checked_and_replaces_only_a_model(tmp_path):
    path, other = tmp_path / "a.model", tmp_path / "data.csv"
    models.save(path, models.Stored("kind", {"a": 1}, {"x": np.arange(900)}))
    assert models.load(path, "kind").arrays["x"].sum() == 900 * 899 / 2
    other.write_text("mine")
    with pytest.raises(pm.PhrasemineError, match="left alone"):
        models.save(other, models.load(path, "kind"))
    with pytest.raises(pm.PhrasemineError, match="not for other"):
        models.load(path, "other")
    content = path.read_bytes()
    for damaged in (content[:-30], content[:500] + b"xx" + content[502:], b""):
        path.write_bytes(damaged)
        with pytest.raises(pm.PhrasemineError, match="damaged"):
            models.load(path, "kind")


def test_firms_and_tied_names():
    index = pm.build(texts=["Then First Union Corp sued Zeta, Boeing and Airbus in February."])
    assert index.names()["name"].to_list() == ["Airbus", "Boeing", "First Union Corp", "Zeta"]
    assert index.names(k=1)["name"].to_list() == ["Airbus"]


def test_a_denied_fault_is_praise():
    texts = ["Never had a problem with it. No issues.", "Not bad at all.", "I have no complaints."]
    assert set(pm.build(texts=texts).sentiment()["leaning"]) == {"positive"}


def test_a_refused_sentiment_saves_nothing(tmp_path):
    index = pm.build(texts=["a wonderful stay", "a terrible stay"], path=tmp_path / "a.pm")
    with pytest.raises(pm.PhrasemineError, match="typo"):
        index.sentiment(save="mood", show="typo")
    assert "mood" not in pm.open(tmp_path / "a.pm").info()["fields"]
    index.sentiment(save="mood")
    assert index.export()["mood"].to_list() == ["positive", "negative"]


@pytest.mark.parametrize(
    ("text", "leaning"),
    [
        ("I can't recommend it enough.", "positive"),
        ("I can not praise them highly enough.", "positive"),
        ("We couldn't be happier.", "positive"),
        ("It could not have been worse.", "negative"),
        ("I can't recommend it.", "negative"),
        ("It is not good enough.", "negative"),
        ("I can't recommend it, and that is enough.", "negative"),
    ],
)
def test_idioms_that_negate_nothing(text, leaning):
    assert pm.build(texts=[text]).sentiment()["leaning"][0] == leaning
