"""Meaning in `cluster`, `classify`, `search` and `similar`."""

import json

import numpy as np
import oracle
import pytest

import phrasemine as pm
from phrasemine.store import models
from phrasemine.vectors.documents import meanings_in_index
from phrasemine.vectors.meaning import builtin

EXAMPLES = [
    {"title": "dirty", "text": "stained carpet", "label": "dirt"},
    {"title": "dust", "text": "mould and grime", "label": "dirt"},
    {"title": "loud", "text": "music all night", "label": "noise"},
    {"title": "shouting", "text": "noisy traffic", "label": "noise"},
]
UNSEEN = [
    {"title": "filthy", "text": "unclean rug"},
    {"title": None, "text": "deafening sounds"},
    {"title": "", "text": ""},
]
FIELDS = ["title", "text"]


def by_length(texts):
    return [[len(text) < 20, len(text) >= 20] for text in texts]


@pytest.fixture(scope="module")
def hotel():
    return pm.build(EXAMPLES + UNSEEN, text=FIELDS)


@pytest.mark.parametrize("kept", [3, 7, 100])
def test_an_index_gives_the_meanings_of_its_texts_however_few_terms_are_kept(kept, monkeypatch):
    monkeypatch.setattr("phrasemine.vectors.documents._KEPT_TERMS", kept)
    texts = ["", "a dirty rug", "The rug, the RUG!", "loud music all night", "don't shout"]
    snapshot = pm.build([{"text": text} for text in texts])._snapshot
    expected = builtin().of_texts(texts)
    for docs in ([0], [1], [2], [3], [1, 4], [0, 1, 2, 3, 4], [2]):
        found = meanings_in_index(builtin(), snapshot, np.array(docs))
        assert found == pytest.approx(expected[docs], abs=1e-5)


def test_unseen_words_are_labelled_and_the_saved_model_agrees(hotel, tmp_path):
    table = hotel.classify(label="label", save_model=tmp_path / "m")
    assert table["label"].to_list() == ["dirt", "noise", None]
    assert hotel.classify(label="label", meaning="none")["label"].to_list() == [None] * 3
    again = pm.predict(UNSEEN, model=tmp_path / "m")
    assert again["label"].equals(table["label"])
    assert again["score"][:2].to_list() == pytest.approx(table["score"][:2].to_list(), abs=1e-5)
    with np.load(tmp_path / "m") as archive:
        assert json.loads(archive["header"].tobytes())["version"] == 2


def test_a_model_is_refused_if_its_meanings_have_changed(hotel, tmp_path):
    hotel.classify(label="label", save_model=tmp_path / "m")
    model = models.load(tmp_path / "m", "classes")
    other = {"meaning_probe": model.arrays["meaning_probe"][::-1]}
    models.save(tmp_path / "m", model._replace(arrays={**model.arrays, **other}))
    with pytest.raises(pm.PhrasemineError, match="Train it again"):
        pm.predict(UNSEEN, model=tmp_path / "m")


def test_a_function_classifies_but_is_not_saved(hotel, tmp_path):
    def by_initial(texts):
        return [[text[:3] in ("dir", "dus", "dea"), 0.5] for text in texts]

    labels = hotel.classify(label="label", meaning=by_initial)["label"]
    assert labels.to_list() == ["noise", "dirt", None]
    with pytest.raises(pm.PhrasemineError, match="your own function"):
        hotel.classify(label="label", meaning=by_initial, save_model=tmp_path / "m")
    assert not (tmp_path / "m").exists()
    with pytest.raises(pm.PhrasemineError, match="goes only with"):
        hotel.classify(label="label", meaning=by_initial, method="nb")


@pytest.mark.parametrize("method", ["kmeans", "hierarchical"])
def test_texts_that_share_no_word_cluster_and_empty_ones_do_not(method):
    texts = ["dog", "puppy", "terrier", "spaniel", "violin", "cello", "piano", "flute", "", "the"]
    index = pm.build([{"text": text} for text in texts])
    labels = index.cluster(clusters=2, method=method, assignments=True)["cluster"].to_list()
    assert labels in ([1] * 4 + [2] * 4 + [None] * 2, [2] * 4 + [1] * 4 + [None] * 2)
    assert index.cluster(clusters=2, method=method)["docs"].to_list() == [4, 4]


@pytest.mark.parametrize("fitted", [20_000, 600])
def test_more_than_twenty_clusters_are_found_unasked(fitted, monkeypatch):
    monkeypatch.setattr("phrasemine.analyses.clusters.grouping.FITTED_DOCS", fitted)
    subjects = oracle.made_up_words(30)
    texts = [f"{subject} {n}x{at}" for at, subject in enumerate(subjects) for n in range(25)]
    rng = np.random.default_rng(0)

    def by_subject(texts):
        own = np.eye(30)[[subjects.index(text.split()[0]) for text in texts]]
        return own + rng.normal(0, 0.05, own.shape)

    assert pm.build(texts=texts).cluster(meaning=by_subject)["docs"].to_list() == [25] * 30


def test_meaning_orders_what_the_words_leave_tied():
    texts = {"a": "cheap violin", "b": "cheap puppy", "c": "spaniel", "d": "cheap dog"}
    index = pm.build([{"id": name, "text": text} for name, text in texts.items()])
    assert index.similar("d", meaning="none")["id"].to_list() == ["a", "b"]
    assert index.similar("d")["id"].to_list() == ["b", "a"]
    assert index.search("cheap terrier", plain=True, meaning="none")["id"][0] == "a"
    assert index.search("cheap terrier", plain=True)["id"][-1] == "a"
    found = index.search("(cheap OR terrier) NOT dog", meaning="builtin")
    assert found["id"].to_list() == ["b", "a"]


def test_a_search_reads_only_the_best_documents():
    index = pm.build(texts=[f"engine {'part ' * (n % 9)}{n}" for n in range(300)])
    read = []

    def recorded(texts):
        read.extend(texts)
        return by_length(texts)

    found = index.search("engine", meaning=recorded, k=300)
    assert (len(found), len(read)) == (300, 101)
    assert found["score"].is_sorted(descending=True)
