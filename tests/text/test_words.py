import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import phrasemine as pm
from phrasemine.store.text import texts_of
from phrasemine.text.scan import split_words
from phrasemine.text.terms import term_of
from phrasemine.text.token import GAP_RUN


def terms(text):
    """The terms, with | where a run ends."""
    words, gaps = split_words(text)
    marked = ("| " * (gap >= GAP_RUN) + term_of(w) for w, gap in zip(words, gaps, strict=True))
    return " ".join(marked).removeprefix("| ")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("they'll they’ll they&#39;ll they&rsquo;ll", "they'll they'll they'll they'll"),
        ("café cafe\u0301 caf&eacute; CAFÉ caf&#xE9;", "café café café café café"),
        ("Straße STRASSE", "strasse strasse"),
        ("a\u00a0b&nbsp;c co\u00adoperate ﬁne İzmir", "a b c cooperate fine izmir"),
        ("Nokia's plant, it's kids' toys", "nokia 's plant | it's kids toys"),
        ("l'école, une école, aujourd'hui", "l' école | une école | aujourd'hui"),
        ("max_depth 45,000 3.5 10:30 R&D R&amp;D", "max_depth 45,000 3.5 10:30 r&d r&d"),
        ("C++ C# O'Hare U.S U.S.", "c++ c# o'hare u.s. u.s."),
        ("state-of-the-art and/or inter-\nnational", "state of the art and or inter national"),
        ("one - two -- three—four", "one | two | three | four"),
        ("vitamin C, vitamin D", "vitamin c | vitamin d"),
        ("भारत सरकार", "भारत सरकार"),
        ("See https://example.org. Prices rose.", "see https://example.org | prices rose"),
        ("(www.example.org/a?b=1), so", "www.example.org/a?b=1 | so"),
        ("ask ann.lee-x@mail.example.org.", "ask ann.lee-x@mail.example.org"),
        ("Ann-\nann@example.org", "ann ann@example.org"),
        ("Mr. Smith and George W. Bush", "mr smith and george w bush"),
        ("the U.S. Army, the U.S. The end", "the u.s. army | the u.s. | the end"),
        ("take vitamin C. It helps", "take vitamin c | it helps"),
        ("it was bad.The end", "it was bad | the end"),
        ("red\nfox\r\nran\n \nblue\r\n\r\njay", "red fox ran | blue | jay"),
        ('a <b>bold</b> <a href="x">move</a><br /><br />then', "a bold move | then"),
        ("<td>red</td><td>fox</td>", "red | fox"),
        ("a <!-- b --> c<o:p></o:p> <x-ray d='1'>", "a c | x ray d | 1"),
        ("a<script>var b</script><style>p {}</style>c <grin>", "a | c | grin"),
        ("我喜欢这家酒店iPhone手机。很好", "我 喜欢 这 家 酒店 iphone 手机 | 很好"),
        ("私は東京に住む ภาษาไทยง่าย", "私 は 東京 に 住む ภาษา ไทย ง่าย"),
        ("a \x1b[1;31mred\x1b[0m fox", "a red fox"),
        ("if a <b and c> d", "if a | b and c | d"),
        ("a $20 fee, 50% off", "a $ 20 fee | 50 % off"),
        ("good 👍 work &quot;here&quot;", "good | work | here"),
    ],
)
def test_terms_and_runs(text, expected):
    assert terms(text) == expected


WHOLE = [
    "IL-6",
    "4K-ready",
    "max_depth",
    "45,000",
    "3.5",
    "U.S.",
    "R&D",
    "C++",
    "O'Hare",
    "db-2.example.org",
    "Nokia's",
]


def test_awkward_words_come_back_whole():
    index = pm.build(texts=[f"we saw {word} there" for word in WHOLE])
    for word in WHOLE:
        assert index.count(word) == index.count(f'"saw {word} there"') == 1
        assert index.context(word)["match"].to_list() == [word]
    assert index.count("nokia") == 1


def test_offsets_cut_the_word_from_the_original():
    text = "😀 İzmir port, &amp; <b>ﬁne</b> port"
    rows = pm.build(texts=[text]).context("port").rows(named=True)
    assert [text[row["start"] : row["end"]] for row in rows] == ["port", "port"]
    assert rows[0]["left"] + rows[0]["match"] + rows[0]["right"] == text


def test_unspaced_words_are_shown_without_spaces_and_offsets_hold():
    text = "😀𠮷野家的iPhone手机壳，酒店房间"
    index = pm.build(texts=[text, "other"])
    assert {"酒店房间", "iphone手机"} <= set(index.top("酒店", raw=True, k=99)["phrase"])
    ((start, end),) = index.context("房间").select("start", "end").rows()
    assert text[start:end] == "房间"


def test_no_phrase_crosses_a_field_or_a_document():
    index = pm.build([{"title": "red fox", "text": "blue jay"}, {"title": "cat", "text": "dog"}])
    assert [index.count(f'"{p}"') for p in ("red fox", "fox blue", "jay cat")] == [1, 0, 0]
    assert index.count("fox NEAR blue") == 0


FRAGMENTS = [
    *"aAsl1 .,'’-_&;#@/:<>+$\n\r\0é中\u0301\u00ad😀",
    "&amp;",
    "<br>",
    "www.",
    "://",
    "Mr",
    "a@b.c",
    "<!--",
    "-->",
    "<style",
    "</s>",
]
AWKWARD = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)


@settings(max_examples=60)
@given(st.lists(AWKWARD | st.text(max_size=20), min_size=1, max_size=40))
@example(["x" * 300_000, " " * 200_000, "word " * 70_000])
def test_any_text_comes_back_exactly(texts):
    snapshot = (index := pm.build(texts=texts))._snapshot
    assert texts_of(snapshot, "text", np.arange(len(index))).to_list() == texts


def test_many_spellings_survive_the_growth_of_their_table():
    index = pm.build(texts=[f"longprefixword{n} w{n}" for n in range(150_000)], min_docs=2)
    assert index.info()["terms"] == 300_000
    assert index.context("longprefixword149999")["right"].to_list() == [" w149999"]
