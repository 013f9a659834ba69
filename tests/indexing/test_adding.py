"""`add` and `remove` change only the documents that are meant."""

import os
import pickle
from pathlib import Path

import polars as pl
import pytest

import phrasemine as pm

ROWS = [
    {"id": "a", "title": "Late", "text": "the parcel came late", "stars": 2},
    {"id": "b", "title": "Fine", "text": "all was fine", "stars": 5},
]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


def texts(index):
    return sorted(index.export()["text"])


@pytest.mark.parametrize(
    "content",
    [
        "id,label\nb,good\n",
        "ID;Label\nb;good\na;\n",
        "id,title,label\nb,Fine,good\n",
        "id,text,label\nb,,good\n",
    ],
)
def test_rows_without_text_give_their_fields_to_known_documents(content):
    index = pm.build(ROWS)
    added = index.add(saved("labels.csv", content))
    assert (added.added, added.replaced, added.attached) == (0, 0, content.count("\n") - 1)
    assert index.export().rows() == [(*ROWS[0].values(), None), (*ROWS[1].values(), "good")]


def test_fields_and_new_documents_come_together_and_blanks_change_nothing():
    index = pm.build(ROWS)
    index.add([{"id": "a", "stars": 1}, {"id": "b", "note": "it was said to be quite fine"}])
    index.add([{"id": "c", "text": "new", "stars": "3,5"}, {"id": "b", "note": None}])
    assert index.export(typed=True).select("text", "stars", "note").rows() == [
        ("the parcel came late", 1, None),
        ("all was fine", 5, "it was said to be quite fine"),
        ("new", 3.5, None),
    ]


def test_fields_go_to_one_paragraph_or_to_all():
    index = pm.build([{"id": "a", "text": "one\n\ntwo"}], split="paragraph")
    index.add([{"id": "a", "who": "Ann"}])
    index.add([{"id": "a#2", "who": "Bob"}])
    assert index.export().select("text", "who").rows() == [("one", "Ann"), ("two", "Bob")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,label\nb,good\nx,bad\n", "no document has its id 'x'"),
        ("id,label\nx,bad\n", "no document has its id 'x'"),
        ("id,comment\nb,is this the text or a note on it\n", "name it text"),
        ("id,title\nb,Another\n", "replaced whole"),
        ("id,label\nb,good\nb,bad\n", "'b' is repeated"),
    ],
)
def test_unclear_rows_without_text_change_nothing(content, message):
    index = pm.build(ROWS)
    with pytest.raises(pm.PhrasemineError, match=message):
        index.add(saved("labels.csv", content))
    assert pm.open(index.path).export().to_dicts() == ROWS


def next_month():
    first = pm.build(saved("may.csv", "id,text\n1,old one\n2,old two\n"))
    return first, saved("june.csv", "id,text\n1,new one\n2,new two\n")


def another_export():
    return pm.build(texts=["old one", "old two"]), pm.build(texts=["new one", "new two"]).export()


def another_folder():
    for folder, age in (("x", "old"), ("y", "new")):
        saved(f"{folder}/1.txt", f"{age} one"), saved(f"{folder}/2.txt", f"{age} two")
    os.chdir("x")
    index = pm.build("*.txt")
    os.chdir("../y")
    return index, "*.txt"


def the_next_mailbox():
    mails = "From a Fri Jan 5 23:30:00 2024\nSubject: x\n\n{0} one\n\n"
    mails += mails.replace("one", "two")
    index = pm.build(saved("inbox.mbox", mails.format("old")))
    return index, saved("inbox.mbox", mails.format("new"))


