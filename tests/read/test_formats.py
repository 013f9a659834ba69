"""One collection, saved in every format and form, gives one and the same answer."""

import csv
import gzip
import io
import json
import sys
import zipfile
from compression import zstd
from datetime import date, datetime, timedelta

import planted
import polars as pl
import pytest
import xlsxwriter
from documents import DOCUMENTS, as_mail, as_pdf

import phrasemine as pm
from phrasemine.read.formats import documents, mail
from phrasemine.runtime import limits

PLANTS = [("café fermé", 14), ("late delivery;", 10)]
ROWS = [
    row
    | {"id": f"{number:03}", "stars": number % 9 / 2, "day": date(2024, 1, 5) + timedelta(number)}
    for number, row in enumerate(planted.records(*PLANTS, size=24))
]
COLUMNS = list(ROWS[0])


def answer(index, query="group:in"):
    return index.top(query).rows()


def contents(index):
    fields = index._snapshot.fields
    columns = {name.lower(): field.column.to_list() for name, field in fields.items()}
    return answer(index), columns


@pytest.fixture(scope="module")
def clean():
    expected = contents(pm.build(ROWS))
    assert [row[0] for row in expected[0]] == ["café fermé", "late delivery"]
    return expected


def grid(header=COLUMNS, above=(), **spell):
    return [
        *above,
        header,
        *([spell.get(name, str)(row[name]) for name in COLUMNS] for row in ROWS),
    ]


def as_csv(rows=None, encoding="utf-8", first="", **dialect):
    text = io.StringIO(first)
    text.seek(len(first))
    csv.writer(text, **dialect).writerows(rows or grid())
    return text.getvalue().encode(encoding)


def as_xlsx(rows):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd/mm/yy"}) as book:
        book.add_worksheet("About").write_row(0, 0, ["Made by hand"])
        sheet = book.add_worksheet("Data")
        for number, row in enumerate(rows):
            sheet.write_row(number + 1, 1, row)
    return content.getvalue()


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def as_parquet():
    pl.DataFrame(ROWS).write_parquet(content := io.BytesIO())
    return content.getvalue()


def dated(form):
    return as_csv(grid(day=lambda day: day.strftime(form)))


def same(value):
    return value


TITLES = [["Customer reviews"], ["Exported", "2024-05-01"], []]
PADDED = [row + [""] * (len(COLUMNS) - len(row)) for row in TITLES]
TOTALS = ["Total", *("1,234.5" if name == "stars" else "" for name in COLUMNS[1:])]
LINES = "\n".join(json.dumps(row, default=str, ensure_ascii=False) for row in ROWS)
TABLES = {
    "plain.csv": as_csv(),
    "semicolons.csv": as_csv(grid(stars=lambda stars: str(stars).replace(".", ",")), delimiter=";"),
    "tabs.tsv": as_csv(delimiter="\t"),
    "declared.csv": as_csv(first="sep=|\r\n", delimiter="|"),
    "quoted.csv": as_csv(quoting=csv.QUOTE_ALL),
    "bom.csv": as_csv(encoding="utf-8-sig"),
    "windows.csv": as_csv(encoding="cp1252"),
    "wide.csv": as_csv(encoding="utf-16", delimiter="\t"),
    "mac.csv": as_csv(lineterminator="\r"),
    "titles.csv": as_csv(grid(above=TITLES)),
    "padded.csv": as_csv(grid(above=PADDED)),
    "fenced.csv": as_csv(first="```csv\r\n") + b"```\r\n",
    "totals.csv": as_csv([*grid(), TOTALS, []]),
    "totals.xlsx": as_xlsx([*grid(stars=same, day=same), TOTALS]),
    "gaps.csv": as_csv(
        [r for row in grid() for r in (["", *row[:2], "", *row[2:], ""], [], [""] * 8)]
    ),
    "names.CSV": as_csv(grid([f" {name.upper()} " for name in COLUMNS])),
    "tags.csv": as_csv(grid(text=lambda text: f"<p>{text.replace('é', '&eacute;')}</p><br />")),
    "european.csv": dated("%d.%m.%Y"),
    "american.csv": dated("%m/%d/%y 12:00 AM"),
    "named.csv": dated("%B %d, %Y"),
    "short.csv": dated("%d-%b-%y"),
    "digits.csv": dated("%Y%m%d"),
    "serials.csv": as_csv(grid(day=lambda day: (day - date(1899, 12, 30)).days)),
    "packed.csv.gz": gzip.compress(as_csv()),
    "packed.csv.zst": zstd.compress(as_csv()),
    "packed.zip": zipped({"export/a.csv": as_csv(), "__MACOSX/._a.csv": b"\0"}),
    "book.xlsx": as_xlsx(grid(above=TITLES, stars=same, day=same)),
    "array.json": json.dumps(ROWS, default=str, indent=1).encode(),
    "wrapped.json": json.dumps({"tags": [], "reply": {"rows": ROWS}}, default=str).encode(),
    "lines.json": LINES.encode(),
    "wide.jsonl": LINES.encode("utf-16"),
    "windows.jsonl": LINES.encode("cp1252"),
    "table.parquet": as_parquet(),
}


