import random
from datetime import date, timedelta

import oracle
import planted
import polars as pl
import pytest
from hypothesis import given
from planted import filler

import phrasemine as pm


def rows_of(table, *columns):
    return table.select(columns).rows()


@given(oracle.collections)
def test_each_group_is_held_against_the_background_that_is_promised(records):
    records = [record | {"odd": number % 2} for number, record in enumerate(records * 3)]
    records = [record | {"id": number} for number, record in enumerate(records)]
    index = pm.build(records, min_docs=1)
    for against in (None, "odd:0"):
        table = index.top("odd:1", against=against, by="group", raw=True, k=5, score="frequency")
        for (group,), rows in table.group_by("group"):
            other = f"odd:0 group:{group}" if against else f"odd:1 NOT group:{group}"
            for phrase, docs, others in rows_of(rows, "phrase", "docs", "background_docs"):
                assert docs == index.count(f'"{phrase}" odd:1 group:{group}')
                assert others == index.count(f'"{phrase}" {other}')


def hotels():
    rows = planted.records(("rude staff", 80), size=400)
    for number, row in enumerate(rows):
        row["hotel"] = f"h{number % 10}"
        row["text"] += " bed bugs" * (
            row["hotel"] == "h3" and row["group"] == "in" and number < 250
        )
    return pm.build(rows)


@pytest.mark.parametrize("against", [None, "group:out"])
def test_a_phrase_planted_in_one_group_comes_first_and_no_group_gets_the_slices(against):
    index = hotels()
    table = index.top("group:in", against=against, by="hotel", examples=True)
    assert rows_of(table.filter(group="h3"), "phrase", "docs", "basis")[0] == (
        "bed bugs",
        25,
        "group",
    )
    assert set(table["basis"]) == {"group"}
    assert "none" not in table["evidence"]
    assert table.columns[-4:] == ["basis", "docs_with_variants", "example", "example_id"]
    if against is None:
        assert table["phrase"].to_list() == ["bed bugs"]


