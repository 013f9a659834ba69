"""What the release with format 1 stored opens whole. See released/make.py."""

import json
import os
import shutil
from pathlib import Path

import pytest
from released import make

import phrasemine as pm
from phrasemine.store import models

INDEXES = [*make.LAYOUTS, "paragraphs"]


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(Path(make.__file__).with_name("format-1.zip"), tmp_path)
    return tmp_path


def expected(stored, name):
    return json.loads((stored / "expected.json").read_text())[name]


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", INDEXES)
def test_it_gives_the_answers_that_it_gave_and_reading_writes_nothing(stored, name):
    before = files(stored / name)
    assert json.loads(before["manifest.json"])["version"] == 1
    index = pm.open(stored / name)
    index.check()
    assert make.answers(index) == expected(stored, name)
    assert files(stored / name) == before


@pytest.mark.parametrize("name", INDEXES)
def test_an_update_makes_it_what_a_fresh_build_is(stored, name):
    index = pm.open(stored / name)
    before, settings = index.export(), index.info()
    index.cluster(clusters=2, save="cluster")
    index.add([{"id": "new", "text": "the lid broke", "price": "1,250", "day": "01/03/2024"}])
    assert json.loads((stored / name / "manifest.json").read_text())["version"] == 2
    assert index.count("price:1.25 day:2024-03-01") == 1
    assert index.export(typed=True).drop("cluster").head(-1).equals(before)
    kept = {key: settings[key] for key in ("text", "min_docs", "language", "layout")}
    fresh = pm.build(index.export(typed=True), **kept)
    assert index.count("stuck") == fresh.count("stuck") == 4
    assert make.answers(index)[1:3] == make.answers(fresh)[1:3]


def test_its_models_give_what_they_gave(stored):
    assert models.load(stored / "classes.model", "classes").about["meaning"] is None
    assert make.predictions(stored) == expected(stored, "predictions")


def test_a_file_that_may_be_its_source_is_not_written_over(stored, run):
    (source := stored / "reviews.csv").write_text("text\nthe kettle leaks\n")
    os.utime(source, (0, 0))
    code, _, message = run("fields", stored / "phrases", "-o", source)
    assert (code, "older than the index" in message) == (2, True)
    assert [run("fields", stored / "phrases", "-o", stored / "a.csv")[0] for _ in "12"] == [0, 0]


def test_its_numbers_may_have_had_a_unit(stored):
    index = pm.open(stored / "phrases")
    for price in ("$700", "$800"):
        index.add([{"text": "the lid broke", "price": price}])
    assert index.count("price:[700 TO 800]") == 2
    with pytest.raises(pm.PhrasemineError, match=r"amounts in \$"):
        index.add([{"text": "the lid broke", "price": "7%"}])
