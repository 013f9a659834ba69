"""A result replaces no source and enters no index, and is written whole or not at all."""

import errno
import os
import zipfile
from pathlib import Path

import polars as pl
import pytest

import phrasemine as pm

CSV = "text,label\nred fox ran,a\nred fox ran,a\nblue jay flew,b\n"


@pytest.fixture
def index(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text(CSV)
    with zipfile.ZipFile("b.zip", "w") as archive:
        archive.writestr("b.csv", CSV)
    Path("link.csv").symlink_to("a.csv")
    pm.build(texts=["other"], path="other.pm")
    index = pm.build("a.csv", "a.pm")
    index.add("b.zip")
    return index


FAILED = object()
WRITES = {
    "-o": lambda run, index, path: (
        run("fields", "a.pm", "--format", "csv", "-o", path)[0] and FAILED
    ),
    "export": lambda run, index, path: index.browse(export=path),
    "report": lambda run, index, path: index.report("top", "label:a").save(path),
    "model": lambda run, index, path: index.classify(label="label", save_model=path),
}


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def fails(write, *arguments):
    try:
        return write(*arguments) is FAILED
    except pm.PhrasemineError, OSError:
        return True


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_sources_and_indexes_are_left_alone(run, index, write):
    before = files()
    for path in ("a.csv", "link.csv", "b.zip", "other.pm/manifest.json", "other.pm/new.csv"):
        assert fails(write, run, index, path), path
    assert files() == before


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_a_failed_write_leaves_the_earlier_result(run, index, write, monkeypatch):
    assert not fails(write, run, index, "out.csv")
    Path("out.csv").chmod(0o600)
    assert not fails(write, run, index, "out.csv")
    assert os.name == "nt" or Path("out.csv").stat().st_mode & 0o777 == 0o600
    index.add(texts=["red fox ran", "a green hen"])
    before = files()

    def full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert fails(write, run, index, "out.csv")
    assert files() == before


def test_a_device_is_written_to_and_not_replaced(run, index):
    assert run("fields", "a.pm", "--format", "csv", "-o", os.devnull)[0] == 0
    assert not Path(os.devnull).is_file()


def test_sources_and_label_sheets_are_left_alone_after_a_move(run, tmp_path, monkeypatch):
    (first := tmp_path / "p").mkdir()
    monkeypatch.chdir(first)
    Path("t.csv").write_text(CSV)
    Path("l.csv").write_text("id,mood\ndoc-1,calm\n")
    pm.build("t.csv", "i.pm").add("l.csv")
    pm.open("i.pm").add(texts=["later"])
    assert "is a source" in run("fields", "i.pm", "-o", "l.csv")[2]
    monkeypatch.chdir(tmp_path)
    monkeypatch.chdir(first.rename(tmp_path / "q"))
    for name in ("t.csv", "l.csv"):
        assert "is a source" in run("fields", "i.pm", "-o", name)[2]
    assert [run("fields", "i.pm", "-o", "out.csv")[0] for _ in "12"] == [0, 0]


@pytest.mark.parametrize("path", ["a.pm/sub.pm", "a.pm/deep/sub.pm"])
def test_no_index_is_built_inside_another(index, path):
    before = set(Path().rglob("*"))
    with pytest.raises(pm.PhrasemineError, match="is inside the index"):
        pm.build("a.csv", path)
    assert set(Path().rglob("*")) == before


def test_exported_edges_have_their_formulas_guarded(tmp_path, monkeypatch):
    edges = pl.DataFrame({"parent": "@ann", "phrase": "@ann said", "count": 2, "docs": 2})
    monkeypatch.setattr("phrasemine.analyses.hierarchy.edges._Passes.edges", lambda *_: edges)
    pm.build(texts=["ann said", "ann said"]).browse(export=tmp_path / "e.csv")
    lines = (tmp_path / "e.csv").read_text().splitlines()
    assert lines[:2] == ["parent,phrase,count,docs", "'@ann,'@ann said,2,2"]
