"""The library in other processes, under other settings and with other libraries' values."""

import errno
import inspect
import mimetypes
import os
import pickle
import random
import stat
import subprocess
import sys
import time
from annotationlib import Format

import numpy as np
import pandas as pd
import planted
import psutil
import pytest
import sklearn
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import phrasemine as pm
from phrasemine.runtime import threads
from phrasemine.store.folder import is_index


@pytest.fixture(scope="module")
def index():
    rows = planted.records(("red fox", 20), size=30)
    return pm.build([row | {"year": 2000 + at % 5} for at, row in enumerate(rows)])


def python(script, *arguments, **variables):
    command = [sys.executable, "-W", "ignore", "-c", script, *arguments]
    done = subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


FORKED = """
import multiprocessing, sys
import phrasemine as pm

index = pm.build([{"text": "red fox", "kind": "a"}, {"text": "blue jay", "kind": "b"}] * 20)
expected = index.top("kind:a").rows()
vectorizer = pm.PhraseVectorizer().fit(["red fox"] * 5)

def work(passed):
    assert index.top("kind:a").rows() == passed.top("kind:a").rows() == expected
    assert "red fox" in index.report("top", "kind:a").html()
    assert vectorizer.transform(["red fox"]).sum() == 3
    own = pm.build(texts=(text for text in "ab"))
    own.add(texts=["c"])
    try:
        own.count("(")
    except pm.PhrasemineError:
        return len(own), index.count("fox", by="kind")

with multiprocessing.get_context("fork").Pool(1) as pool:
    size, table = pool.apply(work, [index])
print(size, *table["docs"], index.check()["files"] > 0)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_gets_the_same_answers():
    assert python(FORKED) == ["3", "20", "0", "True"]


def test_an_index_pickles_after_its_queries(index):
    rows = index.top("group:in").rows()
    index.search("fox")
    assert pickle.loads(pickle.dumps(index)).top("group:in").rows() == rows


def test_numbas_switch_for_debugging_leaves_our_kernels_compiled(tmp_path):
    script = "import numba, phrasemine as pm; print(pm.keywords(texts=['A red fox.'])['phrase'][0])"
    script += "; print(numba.config.DISABLE_JIT)"
    said = python(script, NUMBA_DISABLE_JIT="1", NUMBA_CACHE_DIR=str(tmp_path))
    assert said == ["red", "fox", "1"]


NEEDED = {
    "top": {"query": "group:in"},
    "compare": {"a": "group:in", "b": "group:out"},
    "trends": {"over": "year"},
    "themes": {},
    "keyphrases": {},
    "fields": {},
    "count": {"by": "year"},
    "browse": {"phrase": "fox"},
    "context": {"phrase": "fox"},
    "segment": {"id": "in1"},
    "search": {"query": "fox"},
    "similar": {"id": "in1"},
    "evaluate": {"judgements": {"fox": ["in1"]}},
    "sentiment": {},
    "names": {},
    "classify": {"label": "group", "method": "svm", "max_words": 1},
    "cluster": {"clusters": 2},
    "export": {},
    "matrix": {},
}
ODD = [np.int64(2), np.uint8(200), np.float32(0.5), pd.NA, float("inf"), float("nan"), 2**63, -1]


def options_of(function):
    parameters = inspect.signature(function, annotation_format=Format.STRING).parameters.values()
    return [one.name for one in parameters if one.kind is not one.VAR_POSITIONAL]


def raw_errors(function, needed):
    for name in options_of(function):
        for value in ODD:
            try:
                function(**needed | {name: value})
            except pm.PhrasemineError:
                pass
            except Exception as error:
                yield name, value, repr(error)[:80]


@pytest.mark.parametrize("command", NEEDED)
def test_an_odd_value_gives_an_answer_or_a_sentence(index, command):
    assert list(raw_errors(getattr(index, command), NEEDED[command])) == []


@pytest.mark.parametrize("function", [pm.build, pm.keywords])
def test_an_odd_setting_gives_an_answer_or_a_sentence(function):
    assert list(raw_errors(function, {"texts": ["red fox"]})) == []


def test_numpy_numbers_are_numbers(index):
    assert len(index.top("group:in", k=np.int64(1), evidence="none")) == 1
    assert len(index.export(k=2**63)) == len(index.export(k=pd.NA)) == 60
    assert pm.build(texts=["a"], min_docs=np.int32(2)).info()["min_docs"] == 2


def test_any_damage_to_a_model_is_told_with_its_path(index, tmp_path):
    index.classify(label="group", method="svm", max_words=1, save_model=(path := tmp_path / "m"))
    whole, rng = path.read_bytes(), random.Random(0)
    expected = pm.predict(texts=["red fox"], model=path).rows()
    for at in [*range(100), *range(len(whole) - 500, len(whole))]:  # the archive's headers
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :])
        try:
            assert pm.predict(texts=["red fox"], model=path).rows() == expected
        except pm.PhrasemineError as error:
            assert str(path) in str(error)


@pytest.mark.parametrize(
    ("content", "call"),
    [
        ("a,b\nx,y\n", lambda index, path: pm.build(path)),
        ("a,b\nx,y\n", lambda index, path: pm.build(path, text="c")),
        ("id,text\n1,y\n1,z\n", lambda index, path: pm.build(path)),
        ("a,b\nx,y\n", lambda index, path: index.evaluate(path)),
        ("a,b\nx,y\n", lambda index, path: index.keyphrases(labels=path)),
        ("a,b\nx,y\n", lambda index, path: pm.keywords(texts=["a"], queries=path)),
        ("text\n", lambda index, path: pm.build(path)),
    ],
)
def test_an_error_about_a_file_names_it(index, tmp_path, content, call):
    (tmp_path / "mine.csv").write_text(content)
    with pytest.raises(pm.PhrasemineError, match=r"mine\.csv"):
        call(index, tmp_path / "mine.csv")


def test_a_disk_that_cannot_sync_folders(tmp_path, monkeypatch):
    def fsync(handle):
        if stat.S_ISDIR(os.fstat(handle).st_mode):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", fsync)
    assert pm.build(texts=["a"], path=tmp_path).add(texts=["b"]) == 1


def test_threads_keep_to_a_containers_quota(monkeypatch):
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda count: 1)
    assert threads.cores.__wrapped__() == 1


def test_an_index_is_known_without_its_lock_file(tmp_path):
    pm.build(texts=["a"], path=tmp_path)
    (tmp_path / "phrasemine.lock").unlink()
    assert is_index(tmp_path)


def test_scripts_have_their_type_whatever_the_system_says(index):
    from starlette.testclient import TestClient

    from phrasemine.web.app import app_for

    mimetypes.add_type("text/plain", ".js")
    reply = TestClient(app_for(index.path), "http://localhost").get("/app.js")
    assert reply.headers["content-type"].startswith("text/javascript")


def test_a_worker_ends_with_its_server_whoever_its_parent_is():
    server = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    script = (
        "import os, time; from phrasemine.web.parent import when_ended; print(flush=True)\n"
        f"when_ended({server.pid}, lambda: os._exit(0)); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as worker:
        worker.stdout.readline()
        time.sleep(0.2)
        assert psutil.pid_exists(worker.pid) and worker.poll() is None
        server.communicate(b"\n")
        assert worker.wait(30) == 0


def test_tables_out_of_the_vectorizer():
    texts = pd.Series(["red fox", "blue jay"] * 5, range(10, 20))
    vectorizer = pm.PhraseVectorizer(max_words=1).set_output(transform="pandas")
    table = clone(vectorizer).fit_transform(texts)
    assert table.loc[10].to_dict() == {"blue": 0, "fox": 1, "jay": 0, "red": 1}
    with sklearn.config_context(transform_output="pandas"):
        pipeline = make_pipeline(pm.PhraseVectorizer(), LogisticRegression()).fit(texts, [0, 1] * 5)
        assert pipeline.predict(["a blue jay"]).tolist() == [1]
        assert pm.PhraseVectorizer(output="text").fit_transform(texts)[10] == "red_fox"
        assert "plotly" in planted.index().report("cluster", clusters=2).html()
