import random

import oracle
import planted
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import answers

import phrasemine as pm
from phrasemine.indexing import tokenize


@settings(max_examples=20)
@given(oracle.collections, st.integers(1, 3), st.sampled_from([None, 5_000]))
def test_adding_equals_building_and_removing_equals_never_adding(records, cuts, memory):
    index = pm.build(records[:1], min_docs=3, language="en", memory=memory)
    for batch in range(cuts):
        if rows := records[1 + batch :: cuts]:
            assert index.add(rows, memory=memory) == len(rows)
    assert answers(index) == answers(pm.build(records, min_docs=3, language="en"))
    assert index.remove("group:b") == len(records[1::3])
    kept = [record for record in records if record["group"] != "b"]
    assert answers(pm.open(index.path)) == answers(pm.build(kept, min_docs=3, language="en"))


def test_a_known_id_replaces_its_document_and_its_text_leaves_the_disk(tmp_path):
    rows = [{"id": 1, "text": "one\n\nzebra", "who": "quagga"}, {"id": 2, "text": "two"}]
    index = pm.build(rows, tmp_path, split="paragraph")
    assert any(b"zebra" in path.read_bytes() for path in tmp_path.iterdir())
    index.add([{"id": 1, "text": "new"}], same_ids="replace")
    assert index.export().select("id", "text").rows() == [("2#1", "two"), ("1#1", "new")]
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert b"zebra" not in stored
    assert b"quagga" not in stored


def test_generated_ids_are_never_used_again():
    index = pm.build(texts=["a", "b"])
    index.remove("b")
    index.add(texts=["c", "d"])
    assert index.export().rows() == [("doc-1", "a"), ("doc-3", "c"), ("doc-4", "d")]


def test_fields_keep_their_types_and_settings_stay():
    first = [{"text": "a", "code": "007", "stars": 4, "when": "01/02/2024"}]
    index = pm.build(first, date_order="dmy")
    index.add(
        [{"text": "b", "Code": "4.50", "stars": "4,5", "when": "03/02/2024 10:30", "new": 1}] * 20
    )
    fields = {"code": "category", "stars": "number", "when": "date", "new": "number"}
    assert fields.items() <= index.info()["fields"].items()
    assert index.count("code:4.50 stars:4.5 when:2024-02-03") == 20
    assert index.info()["min_docs"] == 1


def test_only_new_text_is_tokenized_and_small_shards_do_not_pile_up(monkeypatch):
    index, sizes = pm.build(planted.records()), []
    stream_of = tokenize.stream_of
    monkeypatch.setattr(
        tokenize, "stream_of", lambda texts: sizes.append(len(texts)) or stream_of(texts)
    )
    index.add(texts=["one more"])
    assert sizes == [1]
    for number in range(20):
        index.add(texts=[f"more {number}"])
    assert index.info()["shards"] <= 10
    assert index.count("more") == 21


def test_two_writers_lose_nothing_of_each_others(tmp_path):
    one = pm.build(texts=["a"], path=tmp_path)
    other = pm.open(tmp_path)
    one.add(texts=["b"])
    other.add(texts=["c"])
    assert other.export()["text"].to_list() == ["a", "b", "c"]
    assert len(one) == 2
    with pytest.raises(pm.PhrasemineError, match="every document"):
        one.remove("*")


def test_the_commands(run, tmp_path):
    rows = random.Random(0).sample(planted.records(), 30)
    pl.DataFrame(rows[:20]).write_csv(tmp_path / "a.csv")
    pl.DataFrame(rows[20:]).write_parquet(tmp_path / "b.parquet")
    index = tmp_path / "a.pm"
    run("index", tmp_path / "a.csv", "-o", index)
    assert "Added 10 documents and replaced 0." in run("add", index, tmp_path / "b.parquet")[2]
    assert run("remove", index, "group:out")[0] == run("check", index)[0] == 0
    exported = pl.read_ndjson(run("export", index)[1].encode()).to_dicts()
    assert exported == [row for row in rows if row["group"] == "in"]


def test_additions_are_read_as_the_first_rows_were():
    index = pm.build([{"id": "a", "text": "a", "price": "1234,5", "when": "25/12/2024"}])
    index.add([{"id": "b", "text": "b", "price": "1,234", "when": "01/02/2024"}])
    assert index.count("price:1.234 when:2024-02-01") == 1
    before = index.export()
    for row, message in [
        ({"text": "c", "price": "five"}, "holds numbers"),
        ({"price": "five"}, "holds numbers"),
    ]:
        with pytest.raises(pm.PhrasemineError, match=message):
            index.add([{"id": "a", **row}])
    assert index.export().equals(before)


def test_exported_paragraphs_are_not_split_again():
    index = pm.build([{"id": "a", "text": "one\n\ntwo"}], split="paragraph")
    with pytest.raises(pm.PhrasemineError, match="whole documents"):
        index.add(index.export())


def test_a_zero_teaches_no_decimal_mark():
    index = pm.build([{"text": "a", "size": "0.0"}, {"text": "b", "size": "2.5"}], text="text")
    index.add([{"text": "c", "size": "1.250"}])
    assert index.export(typed=True)["size"].to_list() == [0, 2.5, 1.25]


@pytest.mark.parametrize(
    ("value", "query"), [(9, "x:>=8"), ("2020-01-31", "x:2020"), (["a"], "x:a")]
)
def test_a_field_keeps_its_type_while_no_document_has_it(value, query):
    index = pm.build(
        [{"id": "1", "text": "fox", "x": value}, {"id": "2", "text": "jay"}], text="text"
    )
    fields = index.info()["fields"]
    index.remove("fox")
    assert index.info()["fields"] == fields
    index.add([{"id": "3", "text": "hen", "x": value}])
    assert index.count(query) == 1


def test_remove_refuses_an_operator_in_small_letters():
    index = pm.build(texts=["fox not here", "fox", "jay"])
    with pytest.raises(pm.PhrasemineError, match="Nothing was removed"):
        index.remove("fox not here")
    assert index.remove('fox "not" here') == 1


def test_an_export_added_back_brings_no_field_and_another_file_names_its_own(caplog):
    index = pm.build([{"key": "a", "text": "red fox"}], id="key", text="text")
    fields = index.info()["fields"]
    index.add(index.export())
    assert (index.info()["fields"], caplog.text) == (fields, "")
    index.add([{"key": "b", "text": "blue jay", "stars": 2}])
    assert "no such field before: stars." in caplog.text
