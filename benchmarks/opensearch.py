"""`top` beside OpenSearch's significant_terms on shingles, for slices of 500 documents.

python benchmarks/opensearch.py CORPUS.jsonl.zst PROGRAM

PROGRAM is the opensearch command, as from conda-forge. It is run as one node on loopback, and
refuses to run as root.
"""

import contextlib
import json
import logging
import os
import subprocess
import sys
import tempfile
import time

import httpx
import numpy as np
import polars as pl
from main_job import MIN_DOCS, seconds, word_slices

import phrasemine as pm

PORT = 19_200
SHINGLES = {"type": "shingle", "min_shingle_size": 2, "max_shingle_size": 5}
ANALYSIS = {
    "filter": {"five": SHINGLES},
    "analyzer": {"phrases": {"tokenizer": "standard", "filter": ["lowercase", "five"]}},
}
FIELD = {
    "type": "text",
    "analyzer": "phrases",
    "search_analyzer": "standard",
    "fielddata": True,
    "index_options": "docs",
}
FIELD["fielddata_frequency_filter"] = {"min": MIN_DOCS}


@contextlib.contextmanager
def node(program):
    settings = {
        "discovery.type": "single-node",
        "network.host": "127.0.0.1",
        "http.port": PORT,
        "transport.port": PORT + 1,
    }
    settings["cluster.routing.allocation.disk.threshold_enabled"] = "false"
    with (
        tempfile.TemporaryDirectory() as folder,
        httpx.Client(base_url=f"http://127.0.0.1:{PORT}", timeout=1800, trust_env=False) as client,
    ):
        settings |= {"path.data": folder, "path.logs": folder}
        command = [program, *(f"-E{name}={value}" for name, value in settings.items())]
        process = subprocess.Popen(
            command,
            stdout=subprocess.DEVNULL,
            env=os.environ | {"OPENSEARCH_JAVA_OPTS": "-Xms8g -Xmx8g"},
        )
        try:
            while process.poll() is None:
                with contextlib.suppress(httpx.TransportError):
                    if client.get("/_cluster/health?wait_for_status=yellow").is_success:
                        break
                time.sleep(1)
            yield client
        finally:
            process.terminate()
            process.wait()


def load(client, texts):
    settings = {
        "number_of_replicas": 0,
        "refresh_interval": -1,
        "max_shingle_diff": 4,
        "analysis": ANALYSIS,
    }
    client.put(
        "/texts", json={"settings": settings, "mappings": {"properties": {"text": FIELD}}}
    ).raise_for_status()
    for at in range(0, len(texts), 2000):
        lines = "".join(
            f'{{"index": {{}}}}\n{json.dumps({"text": text})}\n' for text in texts[at : at + 2000]
        )
        assert not client.post(
            "/texts/_bulk", content=lines, headers={"content-type": "application/x-ndjson"}
        ).json()["errors"]
    client.post("/texts/_forcemerge?max_num_segments=1").raise_for_status()
    client.post("/texts/_refresh").raise_for_status()


def significant(client, word):
    """By the server's own clock, so that HTTP does not count against it."""
    terms = {"significant_terms": {"field": "text", "size": 100}}
    body = {"size": 0, "query": {"term": {"text": word}}, "aggs": {"top": terms}}
    answer = client.post("/texts/_search?request_cache=false", json=body).raise_for_status().json()
    assert answer["aggregations"]["top"]["buckets"]
    return answer["took"] / 1e3


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    index = pm.build(sys.argv[1], text="text", min_docs=MIN_DOCS)
    words = [word for word, _ in next(word_slices(index, sys.argv[1], [500]))]
    with node(sys.argv[2]) as client:
        texts = pl.read_ndjson(sys.argv[1], schema={"text": pl.String})["text"]
        print(f"OpenSearch builds in {seconds(load, client, texts):.0f} s")
        runs = [
            [
                [
                    significant(client, word),
                    seconds(index.top, word, raw=True, k=100),
                    seconds(index.top, word),
                ]
                for word in words
            ]
            for _ in range(15)
        ]
    theirs, raw, default = np.median(np.min(runs, axis=0), axis=0) * 1e3
    print(
        f"OpenSearch {theirs:.0f} ms, raw {raw:.2f} ms ({theirs / raw:.0f}x), default "
        f"{default:.2f} ms ({theirs / default:.0f}x)"
    )
