import planted
import pytest
import wordfreq

import phrasemine as pm
from phrasemine.lang.frequencies import general_share
from phrasemine.text.terms import term_of

# Function words for every document, a phrase to find, and a form of it that shares its stems.
LANGUAGES = {
    "de": ("und der die mit nicht ist", "kaltes Wasser", "kalten Wasser"),
    "fr": ("et le les des dans une", "droits de l'homme", "droit de l'homme"),
    "ru": ("и на что это как по", "холодная вода", "холодной воды"),
    "zh": ("的 了 是 在 也 和", "酒店房间", None),
}


def collection(language):
    function_words, phrase, variant = LANGUAGES[language]
    article = function_words.split()[1]
    rows = planted.records((f"{article} {phrase} {article}", 50), *[(variant, 25)] * bool(variant))
    return [row | {"text": f"{function_words}. {row['text']}"} for row in rows]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_language_is_detected_and_shapes_the_list(language):
    index = pm.build(collection(language))
    (_, phrase, variant) = LANGUAGES[language]
    assert index.info()["language"] == language
    assert index.top("group:in").select("phrase", "variants").row(0) == (
        phrase,
        [variant] * bool(variant),
    )


def test_the_language_can_be_set_and_english_features_say_so():
    assert pm.build(texts=["red fox"]).info()["language"] == "en"
    index = pm.build(texts=["red fox", "blue jay"], language="German")
    with pytest.raises(pm.PhrasemineError, match=r"`pattern=` needs English.*German"):
        index.top("fox", pattern="np")
    with pytest.raises(pm.PhrasemineError, match="no language 'xx'"):
        pm.build(texts=["a"], language="xx")


@pytest.mark.parametrize(
    ("language", "written", "listed"),
    [
        ("zh", "學校", "学校"),
        ("ro", "şi", "și"),
        ("ar", "كِتَاب", "كتاب"),
        ("tr", "Işık", "ışık"),
        ("tr", "KIRMIZI", "kırmızı"),
    ],
)
def test_a_word_is_looked_up_in_the_form_that_wordfreq_lists(language, written, listed):
    assert (
        general_share(language)(term_of(written)) == wordfreq.get_frequency_dict(language)[listed]
    )


def test_a_korean_word_is_as_rare_as_its_stem_and_ending_make_it():
    shares = wordfreq.get_frequency_dict("ko")
    expected = 1 / (1 / shares["학교"] + 1 / shares["에서"])
    assert general_share("ko")("학교에서") == pytest.approx(expected)
