import math
import multiprocessing
import random
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phrasemine as pm
from phrasemine.indexing.miner import mine
from phrasemine.stats import scores
from phrasemine.text.trie import terms_in


def assert_exact(table, expected, k):
    for phrase, score, docs, background_docs in table.select(table.columns[:4]).rows():
        assert (score, docs, background_docs) == pytest.approx(expected[phrase])
    best = sorted((row[0] for row in expected.values()), reverse=True)[:k]
    assert table["score"].to_list() == pytest.approx(best)
    assert table["phrase"].is_unique().all()


@given(oracle.collections, st.integers(1, 4), st.integers(1, 6), st.integers(1, 60))
def test_every_score_equals_the_oracle(records, min_docs, max_words, k):
    index = pm.build(records, min_docs=min_docs, max_words=max_words, memory=20_000)

    def texts(groups):
        return [record["text"] for record in records if record["group"] in groups]

    for query, against, inside, outside in [
        ("group:a", None, "a", "bc"),
        ("NOT group:a", None, "bc", "a"),
        ("group:a", "group:(a OR b)", "a", "b"),
    ]:
        for score in oracle.SCORES:
            sides = texts("abc"), texts(inside), texts(outside)
            table = index.top(query, against=against, score=score, raw=True, k=k)
            assert_exact(table, oracle.ranking(*sides, score, min_docs, max_words), k)
            longer = index.top(query, against=against, score=score, raw=True, k=10**9)
            assert table.equals(longer.head(k))


def test_many_phrases_and_many_documents():
    """Past both 16-bit limits: of phrase ids in a list, and of counters."""
    records = oracle.random_records(1, 140_000, n_words=300, longest=8)
    index = pm.build(records, min_docs=1, max_words=3)
    assert index.info()["phrases"] > 2**16
    everything = [record["text"] for record in records]
    for below in (1, 5, 8):
        inside = [record["text"] for record in records if record["size"] < below]
        outside = [record["text"] for record in records if record["size"] >= below]
        table = index.top(f"size:<{below}", raw=True, k=300)
        assert_exact(table, oracle.ranking(everything, inside, outside, "g2", 1, 3), 300)


def test_a_count_above_65535():
    index = pm.build([{"text": "same" if n < 70_000 else "other", "n": n} for n in range(140_000)])
    assert index.top("n:<75000", raw=True).row(0)[2:4] == (70_000, 0)


def answers(index):
    tables = [index.top("group:a", raw=True, score=score, k=15) for score in oracle.SCORES]
    return [table.rows() for table in [*tables, index.context(oracle.made_up_words(1)[0], k=5)]]


@given(oracle.collections, st.integers(0, 99), st.sampled_from([1, 3_000, 30_000]))
def test_order_shards_and_threads_change_no_answer(records, seed, memory):
    shuffled = random.Random(seed).sample(records, len(records))
    with ThreadPoolExecutor(1 + seed % 4) as threads:
        other = pm.build(shuffled, min_docs=2, memory=memory, executor=threads)
    assert answers(other) == answers(pm.build(records, min_docs=2))


def test_other_processes_build_the_same_index():
    records = oracle.random_records(2, 200)
    expected = answers(pm.build(records))
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        assert answers(pm.build(records, memory=100_000, executor=processes)) == expected


@given(oracle.collections)
def test_the_dictionary_has_true_links_and_uses(records):
    snapshot = pm.build(records, min_docs=2, memory=10_000)._snapshot
    trie = snapshot.trie
    texts = snapshot.vocabulary.write(terms_in(trie, np.arange(len(trie.docs)), 5))
    uses = sum((oracle.uses(record["text"]) for record in records), start=oracle.Counter())
    assert trie.uses.tolist() == [uses[text] for text in texts]
    assert trie.docs.tolist() == sorted(trie.docs)
    for text, parent, link in zip(texts, trie.parent, trie.link, strict=True):
        shorter = [texts[phrase] if phrase >= 0 else "" for phrase in (parent, link)]
        assert shorter == [text.rpartition(" ")[0], text.partition(" ")[2]]


def test_the_miner_can_count_uses():
    records = np.array([[0, 7, 8], [0, 7, 8], [0, 7, 9], [1, 5, 0]], np.uint32)
    pairs, triples = mine(records, np.array([4]), 10, 2, by_uses=True)
    assert (pairs.last.tolist(), pairs.uses.tolist(), pairs.docs.tolist()) == ([7], [3], [1])
    assert (triples.last.tolist(), triples.uses.tolist()) == ([8], [2])


def test_published_values():
    assert scores.g2(np.array(2.0), np.array(2.0), 4, 16) == pytest.approx(2.41427, abs=1e-5)
    assert scores.jlh(np.array(8.0), np.array(8.0), 35, 10**6) == pytest.approx(6530.38367)


@pytest.mark.parametrize("score", oracle.SCORES)
def test_scores_are_finite_for_one_repetitive_document(score):
    index = pm.build(texts=["ha " * 8, "so sad"])
    table = index.top("ha", raw=True, score=score, k=100)
    assert len(table) == 5
    assert all(map(math.isfinite, table["score"]))
    assert table["docs"].to_list() == [1] * 5
    assert len(index.context("ha")) == 8


def test_empty_documents_keep_ids_aligned():
    texts = ["", None, "the of", "?!", "red fox"]
    index = pm.build([{"id": n, "text": text} for n, text in enumerate(texts)])
    assert index.context("fox")["id"].to_list() == ["4"]
    assert index.top(["0", "1"], raw=True).is_empty()
    assert pm.build(texts=["", ""]).top(["doc-1"], raw=True).is_empty()


def test_a_slice_of_everything_or_nothing_is_explained():
    index = pm.build(texts=["red fox", "blue jay"])
    with pytest.raises(pm.PhrasemineError, match=r"selects every document.*Narrow"):
        index.top("*", raw=True)
    with pytest.raises(pm.PhrasemineError, match=r"selects no documents.*Try"):
        index.top("wolf", raw=True)
    with pytest.raises(pm.PhrasemineError, match="every document of `against=`"):
        index.top("fox", against="red", raw=True)


def test_every_phrase_shown_can_be_asked_for():
    text = "Nokia's plant in l'école, the U.S. Army's $20 R&D on Straße C++ by Mr. O'Hare at 3.5%"
    index = pm.build(texts=[text, "other"])
    phrases = index.top("nokia", raw=True, k=1000)["phrase"]
    assert {"nokia's plant", "straße", "l'école"} <= set(phrases)
    assert [phrase for phrase in phrases if index.count(f'"{phrase}"') != 1] == []
