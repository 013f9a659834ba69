"""Make the shipped sentiment weights from the training split of Maas et al.'s film reviews.

python scripts/make_sentiment_prior.py imdb.jsonl.zst
"""

import sys

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.linear_model import LogisticRegression

import phrasemine as pm
from phrasemine.analyses.sentiment.leaning import log_ratios, vectors
from phrasemine.lang.languages import general_shares
from phrasemine.store import models

LEAST_DOCS, LEAST_SHARE = 10, 3e-7  # a word must be in general use, not only in these reviews

# Goods and services are judged in words that film reviews seldom use, or use otherwise.
GOODS_WEIGHT = 2.5
GOODS = {
    1: """accurate affordable attentive bargain bright clean comfortable comfy compact
        convenient courteous delicious dependable durable easily easy effective efficient fast
        flawless flawlessly fresh friendly handy happy helpful intuitive knowledgeable
        lightweight pleased polite prompt promptly quick quickly quiet recommend reliable
        responsive robust satisfied secure smooth smoothly solid spacious speedy stable sturdy
        tasty useful value versatile works worth""",
    -1: """bad broke broken buggy bugs cancel cancelled cheaply complain complaint complaints
        cracked crashes damaged defect defective delay delayed dirty error expensive failed
        fails faulty flimsy freezes glitch glitches inaccurate incompetent inconvenient issue
        issues junk leak leaked leaking leaks misleading noisy overcharged overpriced problem
        problems refund refused returned returning rude scam slow smelly stale stopped stuck
        uncomfortable unhappy unhelpful unprofessional unreliable unresponsive unstable
        unusable useless wrong""",
}

reviews = pl.read_ndjson(sys.argv[1], infer_schema_length=None).filter(split="train")
index = pm.build(reviews.select("id", "text"), min_docs=LEAST_DOCS)
snapshot, is_praise = index._snapshot, (reviews["label"] == "pos").to_numpy()
terms, shares = snapshot.vocabulary.terms.series(), general_shares("en")
rows, size = vectors(snapshot, np.arange(len(index))), 2 * len(terms)
is_general = np.repeat([shares.get(term, 0) > LEAST_SHARE for term in terms], 2)
is_kept = is_general & (np.bincount(rows.features, minlength=size) >= LEAST_DOCS)
scales = np.abs(log_ratios(rows, 2 * is_praise - 1, size)) * is_kept
matrix = sparse.csr_array(tuple(rows), (len(index), size)) * scales
fitted = LogisticRegression(C=2, fit_intercept=False, max_iter=500).fit(matrix, is_praise)
weights = (fitted.coef_[0] * scales).reshape(-1, 2).astype(np.float16)
weights[:, 1] = np.where(is_kept[1::2], weights[:, 1], -weights[:, 0] / 2)  # if seldom negated
learned = {term: own for term, own in zip(terms, weights, strict=True) if np.abs(own).max() > 0.01}
for sign, words in GOODS.items():
    for word in words.split():
        weight = sign * max(sign * learned.get(word, [0])[0], GOODS_WEIGHT)
        learned[word] = np.array([weight, -weight], np.float16)
about = {"source": "Large Movie Review Dataset, training split (Maas et al. 2011)"}
arrays = {"words": models.packed(learned), "weights": np.array(list(learned.values()))}
models.save(models.SHIPPED / "sentiment.npz", models.Stored("sentiment", about, arrays))
