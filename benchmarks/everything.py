"""Every feature through Python, the command and HTTP, by size and by length of documents.

python benchmarks/everything.py SHORT.jsonl.zst LONG.jsonl.zst [DATA TOOLS]

Each corpus is taken at a hundredth, a tenth and the whole of its size. The table is sorted by its
worst gap: how much faster than the collection a time grows, or what an interface adds to Python's
time. With DATA and TOOLS, the other benchmarks then run too, each beside its peer.
"""

import functools
import json
import logging
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
import polars as pl
from main_job import seconds

import phrasemine as pm

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browsing import served

SIZES = {"small": 100, "usual": 10, "ten times": 1}  # one document in so many
FEATURES = [
    ("count", {"query": "time"}),
    ("count", {"query": "time", "by": "part"}),
    ("fields", {"query": "time"}),
    ("top", {"query": "part:p1", "raw": True}),
    ("top", {"query": "family"}),
    ("top", {"query": "family", "against": "NOT time"}),
    ("top", {"query": "family", "near": 10}),
    ("top", {"query": "family", "pattern": "names"}),
    ("top", {"query": "family", "quotes": True}),
    ("top", {"query": "*", "by": "part"}),
    ("compare", {"a": "family", "b": "NOT family"}),
    ("trends", {"over": "step"}),
    ("keyphrases", {}),
    ("browse", {}),
    ("browse", {"phrase": "time"}),
    ("context", {"phrase": "time", "k": 20}),
    ("segment", {"id": "0"}),
    ("search", {"query": "a good family", "plain": True}),
    ("similar", {"id": "0"}),
    ("associate", {"item": "family", "quality": "good"}),
    ("sentiment", {"k": 20}),
    ("sentiment", {"phrases": True, "positive": "love", "negative": "war"}),
    ("names", {}),
    ("classify", {"label": "side", "k": 20}),
    ("cluster", {"clusters": 10}),
    ("export", {"query": "family", "k": 100}),
]
POSITIONAL = ("query", "a", "b", "phrase", "id", "item")
START_SECONDS, REQUEST_SECONDS = 1.0, 0.005  # what any command and any request may take


def collection(corpus, every):
    texts = pl.read_ndjson(corpus, schema={"text": pl.String}).gather_every(every)
    row = pl.int_range(pl.len())
    side = pl.col("text").str.len_bytes() > pl.col("text").str.len_bytes().median()
    return texts.with_columns(
        id=row, part=pl.format("p{}", row * 20 // pl.len()), step=row * 30 // pl.len(), side=side
    )


def command(*arguments):
    subprocess.run(
        [sys.executable, "-m", "phrasemine", *map(str, arguments)], check=True, capture_output=True
    )


def best(job):
    """Of four runs, so that each of the server's workers has had one; or of one long run."""
    first = seconds(job)
    return min([first, *(seconds(job) for _ in range(0 if first > 4 else 3))])


def times(index, client, name, options):
    positional = [value for key, value in options.items() if key in POSITIONAL]
    named = {key: value for key, value in options.items() if key not in POSITIONAL}
    flags = [
        f"-k{value}" if key == "k" else f"--{key}" + f"={value}" * (value is not True)
        for key, value in named.items()
    ]
    return {
        "python": best(lambda: getattr(index, name)(*positional, **named)),
        "http": best(lambda: client.get(name, params=options).raise_for_status()),
        "command": seconds(command, name, index.path, *positional, *flags),
    }


def rows_for(corpus, folder):
    for size, every in SIZES.items():
        collection(corpus, every).write_ndjson(source := f"{folder}/source.jsonl")
        about = {"corpus": Path(corpus).name.partition(".")[0], "size": size}
        path = f"{folder}/index"
        built = {
            "python": best(functools.partial(pm.build, source, path, force=True)),
            "command": seconds(command, "index", source, "-o", path, "--force"),
        }
        yield about | {"feature": "index"} | built
        yield about | {
            "feature": "keywords",
            "python": seconds(pm.keywords, source),
            "command": seconds(command, "keywords", source, "--format=csv"),
        }
        with (
            served(path) as (address, _),
            httpx.Client(base_url=f"{address}api/", timeout=600, trust_env=False) as client,
        ):
            index = pm.open(path)
            client.get("overview")  # as a page does, which starts the slow lane
            for name, options in FEATURES:
                yield (
                    about
                    | {"feature": f"{name} {json.dumps(options)[1:-1].replace(chr(34), '')}"}
                    | times(index, client, name, options)
                )


def sorted_by_gap(rows):
    table = pl.DataFrame(rows, infer_schema_length=None)
    python = pl.col("python")
    growth = python / (10 * python.shift().over("corpus", "feature"))
    added = (
        pl.col("command") / (python + START_SECONDS),
        pl.col("http") / (python + REQUEST_SECONDS),
    )
    return table.with_columns(growth=growth, gap=pl.max_horizontal(growth, *added)).sort(
        "gap", descending=True
    )


def beside_peers(short, long, data, tools):
    jobs = [["main_job", corpus, "--peers", f"{tools}/peers.py"] for corpus in (short, long)]
    jobs += [
        ["analyses", "keyphrases", short],
        ["analyses", "groups", long, "country", "year"],
        ["readers", short],
        ["hierarchy", long],
    ]
    jobs += [
        ["large", "memory", long, "500MB"],
        ["large", "add", short],
        ["lists", data, tools],
        ["themes", data, tools],
        ["judging", data, tools],
        ["keywords", data, tools],
        ["learning", data],
        ["explorer", short],
    ]
    for name, *arguments in jobs:
        print(f"\n{name} {' '.join(Path(one).name for one in arguments)}", flush=True)
        subprocess.run(
            [sys.executable, Path(__file__).with_name(f"{name}.py"), *arguments], check=True
        )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    if len(sys.argv) not in (3, 5):
        sys.exit(__doc__)
    with (
        tempfile.TemporaryDirectory() as scratch,
        pl.Config(
            tbl_rows=-1,
            float_precision=3,
            fmt_str_lengths=50,
            tbl_width_chars=160,
            tbl_formatting="NOTHING",
        ),
    ):
        print(
            sorted_by_gap([row for corpus in sys.argv[1:3] for row in rows_for(corpus, scratch)]),
            flush=True,
        )
    if sys.argv[3:]:
        beside_peers(*sys.argv[1:])