@pytest.mark.parametrize("case", [next_month, another_export, another_folder, the_next_mailbox])
@pytest.mark.parametrize("same_ids", ["replace", "add"])
def test_ids_that_name_nothing_replace_nothing_until_the_user_says(case, same_ids):
    index, source = case()
    with pytest.raises(pm.PhrasemineError, match="other texts under 2 of these ids"):
        index.add(source)
    assert texts(pm.open(index.path)) == ["old one", "old two"]
    added = index.add(source, same_ids=same_ids)
    if same_ids == "replace":
        assert (added.added, added.replaced, texts(index)) == (0, 2, ["new one", "new two"])
    else:
        assert (added.added, added.replaced, len(texts(index))) == (2, 0, 4)
        assert index.count("source_id:*") == index.count("new") == 2


def test_the_same_texts_and_real_ids_need_no_question():
    index, _ = next_month()
    assert index.add(saved("all.csv", "id,text\n1,old one\n2,old two\n3,three\n")).replaced == 2
    tickets = pm.build([{"id": 48213, "text": "old"}, {"id": 48214, "text": "other"}])
    assert tickets.add([{"id": 48213, "text": "new"}]).replaced == 1


def test_a_file_is_the_same_by_any_path():
    index = pm.build([saved("in/1.txt", "one"), saved("in/2.txt", "two")])
    saved("in/1.txt", "edited")
    assert index.add(Path("in").absolute()).replaced == 2
    assert index.export().rows() == [("in/1.txt", "edited"), ("in/2.txt", "two")]


def test_a_table_without_ids_is_not_doubled_and_its_successor_is_kept():
    index = pm.build(saved("a.csv", "text\none\ntwo\n"))
    saved("a.csv", "text\none\ntwo\nthree\n")
    with pytest.raises(pm.PhrasemineError, match=r"2 rows of .*a\.csv already"):
        index.add(Path("a.csv").absolute())
    assert index.add("a.csv", same_ids="replace").added == 1
    assert index.add(saved("a.csv", "text\nfour\ntwo\nfive\n")).added == 3
    assert len(index) == 6


def test_add_says_what_it_did(run):
    pm.build(ROWS, "a.pm")
    message = run("add", "a.pm", saved("b.csv", "id,text\nb,new\nc,newer\nd,newest\n"))[2]
    assert "Added 2 documents and replaced 1. The index has 4." in message
    added = pickle.loads(pickle.dumps(pm.open("a.pm").add(texts=["more"])))
    assert (added, added.added, f"{added}") == (1, 1, "1")


def test_a_change_of_folder_changes_no_other_index():
    for folder in "xy":
        pm.build(texts=[folder], path=f"{folder}/a.pm")
    os.chdir("x")
    index = pm.open("a.pm")
    os.chdir("../y")
    index.add(texts=["new"])
    assert (texts(pm.open("../x/a.pm")), texts(pm.open("a.pm"))) == (["new", "x"], ["y"])


def test_an_index_opened_before_a_change_writes_nothing_to_other_documents():
    stale = pm.build(texts=["wonderful", "awful"], path="a.pm")
    pm.open("a.pm").add(texts=["later"])
    stale.sentiment(save="mood")
    assert stale.export()["mood"].to_list() == ["positive", "negative", None]
    pm.build(texts=["awful", "wonderful"], path="a.pm", force=True)
    for write in (lambda: stale.sentiment(save="tone"), lambda: stale.remove(["doc-1"])):
        with pytest.raises(pm.PhrasemineError, match="changed since it was opened"):
            write()
    assert pm.open("a.pm").export().rows() == [("doc-1", "awful"), ("doc-2", "wonderful")]


@pytest.fixture
def parcels():
    ids = ["One", "a*", "ab", "7", "8", "x(1)"]
    said = ["parcel", "parcel", "parcel", "letter", "7 parcels or 9", "card"]
    return pm.build(pl.DataFrame({"id": ids, "text": said}))


