"""Themes are found however they are worded, and their counts are those of their queries."""

import csv
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phrasemine as pm
from phrasemine.vectors import meaning
from phrasemine.web import calls
from phrasemine.web.parameters import call_of

WORDINGS = {
    "smell": ["There was a smell", "An odor hung about", "It smelled of smoke", "Such a stench"],
    "noise": ["It was noisy", "Loud noise at night", "So much noise", "The neighbours were loud"],
    "fees": ["They charged a fee", "A hidden charge", "Extra fees", "We were charged twice"],
}
USUAL = ["We parked outside", "Breakfast had eggs", "The pool was open", "We came by train"]
USUAL += ["My sister booked it", "The lobby has a piano", "It rained on Tuesday"]


def reviews(seed=0, size=300):
    rng = random.Random(seed)
    for number in range(size):
        subject = rng.choice(list(WORDINGS)) if number % 3 == 0 else None
        sentences = rng.sample(USUAL, 3) + ([rng.choice(WORDINGS[subject])] if subject else [])
        rng.shuffle(sentences)
        yield {
            "id": f"r{number}",
            "text": ". ".join(sentences) + ".",
            "mood": "sad" if subject else "glad",
            "subject": subject,
            "site": rng.choice(["north", "south"]),
        }


def built(records):
    return pm.build(records, text="text", language="en")


@pytest.fixture(scope="module")
def index():
    return built(reviews())


def ids(index, query):
    return set(index.export(query)["id"])


def test_each_subject_has_one_row_across_its_wordings(index):
    found = [ids(index, query) for query in index.themes("mood:sad", k=3)["query"]]
    for subject in WORDINGS:
        gold = ids(index, f"subject:{subject}")
        [own] = [row for row in found if row & gold]
        assert own <= gold
        assert len(own) > 0.7 * len(gold)


@settings(max_examples=10)
@given(
    st.integers(0, 99),
    st.integers(5, 200),
    st.sampled_from(["mood:sad", "site:north OR mood:sad", "*"]),
    st.sampled_from(["builtin", "none"]),
)
def test_counts_are_those_of_the_queries(seed, size, query, choice):
    index = built(reviews(seed, size))
    table = index.themes(query, meaning=choice)
    assert len(table) or size < 30
    for row in table.iter_rows(named=True):
        assert row["docs"] == index.count(f"({query}) AND ({row['query']})")
        assert row["background_docs"] == index.count(f"NOT ({query}) AND ({row['query']})")
        assert row["example_id"] in ids(index, f"({query}) AND ({row['query']})")


def test_the_order_of_the_documents_changes_nothing(index):
    assert built(list(reviews())[::-1]).themes("mood:sad").equals(index.themes("mood:sad"))


def test_a_random_slice_has_rows_but_no_evidence(index, caplog):
    table = index.themes("site:north")
    assert len(table) and not {"good", "strong"} & set(table["evidence"])
    assert "no commoner" in caplog.text


def test_no_background_gives_the_main_subjects(index):
    table = index.themes()
    assert set(table["evidence"]) == {"none"}
    assert table["background_share"].null_count() == len(table) > 3


@pytest.mark.parametrize("against", [None, "mood:glad"])
def test_groups_count_the_same_themes(index, against):
    table = index.themes("mood:sad", by="site", against=against, k=3)
    assert len(table) == 6
    for row in table.iter_rows(named=True):
        site = f"site:{row['group']}"
        background = f"{against} {site}" if against else f"mood:sad NOT {site}"
        assert row["docs"] == index.count(row["query"], within=f"mood:sad {site}")
        assert row["background_docs"] == index.count(row["query"], within=background)
        assert row["group_docs"] == index.count(f"mood:sad {site}")


def test_assignments_list_every_document(index):
    table = index.themes("mood:sad", assignments=True, k=2)
    assert set(table["id"]) == ids(index, "mood:sad")
    assert table["theme"].null_count() > 0
    for name, query in index.themes("mood:sad", k=2).select("theme", "query").rows():
        assert set(table.filter(theme=name)["id"]) == ids(index, f"mood:sad ({query})")


def test_words_of_another_script_still_make_themes():
    texts = ["грязно"] * 5 + ["slow delivery"] * 4
    assert pm.build(texts=texts, language="en").themes()["docs"].to_list() == [5, 4]


def test_a_function_gives_the_meanings(index):
    def encode(texts):
        """It takes eggs for a smell, which no table would."""
        texts = [text.replace("eggs", "smell").replace("breakfast", "smell") for text in texts]
        return meaning.builtin().of_texts(texts)

    queries = index.themes(meaning=encode)["query"]
    assert [one for one in queries if "smell" in one and ("egg" in one or "breakfast" in one)]


@pytest.mark.parametrize(
    "encode", [lambda texts: np.ones(3), lambda texts: np.full((len(texts), 4), np.nan), list]
)
def test_a_function_that_gives_no_vectors_is_refused(index, encode):
    with pytest.raises(pm.PhrasemineError, match="`meaning=`"):
        index.themes(meaning=encode)


def test_a_sentence_model_gives_the_meanings(index):
    pytest.importorskip("sentence_transformers")
    table = index.themes("mood:sad", meaning="sentence-transformers/all-MiniLM-L6-v2", k=3)
    assert [query for query in table["query"] if "smell" in query and "odor" in query]


def test_the_table_puts_like_words_together():
    smell, odor, invoice = meaning.builtin().of_texts(["a smell", "an odor", "an invoice"])
    assert smell @ odor > 0.5 > 0.25 > smell @ invoice


def test_the_command_a_report_and_http_agree(index, run):
    names = index.themes("mood:sad")["theme"].to_list()
    shown = run("themes", index.path, "mood:sad", "--format", "csv")[1]
    assert [row["theme"] for row in csv.DictReader(shown.splitlines())] == names
    for options in ({}, {"by": "site"}, {"assignments": True}):
        assert names[0] in index.report("themes", "mood:sad", **options).html()
    assert names[0] in calls.answer(index.path, call_of("themes", [("query", "mood:sad")], {})).body


def test_http_loads_no_model():
    with pytest.raises(pm.PhrasemineError, match="builtin or none"):
        call_of("themes", [("meaning", "some/model")], {})
