"""The main job in stock libraries: a Polars build and a SciPy query.

Both do less than phrasemine. The build keeps hashes and no words, text or positions, and the query
is handed its documents.
"""

from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse, special

MAX_WORDS = 5


def polars_build(corpus, out, min_docs):
    """Write and return the (doc, phrase) pairs of frequent phrases, found a length at a time."""
    piece, phrase = pl.col("piece"), pl.col("phrase")
    split = pl.col("text").str.to_lowercase().str.extract_all(r'\w+|[.,;:!?()\[\]"]|$')
    hashed = pl.when(piece.str.contains(r"^\w")).then(piece.hash())
    rows = pl.scan_ndjson(corpus, schema={"text": pl.String}).with_row_index("doc")
    rows = (
        rows.select("doc", piece=split).explode("piece").select("doc", word=hashed, phrase=hashed)
    )
    stream = rows.collect(engine="streaming")
    kept = []
    for length in range(1, MAX_WORDS + 1):
        if length > 1:
            extended = (phrase * 31 + pl.col("word").shift(1 - length)).hash()
            alive = phrase.is_not_null() & phrase.shift(-1).is_not_null()
            stream = stream.with_columns(phrase=pl.when(alive).then(extended))
        held = (
            stream.lazy().select("doc", "phrase").drop_nulls().unique().collect(engine="streaming")
        )
        enough = held.lazy().group_by("phrase").len().filter(pl.col("len") >= min_docs)
        frequent = enough.collect(engine="streaming")
        kept.append(held.join(frequent, on="phrase", how="semi"))
        survives = phrase.is_in(frequent["phrase"].implode())
        stream = stream.with_columns(phrase=pl.when(survives).then(phrase))
    pairs = pl.concat(kept)
    pairs.write_ipc(Path(out) / "pairs.arrow")
    return pairs


class ScipyTop:
    """The top k by G2, from a matrix of documents by phrases in memory."""

    def __init__(self, pairs, n_docs):
        phrases = pairs["phrase"].rank("dense").to_numpy().astype(np.int32) - 1
        cells = (
            np.ones(len(phrases), np.int32),
            (pairs["doc"].to_numpy().astype(np.int32), phrases),
        )
        self.matrix = sparse.csr_array(cells, shape=(n_docs, phrases.max() + 1))
        self.totals = np.bincount(phrases)
        sizes = np.arange(n_docs + 1.0)
        self.entropy = special.xlogy(sizes, sizes)

    def top(self, docs, k):
        counts = self.matrix[docs].sum(axis=0)
        held = np.flatnonzero(counts)
        inside, overall, h = counts[held], self.totals[held], self.entropy
        size, everything = len(docs), self.matrix.shape[0]
        outside, rest = overall - inside, everything - size
        g2 = h[inside] + h[outside] + h[size - inside] + h[rest - outside]
        g2 -= h[overall] + h[everything - overall] + (h[size] + h[rest] - h[everything])
        g2 *= inside * everything > overall * size
        best = np.argpartition(-g2, min(k, len(held) - 1))[:k]
        return held[best[np.argsort(-g2[best])]]
