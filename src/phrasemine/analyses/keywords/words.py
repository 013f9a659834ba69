"""A batch of pages as arrays, with what is known of each word."""

import functools
import math
import re
import struct
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import xxhash

from phrasemine.lang import english, languages
from phrasemine.lang.frequencies import RAREST, general_share
from phrasemine.lang.tagger import UNKNOWN, tag_of
from phrasemine.runtime.kernels import Array
from phrasemine.text.stream import words_of
from phrasemine.text.terms import term_of
from phrasemine.text.token import gap_of, spelling_of

# Tags up to NAME may stand in a noun phrase, and those from NOUN to NAME may end one.
(
    ADJECTIVE,
    PARTICIPLE,
    NUMBER,
    GERUND,
    NOUN,
    PLURAL,
    NAME,
    VERB,
    VERB_S,
    ADVERB,
    FUNCTION,
    NOTHING,
) = range(12)
# By what the tagger says. A word that it does not list is a name, unless its ending tells more.
_BY_TAG = {"CD": NUMBER, "VBG": GERUND, "NN": NOUN, "NNS": PLURAL, "VBZ": VERB_S, "RB": ADVERB}
_BY_TAG |= {"-ly": ADVERB, "-ing": GERUND, "-s": PLURAL, "-less": PLURAL, "VB": VERB, "VBP": VERB}
_BY_TAG |= dict.fromkeys(("JJ", "JJR", "JJS", "-al", "-ic", "-ive", "-ous"), ADJECTIVE)
_BY_TAG |= dict.fromkeys(("VBN", "VBD", "-ed"), PARTICIPLE)
_COUNTING = frozenset(f"{english.NUMBERS} {english.CALENDAR}".split())
_NO_WORD = re.compile(r"^\W*$|^'|'$|@|://|^www\.|^.{41}")
_ENTRY = np.dtype(
    [
        ("stems", "<i8"),
        ("rarities", "<f4"),
        ("tags", "u1"),
        ("capitals", "u1"),
        ("sizes", "u1"),
        ("pad", "u1"),
    ]
)
_PACK = struct.Struct("<qfBBBx").pack


class Text(NamedTuple):
    """An entry for each word, and for the end of each field."""

    stems: Array  # hashed
    rarities: Array  # -log10 of the word's share of the language
    tags: Array
    capitals: Array  # 1 for a capital at the start, 2 for others inside
    sizes: Array
    gaps: Array
    fields: Array


class Batch(NamedTuple):
    text: Text
    content: bytes
    starts: Array
    ends: Array
    tokens: Array
    spellings: list[str]


def _tag(term: str, language: str) -> int:
    if term in languages.function_words(language) or _NO_WORD.search(term):
        return FUNCTION if term else NOTHING
    if not any(map(str.isalpha, term)):
        return NUMBER
    if language != languages.ENGLISH:
        return NOUN
    if term in _COUNTING:
        return NUMBER
    tag = tag_of(term)
    return _BY_TAG.get(tag, NAME if tag.startswith(UNKNOWN) else NOUN)


@functools.cache
def _describer(language: str) -> Callable[[str], bytes]:
    share = general_share(language)

    @functools.lru_cache(1 << 18)
    def entry(spelling: str) -> bytes:
        term = term_of(spelling)
        stem = xxhash.xxh3_64_intdigest(languages.stemmed([term], language)[0].encode()) >> 1
        rarity = -math.log10((share(term) or RAREST) if share else 1e-5)
        capitals = 2 if spelling[1:] != spelling[1:].lower() else spelling[:1].isupper()
        tag = _tag(term, language)
        is_acronym = tag == FUNCTION and capitals == 2 and term in ("us", "it", "who")
        return _PACK(stem, rarity, NAME if is_acronym else tag, capitals, min(len(term), 40))

    return entry


def batch_of(fields: list[str], language: str) -> Batch:
    content, (starts, ends, tokens), spellings = words_of(fields)
    entries = np.frombuffer(b"".join(map(_describer(language), spellings)), _ENTRY)
    numbers = spelling_of(tokens).astype(np.int64)
    known = (entries[name].take(numbers) for name in Text._fields[:5])
    closes = numbers == 0
    text = Text._make([*known, gap_of(tokens).astype(np.uint8), np.cumsum(closes) - closes])
    return Batch(text, content, starts, ends, tokens, spellings)
