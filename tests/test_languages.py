import planted
import pytest

import phrasemine as pm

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
    with pytest.raises(pm.PhrasemineError, match=r"--pattern needs English.*German"):
        index.top("fox", pattern="np")
    with pytest.raises(pm.PhrasemineError, match="no language 'xx'"):
        pm.build(texts=["a"], language="xx")