@pytest.mark.parametrize("name", TABLES)
def test_tables(clean, tmp_path, name):
    (tmp_path / name).write_bytes(TABLES[name])
    assert contents(pm.build(tmp_path / name, memory=40_000)) == clean


@pytest.mark.parametrize(
    "name", ["wide.csv", "lines.json", "packed.csv.gz", "table.parquet", "book.xlsx"]
)
def test_standard_input(clean, monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TABLES[name])))
    assert contents(pm.build("-")) == clean


def saved_as(folder, suffixes):
    for number, row in enumerate(ROWS):
        suffix = suffixes[number % len(suffixes)]
        (folder / row["group"]).mkdir(exist_ok=True)
        (folder / row["group"] / f"{number}.{suffix}").write_bytes(DOCUMENTS[suffix](row["text"]))
    return folder


@pytest.mark.parametrize("suffix", DOCUMENTS)
def test_folders_of_documents(clean, tmp_path, suffix):
    index = pm.build(saved_as(tmp_path, [suffix]))
    assert answer(index, "folder:in") == clean[0]
    assert index.info()["words"] == pm.build(ROWS).info()["words"]


def test_a_mixed_folder_on_several_processes_as_a_glob_and_as_a_zip(clean, tmp_path, monkeypatch):
    folder = saved_as(tmp_path, list(DOCUMENTS))
    members = {f"all/{p.relative_to(folder)}": p.read_bytes() for p in folder.glob("*/*")}
    assert answer(pm.build(f"{folder}/*/*"), "folder:in") == clean[0]
    (tmp_path / "all.zip").write_bytes(zipped(members))
    monkeypatch.setattr(documents, "_WORTH_PROCESSES", 0)
    index = pm.build(tmp_path / "all.zip")
    assert answer(index, "folder:in") == clean[0]
    assert index.count('keywords:milk links:"/" title:"A page"') == 7


def test_mailboxes(clean, tmp_path):
    for group in ("in", "out"):
        mails = (as_mail(row["text"]) for row in ROWS if row["group"] == group)
        (tmp_path / group).mkdir()
        (tmp_path / group / "box.mbox").write_bytes(
            b"".join(b"From ann Fri Jan 5 23:30:00 2024\n" + m + b"\n" for m in mails)
        )
    index = pm.build(tmp_path)
    assert answer(index, "folder:in") == clean[0]
    assert index.count("subject:thé sender:ann@example.org") == len(ROWS)
    assert index._snapshot.fields["date"].column[0] == datetime(2024, 1, 5, 23, 30)
    assert index.export()["date"][0] == "2024-01-05T23:30:00+02:00"


