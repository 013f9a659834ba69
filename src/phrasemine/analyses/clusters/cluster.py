"""`cluster`: the clusters of a slice, each named by its own phrases."""

from typing import Any

import numpy as np
import polars as pl

from phrasemine.analyses.answer import Answer
from phrasemine.analyses.clusters.grouping import Grouping
from phrasemine.counts.contrast import Contrast
from phrasemine.counts.totals import Totals
from phrasemine.query.slices import Slice
from phrasemine.readable.options import Counting, ListOptions
from phrasemine.readable.steps import readable_list
from phrasemine.runtime import notes
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.text import stored_documents
from phrasemine.text.markup import readable

_TYPICAL = 3
_OPENING_CHARACTERS = 160
_MAPPED_DOCS = 1_000


def assignments_of(snapshot: Snapshot, inside: Slice, grouping: Grouping) -> pl.DataFrame:
    """A row for each document of the slice, with nulls if it is in no cluster."""
    assigned = pl.DataFrame(
        {
            "id": snapshot.ids.gather(grouping.docs),
            "cluster": grouping.labels + 1,
            "score": grouping.similarity.astype(np.float64),
        }
    )
    ids = pl.DataFrame({"id": snapshot.ids.gather(inside.docs)})
    return ids.join(assigned, "id", "left", maintain_order="left")


def _shortened(text: str) -> str:
    """Cut after a word, where the script has spaces."""
    if len(text) <= _OPENING_CHARACTERS:
        return text
    whole_words = text[:_OPENING_CHARACTERS].rpartition(" ")[0]
    is_spaced = len(whole_words) > _OPENING_CHARACTERS // 2
    return (whole_words if is_spaced else text[: _OPENING_CHARACTERS - 1]) + "\u2026"


def _summary(snapshot: Snapshot, inside: Slice, grouping: Grouping, k: int) -> pl.DataFrame:
    whole = Totals(snapshot, inside.docs)
    rows = []
    for number in range(grouping.labels.max() + 1):
        members = np.flatnonzero(grouping.labels == number)
        mask = np.zeros(snapshot.n_docs, np.bool_)
        mask[grouping.docs[members]] = True
        contrast = Contrast(Slice(mask, inside.matches, inside.words, inside.values), whole)
        phrases = []
        if contrast.m:
            named = readable_list(contrast, Counting(), ListOptions(k, evidence="none"))
            phrases = named["phrase"].to_list()
        typical = stored_documents(
            snapshot,
            grouping.docs[
                members[np.argsort(-grouping.similarity[members], kind="stable")[:_TYPICAL]]
            ],
        )
        opening = readable(
            " ".join(typical.select(snapshot.text_fields).row(0))[: 4 * _OPENING_CHARACTERS]
        )
        rows.append(
            (
                number + 1,
                len(members),
                len(members) / len(inside.docs),
                phrases,
                typical["id"].to_list(),
                _shortened(opening),
            )
        )
    schema: dict[str, Any] = {
        "cluster": pl.Int64,
        "docs": pl.Int64,
        "share": pl.Float64,
        "phrases": pl.List(pl.String),
        "typical": pl.List(pl.String),
        "opening": pl.String,
    }
    return pl.DataFrame(rows, schema, orient="row")


def _map(snapshot: Snapshot, grouping: Grouping) -> pl.DataFrame:
    """A sample of the documents in two dimensions."""
    from sklearn.manifold import TSNE

    points = grouping.points[:_MAPPED_DOCS]
    if len(points) > 30:
        perplexity = min(25, len(points) / 4)
        layout = TSNE(perplexity=perplexity, max_iter=400, init="random", random_state=0)
        points = np.asarray(layout.fit_transform(points))  # whatever `set_config` asks for
    columns = {
        "id": snapshot.ids.gather(grouping.docs[:_MAPPED_DOCS]),
        "cluster": grouping.labels[:_MAPPED_DOCS] + 1,
    }
    return pl.DataFrame(columns | {"x": points[:, 0], "y": points[:, 1]})


def _dendrogram(grouping: Grouping) -> pl.DataFrame:
    """The lines that join the clusters, and a row without lines for each cluster's place."""
    from scipy.cluster import hierarchy

    roots, labels = hierarchy.leaders(grouping.merges, grouping.labels.astype(np.int32))
    tree = hierarchy.dendrogram(grouping.merges, max(len(roots), 2), "lastp", no_plot=True)
    clusters = dict(zip(roots.tolist(), labels.tolist(), strict=True))
    places = [
        {"cluster": clusters.get(leaf, 0) + 1, "x": [0.0], "y": [10.0 * at + 5]}
        for at, leaf in enumerate(tree["leaves"])
    ]
    lines = [
        {"cluster": None, "x": list(map(float, x)), "y": y}
        for x, y in zip(tree["dcoord"], tree["icoord"], strict=True)
    ]
    return pl.DataFrame(places + lines, infer_schema_length=None)


def clusters(
    snapshot: Snapshot,
    inside: Slice,
    grouping: Grouping,
    asked: int | None,
    k: int | None,
    *,
    assignments: bool,
) -> Answer:
    found = int(grouping.labels.max()) + 1
    if asked is None:
        notes.inform(
            f"{found} clusters suit these documents. Ask for another number with `clusters=`."
        )
    elif found < asked:
        notes.warn(f"These documents make only {notes.plural(found, 'cluster')}.")
    table = (
        assignments_of(snapshot, inside, grouping)[:k]
        if assignments
        else _summary(snapshot, inside, grouping, k or 5)
    )
    return Answer(
        table,
        {"documents": len(inside.docs)},
        chosen={"clusters": str(found)},
        drawn=lambda: (
            _map(snapshot, grouping) if grouping.merges is None else _dendrogram(grouping)
        ),
    )
