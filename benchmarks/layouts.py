"""The four layouts and MCX: size and time against the threshold, the slice's size and k.

python benchmarks/layouts.py CHART.png CORPUS.jsonl.zst...

The score is the ratio, as in Bedathur et al. MCX is handed its documents, and writes no table.
It also prints what stopping early saves, and the rate of counting beside a bare loop.
"""

import dataclasses
import logging
import sys
from collections import defaultdict
from pathlib import Path
from unittest import mock

import matplotlib.pyplot as plt
import numba
import numpy as np
import polars as pl
from main_job import seconds, word_slices
from mcx import Mcx

import phrasemine as pm
from phrasemine.counts.layouts import LAYOUTS, count_slice
from phrasemine.stats.scores import SCORES

THRESHOLDS, KS, MCX_WANTED = (5, 10, 25, 100), (10, 100, 1000), 10
USUAL = {"threshold": 10, "documents": 500, "k": 100}


def milliseconds(job, slices):
    return 1e3 * np.median([min(seconds(job, *one) for _ in range(3)) for one in slices])


def points(threshold, sizes):
    """The settings to time at a threshold: for each chart, its x and the settings there."""
    yield "threshold", threshold, USUAL["documents"], USUAL["k"]
    if threshold == USUAL["threshold"]:
        yield from (("documents", size, size, USUAL["k"]) for size in sizes)
        yield from (("k", k, USUAL["documents"], k) for k in KS)


def rival(index, slices, sizes, threshold, curves):
    mcx = Mcx(index.matrix(max_words=5, min_docs=threshold, weight="binary").values)
    query, docs = slices[USUAL["documents"]][0]
    exact = index.top(query, raw=True, k=100)["score"].to_numpy()
    assert np.allclose(mcx.top(docs, SCORES["g2"], 100, len(mcx.totals) + 1), exact)  # given all
    for chart, x, size, k in points(threshold, sizes):
        taken = milliseconds(
            lambda _, docs, k=k: mcx.top(docs, SCORES["ratio"], k, MCX_WANTED * k), slices[size]
        )
        curves[chart]["MCX"][x] = taken
    for size in sizes if threshold == USUAL["threshold"] else ():
        for name in ("g2", "ratio"):
            recalls = []
            for query, docs in slices[size]:
                last = index.top(query, raw=True, score=name, k=100)["score"].min()
                recalls.append(
                    (mcx.top(docs, SCORES[name], 100, MCX_WANTED * 100) >= last - 1e-9).sum()
                )
            print(f"MCX, {size} documents, {name}: finds {np.mean(recalls):.0f} of the exact 100")


def stopping_early(index, slices):
    """Against the same layout reading whole lists, as it does where nothing can be skipped."""
    snapshot, layout = index._snapshot, LAYOUTS["frequency"]
    spied = mock.Mock(wraps=layout.count_for_top)

    def top(query, score, count_for_top):
        changed = dataclasses.replace(layout, count_for_top=count_for_top)
        with mock.patch.dict(LAYOUTS, frequency=changed):
            return min(seconds(index.top, query, raw=True, score=score, k=100) for _ in range(3))

    for size, own in slices.items():
        cells = []
        for name in [one for one in SCORES if one != "frequency"]:
            skipped, saved = [], []
            for query, docs in own:
                saved.append(1 - top(query, name, layout.count_for_top) / top(query, name, None))
                top(query, name, spied)
                read = layout.count_for_top(*spied.call_args.args).sum()
                skipped.append(1 - read / count_slice(snapshot, docs).sum())
            cells.append(f"{name} {np.median(skipped):.0%} / {np.median(saved):.0%}")
        print(f"stopping early, {size} documents, skipped / saved: {', '.join(cells)}")


@numba.njit
def increments(entries, counts):
    for entry in entries:
        counts[entry] += np.uint16(1)


def beside_the_limit(index, slices):
    """The bare loop has the slice's lists in one array already, and one thread."""
    snapshot = index._snapshot
    for size, own in slices.items():
        docs, shards, lists = own[0][1], snapshot.shards, {"common": [], "rare": []}
        for doc, shard in zip(docs, shards.doc_starts.searchsorted(docs, "right") - 1, strict=True):
            first, end = shards.array(shard, "list_starts")[doc - shards.doc_starts[shard] :][:2]
            for column, name in enumerate(lists):
                lists[name].append(shards.array(shard, name)[first[column] : end[column]])
        entries = [np.concatenate(parts) for parts in lists.values()]
        counts = np.zeros(len(snapshot.trie.docs), np.uint16)
        bare = sum(min(seconds(increments, part, counts) for _ in range(7)) for part in entries)
        ours = min(seconds(count_slice, snapshot, docs) for _ in range(7))
        total = sum(map(len, entries))
        print(
            f"counting, {size} documents: {total / ours / 1e6:,.0f}M phrases/s, a bare loop "
            f"{total / bare / 1e6:,.0f}M"
        )


def curves_of(corpus):
    curves, slices = defaultdict(lambda: defaultdict(dict)), {}
    text = pl.scan_ndjson(corpus).select(pl.col("text").str.len_bytes().sum()).collect().item()
    for threshold in THRESHOLDS:
        for layout in LAYOUTS:
            index = pm.build(corpus, text="text", min_docs=threshold, layout=layout)
            quarter = len(index) // 4
            sizes = (50, 500, *([5000] if quarter > 10_000 else []), quarter)
            slices = slices or dict(zip(sizes, word_slices(index, corpus, sizes), strict=True))
            curves["size"][layout][threshold] = index.info()["bytes"] / text
            for chart, x, size, k in points(threshold, sizes):
                curves[chart][layout][x] = milliseconds(
                    lambda query, _, index=index, k=k: index.top(
                        query, raw=True, score="ratio", k=k
                    ),
                    slices[size],
                )
            if layout == "phrases":
                rival(index, slices, sizes, threshold, curves)
            if threshold == USUAL["threshold"] and layout in ("phrases", "frequency"):
                (beside_the_limit if layout == "phrases" else stopping_early)(index, slices)
    return curves


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    titles = {
        "size": ("min_docs", "index / text"),
        "documents": ("documents in the slice", "ms"),
        "k": ("k", "ms"),
        "threshold": ("min_docs", "ms"),
    }
    figure, rows = plt.subplots(
        len(sys.argv) - 2,
        4,
        figsize=(13, 3 * len(sys.argv) - 6),
        squeeze=False,
        layout="constrained",
    )
    for corpus, row in zip(sys.argv[2:], rows, strict=True):
        print(name := Path(corpus).name.partition(".")[0])
        found = curves_of(corpus)
        for (chart, (x, y)), axes in zip(titles.items(), row, strict=True):
            for layout in [one for one in (*LAYOUTS, "MCX") if one in found[chart]]:
                line = found[chart][layout]
                print(
                    f"{chart}, {layout}: "
                    f"{', '.join(f'{at}: {value:.2f}' for at, value in line.items())}"
                )
                axes.plot(list(line), list(line.values()), marker="o", label=layout)
            axes.set(
                xlabel=x,
                ylabel=f"{name}: {y}",
                xscale="log",
                yscale="log" if y == "ms" else "linear",
            )
            axes.set_xticks(list(line), [f"{at / 1000:.2g}k" if at >= 1000 else at for at in line])
            axes.minorticks_off()
    figure.legend(
        *rows[0][1].get_legend_handles_labels(), loc="outside upper center", ncols=5, frameon=False
    )
    figure.savefig(sys.argv[1], dpi=90)