def test_tables_and_documents_mix_and_files_without_text_are_listed(tmp_path, caplog):
    (tmp_path / "a.csv").write_text("Review Text,stars\nThe tea was much too cold,1\n")
    (tmp_path / "b.jsonl").write_text('{"comment": "The tea came in a paper cup"}')
    (tmp_path / "c.txt").write_text("No tea")
    (tmp_path / "scan.pdf").write_bytes(as_pdf(""))
    assert pm.build(tmp_path).count("tea") == 3
    assert "with no text" in caplog.text
    assert "scan.pdf" in caplog.text


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (
            "text\nGood, but slow\nBad\nFine, fine, fine\n",
            ["Good, but slow", "Bad", "Fine, fine, fine"],
        ),
        (
            'id,text\n1,a 5" disk\n2,"two\nlines, ""quoted"""\n',
            ['a 5" disk', 'two\nlines, "quoted"'],
        ),
        ("```csv\ntext,n\nfine,1\n```\n", ["fine"]),
        ("text\n```\nfine\n", ["```", "fine"]),
        ("text,n\nfine,1\ncold,2\nTotal,3\n", ["fine", "cold"]),
        ("text,n\nfine,9\ncold,7\ntotal,3\n", ["fine", "cold", "total"]),
        ('id\ttext\n1\t"Great" hotel\n2\tplain\n', ['"Great" hotel', "plain"]),
        ("1,the tea was cold and the cup was dirty\n2,it was all very good indeed\n", None),
    ],
)
def test_awkward_csv(tmp_path, content, texts):
    (tmp_path / "a.csv").write_text(content)
    index = pm.build(tmp_path / "a.csv")
    assert len(index) == len(texts or "ab")
    if texts:
        assert index.count(pl.col("text").is_in(texts)) == len(texts)


@pytest.mark.parametrize(
    ("content", "fields", "docs"),
    [
        ("The room was very dirty\nBreakfast was cold again\n", ["column_1"], 2),
        ("Feedback\nSadly, it was cold\nToo loud, too hot\n", ["Feedback"], 2),
        (",review\n0,fine\n1,cold\n", ["review", "column_1"], 2),
        ("id,text,,\n1,fine,a,b\n2,cold,c,d\n", ["text", "column_3", "column_4"], 2),
        ("Comment,2023,2024\nfine,1,2\n", ["Comment", "2023", "2024"], 1),
        ("Survey 2024,By Bob\n\nName,Comment\nAnn,fine\nEve,cold\n", ["Comment", "Name"], 2),
        ("Review\n\nwho,said\nAnn,it was cold and wet there\n", ["said", "who"], 1),
    ],
)
def test_the_header_is_found(tmp_path, content, fields, docs):
    (tmp_path / "a.csv").write_text(content)
    info = pm.build(tmp_path / "a.csv").info()
    assert ([name for name in info["fields"] if name != "id"], info["docs"]) == (fields, docs)


def test_the_header_and_encoding_can_be_given(tmp_path):
    (tmp_path / "a.csv").write_bytes("Šest,1\nDobrý,2\n".encode("cp852"))
    index = pm.build(tmp_path / "a.csv", header=0, encoding="cp852", text="column_1")
    assert index.export()["column_1"].to_list() == ["Šest", "Dobrý"]


@pytest.mark.parametrize("encoding", ["hex", "rot13", "undefined", "utf-9"])
def test_an_encoding_must_be_one_for_text(tmp_path, encoding):
    (tmp_path / "a.csv").write_text("text\nfine\n")
    with pytest.raises(pm.PhrasemineError, match=f"'{encoding}' is no text encoding"):
        pm.build(tmp_path / "a.csv", encoding=encoding)


def test_json_with_several_arrays(tmp_path, caplog):
    parts = {"meta": [{"k": "v"}], "train": [{"text": "one tea"}], "test": [{"text": "tea"}]}
    (tmp_path / "a.json").write_text(json.dumps(parts))
    assert pm.build(tmp_path / "a.json").export()["part"].to_list() == ["train", "test"]
    assert "left out meta" in caplog.text
    (tmp_path / "a.json").write_text('{"authors": [{"name": "Ann"}], "text": "the body"}')
    assert pm.build(tmp_path / "a.json").count("body") == 1


