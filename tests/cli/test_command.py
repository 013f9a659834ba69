import json
import subprocess
import sys

import pytest

import phrasemine as pm

TEXTS = ["red fox \x1b[31m=SUM(A1) <script>", "red fox", "blue jay"]


@pytest.fixture
def index(tmp_path, run):
    source = tmp_path / "a.jsonl"
    source.write_text("\n".join(json.dumps({"text": text, "cell": "=1+1"}) for text in TEXTS))
    code, out, messages = run("index", source, "-o", tmp_path / "a.pm", "--min-docs", 2)
    assert (code, out) == (0, "")
    assert "Indexed 3 documents" in messages
    return tmp_path / "a.pm"


def test_the_command_gives_what_the_library_gives(run, index):
    out = run("top", index, "--raw", "fox", "--score", "ratio", "-k", 2, "--format", "json")[1]
    assert json.loads(out) == pm.open(index).top("fox", raw=True, score="ratio", k=2).to_dicts()
    assert run("count", index, "red")[1] == "2\n"
    assert json.loads(run("info", index, "--format", "json")[1])["min_docs"] == 2


def test_text_stays_text(run, index, tmp_path):
    assert "\x1b" not in run("context", index, "fox")[1]
    assert "&lt;script&gt;" in run("context", index, "fox", "--format", "html")[1]
    assert run("fields", index, "-o", tmp_path / "out.csv")[:2] == (0, "")
    assert (tmp_path / "out.csv").read_text() == "field,value,docs\ncell,'=1+1,3\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["top", "(red"], "never closed"),
        (["top", "red", "--score", "best"], "Choose from: g2"),
        (["top", "red", "-k", "0"], "k must be"),
        (["top", "red", "--raw", "-o", "no/such/folder.csv"], "no folder"),
        (["count"], "required"),
    ],
)
def test_a_mistake_exits_with_2_and_a_sentence(run, index, arguments, message):
    code, out, messages = run(arguments[0], index, *arguments[1:])
    assert (code, out) == (2, "")
    assert message in messages


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "phrasemine", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "top" in result.stdout
    assert not [name for name in ("numpy", "polars", "rich") if name in result.stderr]


def test_the_demo(run, tmp_path):
    code, out, _ = run("demo", "-o", tmp_path / "demo.pm")
    assert code == 0
    assert "emancipation" in out.lower()
    assert pm.open(tmp_path / "demo.pm").count("president:*Lincoln") > 100


def test_output_replaces_an_earlier_output_and_nothing_that_is_read(run, index, monkeypatch):
    monkeypatch.chdir(index.parent)
    assert [run("export", index, "-o", "all.csv")[0] for _ in range(2)] == [0, 0]
    (index.parent / "pages").mkdir()
    (index.parent / "pages/a.csv").write_text("text\nA red fox ran.\n")
    (index.parent / "stop.txt").write_text("red\n")
    for *arguments, path in (
        ("keywords", "pages", "pages/a.csv"),
        ("keywords", "**/a.csv", "pages/a.csv"),
        ("keywords", "pages", "--queries", "stop.txt", "stop.txt"),
        ("top", index, "fox", "--stop", "@stop.txt", "stop.txt"),
    ):
        before = (index.parent / path).read_bytes()
        code, _, messages = run(*arguments, "-o", path)
        assert (code, "is read by this command" in messages) == (2, True)
        assert (index.parent / path).read_bytes() == before


def test_a_users_field_is_shown_as_it_is_whatever_its_name(run, tmp_path):
    rows = [{"text": "red fox", "series": "Dune", "market_share": 0.25, "share": 12.5}]
    pm.build(rows, tmp_path / "b.pm", text="text")
    code, out, _ = run("export", tmp_path / "b.pm", "--format", "table")
    assert (code, out.split()[-3:]) == (0, ["Dune", "0.25", "12.5"])
