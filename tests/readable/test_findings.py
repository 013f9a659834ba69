"""A row is a finding: said in any of its forms, whole, listed once, and no part of the page."""

import random

import planted
import pytest
from planted import filler, top

import phrasemine as pm
from phrasemine.lang.derivation import only_share_a_stem

FORMS = ["dirty towels", "dirty towel", "towels were dirty", "towel was dirty"]


def test_rare_forms_pass_together():
    index = planted.index(*((form, 6) for form in FORMS), others=[("dirty", 40), ("towels", 40)])
    (row,) = index.top("group:in").rows(named=True)
    assert sorted([row["phrase"], *row["variants"]]) == sorted(FORMS)
    assert row["docs"] == 6
    assert row["docs_with_variants"] == index.count(" OR ".join(f'"{form}"' for form in FORMS))
    assert row["evidence"] in ("good", "strong")


def test_a_form_that_leans_the_other_way_is_pooled_too():
    plants = [(form, 7) for form in ("leak", "leaks", "leaked")]
    assert len(top(*plants)) == 1
    assert top(*plants, others=[("leaking", 30)]) == []


def test_a_document_with_two_forms_counts_once():
    index = planted.index(("dirty towels", 90), ("dirty towel", 60), ("loud music", 40))
    table = index.top("group:in", examples=True)
    assert table.columns[-4:] == ["variants", "docs_with_variants", "example", "example_id"]
    either = index.count('"dirty towels" OR "dirty towel"')
    assert either < 150
    assert table.select("docs", "docs_with_variants").rows() == [(90, either), (40, 40)]


@pytest.mark.parametrize(
    "furniture",
    [
        ["(Reporting by Ann Leeds; Editing by Bob York)", "(Editing by Eva Hull)"],
        ["Figure 1", "Figure 2", "Table 1"],
        ["Leeds et al", "York et al", "Hull et al"],
        [", 2 Sep 2002,", ", 14 Sep 2002,", ", 30 Sep 2002,"],
        [". Read Full Story."],
        [". Read More."],
        ["GMT"],
    ],
)
def test_furniture_inside_a_line_is_no_row(furniture):
    assert top(("late delivery", 30), *((text, 30) for text in furniture)) == ["late delivery"]


@pytest.mark.parametrize(
    "phrase", ["action figure", "September 11", "read the manual", "hot sun", "Download Manager"]
)
def test_the_words_of_furniture_may_stand_in_a_row(phrase):
    assert top((phrase, 40)) == [phrase]


def test_a_sentence_that_opens_like_a_link_stays():
    assert top((". See you in August.", 40)) == ["See you in August"]


def test_a_name_after_by_in_a_sentence_stays():
    plants = [(f"was {verb} by Ann Leeds", 15) for verb in ("helped", "met", "served")]
    assert top(*plants) == ["Ann Leeds"]


def test_words_that_say_nothing_alone_come_last():
    found = top(("told", 90), ("finally", 90), ("minutes", 90), ("smell", 30))
    assert found[0] == "smell"
    assert sorted(found[1:]) == ["finally", "minutes", "told"]


def test_a_name_with_commas_takes_one_row():
    assert len(top(("Ministry of Housing, Spatial Planning, Water and Rural Affairs", 40))) == 1


def test_names_that_are_often_apart_keep_their_rows():
    plants = ("Costa Rica, El Salvador", 30), ("Costa Rica", 30), ("El Salvador", 30)
    assert sorted(top(*plants)) == ["Costa Rica", "El Salvador"]


def test_a_letter_that_looks_like_an_article_stays():
    assert top(("vitamin A", 40)) == ["vitamin A"]
    plants = ("vitamin C", 50), ("vitamin A", 30)
    assert top(*plants) == top(*plants, query="vitamin") == ["vitamin C", "vitamin A"]
    assert top(("refund a", 40)) == ["refund"]


@pytest.mark.parametrize("seed", range(6))
def test_a_phrase_does_not_give_way_to_one_of_its_templates(seed):
    pick = random.Random(seed).choice
    bodies = ["Can you help with the {}?", "Any news on our {}?", "About the {}: please call me."]
    topics = ["password reset"] * 45 + ["monthly invoice"] * 200
    index = pm.build([{"topic": topic[0], "text": pick(bodies).format(topic)} for topic in topics])
    assert index.top("topic:p")["phrase"].to_list() == ["password reset"]


@pytest.mark.parametrize("words", [("silicon", "silicone"), ("animal", "animation")])
def test_different_words_with_one_stem_keep_their_rows(words):
    assert sorted(top(*((word, 40) for word in words))) == sorted(words)


@pytest.mark.parametrize(
    "pair",
    [
        "stay staying",
        "battery batteries",
        "stopped stops",
        "reservation reserved",
        "rude rudeness",
        "independent independence",
        "cuba cuban",
    ],
)
def test_a_word_made_from_another_is_its_variant(pair):
    assert not only_share_a_stem(*pair.split())


def test_near_shows_the_documents_that_have_the_phrase_nearby():
    rng, rows = random.Random(2), planted.records(others=[("lumpy", 3)])
    for number, row in enumerate(rows[:60]):
        row["text"] += f". lumpy {filler(rng, 1 if number < 40 else 9)} mattress"
    table = pm.build(rows).top("mattress", near=3)
    assert table.columns[:5] == ["phrase", "score", "near_docs", "background_near_docs", "docs"]
    assert table.drop("score").row(0)[:4] == ("lumpy", 40, 3, 60)


def test_a_slice_too_small_for_a_row_says_so(caplog):
    assert planted.index().top(["in1", "in2", "in3"]).is_empty()
    assert "with 3 documents, it is too small" in caplog.text
    assert "`themes`" in caplog.text
