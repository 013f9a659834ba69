"""A field's values are read as they were meant, and come back as they were written."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import phrasemine as pm
from phrasemine.read.collection import whole_table
from phrasemine.store.spreadsheets import csv_text

SAME = object()


def index_of(name, values, **options):
    return pm.build([{"text": "a", name: value} for value in values], **options)


@pytest.mark.parametrize(
    ("name", "written", "typed"),
    [
        ("python", ["3.9", "3.10", "3.12"], SAME),
        ("app_version", ["3.10", "3.11"], SAME),
        ("price", ["3.10", "3.11"], [3.1, 3.11]),
        ("price", ["3.10", "4.50", "3.5"], [3.1, 4.5, 3.5]),
        ("host", ["10.200.100.123", "192.168.100.200"], SAME),
        ("sales", ["1.200.300.400", "1.000"], [1_200_300_400, 1000]),
        ("sales", ["1.200", "3.400"], SAME),
        ("sales", ["1.234", "85"], SAME),
        ("kg", ["2.500", "3.125", "4", "1.750"], SAME),
        ("tags", ["[]", "['a', 'b']"], SAME),
        ("app", ["1.3", "1.9", "1.30"], SAME),
        ("price", ["3.5", "3.10", "4.25", "3.50"], [3.5, 3.1, 4.25, 3.5]),
        ("stars", ["4", "4.00", "4.5"], [4, 4, 4.5]),
        ("sent", ["12000", "45000"], [12000, 45000]),
        ("sales to date", ["32000", "45000"], [32000, 45000]),
        ("sent", ["2024-01-05"], [date(2024, 1, 5)]),
        ("day", ["15/03/65", "15/03/30"], [date(1965, 3, 15), date(2030, 3, 15)]),
        ("day", ["15-Mar-65"], [date(1965, 3, 15)]),
        ("born", ["15/03/45"], [date(1945, 3, 15)]),
        ("price", ["$5", "$7.50", "tbd"], [5, 7.5, None]),
        ("price", ["$5", "¥700"], SAME),
        ("at", ["2024-01-05T23:30+01:00"], [datetime(2024, 1, 5, 23, 30)]),
        (
            "at",
            ["2024-01-06T08:30+09:00", "5 Jan 2024 18:45:00 EST", "2024-01-05 22:00 GMT+1"],
            [datetime(2024, 1, 5, *clock) for clock in ((23, 30), (23, 45), (21, 0))],
        ),
    ],
)
def test_what_a_column_means_and_how_it_comes_back(name, written, typed):
    index = index_of(name, written)
    assert index.export(typed=True)[name].to_list() == (written if typed is SAME else typed)
    assert list(map(str, index.export()[name])) == written


def test_a_note_says_why_numbers_stay_text(caplog):
    index_of("x", ["3.5", "3.10", "4.25"])
    assert "versions" in caplog.text
    index_of("kg", ["2.500", "3.125", "4", "1.750"])
    assert "`decimal=`" in caplog.text


@pytest.mark.parametrize(
    ("shown", "value"), [("1,5E+10", 1234), ("-1,5e-03", 1234), ("1.5E+10", 1.234)]
)
def test_a_number_with_an_exponent_shows_the_decimal_mark(shown, value):
    index = pm.build([{"text": "a", "large": shown, "x": "1.234"}])
    assert index.export(typed=True)["x"][0] == value


@pytest.mark.parametrize(
    ("written", "clocks"),
    [
        (["2024-01-05T10:00Z", "2024-01-05T10:30+01:00"], ["10:00", "09:30"]),
        (["2024-01-05T10:00Z", "5 Jan 2024 6:30 PM CET"], ["10:00", "17:30"]),
        (["2024-01-05T10:00+05:00", "2024-02-05T10:00+05:30"], ["05:00", "04:30"]),
        (["2024-01-05T10:00+01:00", "2024-07-05T10:00+02:00"], ["10:00", "10:00"]),
        (["2024-03-31T01:30+01:00", "2024-03-31T10:00+02:00"], ["01:30", "10:00"]),
        (["2024-10-27T02:30+02:00", "2024-10-27T02:10+01:00"], ["02:30", "02:10"]),
        (["5 Jan 2024 18:45 AEST", "5 Jan 2024 10:00 GMT"], ["08:45", "10:00"]),
        (["5 Jan 2024 18:45 IST", "6 Jan 2024 10:00 IST"], ["18:45", "10:00"]),
        (["5 Jan 2024 6:45 PM", "6 Jan 2024 10:00 GMT"], ["18:45", "10:00"]),
    ],
)
def test_only_the_times_of_one_place_keep_their_clock(written, clocks):
    index = index_of("at", written)
    assert index.export(typed=True)["at"].dt.to_string("%H:%M").to_list() == clocks
    index.add([{"text": "b", "at": written[0]}])
    assert index.export(typed=True)["at"].dt.to_string("%H:%M").to_list() == [*clocks, clocks[0]]


def test_an_unknown_zone_is_not_taken_for_utc(caplog):
    known, unknown = "5 Jan 2024 10:00 GMT", "5 Jan 2024 18:45 IST"
    assert index_of("at", [known, unknown]).info()["fields"]["at"] == "category"
    assert "offset of IST" in caplog.text
    index = index_of("at", [known])
    with pytest.raises(pm.PhrasemineError, match="offset of IST"):
        index.add([{"text": "b", "at": unknown}])
    assert len(index) == 1


def test_plainly_written_values_come_back_typed():
    assert index_of("x", ["4", "4.5", "NA", ""]).export()["x"].to_list() == [4, 4.5, None, None]


@pytest.mark.parametrize("stray", ["tbd", "ask Ann"])
@pytest.mark.parametrize("at", [0, 150])
def test_a_stray_word_among_numbers_is_named(caplog, stray, at):
    values = [str(number) for number in range(150)]
    values.insert(at, stray)
    assert index_of("price", values).export()["price"].to_list() == values
    assert repr(stray) in caplog.text


def test_the_table_or_the_user_tells_the_decimal_mark(tmp_path, caplog):
    (path := tmp_path / "a.csv").write_text("text;Umsatz;Note\ngut;1.234;4,5\nfein;2.345;3\n")
    assert pm.build(path).count("Umsatz:1234") == 1
    assert index_of("x", ["1.234"]).info()["fields"]["x"] == "category"
    assert "`decimal=`" in caplog.text
    assert index_of("x", ["1.234"], decimal=",").count("x:1234") == 1
    assert index_of("x", ["1.234"], decimal=".").count("x:<2") == 1
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["text", "fine"])
        book.worksheets()[0].write_column(0, 1, ["x", 1.234])
    assert pm.build(path).count("x:<2") == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("$5", "¥700", "amounts in \\$"), ("5", "7%", "plain numbers"), ("3.9", "3.10", "versions")],
)
def test_values_of_another_kind_are_not_added(old, new, message):
    index = index_of("x", [old])
    with pytest.raises(pm.PhrasemineError, match=message):
        index.add([{"text": "b", "x": new}])


@pytest.mark.parametrize(
    "values",
    [
        ["$5", "tbd", "$7.50"],
        ["2024-01-06T08:30+09:00", "2024-01-05T18:45-05:00", "2024-01-07T10:00+09:00"],
        ["NA", "EU", "APAC"],
        ["north", "NA", "south"],
    ],
)
def test_a_field_added_a_row_at_a_time_is_as_if_built_at_once(values):
    def state(index):
        return [index.export(typed=typed)["x"].to_list() for typed in (True, False)]

    index = index_of("x", values[:1])
    for value in values[1:]:
        index.add([{"text": "a", "x": value}])
    assert state(index) == state(index_of("x", values))
    index.remove(["doc-2"])
    assert state(index) == state(index_of("x", values[::2]))


def test_a_typed_time_keeps_its_zone():
    table = pl.DataFrame({"text": ["a"], "at": [datetime(2024, 1, 5, 23, 30, tzinfo=UTC)]})
    index = pm.build(table.with_columns(pl.col("at").dt.convert_time_zone("Asia/Tokyo")))
    assert index.count("at:2024-01-06") == 1
    assert index.export()["at"][0] == "2024-01-06T08:30:00+09:00"


@pytest.mark.parametrize("large", [2**53 + 1, 2**63 + 1, 10**40 + 1])
@pytest.mark.parametrize("other", [5, 2.5])
def test_large_whole_numbers_are_never_rounded(tmp_path, large, other):
    rows = [{"id": one, "text": "a", "x": one, "xs": [one]} for one in (large, other)]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "a.json").write_text(json.dumps(rows))
    for source in (rows, tmp_path / "a.jsonl", tmp_path / "a.json"):
        own, _, x, xs = pm.build(source).export().row(0)
        assert [own, str(x), *xs] == [str(large)] * 3


def test_a_decimal_column_of_ids_is_not_rounded():
    table = pl.DataFrame({"id": [Decimal(10**20 + 1)], "text": ["a"]})
    assert pm.build(table).export()["id"][0] == str(10**20 + 1)


def test_what_r_writes_for_a_missing_value(tmp_path):
    (path := tmp_path / "a.csv").write_text('"text","sex","region"\nNA,NA,NA\n"fine","f","EU"\n')
    index = pm.build(path)
    assert index.export().drop("id").row(0) == ("", None, "NA")
    assert index.count("na") == 0


def test_missing_values_and_numbers_of_numpy_and_pandas():
    values = [pd.NA, np.int64(3), np.float32("nan"), pd.NaT]
    assert index_of("x", values).export()["x"].to_list() == [None, 3, None, None]
    assert pm.build(texts=["a", pd.NA]).export()["text"].to_list() == ["a", ""]
    assert index_of("x", [np.datetime64("2024-01-05", "ns")]).count("x:2024-01-05") == 1


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        ("=1+1", "'=1+1"),
        ("＝1+1", "'＝1+1"),
        ("-' is a dash", "''-' is a dash"),
        ("x;=2+2", '"x;\'=2+2"'),
        ("x;-2+3", '"x;\'-2+3"'),
        ("\tx", '"\'\tx"'),
        ("x\n@SUM(1)", '"x\n\'@SUM(1)"'),
        ("x;- cmd|y", '"x;\'- cmd|y"'),
        ("fine ;-)\n- a list", '"fine ;-)\n- a list"'),
    ],
)
def test_no_header_or_cell_is_a_formula(cell, written):
    assert csv_text(pl.DataFrame({cell: [cell]})) == f"{written}\n{written}\n"


@given(st.lists(st.text("'=-+ ;,\t\r\n\"a(é", max_size=8), min_size=1, max_size=30))
def test_any_text_comes_back_from_csv(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("csv") / "a.csv"
    table = pl.DataFrame({"id": [f"r{number}" for number in range(len(texts))], "text": texts})
    path.write_bytes(csv_text(table).encode())
    assert whole_table(path)["text"].to_list() == texts


def test_a_quotation_is_not_taken_for_a_guard(tmp_path):
    texts = ["'-' is a dash", "'@home' is the name", "Signs:\n'+' means yes", "'@ann I can't'"]
    pl.DataFrame({"text": texts}).write_csv(path := tmp_path / "a.csv")
    assert whole_table(path)["text"].to_list() == texts
    texts += [text.replace("'", "", 1) for text in texts]
    path.write_text(csv_text(pl.DataFrame({"text": texts})))
    assert whole_table(path)["text"].to_list() == texts


def test_any_list_comes_back_from_csv(tmp_path):
    lists = [["a", "b"], [], None, ["a; b", "é"], ["[]"], [""], [" a"], ['x; =1 "\\\n']]
    index = index_of("tags", lists)
    (path := tmp_path / "a.csv").write_text(csv_text(index.export()))
    assert 'doc-1,a,"a; b"' in path.read_text()
    index.add(path)
    assert index.export()["tags"].to_list() == lists
    assert pm.build(path, text="text").export()["tags"].to_list() == lists


def test_a_result_shows_its_lists_plainly():
    table = pl.DataFrame({"phrase": ["a", "b"], "variants": [["x", "y"], []]})
    assert csv_text(table) == 'phrase,variants\na,"x; y"\nb,""\n'


def test_an_export_as_csv_adds_back_unchanged(tmp_path, run):
    texts = ["- a list", " spaced", "'=quoted", "a;=b"]
    rows = [{"text": text, "tags": ["x", "-y"], "price": "-1,50"} for text in texts]
    index = pm.build(rows, tmp_path / "a.pm")
    assert run("export", index.path, "-o", tmp_path / "a.csv")[0] == 0
    before = index.export()
    assert index.add(tmp_path / "a.csv").replaced == 4
    assert index.export().equals(before)


FRENCH = "Le café était fermé à côté de l'hôtel"


@pytest.mark.parametrize(
    ("name", "opening", "line", "closing"),
    [
        ("a.csv", "text\n", "{}\n", ""),
        ("a.jsonl", "\n", '{{"text": "{}"}}\n', ""),
        ("a.json", "[\n", '{{"text": "{}"}},\n', '{"text": "x"}]'),
        ("a.txt", "\n", "{}\n", ""),
        ("a.html", "<html>\n", "<p>{}</p>\n", ""),
    ],
)
def test_a_stray_byte_is_named_by_file_and_line(tmp_path, name, opening, line, closing):
    sound = line.format(FRENCH).encode()
    content = opening.encode() + sound + line.format("déjà").encode("cp1252") + sound * 3
    (tmp_path / name).write_bytes(content + closing.encode())
    with pytest.raises(pm.PhrasemineError, match=f"{name}.*line 3.*byte"):
        pm.build(tmp_path / name)
    if name in ("a.csv", "a.jsonl"):
        assert (
            pm.build(tmp_path / name, skip_errors=True).export()["text"].to_list() == [FRENCH] * 4
        )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'code,query\nBirds,"""blue jay"" OR hen"\nFoxes,fox\n'),
        ("a.txt", "Codebook\n\nName\tQuery\nBirds\tjay OR hen\nFoxes\tfox\n"),
    ],
)
def test_a_table_of_names_and_queries_is_counted(tmp_path, run, name, content):
    index = pm.build(texts=["red fox", "blue jay", "hen"]).export()
    pm.build(index, tmp_path / "a.pm")
    (tmp_path / name).write_text(content)
    rows = json.loads(run("count", tmp_path / "a.pm", f"@{tmp_path / name}", "--format", "json")[1])
    assert [(row["query"], row["docs"]) for row in rows] == [("Birds", 2), ("Foxes", 1)]
    for table in ("Birds,jay\nFoxes,fox\n", "Codebook\nname,terms\nBirds,jay"):
        (tmp_path / "b.csv").write_text(table)
        code, _, message = run("count", tmp_path / "a.pm", f"@{tmp_path / 'b.csv'}")
        assert (code, "b.csv is a table" in message) == (2, True)
