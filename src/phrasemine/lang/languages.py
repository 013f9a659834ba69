"""A collection's language, and the words and stemmer that go with it."""

import functools
from collections.abc import Mapping

from phrasemine.lang import english
from phrasemine.lang.folding import fold
from phrasemine.runtime.errors import unknown

ENGLISH = "en"
# ISO 639-1 codes, and the names by which Snowball knows those that it can stem.
_NAMES = """af afrikaans, ar arabic, bg bulgarian, bn bengali, ca catalan, cs czech, da danish,
    de german, el greek, en english, eo esperanto, es spanish, et estonian, eu basque, fa persian,
    fi finnish, fr french, ga irish, he hebrew, hi hindi, hr croatian, hu hungarian, hy armenian,
    id indonesian, it italian, ja japanese, ko korean, lt lithuanian, lv latvian, nl dutch,
    no norwegian, pl polish, pt portuguese, ro romanian, ru russian, sk slovak, sl slovenian,
    sv swedish, sw swahili, th thai, tl tagalog, tr turkish, uk ukrainian, ur urdu, vi vietnamese,
    zh chinese"""
NAMES = dict(entry.split() for entry in _NAMES.split(","))
NEGATIONS = {
    "de": "nicht kein keine keinen keiner keinem nie niemals ohne",
    "es": "no nunca sin",
    "fr": "ne n' pas jamais sans aucun aucune",
    "it": "non mai senza",
    "nl": "niet geen nooit zonder",
    "pl": "nie bez",
    "pt": "não nunca sem",
    "ru": "не нет ни без никогда",
    "sv": "inte ingen aldrig utan",
    "uk": "не ні без",
    "zh": "不 没 没有 不是 不能 不会 无 别 未",
}
_LEAST_SHARE = 0.1
_LEAST_WORDS = 3
_OVER_ENGLISH = 1.3


def code_of(language: str) -> str:
    """From a code, perhaps with a region, or an English name."""
    wanted = str(language).lower().replace("_", "-").partition("-")[0]
    for code, name in NAMES.items():
        if wanted in (code, name):
            return code
    raise unknown("language", language, NAMES)


@functools.cache
def function_words(code: str) -> frozenset[str]:
    if code == ENGLISH:
        return frozenset(english.FUNCTION_WORDS.split())
    import stopwordsiso

    return frozenset(map(fold, stopwordsiso.stopwords(code)))


def detect(commonest: Mapping[str, int], n_words: int) -> str:
    """The language whose function words make up most of the text; English when in doubt."""
    telling = {
        term for term in commonest if not (term.isascii() and len(term) == 1) and not term.isdigit()
    }

    def share(code: str) -> float:
        found = telling & function_words(code)
        return (
            sum(map(commonest.__getitem__, found)) / max(n_words, 1) * (len(found) >= _LEAST_WORDS)
        )

    if share(ENGLISH) > 0.3:
        return ENGLISH
    best = max(NAMES, key=share)
    return best if share(best) > max(_LEAST_SHARE, _OVER_ENGLISH * share(ENGLISH)) else ENGLISH


@functools.cache
def _has_stemmer(code: str) -> bool:
    import Stemmer

    return NAMES[code] in Stemmer.algorithms()


def stemmed(words: list[str], code: str) -> list[str]:
    import Stemmer

    if not _has_stemmer(code):
        return words
    return Stemmer.Stemmer(NAMES[code], 0).stemWords(words)  # not safe to share between threads
