import gc
import json
import os
from concurrent.futures import ThreadPoolExecutor

import oracle
import pytest

import phrasemine as pm
from phrasemine.store.folder import writing


def test_a_folder_that_is_not_an_index_is_never_overwritten(tmp_path):
    (tmp_path / "manifest.json").write_text("{}")
    for target in (tmp_path, tmp_path / "manifest.json"):
        with pytest.raises(pm.PhrasemineError, match="is not an index"):
            pm.build(texts=["a"], path=target, force=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["{}"]


def test_an_index_is_replaced_only_by_force_and_readers_keep_theirs(tmp_path):
    old = pm.build(texts=["old"], path=tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    files = len(list(tmp_path.iterdir()))
    with pytest.raises(pm.PhrasemineError, match="force=True"):
        pm.build(texts=["new"], path=tmp_path)
    assert pm.build(texts=["new"], path=tmp_path, force=True).count("new") == 1
    assert old.count("old") == 1
    assert len(list(tmp_path.iterdir())) == files
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_failed_build_leaves_the_old_index(tmp_path):
    pm.build(texts=["old"], path=tmp_path)
    before = sorted(tmp_path.iterdir())
    with pytest.raises(pm.PhrasemineError, match="repeated"):
        pm.build([{"id": 1, "text": "a"}] * 2, tmp_path, force=True)
    assert sorted(tmp_path.iterdir()) == before
    assert pm.open(tmp_path).count("old") == 1


def test_a_second_writer_is_refused(tmp_path):
    with (
        writing(tmp_path, force=False),
        pytest.raises(pm.PhrasemineError, match=f"Process {os.getpid()} on"),
    ):
        pm.build(texts=["a"], path=tmp_path)


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda path: path.write_bytes(b"?" + path.read_bytes()[1:]), "has been altered"),
        (lambda path: path.write_bytes(path.read_bytes()[:-1]), "bytes, not"),
        (lambda path: path.unlink(), "is missing"),
    ],
)
def test_damage_names_the_file(tmp_path, harm, message):
    pm.build(texts=["a b c"], path=tmp_path)
    (path,) = tmp_path.glob("*-words-0.pack")
    harm(path)
    with pytest.raises(pm.PhrasemineError, match=f"{path.name}.*{message}"):
        pm.open(tmp_path).context("b")


def test_a_newer_format_says_so(tmp_path):
    pm.build(texts=["a"], path=tmp_path)
    manifest = tmp_path / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": 99}))
    with pytest.raises(pm.PhrasemineError, match="format version 99"):
        pm.open(tmp_path)


def test_a_temporary_index_goes_with_its_object():
    index = pm.build(texts=["a"])
    path = index.path
    assert path.exists()
    del index
    gc.collect()
    assert not path.exists()


def test_one_index_serves_many_threads(tmp_path):
    alone = pm.build(oracle.random_records(3, 30_000), tmp_path)
    queries = [f"size:<={number % 9}" for number in range(60)]
    shared = pm.open(tmp_path)
    with ThreadPoolExecutor(8) as threads:
        tables = list(threads.map(lambda query: shared.top(query, raw=True).rows(), queries))
    assert tables == [alone.top(query, raw=True).rows() for query in queries]
