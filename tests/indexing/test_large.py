"""What only a large collection would reach, brought about on a small one."""

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import answers

import phrasemine as pm
from phrasemine.counts.layouts import counting
from phrasemine.indexing import encode, pipeline
from phrasemine.indexing.count import parts_of
from phrasemine.runtime import memory
from phrasemine.store import blocks, pack, shards
from phrasemine.text.trie import Level, phrase_of, trie_of


@settings(max_examples=12)
@given(oracle.collections, st.booleans(), st.integers(1, 5))
def test_spilling_splitting_and_exchanging_change_no_answer(records, exchanged, max_words):
    expected = answers(pm.build(records, min_docs=2, max_words=max_words))
    with pytest.MonkeyPatch.context() as patch:
        if exchanged:
            patch.setattr(pipeline, "machine_bytes", lambda: 0)
        assert answers(pm.build(records, min_docs=2, max_words=max_words, memory=8000)) == expected


def test_a_very_common_term_is_split_by_its_second():
    parts = parts_of(np.array([0, 5, 1000, 400, 400, 5]), 100, 500)
    seconds = [part.seconds for part in parts if part.terms == range(2, 3)]
    assert len(seconds) > 2
    assert [first for first, _ in seconds] + [6] == [0] + [end for _, end in seconds]


def test_uses_past_32_bits():
    def level(parent, last, uses):
        return Level(np.int32([parent]), np.int32([last]), np.uint32([7]), np.int64([uses]))

    trie = trie_of([[level(0, 1, 3 << 32), level(0, 1, 1 << 32)]], 2)
    assert [trie.uses[phrase_of(trie, terms)] for terms in [(1,), (1, 1)]] == [3 << 32, 1 << 32]


def test_the_default_memory_follows_the_container(tmp_path, monkeypatch):
    (tmp_path / "v2").write_text("max\n")
    (tmp_path / "v1").write_text("1000000\n")
    monkeypatch.setattr(memory, "_CONTAINER_LIMITS", [tmp_path / n for n in ("v2", "v1", "none")])
    assert memory.bytes_in(None) == 500_000


def test_keyphrases_are_the_same_in_any_memory():
    index, other = (pm.build(oracle.random_records(seed, 400, 40)) for seed in (1, 2))
    for options in ({"raw": True}, {}):
        usual = index.keyphrases(background=other, **options)
        assert len(usual) > 5
        assert index.keyphrases(background=other, memory=400_000, **options).equals(usual)


@pytest.mark.parametrize("name", shards._LONG[:4])
def test_damage_to_any_block_gives_an_error_or_the_right_answer(tmp_path, monkeypatch, name):
    monkeypatch.setattr(shards, "_VERIFIED_AT_ONCE_BYTES", 0)
    monkeypatch.setattr(blocks, "_MOST_IN_PARTS", 1)
    for module in (pack, blocks):
        monkeypatch.setattr(module, "BLOCK_BYTES", 256)
    records = oracle.random_records(2, 400 if name == "gaps" else 120, 60)
    words = oracle.made_up_words(60)

    def ask(index):
        query = f'"{words[30]} {words[0]}" OR "{words[0]} {words[31]}" OR {words[55]}'
        tables = [index.top(query, evidence="none", k=2, examples=True), index.context(words[58])]
        return [table.rows() for table in [*tables, index.top(query, near="sentence", raw=True)]]

    index = pm.build(records, tmp_path, min_docs=2)
    expected = ask(index)
    stored = index._snapshot.shards._pack(0, name)
    content = stored.path.read_bytes()
    start = stored.entry["arrays"][name]["offset"]
    end, outcomes = start + stored[name].nbytes, set()
    for at in range(start, end, 256):
        size = min(256, end - at)
        stored.path.write_bytes(content[:at] + b"\xfe" * size + content[at + size :])
        try:
            outcomes.add(ask(pm.open(tmp_path)) == expected)
        except pm.PhrasemineError as error:
            assert stored.path.name in str(error)
            outcomes.add("error")
    assert outcomes == {True, "error"}


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_a_dictionary_in_bands_gives_the_same_answers(seed):
    records = oracle.random_records(seed, 300, 12, 150)
    records += [record | {"id": f"copy-{record['id']}"} for record in records[:40]]
    expected = answers(pm.build(records, min_docs=2))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shards, "_ONE_BAND", 0)
        patch.setattr(shards, "_LEAST_BAND_BITS", 8)
        patch.setattr(counting, "_BAND_WORDS", 0)
        patch.setattr(encode, "_SWEPT_PHRASES", 0)
        patch.setattr(shards, "COMMON_PHRASES", 50)
        assert answers(pm.build(records, min_docs=2)) == expected
