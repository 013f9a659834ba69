"""The exact top k of all frequent phrases, by one score."""

import numpy as np
import polars as pl

from phrasemine import scores
from phrasemine.counts.contenders import contenders
from phrasemine.counts.lists import count_slice
from phrasemine.phrases.contrast import Contrast, best_first
from phrasemine.store.snapshot import Snapshot
from phrasemine.trie import terms_in


def raw_top(snapshot: Snapshot, contrast: Contrast, score: scores.Score, k: int) -> pl.DataFrame:
    n, m = contrast.n, contrast.m
    counts = count_slice(snapshot, contrast.inside.mask, contrast.inside.docs)
    if contrast.outside is None:
        phrases = contenders(counts, k, n)  # ids already ascend with the collection's counts
        a = counts[phrases].astype(np.float64)
        b = snapshot.trie.docs[phrases] - a
    else:
        others = count_slice(snapshot, contrast.outside.mask, contrast.outside.docs)
        held = (counts != 0).nonzero()[0]
        held = held[np.argsort(others[held], kind="stable")]
        phrases = held[contenders(counts[held], k, n)]
        a, b = counts[phrases].astype(np.float64), others[phrases].astype(np.float64)
    if score is not scores.frequency:
        used_more = (a * m > b * n).nonzero()[0]
        phrases, a, b = phrases[used_more], a[used_more], b[used_more]
    values = score(a, b, float(n), float(m))
    best = best_first(values, k, -a, b, phrases)
    texts = snapshot.vocabulary.write(terms_in(snapshot.trie, phrases[best], snapshot.max_words))
    return pl.DataFrame(
        [
            pl.Series("phrase", texts, pl.String),
            pl.Series("score", values[best]),
            pl.Series("docs", a[best].astype(np.int64)),
            pl.Series("background_docs", b[best].astype(np.int64)),
        ]
    )
