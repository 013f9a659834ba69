import gzip
import json
from compression import zstd
from datetime import date, datetime

import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phrasemine as pm
from phrasemine.read.formats import json as jsonl
from phrasemine.read.plain_columns import stack
from phrasemine.read.tables import table_of

RECORDS = [
    {"id": "007", "text": "red fox", "stars": 4, "day": "2020-01-02", "tags": ["a"], "ok": True},
    {"id": "8", "text": "red hen", "stars": None, "day": "2021-05-06", "tags": [], "ok": False},
]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS).encode()


def contents(index):
    return index.info()["fields"], index.fields().rows(), index.context("red").rows()


def saved(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return path


def test_types():
    assert pm.build(RECORDS).info()["fields"] == {
        "text": "text",
        "id": "category",
        "stars": "number",
        "day": "date",
        "tags": "list",
        "ok": "category",
    }


def test_every_source_gives_the_same_index(tmp_path):
    table = pl.DataFrame(RECORDS)
    table.write_parquet(tmp_path / "a.parquet")
    first, second = LINES.splitlines(keepends=True)
    sources = [
        table,
        table.lazy(),
        table.to_arrow(),
        table.with_columns(pl.col("day").str.to_date()),
        pd.DataFrame(RECORDS),
        pd.DataFrame(RECORDS).set_index("id"),
        iter(RECORDS),
        tmp_path / "a.parquet",
        saved(tmp_path / "a.jsonl", LINES),
        saved(tmp_path / "b.JSONL", b"\xef\xbb\xbf" + LINES.replace(b"\n", b"\r\n\r\n")),
        saved(tmp_path / "a.jsonl.gz", gzip.compress(LINES)),
        saved(tmp_path / "a.jsonl.zst", zstd.compress(first) + zstd.compress(second)),
        [saved(tmp_path / "two/1.jsonl", first), saved(tmp_path / "two/2.jsonl", second)],
        tmp_path / "two",
        str(tmp_path / "two/*.jsonl"),
    ]
    for source in sources:
        assert contents(pm.build(source)) == contents(pm.build(RECORDS)), source


@pytest.mark.parametrize("memory", [None, 1])
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([None, 1, 2.5], [None, 1.0, 2.5]),
        ([1, "n/a", True], ["1", "n/a", "true"]),
        (["1", " 20 ", ""], [1, 20, None]),
        (["4,5", "1.234,5", "N/A"], [4.5, 1234.5, None]),
        (["1,234.5", "-2", "1e-3"], [1234.5, -2.0, 0.001]),
        (["1,234", "5", "2,501"], ["1,234", "5", "2,501"]),
        (["1,234", "5", "2,500"], ["1,234", "5", "2,500"]),
        (["1.234", "5", "2.500.000"], [1234, 5, 2_500_000]),
        (["1.234", "5.000", "0.500"], [1.234, 5.0, 0.5]),
        (["$12", "$4.5", "#DIV/0!"], [12.0, 4.5, None]),
        (["$12", "€4", None], ["$12", "€4", None]),
        (["3.1", "3.10", "4"], ["3.1", "3.10", "4"]),
        (["+4930123", "1２", "5"], ["+4930123", "1２", "5"]),
        (["1.2.10", "1.3.11", None], ["1.2.10", "1.3.11", None]),
        ([{"n": "é"}, "r", None], [None, "r", None]),
        ([[{"n": "é"}], [{"m": 1}], None], [['{"n": "é"}'], ['{"m": 1}'], None]),
        (["007", "8", None], ["007", "8", None]),
        ([["a", "b"], "c", None], [["a", "b"], ["c"], None]),
        ([2**70, 1, 2], [str(2**70), "1", "2"]),
        ([float("nan"), 1.5, 2], [None, 1.5, 2.0]),
        (["2020-01-02T00:00Z", None, "2020-01-03"], [date(2020, 1, 2), None, date(2020, 1, 3)]),
        (["2020-01-02 23:30:00+02:00"] * 3, [datetime(2020, 1, 2, 23, 30)] * 3),
        (["2020-01-02", "2020-13-45", None], ["2020-01-02", "2020-13-45", None]),
    ],
)
def test_a_type_fits_the_whole_column(tmp_path, values, expected, memory):
    records = [{"text": "word", "value": value} for value in values]
    lines = saved(tmp_path / "a.jsonl", "\n".join(map(json.dumps, records)).encode())
    for source in (records, lines):
        column = pm.build(source, memory=memory)._snapshot.fields["value"].column
        assert column.to_list() == expected


def test_a_late_or_nested_field_is_kept(tmp_path):
    lines = b'{"text": "a"}\n' * 500 + b'{"text": "b", "user": {"city": "Oslo"}}'
    assert pm.build(saved(tmp_path / "a.jsonl", lines)).count("user.city:oslo") == 1


def test_a_folder_of_text(tmp_path, caplog):
    saved(tmp_path / "a.txt", "Le café est fermé à côté de l'hôtel.".encode("cp1252"))
    saved(tmp_path / "sub/b.md", "café".encode("utf-16"))
    saved(tmp_path / "photo.png", b"\x89PNG")
    found = pm.build(tmp_path, tmp_path / "inside.pm").context("café")["id"]
    assert found.to_list() == [(tmp_path / name).as_posix() for name in ("a.txt", "sub/b.md")]
    assert "photo.png" in caplog.text


