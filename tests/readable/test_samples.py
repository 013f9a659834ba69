"""A search within a scope finds just the uses in its documents of low rank."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phrasemine as pm
from phrasemine.indexing import plan
from phrasemine.query.places import docs_of, places_of
from phrasemine.query.positions import Search, pattern_of
from phrasemine.query.scope import scope_of
from phrasemine.runtime.kernels import true_places
from phrasemine.text.token import GAP_RUN

WORDS, N_DOCS = ["red", "fox", "blue", "jay", "rare"], 2500


@pytest.fixture(scope="module")
def snapshot():
    random = np.random.default_rng(5)

    def text(most):
        return " ".join(random.choice(WORDS, random.integers(most), p=[0.5, 0.3, 0.1, 0.09, 0.01]))

    rows = [{"title": text(4), "text": text(1500 if n % 50 == 0 else 40)} for n in range(N_DOCS)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plan, "_USUAL_SHARD", 60_000)
        index = pm.build(rows, text=["title", "text"])
    assert index.info()["shards"] > 2
    yield index._snapshot


@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=3),
    st.sampled_from([0.002, 0.1, 0.7, 1]),
    st.sampled_from([0, 1, 30, 400, N_DOCS]),
    st.integers(0, 9),
)
def test_a_scope_keeps_the_uses_of_its_lowest_ranks(snapshot, words, share, limit, seed):
    random = np.random.default_rng(seed)
    mask = random.random(N_DOCS) < share
    terms = snapshot.vocabulary.phrase(words)
    hint = random.integers(2000, size=len(snapshot.trie.docs), dtype=np.uint16)
    search = Search(snapshot, scope_of(snapshot, mask, np.flatnonzero(mask), hint))
    every = places_of(snapshot, terms, GAP_RUN)
    docs = docs_of(snapshot.shards, every)
    expected = every[mask[docs] & (snapshot.ranks[docs] < limit)]
    assert search.find(pattern_of(terms, GAP_RUN), limit).tolist() == expected.tolist()


@given(st.lists(st.booleans(), max_size=200), st.integers(1, 3))
def test_true_places(flags, step):
    mask = np.array(flags * 3, np.bool_)[::step]
    assert true_places(mask).tolist() == np.flatnonzero(mask).tolist()
