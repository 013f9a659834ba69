"""A real Dask scheduler with two worker processes, and an S3 test server, all on loopback."""

import logging
import os
import signal
import time
import zipfile

import oracle
import polars as pl
import pytest
from botocore.exceptions import NoCredentialsError
from distributed import Client, LocalCluster
from moto.server import ThreadedMotoServer
from oracle import answers
from upath import UPath

import phrasemine as pm
from phrasemine.indexing.tasks import running
from phrasemine.read import files
from phrasemine.store.folder import writing
from phrasemine.store.pack import Pack

RECORDS = oracle.random_records(5, 900, n_words=30, longest=60)
RECORDS += [record | {"id": f"copy-{record['id']}"} for record in RECORDS[:50]]
SMALL = {"min_docs": 3, "memory": 12_000_000}


@pytest.fixture(scope="module")
def expected():
    return answers(pm.build(RECORDS, min_docs=3))


@pytest.fixture(scope="module")
def bucket():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = "http://{}:{}".format(*server.get_host_and_port())
    with pytest.MonkeyPatch.context() as patch:
        for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
            patch.setenv(name, "dummy")
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        patch.setenv("AWS_ENDPOINT_URL", endpoint)
        patch.setenv("no_proxy", "127.0.0.1")
        UPath("s3://bucket").fs.mkdir("bucket")
        yield "s3://bucket"
    server.stop()


@pytest.fixture(scope="module")
def client(bucket):
    """The workers inherit the bucket's settings."""
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as connected:
        yield connected


@pytest.fixture
def source(tmp_path):
    (folder := tmp_path / "source").mkdir()
    pl.DataFrame(RECORDS[:400]).write_ndjson(folder / "a.jsonl")
    pl.DataFrame(RECORDS[400:700]).write_parquet(folder / "b.parquet")
    with zipfile.ZipFile(folder / "c.zip", "w") as archive:
        archive.writestr("c.jsonl", pl.DataFrame(RECORDS[700:]).write_ndjson())
    return folder


def test_workers_give_the_local_answers_and_the_client_reads_no_text(
    client, source, expected, run, monkeypatch
):
    monkeypatch.chdir(source.parent)  # the workers stay where they started
    with monkeypatch.context() as patch:
        patch.delattr(files.File, "blocks")
        patch.setattr(Pack, "_bytes", only_counts(Pack._bytes))
        flags = ["--scheduler", client.scheduler.address, "--min-docs", 3, "--memory", "4MB"]
        code, _, messages = run("index", "source", "-o", "out.pm", *flags)
    assert code == 0, messages
    index = pm.open("out.pm")
    assert index.info()["shards"] > 3
    assert answers(index) == expected


def only_counts(read):
    def checked(pack, *span):
        assert pack.name in ("merged", "documents")
        return read(pack, *span)

    return checked


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_a_worker_is_killed_midway(client, source, expected, tmp_path):
    killed = []

    def kill(stage, done):
        if stage == "Counting" and not killed:
            killed.append(min(client.run(os.getpid).values()))
            os.kill(killed[0], signal.SIGKILL)

    index = pm.build(source, tmp_path / "out.pm", executor=client, progress=kill, **SMALL)
    assert killed[0] not in client.run(os.getpid).values()
    assert answers(index) == expected
    client.wait_for_workers(2)


def test_sources_and_the_index_at_an_s3_url(client, bucket, source, expected):
    for path in source.iterdir():
        UPath(f"{bucket}/source/{path.name}").write_bytes(path.read_bytes())
    index = pm.build(f"{bucket}/source/*.*", f"{bucket}/out.pm", executor=client, min_docs=3)
    assert answers(index) == expected
    assert index.add([RECORDS[0] | {"id": "new"}], executor=client) == 1
    assert index.remove("id:new", executor=client) == 1
    assert answers(pm.open(f"{bucket}/out.pm")) == expected
    assert len(list(index.path.iterdir())) == index.check()["files"] + 1
    with writing(index.path, force=True), pytest.raises(pm.PhrasemineError, match="is writing"):
        index.add(texts=["a"])


def test_a_workers_notes_and_errors_reach_the_client(client, tmp_path, caplog):
    (path := tmp_path / "a.csv").write_text("Reviews,\ntext,stars\ngood,1\nbad,2,3\n")
    with pytest.raises(pm.PhrasemineError, match="line 4"):
        pm.build(path, tmp_path / "out.pm", executor=client)
    with caplog.at_level(logging.WARNING):
        assert len(pm.build(path, tmp_path / "out.pm", executor=client, skip_errors=True)) == 1
    assert "header in row 2" in caplog.text


def test_a_mistyped_bucket_is_not_created(bucket):
    with pytest.raises(pm.PhrasemineError, match="There is no s3://bukcet"):
        pm.build(texts=["a"], path="s3://bukcet/deep/a.pm")
    assert UPath(bucket).fs.ls("", refresh=True) == ["bucket"]


def test_a_failure_of_storage_is_a_sentence(bucket, run, monkeypatch):
    def fail(*arguments, **options):
        raise NoCredentialsError

    monkeypatch.setattr("s3fs.S3FileSystem._call_s3", fail)
    url = f"{bucket}/a.pm"
    for command in (["info", url], ["check", url], ["index", f"{url}.csv", "-o", url]):
        code, _, message = run(*command)
        assert (code, url in message) == (2, True)


def test_no_task_runs_on_after_a_cancelled_build(client, tmp_path):
    def slow(path):
        path.with_suffix(".began").touch()
        time.sleep(0.5)
        path.with_suffix(".ended").touch()

    with pytest.raises(KeyboardInterrupt), running(client, None, None, False) as tasks:
        for number in range(20):
            tasks.start(slow, tmp_path / str(number))
        raise KeyboardInterrupt
    after = sorted(path.suffix for path in tmp_path.iterdir())
    time.sleep(1)
    assert sorted(path.suffix for path in tmp_path.iterdir()) == after
    assert after.count(".began") == after.count(".ended") < 20
