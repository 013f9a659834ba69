"""Each document's score for some weighted words: BM25, or a cosine."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from phrasemine.analyses.search.postings import PostingsCache, Ranges
from phrasemine.runtime.errors import unknown
from phrasemine.runtime.kernels import Array, kernel
from phrasemine.runtime.types import MeaningChoice
from phrasemine.store.shards import batches
from phrasemine.store.snapshot import Snapshot
from phrasemine.vectors.concepts import concepts_of
from phrasemine.vectors.weights import Weighting, plain_idf

RANKS = ("bm25", "tfidf", "tf", "binary")
K1 = 1.5
B = 0.75
_FEEDBACK_WORDS = 30
_QUERY_SHARE = 0.4
_BLOCK = 64

type QueryWeights = Mapping[Ranges, float]  # a query's words, with their weights


@kernel
def _add_bm25(docs: Array, counts: Array, weight: float, damping: Array, scores: Array) -> None:
    for at in range(len(docs)):
        scores[docs[at]] += np.float32(weight) * counts[at] / (counts[at] + damping[docs[at]])


def _damping(snapshot: Snapshot) -> Array:
    words = snapshot.shards.doc_words
    return (K1 * (1 - B + B * words / (words.mean() or 1))).astype(np.float32)


def _doc_frequencies(snapshot: Snapshot, stems: bool, function_words: bool) -> Array:
    """Each concept's documents."""
    concepts = concepts_of(snapshot, stems=stems, function_words=function_words)
    parts = map(concepts.rows, batches(snapshot.shards, np.arange(snapshot.n_docs), 1 << 23))
    size = len(concepts.names)
    return sum((np.bincount(rows.features, minlength=size) for rows in parts), np.zeros(size))


def _inverse_lengths(snapshot: Snapshot, rank: str, stems: bool, function_words: bool) -> Array:
    """Of each document's vector; 0 for an empty one."""
    concepts = concepts_of(snapshot, stems=stems, function_words=function_words)
    weighting = Weighting("binary" if rank == "binary" else "tf")
    if rank == "tfidf":
        frequencies = snapshot.derived(_doc_frequencies, stems, function_words)
        weighting = Weighting("tf", plain_idf(snapshot.n_docs, frequencies))
    squares = []
    for docs in batches(snapshot.shards, np.arange(snapshot.n_docs), 1 << 23):
        rows = concepts.rows(docs)
        weights = weighting.of_rows(rows._replace(counts=rows.counts.astype(np.float64))).counts
        squares.append(np.bincount(rows.owners, weights**2, len(docs)))
    lengths = np.sqrt(np.concatenate(squares))
    return np.divide(1, lengths, out=np.zeros(len(lengths)), where=lengths > 0)


class Ranker:
    def __init__(
        self,
        snapshot: Snapshot,
        rank: str,
        meaning: MeaningChoice | None,
        *,
        stems: bool,
        function_words: bool,
    ) -> None:
        self.meaning = meaning  # None leaves it to the kind of search
        self.rank = "tfidf" if rank.lower() in ("cosine", "tf-idf") else rank.lower()
        if self.rank not in RANKS:
            raise unknown("way to rank", rank, RANKS)
        self.snapshot, self._settings = snapshot, (stems, function_words)
        self.concepts = concepts_of(snapshot, stems=stems, function_words=function_words)
        self._postings = snapshot.derived(PostingsCache)

    def ranges(self, concept: int) -> Ranges:
        return tuple((term, term + 1) for term in self.concepts.terms(concept))

    def wanted(self, terms: Iterable[str]) -> Counter[Ranges]:
        return Counter(map(self.ranges, filter(None, map(self.concepts.of_word, terms))))

    def idf(self, ranges: Ranges) -> float:
        """Inverse document frequency: Lucene's for BM25, and otherwise log(N / df)."""
        total = self.snapshot.n_docs
        held = len(self._postings.of(self.snapshot, ranges).docs)
        if self.rank == "bm25":
            return math.log(1 + (total - held + 0.5) / (held + 0.5))
        return float(plain_idf(total, np.array(held)))

    def scores(self, wanted: QueryWeights) -> Array:
        snapshot, squares = self.snapshot, 0.0
        scores: Array = np.zeros(snapshot.n_docs, np.float32 if self.rank == "bm25" else np.float64)
        for ranges, weight in wanted.items():
            docs, counts = self._postings.of(snapshot, ranges)
            if self.rank == "bm25":
                weight *= self.idf(ranges) * (K1 + 1)
                _add_bm25(docs, counts, weight, snapshot.derived(_damping), scores)
                continue
            idf = self.idf(ranges) if self.rank == "tfidf" else 1
            weight = 1 if self.rank == "binary" else weight * idf
            scores[docs] += weight * idf * (1 if self.rank == "binary" else counts)
            squares += weight**2
        if squares:
            scores *= snapshot.derived(_inverse_lengths, self.rank, *self._settings) / math.sqrt(
                squares
            )
        return scores

    def best(self, scores: Array, mask: Array | None, k: int) -> tuple[Array, pl.Series]:
        """The k best documents and their ids: of a mask, or of those that score. Ties go by id."""
        if mask is None:
            whole = scores[: len(scores) // _BLOCK * _BLOCK]
            peaks = whole.reshape(_BLOCK, -1).max(axis=0)  # at least k documents reach the k-th
            least = np.partition(peaks, -k)[-k] if len(peaks) >= k else 0
            mask = scores >= least if least > 0 else scores > 0
        docs = mask.nonzero()[0]
        if len(docs) > k:
            docs = docs[scores[docs] >= np.partition(scores[docs], -k)[-k]]
        if len(docs) > 10 * k:  # mostly ties
            tied = pl.DataFrame(
                {"doc": docs, "score": -scores[docs], "id": self.snapshot.ids.gather(docs)}
            )
            docs = tied.bottom_k(k, by=["score", pl.col("id").str.len_chars(), "id"])[
                "doc"
            ].to_numpy()
        ids = self.snapshot.ids.gather(docs).to_list()
        order = sorted(
            zip((-scores[docs]).tolist(), map(len, ids), ids, docs.tolist(), strict=True)
        )[:k]
        return np.array([row[3] for row in order], np.int64), pl.Series(
            "id", [row[2] for row in order], pl.String
        )

    def with_feedback(self, wanted: QueryWeights, docs: Array, scores: Array) -> QueryWeights:
        """RM3: mix in the likeliest words of the best documents (Abdul-Jaleel et al. 2004)."""
        rows = self.concepts.rows(docs)
        trust = scores / np.maximum(np.bincount(rows.owners, rows.counts, len(docs)), 1)
        concepts, kinds = np.unique(rows.features, return_inverse=True)
        shares = np.bincount(kinds, rows.counts * trust[rows.owners])
        likeliest = np.argsort(-shares, kind="stable")[:_FEEDBACK_WORDS]
        mixed = {ranges: _QUERY_SHARE * weight for ranges, weight in wanted.items()}
        scale = (1 - _QUERY_SHARE) * sum(wanted.values()) / (shares[likeliest].sum() or 1)
        for concept, share in zip(
            concepts[likeliest].tolist(), shares[likeliest].tolist(), strict=True
        ):
            ranges = self.ranges(concept)
            mixed[ranges] = mixed.get(ranges, 0) + scale * share
        return mixed
