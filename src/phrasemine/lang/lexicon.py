"""What is known of each distinct word: its traits, its word class and its stem."""

import functools
from typing import NamedTuple

import numpy as np
import polars as pl

from phrasemine.lang import english, languages
from phrasemine.lang.languages import ENGLISH
from phrasemine.lang.tagger import UNKNOWN, listed_tags, proper_adjectives, tag_of
from phrasemine.runtime.kernels import Array

FUNCTION = 1  # no phrase starts or ends with it, unless another trait allows that
NEGATION = 1 << 1
AUXILIARY = 1 << 2  # may open a phrase before a negation: "does not work"
HELPER = 1 << 3  # an auxiliary that takes a bare verb
PARTICLE = 1 << 4  # may close a phrase: "gave up"
TRAILING = 1 << 5  # closes a phrase that it nearly always follows: "McDonald's"
FILLER = 1 << 6  # phrases that differ only in it are variants
ARTICLE = 1 << 7
PRONOUN = 1 << 8
NUMBER = 1 << 9
SIGN = 1 << 10
LETTER = 1 << 11
ADDRESS = 1 << 12
NAME = 1 << 13  # nearly always has a capital
LINK = 1 << 14  # the words on its two sides say the same when swapped without it
PAIRS = 1 << 15  # "and": its two sides say the same in either order

CLASSES = ("X", "NOUN", "PROPN", "ADJ", "VERB", "ADV", "NUM", "DET", "ADP", "PRON", "CONJ")
OTHER, NOUN, PROPN, ADJ, VERB, ADV, NUM = range(7)
# By the first two letters of a Penn tag.
_BY_TAG = {"NN": "NOUN", "JJ": "ADJ", "VB": "VERB", "MD": "VERB", "RB": "ADV", "RP": "ADV"}
_BY_TAG |= {"CD": "NUM", "DT": "DET", "IN": "ADP", "TO": "ADP", "PR": "PRON", "WP": "PRON"}
_BY_TAG |= {"CC": "CONJ", "WD": "DET", "WR": "ADV", "FW": "NOUN"}
_BY_ENDING = {"-ly": "ADV"} | dict.fromkeys(("-ed", "-ize", "-ise"), "VERB")
_BY_ENDING |= dict.fromkeys(("-ous", "-ful", "-less", "-able", "-ish", "-ive", "-ic", "-al"), "ADJ")
_PLACE_ENDINGS = (
    ("ian", ""),
    ("an", "o"),
    ("an", "e"),
    ("ese", ""),
    ("ese", "a"),
    ("i", ""),
    ("an", "a"),
)
_NAME_SHARE = 0.8

_LISTS = (
    (english.OTHER_FUNCTION_WORDS, FUNCTION),
    (english.ARTICLES, FUNCTION | FILLER | ARTICLE),
    (english.PRONOUNS, FUNCTION | PRONOUN),
    (english.HELPERS, FUNCTION | FILLER | AUXILIARY | HELPER),
    (english.AUXILIARIES, FUNCTION | FILLER | AUXILIARY),
    (english.NEGATIONS, FUNCTION | NEGATION),
    (english.PARTICLES, FUNCTION | PARTICLE),
    (english.REPORTING, FUNCTION | FILLER | TRAILING),
    (english.DEGREES, FUNCTION | FILLER),
    (english.LINKS, LINK),
    ("and &", PAIRS),
    (english.NUMBERS, NUMBER),
    (english.TITLES, FILLER | LETTER),
)
_SHAPES = (
    (r"^[\d.,:]+$", NUMBER),
    (r"^[\p{Sc}%]$", FUNCTION | SIGN),
    (r"^[\p{Latin}\p{Cyrillic}\p{Greek}]$", LETTER),
    (r"@|://|^www\.|^.{41}", ADDRESS),  # so long a word is encoded data
)


class Lexicon(NamedTuple):
    traits: Array
    classes: Array
    stems: pl.Series


def _places_of_peoples(names: set[str]) -> dict[str, str]:
    """Among some names, each adjective of a place and that place: cuban, cuba."""
    peoples = names.intersection(proper_adjectives()) | {
        name[:-1] for name in names if name.endswith("ans")
    }
    return {
        adjective + plural: place
        for adjective in sorted(peoples)
        for ending, instead in _PLACE_ENDINGS
        if adjective.endswith(ending)
        and (place := adjective.removesuffix(ending) + instead) in names
        for plural in ("", "s")
    }


