"""What a user of pandas or Polars expects."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import phrasemine as pm

REVIEWS = pd.DataFrame(
    {"text": ["No water.\n\nNo soap.", "Fine view.", "Cold water."], "stars": [1, 5, 2]},
    index=pd.Index(["a", "b", "c"], name="id"),
)
LOW = REVIEWS["stars"] <= 2


@pytest.fixture(scope="module")
def index():
    return pm.build(REVIEWS, min_docs=1)


@pytest.mark.parametrize(
    "chosen",
    [
        LOW,
        LOW.iloc[[1, 2, 0]],
        LOW.reset_index(drop=True),
        LOW.to_numpy(),
        LOW.tolist(),
        list(LOW.to_numpy()),
        pd.Series([True, pd.NA, True], dtype="boolean"),
        pl.Series([True, None, True]),
        REVIEWS.index[LOW],
        pd.Series(["c", "a"]),
        pl.Series(["a", "c"]),
        np.array(["a", "c"]),
        pd.Series(["a", None, "c"]),
        (REVIEWS.set_index("stars", append=True).iloc[::-1]["text"] != "Fine view."),
    ],
)
def test_masks_and_ids_are_slices(index, chosen):
    assert index.export(chosen)["id"].to_list() == ["a", "c"]
    assert index.count("*", within=chosen) == 2


@pytest.mark.parametrize("mask", [LOW, LOW.to_numpy(), ["a", "c"]])
def test_a_mask_of_whole_documents_selects_their_paragraphs(mask):
    index = pm.build(REVIEWS, split="paragraph")
    assert index.export(mask[:])["id"].to_list() == ["a#1", "a#2", "c#1"]


@pytest.mark.parametrize(
    ("mask", "cause"),
    [
        ([True, False], "has 2 values"),
        (LOW.reset_index(drop=True).iloc[::-1], "shuffled"),
        (LOW.set_axis(list("zxy")), "shuffled"),
        (REVIEWS, "no slice"),
    ],
)
def test_a_mask_that_may_not_fit_is_refused(index, mask, cause):
    with pytest.raises(pm.PhrasemineError, match=cause):
        index.count(mask)


def test_a_pandas_mask_is_refused_once_the_order_has_changed():
    plain = REVIEWS.reset_index()
    replaced = pm.build(plain)
    replaced.add(plain[:1])
    for index in (replaced, pm.build(plain.iloc[[1, 0, 2]])):
        with pytest.raises(pm.PhrasemineError, match="first order"):
            index.count(plain["stars"] == 1)
        with pytest.raises(pm.PhrasemineError, match="Nothing was removed"):
            index.remove([True, False, False])
        assert index.export(LOW)["id"].sort().to_list() == ["a", "c"]


def test_whole_numbers_find_their_ids_as_floats_too():
    index = pm.build([{"id": 7, "text": "tea"}, {"id": 8, "text": "milk"}])
    assert index.export(pd.Series([8, None]))["text"].to_list() == ["milk"]


def test_another_named_index_is_a_field():
    index = pm.build(REVIEWS.rename_axis("guest"), text="text")
    assert index.count("guest:b") == 1


def test_lists_go_to_csv_and_to_pandas(index):
    table = index.sentiment().sort("id").filter(pl.col("id") != "b")
    assert table.schema["phrases"] == pl.List(pl.String)
    joined = pl.read_csv(table.write_csv().encode())["phrases"].fill_null("").to_list()
    assert joined == ["; ".join(phrases) for phrases in table["phrases"]]
    assert table.to_pandas().to_dict("list") == table.to_dict(as_series=False)


def test_errors_name_parameters_and_the_command_shows_flags(index, run):
    with pytest.raises(pm.PhrasemineError, match="`min_words=` must be"):
        index.top("water", min_words=0)
    assert "--min-words must be" in run("top", index.path, "water", "--min-words", "0")[2]