@pytest.mark.parametrize(
    ("query", "gone"),
    [
        ("id:One", ["One"]),
        ("id:one", []),
        ('id:"a*"', ["a*"]),
        ('id:"O*"', []),
        ("id:a*", ["a*", "ab"]),
        ("parcel NOT id:One", ["a*", "ab"]),
        ("8", ["8"]),
        (7, ["7"]),
        ('"7"', ["8"]),
        ("x(1)", ["x(1)"]),
        ("card OR telegram", ["x(1)"]),
    ],
)
def test_remove_takes_exactly_what_is_named(parcels, query, gone):
    before = set(parcels.export()["id"])
    assert parcels.remove(query) == len(gone)
    assert sorted(before - set(parcels.export()["id"])) == gone


@pytest.mark.parametrize(
    "query",
    ["parcel NOT id:one", "parcel NOT id:onne", "parcel NOT urgnet", "id:(ab OR ba)", "7", "9"],
)
def test_remove_refuses_what_may_be_a_slip(parcels, query):
    with pytest.raises(pm.PhrasemineError, match="Nothing was removed"):
        parcels.remove(query)
    assert len(pm.open(parcels.path)) == 6


def numbered():
    return pm.build(saved("may.csv", "id,text,stars\n1,old,1\n2,x,2\n"))


@pytest.mark.parametrize("second", ["2,new,3", "3,new,3"])
def test_a_row_without_text_among_documents_is_questioned_and_can_be_added(second):
    index = numbered()
    saved("june.csv", f"id,text,stars\n1,,5\n{second}\n")
    with pytest.raises(pm.PhrasemineError, match=r"other texts under . of these ids, such as '1'"):
        index.add("june.csv")
    assert index.add("june.csv", same_ids="add").added == 2
    rows = index.export().select("text", "stars").rows()
    assert rows == [("old", 1), ("x", 2), ("", 5), ("new", 3)]


def test_labels_by_row_number_and_known_empty_documents_need_no_question():
    index = numbered()
    assert index.add([saved("l.csv", "id,stars\n1,5\n"), saved("n.csv", "id,text\n3,c\n4,\n")]) == 3
    assert index.add(index.export()) == 4
    assert index.export().sort("id")["stars"].to_list() == [5, 2, None, None]


def test_a_table_without_the_text_changes_no_document_when_it_is_to_be_added():
    index = numbered()
    saved("june.csv", "id,feedback\n1,the room was cold and the staff were rude\n")
    with pytest.raises(pm.PhrasemineError, match="cannot be added as new documents"):
        index.add("june.csv", same_ids="add")


def test_a_title_beside_an_empty_cell_keeps_the_text():
    index = pm.build([*ROWS, {"id": "c", "title": "Bare", "text": ""}], text=["title", "text"])
    added = index.add(saved("l.csv", "id,title,text,label\nb,Fine,,good\nc,Retitled,,bad\n"))
    assert (added.attached, added.replaced) == (1, 1)
    rows = index.export().select("title", "text", "label").rows()
    assert rows[1:] == [("Fine", "all was fine", "good"), ("Retitled", "", "bad")]
    with pytest.raises(pm.PhrasemineError, match="replaced whole"):
        index.add(saved("l.csv", "id,title,text\nb,Another,\n"))


def test_the_id_of_a_split_document_removes_its_paragraphs():
    said = {7: "one\n\ntwo", 8: "room 7 or 9", 10: "ten\n\n10 more", 11: "last"}
    index = pm.build([{"id": key, "text": text} for key, text in said.items()], split="paragraph")
    for query, message in (("7", "parent:7"), ("9", "No document has the id")):
        with pytest.raises(pm.PhrasemineError, match=message):
            index.remove(query)
    assert (index.remove("10"), index.remove(7)) == (2, 2)
    assert texts(index) == ["last", "room 7 or 9"]


@pytest.mark.parametrize(
    ("rows", "new"), [("new a b a c d", ["new"]), ("b a c d", []), ("d c a b a a", ["a"])]
)
def test_rows_without_ids_are_known_wherever_they_move(rows, new):
    index = pm.build(saved("a.csv", "text\na\nb\na\nc\nd\n"))
    saved("a.csv", "\n".join(["text", *rows.split()]))
    with pytest.raises(pm.PhrasemineError, match=r"rows of .*a\.csv already"):
        index.add("a.csv")
    index.add("a.csv", same_ids="replace")
    assert texts(index) == sorted([*"abacd", *new])


