"""One suite for every layout: each must give the oracle's counts, and the default's answers."""

import itertools

import numpy as np
import oracle
import planted
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phrasemine as pm
from phrasemine.counts.layouts import LAYOUTS, TopBounds, count_for_top, count_slice
from phrasemine.stats.scores import SCORES

every_layout = pytest.mark.parametrize("layout", LAYOUTS)


@every_layout
@settings(max_examples=12)
@given(oracle.collections, st.integers(1, 3), st.integers(1, 12))
def test_the_raw_top_equals_the_oracle(layout, records, min_docs, k):
    index = pm.build(records, text="text", min_docs=min_docs, layout=layout)
    inside, outside = (
        [row["text"] for row in records if (row["group"] == "a") == side] for side in (True, False)
    )
    for score in SCORES:
        expected = oracle.ranking(inside + outside, inside, outside, score, min_docs)
        table = index.top("group:a", raw=True, score=score, k=k)
        assert table["score"].to_list() == pytest.approx(
            sorted((row[0] for row in expected.values()), reverse=True)[:k]
        )
        assert all(
            expected[phrase][1:] == (docs, others) for phrase, _, docs, others in table.rows()
        )


@every_layout
def test_over_65536_phrases_with_copies_and_updates(layout):
    records = oracle.random_records(1, 900, 300, 90)
    records += [
        row | {"id": f"copy of {row['id']}", "text": f"{row['text']} {other['text'][:30]}"}
        for row, other in zip(records[:150], records[200:], strict=False)
    ]
    usual = pm.build(records, text="text", min_docs=1)
    index = pm.build(records[:700], text="text", min_docs=1, layout=layout)
    index.add(records[700:])
    assert (index.info()["layout"], index.info()["phrases"] > 65_536, bool(index.check())) == (
        layout,
        True,
        True,
    )
    for docs in (np.arange(0), np.arange(5, 1050, 3), np.arange(100, 1050)):
        assert np.array_equal(*(count_slice(one._snapshot, docs, 2) for one in (index, usual)))
    assert count_slice(index._snapshot, np.arange(5, 1050, 3), 2)[1].any()
    for score in SCORES:
        whole = usual.top("group:a", raw=True, score=score, k=10**6)  # so that nothing is skipped
        assert all(
            index.top("group:a", raw=True, score=score, k=k).equals(whole[:k]) for k in (1, 3000)
        )
        assert index.top("size:3", raw=True, score=score).equals(
            usual.top("size:3", raw=True, score=score)
        )


@every_layout
def test_the_readable_list_and_the_size(layout):
    index, usual = (
        pm.build(planted.records(("red fox, blue jay", 30)), layout=name)
        for name in (layout, "phrases")
    )
    assert len(index.top("group:in")) and index.top("group:in").equals(usual.top("group:in"))
    assert (index.info()["bytes"] < usual.info()["bytes"]) == (layout in ("text", "prefix"))


@pytest.mark.parametrize("min_docs", [1, 5])
def test_frequency_stops_where_the_bound_falls_below_the_score_to_beat(min_docs):
    records = oracle.random_records(2, 200, 30, 40)
    snapshot = pm.build(records, text="text", min_docs=min_docs, layout="frequency")._snapshot
    docs, totals = np.arange(3), snapshot.trie.docs
    whole = count_slice(snapshot, docs)[0]
    assert whole[totals > 60].any() and whole[(totals > 30) & (totals <= 60)].any()
    for bars, most_docs in (([0.5], 6), ([-np.inf, 0.05], 60)):  # the ratio's bound is 3 / docs
        looks = itertools.chain(bars, itertools.repeat(bars[-1]))
        bounds = TopBounds(
            lambda a, b: float(SCORES["ratio"](np.array(float(a)), np.array(float(b)), 3, 197)),
            lambda _, looks=looks: next(looks),
            grows_with_count=False,
            ignores_background=False,
        )
        early = count_for_top(snapshot, docs, bounds)
        assert np.array_equal(early, whole * (totals <= most_docs))