def test_min_group_leaves_small_groups_out(caplog):
    rows = [row | {"kind": min(n, 30) // 28} for n, row in enumerate(planted.records())]
    table = pm.build(rows).top("*", by="kind", min_group=29, raw=True)
    assert set(table["group"]) == {1}
    assert "Left out 1 group" in caplog.text


def test_groups_ignore_case_and_say_what_they_leave_out(caplog):
    index = pm.build(
        [{"text": "a", "tags": tags} for tags in (["x", "X"], ["x"], ["X", "y"], ["x"], [])]
    )
    assert rows_of(index.count("a", by="tags"), "group", "docs") == [("x", 4), ("y", 1)]
    assert "Left out 1 document with no tags" in caplog.text


def test_compare_goes_both_ways_and_shared_documents_count_for_neither():
    index = planted.index(("late delivery", 60), others=[("great value", 50)])
    table = index.compare("group:in OR id:out1*", "group:out")
    kept = index.count('"great value" NOT id:out1*')
    assert rows_of(table, "phrase", "side", "docs_a", "docs_b") == [
        ("late delivery", "a", 60, 0),
        ("great value", "b", 0, kept),
    ]
    raw = index.compare("group:in OR id:out1*", "group:out", raw=True, k=1)
    assert raw["score"].to_list() == pytest.approx(
        [oracle.g2(60, 0, 200, 89), oracle.g2(kept, 0, 89, 200)]
    )
    with pytest.raises(pm.PhrasemineError, match="count for neither"):
        index.compare("group:in", "*")


def test_a_lopsided_slice_gets_a_note(caplog):
    rows = planted.records(("late delivery", 60))
    rows = [
        row | {"source": "forum" if n < 194 or n % 10 == 9 else "mail"}
        for n, row in enumerate(rows)
    ]
    index = pm.build(rows)
    index.top("group:in")
    assert "98% of these documents have source 'forum', against 10%" in caplog.text
    caplog.clear()
    index.top("id:*7")
    assert "of these documents" not in caplog.text


def test_a_field_that_restates_the_query_gets_no_note(caplog):
    rows = planted.records(("Hard Rock", 200), others=[("Hard Rock", 5)])
    for row in rows:
        row["hotel"] = "hardrock" if row["group"] == "in" else "omni"
    index = pm.build(rows)
    index.top("group:in")
    index.top('"hard rock"')
    assert "have hotel" not in caplog.text


def test_trends_do_not_repeat_a_row_inside_sentences():
    pick = random.Random(5).choice
    openings = ["Please check the", "We are stuck on the", "A question about our", "Do look at the"]
    endings = ["today.", "when you can.", "for our office.", "again.", "before Friday."]
    rows = []
    for number in range(900):
        month = 1 + number % 6
        topic = pick(["data export", "monthly invoice"] + ["password reset"] * 4 * (month == 4))
        rows.append({"month": month, "text": f"{pick(openings)} {topic} {pick(endings)}"})
    found = pm.build(rows).trends(over="month")["phrase"]
    assert [phrase for phrase in found if "password" in phrase] == ["password reset"]


@pytest.fixture(scope="module")
def growing():
    """Each month has more documents than the last. All of them say "same old" half of the time."""
    rng, rows = random.Random(0), []
    for month in range(1, 13):
        for number in range(20 * month):
            planted_here = {
                "same old": number % 2 == 0,
                "server outage": month == 5 and number % 2 == 1,
                "dark mode": month > 9 and number % 14 == 1,
                "fax machine": month < 4 and number % 5 == 1,
            }
            parts = [text if is_said else filler(rng, 2) for text, is_said in planted_here.items()]
            text = "".join(f"{filler(rng, 4)} {part} " for part in parts)
            day = date(2023, month, 1) + timedelta(number % 28)
            rows.append({"text": text, "day": day, "month": month})
    return pm.build(rows)


def test_trends_find_a_burst_a_rise_and_a_fall_and_not_growth(growing):
    table = growing.trends(over="day", every="month")
    assert table["phrase"][0] == "server outage"
    assert sorted(rows_of(table, "phrase", "trend", "period")) == [
        ("dark mode", "rise", "2023-10 to 2023-12"),
        ("fax machine", "fall", "2023-01 to 2023-03"),
        ("server outage", "burst", "2023-05"),
    ]
    burst = table.row(0, named=True)
    assert burst["series"] == [0] * 4 + [0.5] + [0] * 7
    assert burst["g2"] == pytest.approx(oracle.g2(49.75, 0.25, 100, 1460))
    assert growing.trends(over="day").equals(table)
    assert growing.trends(over="month", kind="rise")["period"].to_list() == ["10 to 12"]
    by_uses = growing.trends(over="month", unit="uses").row(0, named=True)
    assert by_uses["g2"] == pytest.approx(oracle.g2(49.75, 0.25, 100 * 24, 1460 * 24))


def test_the_terminal_shows_sparklines(growing, run):
    assert "▁▁▁▁█▁▁▁▁▁▁▁" in run("trends", growing.path, "--over", "day")[1]


@pytest.mark.parametrize(
    ("field", "every", "first", "last"),
    [
        ("day", "quarter", "2023-Q1", "2023-Q4"),
        ("day", "week", "2022-12-26 to 2023-01-01", "2023-12-25 to 2023-12-31"),
        ("day", "6 months", "2023-01 to 2023-06", "2023-07 to 2023-12"),
        ("day", 10, "2020 to 2029", "2020 to 2029"),
        ("month", 5, "0 to 4", "10 to 14"),
        ("month", "2.5", "0 to <2.5", "10 to <12.5"),
    ],
)
def test_counts_by_period(growing, field, every, first, last):
    table = growing.count('"same old"', by=field, every=every)
    assert (table["group"][0], table["group"][-1]) == (first, last)
    assert table.select(pl.sum("docs", "group_docs")).row(0) == (780, 1560)
    assert table["uses_per_10k"].to_list() == pytest.approx(table["share"] / 24 * 10_000)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"over": "id"}, "need numbers or dates"),
        ({"over": "day", "every": "fortnight"}, "not a step of time"),
        ({"over": "month", "every": "month"}, "takes a number"),
        ({"over": "day", "every": "year"}, "trends need 2 to"),
    ],
)
def test_a_wrong_step_is_explained(growing, options, message):
    with pytest.raises(pm.PhrasemineError, match=message):
        growing.trends(**options)


def test_near_takes_a_group_with_no_match():
    rows = planted.records(("wifi keeps dropping", 60), others=[("Hilton lobby", 150)])
    table = pm.build(rows).top("wifi OR group:out", near=5, by="group", evidence="none")
    assert set(table["group"]) == {"in"}


def test_near_holds_windows_against_windows():
    rng, rows = random.Random(0), []
    for number in range(300):
        mood = ("rude", "helpful")[number % 2]
        words = [filler(rng, 40), f"hotel staff {mood}", filler(rng, 40)]
        rows.append(
            {
                "mood": mood,
                "text": ". ".join([*words, f"Far away {mood}"][:: 1 - 2 * (number % 3 == 0)]),
            }
        )
    index = pm.build([*rows, {"mood": "none", "text": "quiet"}], text="text")
    table = index.top("staff", near=2, by="mood", raw=True, k=100)
    assert not table.filter(pl.col("phrase").is_in(["hotel staff", "hotel"])).height
    assert table.filter(phrase="rude").select("group", "scored_docs").rows() == [("rude", 150)]
    page = index.report("top", "staff", near=2, by="mood", raw=True, k=3)
    cited = [one for part in page._sections() for _, found in part["rows"] for one in found]
    assert cited and not any(one["left"].endswith("away ") for one in cited)