@pytest.mark.parametrize(
    "body",
    [
        "Trip\nFrom: London\nTo: Paris\nDate: Monday\n\nI need a seat.",
        "Results\n" + "_" * 32 + "\nThe boiler is broken",
        "Agenda\n--\nThe boiler is broken.",
    ],
)
def test_a_mail_keeps_its_own_words(body):
    assert mail.own_words(body) == body
    assert mail.own_words(f"{body}\n\nFrom: Bob\nSent: Monday\nTo: Ann\nSubject: x\n\nold") == body


def test_only_a_field_named_like_a_date_has_serials():
    row = {"text": "a", "response_time": 12000, "candidate": 15000, "createdAt": 1700000000}
    types = pm.build([row]).info()["fields"]
    assert [types[name] for name in row] == ["text", "number", "number", "date"]


@pytest.mark.parametrize("dates", [("24-01-31", "24-02-01"), ("31/01/2024", "01/31/2024")])
def test_dates_that_fit_two_orders_ask_for_one(dates):
    with pytest.raises(pm.PhrasemineError, match="date_order="):
        pm.build([{"text": "a", "date": one} for one in dates])


def test_a_day_order_that_cannot_be_told_is_never_guessed():
    rows = [{"text": "a", "when": "01/02/2024"}, {"text": "b", "when": "03/04/2024"}]
    with pytest.raises(pm.PhrasemineError, match=r"01/02/2024.*date_order="):
        pm.build(rows)
    assert pm.build(rows, date_order="dmy").count("when:2024-02-01") == 1
    assert pm.build(rows, date_order="mdy").count("when:2024-01-02") == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"id,text\n1,good\n2,bad,row\n3,good\n", "a.csv, line 3, has 3 cells"),
        ("a.csv", b'id,text\n1,good\n3,good\n2,"never closed\n', "a.csv, line 4, has a quotation"),
        ("a.jsonl", b'{"text":"good"}\n{"text"\n{"text":"good"}', "a.jsonl, line 2, is not valid"),
        ("a.jsonl", b'{"text":"good"}\n' * 2 + b'{"a":' * 10**5, "line 3, nests deeper than 100"),
        ("a.json", b'[{"text":"good"}, 5, {"text":"good"}]', "item 2, is not a JSON object"),
        (
            "a.zip",
            zipped({"a.txt": "good", "b.pdf": "broken", "c.md": "good"}),
            "b.pdf cannot be read",
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_row_stops_the_build_or_is_counted(tmp_path, caplog, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(pm.PhrasemineError, match=message):
        pm.build(tmp_path / name)
    index = pm.build(tmp_path / name, skip_errors=True)
    assert (len(index), index.count("good"), index.info()["skipped"]) == (2, 2, 1)
    assert message in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", lambda: b"word " * 700_000, "over the limit of 3 MB"),
        ("a.jsonl", lambda: b'{"text": "%s"}' % (b"word " * 700_000), "over the limit of 3 MB"),
        ("a.txt", lambda: b"w" * 1_000_001, "A word, www"),
        (
            "a.json",
            lambda: b'[{"text": "a", "b": %s}]' % (b"[" * 10**5 + b"]" * 10**5),
            "nests deeper",
        ),
        ("a.zip", lambda: zipped({"a.txt": b" " * 9_000_000}), "unpacked, is over the limit"),
        ("a.xlsx", lambda: zipped({"a.xml": b" " * 9_000_000}), "unpacked, is over the limit"),
        ("a.jsonl.gz", lambda: gzip.compress(b"\n" * 9_000_000), "unpacked, is over the limit"),
    ],
)
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 3_000_000)
    monkeypatch.setattr(limits, "_ANY_ARCHIVE_BYTES", 4_000_000)
    (tmp_path / name).write_bytes(content())
    with pytest.raises(pm.PhrasemineError, match=message):
        pm.build(tmp_path / name)


def test_a_hugging_face_dataset(clean):
    import datasets

    dataset = datasets.Dataset.from_list(ROWS).class_encode_column("group")
    assert contents(pm.build(dataset)) == clean
    assert pm.build(datasets.DatasetDict(train=dataset)).count("split:train") == len(ROWS)