def test_paragraphs_keep_their_parents_fields():
    lines = "long " * 50 + "\nfive"
    texts = {"a": "one\nwrapped\r\n\r\ntwo<br /><br />three", "b": "", "c": lines}
    records = [{"id": key, "title": key * 2, "text": text} for key, text in texts.items()]
    index = pm.build(records, split="paragraph")
    assert index.fields(field="id")["value"].to_list() == ["a#1", "a#2", "a#3", "b#1", "c#1", "c#2"]
    assert index.count('"one wrapped" title:aa parent:a paragraph:1') == 1
    assert index.context("five")["id"].to_list() == ["c#2"]


def test_text_and_ids_can_be_named():
    records = [{"id": 1, "Key": "k", "Pros": "good bed", "cons": "bad tea"}]
    index = pm.build(records, text=["pros", "cons"], id="key")
    assert index.context("tea").row(0)[:2] == ("k", "cons")
    assert index.count("source_id:1") == 1


def test_prose_is_told_from_other_strings():
    record = {"who": "Ann Lee", "said": "the tea was much too cold", "raw": "X-A: 1 <2> 3@4 5; 6"}
    assert pm.build([record]).info()["text"] == ["said"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", LINES + b'{"text": broken}\n', "line 3, is not valid JSON"),
        ("a.jsonl", LINES + b"[1]\n", "line 3, is not a JSON object"),
        ("a.jsonl", LINES + LINES, "id '007' is repeated"),
        ("a.jsonl", b"\n", "no documents"),
        ("a.jsonl", b'{"a": "x", "b": "y"}', "The fields are: a, b. Name one with `text=`"),
        ("a.jsonl.zst", zstd.compress(LINES)[:-9], "cannot be read"),
        ("a.parquet", b"not parquet at all", "cannot be read"),
        ("a.exe", b"", "not of a kind"),
    ],
)
def test_bad_input_names_its_cause_and_leaves_nothing(tmp_path, name, content, message):
    with pytest.raises(pm.PhrasemineError, match=message):
        pm.build(saved(tmp_path / name, content), tmp_path / "out.pm", memory=1)
    assert not (tmp_path / "out.pm").exists()


def test_generated_names_keep_clear_of_the_users():
    index = pm.build(
        [{"id": "doc-2", "text": "a", "parent": "Ann"}, {"Text": "b"}], split="paragraph"
    )
    assert index.count("parent:ann parent_:doc-2") == 1
    assert index.context("b")["id"].to_list() == ["doc-4#1"]


def test_bare_strings_are_pointed_to_texts():
    with pytest.raises(pm.PhrasemineError, match="texts="):
        pm.build(["a red fox"])


JSON_VALUES = [
    "1",
    "2.5",
    "1.0",
    "1e3",
    "12345678901234567890",
    "true",
    "null",
    '"x"',
    '""',
    "[]",
    "[1]",
    '["a",1]',
    "[null]",
    "[1.5,2]",
    "[true]",
    '{"k":1}',
    '{"k":[1]}',
    "[[1]]",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from([None, *JSON_VALUES]), min_size=1, max_size=3))
def test_json_lines_read_as_the_same_dicts_do(values):
    lines = [f'{{"text": "a", "x": {value}}}' if value else '{"text": "a"}' for value in values]
    quick = stack([jsonl._load("\n".join(lines).encode(), "a.jsonl", 1)])
    plain = stack([table_of(map(json.loads, lines))])
    filled = [{one.name: one.to_list() for one in table if one.count()} for table in (quick, plain)]
    assert filled[0] == filled[1]


def test_a_missing_list_is_not_an_empty_one():
    rows = [{"text": "a", "tags": tags} for tags in (["x", None], [], None, "y")]
    assert pm.build(rows, text="text").export()["tags"].to_list() == [["x"], [], None, ["y"]]


def test_a_byte_order_mark_goes_when_the_encoding_is_given(tmp_path):
    lines = saved(tmp_path / "a.jsonl", b'\xef\xbb\xbf{"text": "a"}\n{"text": "\xff"}\n')
    assert pm.build(lines, encoding="utf-8", skip_errors=True).export()["text"].to_list() == ["a"]
    path = saved(tmp_path / "a.csv", "id,text\n7,red fox\n".encode("utf-8-sig"))
    assert pm.build(path, encoding="UTF8").export().rows() == [("7", "red fox")]


def test_a_link_that_leads_nowhere_is_left_out(tmp_path, caplog):
    saved(tmp_path / "in/a.txt", b"red fox")
    (tmp_path / "in/logo.png").symlink_to(tmp_path / "gone")
    assert len(pm.build(tmp_path / "in")) == len(pm.build(f"{tmp_path}/in/*")) == 1
    assert caplog.text.count("logo.png, a link that leads nowhere") == 2


def test_an_entity_puts_no_line_break_in_a_word():
    index = pm.build(texts=["see http://x.org/a&NewLine;b then zebra", "zebra", "other"])
    assert len(index._snapshot.vocabulary.terms.series()) == len(index._snapshot.vocabulary)
    assert index.search("zebra", plain=True, feedback=0)["id"].to_list() == ["doc-2", "doc-1"]


def test_judgements_saved_with_decimal_ids_find_their_documents(tmp_path):
    index = pm.build(saved(tmp_path / "a.csv", b"id,text\n3,red fox\n4,hen\n4.0,blue jay\n"))
    judged = saved(tmp_path / "j.csv", b"query,doc\nfox,3.0\njay,4.0\n")
    assert index.evaluate(judged)["map"][0] == 1


def test_a_field_like_ids_is_pointed_out(caplog):
    caplog.set_level("INFO")
    pm.build([{"Shop ID": 1, "Review ID": n, "text": "red fox"} for n in range(3)], text="text")
    assert "Review ID looks like" in caplog.text and "Shop ID" not in caplog.text
