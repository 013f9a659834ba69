"""How common a word is in its language at large, from the package wordfreq.

Its own lookup needs MeCab and jieba to cut Korean, Japanese and Chinese. Our terms are cut already,
so they are only brought to its normal form here.
"""

import functools
import gzip
import math
from collections.abc import Callable, Mapping

RAREST = 1e-8  # the least share that wordfreq lists
_CODES = {"no": "nb", "hr": "sh", "tl": "fil"}

type Share = Callable[[str], float]  # of a term; 0 if it is not listed


def _simplifier() -> dict[int, str]:
    """Traditional Chinese characters to the simplified ones under which words are listed."""
    import msgpack
    from wordfreq.util import data_path

    with gzip.open(data_path("_chinese_mapping.msgpack.gz")) as file:
        return msgpack.load(file, strict_map_key=False)


def _by_parts(shares: Mapping[str, float], word: str) -> float:
    """Korean is listed by stems and endings. As in wordfreq, the rarest part counts most."""
    rarity = 0.0
    while word:
        ends = range(min(len(word), 12), 0, -1)
        size = next((end for end in ends if word[:end] in shares), 0)
        rarity += 1 / shares[word[:size]] if size else math.inf
        word = word[size or len(word) :]
    return 1 / rarity if rarity else 0


@functools.cache
def general_share(language: str) -> Share | None:
    """None for a language that wordfreq lacks."""
    import wordfreq
    from wordfreq.preprocess import preprocess_text

    code = _CODES.get(language, language)
    if code not in wordfreq.available_languages():
        return None
    shares = wordfreq.get_frequency_dict(code)
    simplified = _simplifier() if code == "zh" else {}

    def share(term: str) -> float:
        word = term if term.isascii() else preprocess_text(term, code).translate(simplified)
        if code == "ko":
            return _by_parts(shares, word)
        if code == "tr":  # its first i, or all, may have been the capital of a dotless one
            first = "\u0131" + word[1:] if word.startswith("i") else word
            return max(shares.get(form, 0) for form in (word, first, word.replace("i", "\u0131")))
        return shares.get(word, 0)

    return share