def test_a_marker_of_no_value_erases_nothing():
    old = {"stars": 2, "label": "good", "day": "2024-01-05", "tags": ["x"]}
    index = pm.build([row | old for row in ROWS])
    before = index.export().row(0)
    index.add(saved("l.csv", "id,stars,label,day,tags\na,NA,NA,NA,NA\nb,tbd,bad,2024-02-01,y\n"))
    typed = index.export(typed=True)
    assert typed.row(0) == before
    assert typed.select("stars", "label").row(1) == (None, "bad")


@pytest.mark.parametrize("name", ["doc-1#1", "1.txt", "in/A.PDF", "inbox.mbox#1", "1.0", "1#2"])
def test_the_ids_of_another_export_are_questioned(name):
    index = pm.build([{"id": name, "text": "old"}])
    with pytest.raises(pm.PhrasemineError, match="other texts under 1 of these ids"):
        index.add([{"id": name, "text": "new"}])


@pytest.mark.parametrize("name", ["ann@a.com", "https://a.com/b.html", "bug#12", "48213.0"])
def test_ids_that_only_look_like_those_are_trusted(name):
    assert pm.build([{"id": name, "text": "old"}]).add([{"id": name, "text": "new"}]).replaced == 1


@pytest.mark.parametrize("near", ["parcel NEAR laet", "parcel NEAR (laet OR card)"])
def test_remove_sees_a_typo_inside_a_negated_near(parcels, near):
    with pytest.raises(pm.PhrasemineError, match="No document has 'laet'"):
        parcels.remove(f"parcel NOT ({near})")


@pytest.mark.parametrize("name", ["parent", "ticket", "source_id"])
def test_remove_keeps_the_case_of_every_field_of_ids(name):
    rows = [{"ticket": key, "id": key + "x", "text": key} for key in ("aB3", "Ab3", "c")]
    index = pm.build(rows, id="ticket", text="text", split="paragraph")
    assert index.remove(f"{name}:aB3{'x' * (name == 'source_id')}") == 1
    assert texts(index) == ["Ab3", "c"]


@pytest.mark.parametrize(
    "write",
    [
        lambda index: index.remove("id:doc-1"),
        lambda index: index.remove(pl.col("id") == "doc-1"),
        lambda index: index.add([{"id": "doc-1", "label": "x"}]),
        lambda index: index.add([{"id": "doc-1", "text": "x"}], same_ids="replace"),
    ],
)
def test_an_index_opened_before_a_rebuild_changes_no_other_document(write):
    stale = pm.build(texts=["wonderful", "awful"], path="a.pm")
    pm.build(texts=["awful", "wonderful"], path="a.pm", force=True)
    with pytest.raises(pm.PhrasemineError, match="changed since it was opened"):
        write(stale)
    assert pm.open("a.pm").export().rows() == [("doc-1", "awful"), ("doc-2", "wonderful")]


def test_a_document_is_not_given_fields_and_replaced_at_once():
    index = pm.build(ROWS)
    files = [saved("labels.csv", "id,label\nb,good\n"), saved("texts.csv", "id,text\nb,new\n")]
    with pytest.raises(pm.PhrasemineError, match="'b' is repeated"):
        index.add(files)
    assert pm.open(index.path).export().to_dicts() == ROWS


@pytest.mark.parametrize(("old", "new"), [("$5", "700"), ("$5", 700), ("5%", "0.07"), (5, "$7")])
def test_numbers_with_and_without_a_unit_are_not_mixed(old, new):
    index = pm.build([{"id": "a", "text": "one", "x": old}], text="text")
    for row in ({"id": "b", "text": "two"}, {"id": "a"}):
        with pytest.raises(pm.PhrasemineError, match="The field x holds"):
            index.add([row | {"x": new}])