def is_common_word(terms: pl.Series) -> Array:
    """Whether the tagger lists each."""
    return terms.is_in(list(listed_tags())).to_numpy()


@functools.cache
def _class_of(tag: str) -> int:
    name = _BY_ENDING.get(tag, "NOUN") if tag.startswith(UNKNOWN) else _BY_TAG.get(tag[:2], "X")
    return CLASSES.index(name)


def classes_of(terms: pl.Series, traits: Array) -> Array:
    classes = np.fromiter(map(_class_of, map(tag_of, terms.to_list())), np.uint8, len(terms))
    classes[(traits & (NAME | FUNCTION) == NAME) & (classes != ADV)] = PROPN
    classes[traits & NUMBER != 0] = NUM
    classes[(traits & FUNCTION != 0) & (classes == NOUN)] = OTHER
    return classes


@functools.cache
def _shared_stems() -> dict[str, str]:
    groups = [languages.stemmed(group.split(), ENGLISH) for group in english.SAME_WORD.split(";")]
    return {stem: group[0] for group in groups for stem in group[1:]}


def stems_of(terms: list[str], language: str) -> list[str]:
    shared = _shared_stems() if language == ENGLISH else {}
    return [shared.get(stem, stem) for stem in languages.stemmed(terms, language)]


def _in_english(terms: pl.Series, traits: Array) -> tuple[Array, list[str]]:
    """Add to the traits, and give each term's class and the word whose stem it takes."""
    for words, trait in _LISTS:
        traits[terms.is_in(words.split()).to_numpy()] |= trait
    classes = classes_of(terms, traits)
    places = _places_of_peoples(set(terms.filter(traits & NAME != 0)))
    classes[terms.is_in([name for name in places if name[-1] != "s"]).to_numpy()] = ADJ
    return classes, [places.get(term, term) for term in terms.to_list()]


def _in_another_language(
    terms: pl.Series, uses: Array, traits: Array, language: str
) -> tuple[Array, list[str]]:
    """As `_in_english`. With no classes to go by, every content word weighs as a noun."""
    listed = terms.is_in([*languages.function_words(language), "&"]).to_numpy()
    # The packaged lists hold some names, and some nouns, known by their unlisted inflections.
    stems = pl.Series(stems_of(terms.to_list(), language), dtype=pl.String).rank("dense").to_numpy()
    is_inflected = 2 * np.bincount(stems, uses * ~listed)[stems] >= uses
    is_content = (is_inflected | (traits & NAME != 0)) & (terms.str.len_chars() > 3).to_numpy()
    traits[(listed & ~is_content) | terms.str.contains("^'|'$").to_numpy()] |= FUNCTION
    negations = languages.NEGATIONS.get(language, "").split()
    traits[terms.is_in(negations).to_numpy()] |= FUNCTION | NEGATION
    is_minor = (traits & FUNCTION != 0) | terms.str.contains(r"^[\p{Han}\p{Hiragana}]$").to_numpy()
    return np.where(is_minor, OTHER, NOUN), terms.to_list()


def may_be_function_word(terms: pl.Series, language: str) -> Array:
    """These get their traits however rare they are, so that `min_docs` changes no function word."""
    listed = [*languages.function_words(language), *english.REPORTING.split(), "&"]
    listed += languages.NEGATIONS.get(language, "").split()
    return (terms.is_in(listed) | terms.str.contains(r"^[\p{Sc}%']|'$")).to_numpy()


def lexicon_of(
    terms: pl.Series, uses: Array, capital_uses: Array, frequent: Array, language: str
) -> Lexicon:
    """For ascending terms. Only the `frequent` ones, which phrases can hold, are looked at."""
    known = terms.gather(frequent)
    found = np.where(capital_uses[frequent] >= _NAME_SHARE * uses[frequent], NAME, 0).astype(
        np.uint16
    )
    for shape, trait in _SHAPES:
        found[known.str.contains(shape).to_numpy()] |= trait
    traits, classes = np.zeros(len(terms), np.uint16), np.zeros(len(terms), np.uint8)
    if language == ENGLISH:
        classes[frequent], words = _in_english(known, found)
    else:
        classes[frequent], words = _in_another_language(known, uses[frequent], found, language)
    traits[frequent] = found
    stems = pl.Series(stems_of(words, language), dtype=pl.String)
    return Lexicon(traits, classes, terms.clone().scatter(frequent, stems))
