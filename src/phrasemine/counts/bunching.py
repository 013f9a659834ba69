"""How a phrase's uses bunch in documents, so that repeating it is not taken for evidence.

A phrase's *dispersion* is the variance of its count over what independent uses would give. Dividing
both sides' uses by it gives counts that a test may take as independent (quasi-likelihood,
Wedderburn 1974). Twenty uses in one document of many then count as one.
"""

import numpy as np

from phrasemine.query.places import Spans, docs_of
from phrasemine.runtime.kernels import Array, kernel, signed
from phrasemine.store import shards as store
from phrasemine.store.shards import field_of, position_of
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.trie import COPIED, PHRASE, walk, walk_space

# For each phrase, sums over the documents: of its uses, of their squares, and of its uses times the
# document's share of the words. The last two columns are only for the kernel.
_USES, _SQUARES, _WEIGHED, _LAST_DOC, _IN_DOC = range(5)
LEAST_INDEPENDENT = 1.5  # with fewer independent uses, a phrase is one document's habit
_PRIOR_DOCS = 4


@kernel
def _add_up(
    table: Array,
    spans: Spans,
    docs: Array,
    shares: Array,
    trie: tuple[Array, Array, int],
    space: Array,
    sums: Array,
) -> None:
    """`docs` has each span's document, ascending. Copied uses are left out."""
    of_term, children, max_words = trie
    shard = signed(0)
    for number in range(len(docs)):
        shard = store.shard_of_field(table, field_of(spans.starts[number]), shard)
        tokens = store.tokens_of(table, shard)
        copied = store.copied_of(table, shard)
        span = (position_of(spans.starts[number]), position_of(spans.ends[number]))
        term_of = store.spelling_terms_of(table, shard)
        size = walk(tokens, copied, span, term_of, of_term, children, max_words, space)
        for use in space[0, :size]:
            if not use & COPIED:
                own = sums[use & PHRASE]
                before = own[_IN_DOC] * (own[_LAST_DOC] == docs[number])
                own[_LAST_DOC], own[_IN_DOC] = docs[number], before + 1
                own[_USES] += 1
                own[_SQUARES] += 2 * before + 1
                own[_WEIGHED] += shares[docs[number]]


def dispersion_by_documents(uses: Array, docs: Array, n_docs: float) -> Array:
    """From totals alone: that of a negative binomial which leaves as many documents without."""
    unbunched = -n_docs * np.log1p(-np.minimum(docs, n_docs - 0.5) / n_docs)
    ratio = np.maximum(uses / np.maximum(unbunched, 1e-9), 1)
    dispersion = ratio**2
    for _ in range(8):  # it solves (dispersion - 1) / log(dispersion) = ratio
        dispersion = 1 + ratio * np.log(dispersion)
    return dispersion


class Bunching:
    """Of the uses in some ascending spans."""

    def __init__(self, snapshot: Snapshot, spans: Spans) -> None:
        shards, trie = snapshot.shards, snapshot.trie
        self._shards, sizes = shards, spans.ends - spans.starts
        docs = docs_of(shards, spans.starts)
        self._shares = np.bincount(docs, sizes, snapshot.n_docs) / max(sizes.sum(), 1)
        self._concentration = float(self._shares @ self._shares)
        self._sums = np.zeros((len(trie.docs), _IN_DOC + 1))
        lookups = (trie.of_term, trie.children, snapshot.max_words)
        space = walk_space(sizes.max(initial=0), snapshot.max_words)
        _add_up(shards.text_at(spans.starts), spans, docs, self._shares, lookups, space, self._sums)

    def _dispersion(self, sums: Array, elsewhere: Array | float) -> Array:
        uses = sums[:, _USES]
        squares = sums[:, _SQUARES]
        weighed = sums[:, _WEIGHED]
        if not 0 < self._concentration < 1 - 1e-9:  # one document is all that is asked about
            return np.ones(len(uses))
        deviations = squares - 2 * uses * weighed + uses**2 * self._concentration
        observed = deviations / (np.maximum(uses, 1) * (1 - self._concentration))
        # A few documents tell little, so the estimate leans on that from elsewhere (Smyth 2004).
        freedom = 1 / self._concentration - 1
        moderated = (freedom * observed + _PRIOR_DOCS * elsewhere) / (freedom + _PRIOR_DOCS)
        # At worst, each document that holds the phrase counts once.
        highest = np.maximum(squares / np.maximum(uses, 1), 1)
        is_habit = uses < LEAST_INDEPENDENT * highest
        return np.where(is_habit, highest, np.clip(np.maximum(moderated, elsewhere), 1, highest))

    def of_phrases(self, phrases: Array, elsewhere: Array | float = 1) -> Array:
        """Each one's dispersion, given what it is `elsewhere`."""
        return self._dispersion(self._sums[phrases], elsewhere)

    def of_places(self, places: Array, elsewhere: Array | float = 1) -> Array:
        """The same for one phrase, from its uses."""
        docs, uses = np.unique(docs_of(self._shards, places), return_counts=True)
        uses = uses * (self._shares[docs] > 0)
        sums = np.array([[uses.sum(), uses @ uses, uses @ self._shares[docs]]])
        return self._dispersion(sums, elsewhere)
