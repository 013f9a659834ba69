"""Make a synthetic collection whose vocabulary and phrases grow as real text's do.

    python benchmarks/synthetic.py OUT.jsonl DOCUMENTS WORDS_PER_DOCUMENT [SEED]

A word is drawn from Zipf's law with a steeper tail, from its document's topic, or from the
successors of the one, two or three words before it. A list of successors is never stored: its r-th
entry is a word drawn with a hash of the context and r. A small collection opens a larger one.
"""

import sys

import numba
import numpy as np

COMMONEST = """the of and to in a that is for it on with as was we this be by are have at from not
    but an or its all has will our their they which he been more were there one can also would"""
SYLLABLES = [first + second for first in "bcdfghklmnprstvw" for second in "aeiou"]
TOPICS, BATCH = 2000, 2000
SOURCES = np.cumsum([0.12, 0.06, 0.32, 0.28, 0.22])  # free, topic, and each length of context
TAILS = np.array([0.0, 0.22, 0.28, 0.7, 1.2])  # the higher, the fewer successors matter


@numba.njit(cache=True)
def scrambled(state, value):
    mixed = (np.uint64(state) ^ np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    mixed = (mixed ^ mixed >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)
    return mixed ^ mixed >> np.uint64(29)


@numba.njit(cache=True)
def zipf(share):
    """The rank at which the law's mass reaches a share."""
    if share < 0.95:
        return int(1.2 * 6000.0 ** (share / 0.95) - 1.2)
    return int(min(7200 * ((1 - share) / 0.05) ** -1.1, 1e15))


@numba.njit(cache=True)
def next_word(topic, recent):
    source = min(np.searchsorted(SOURCES, np.random.random()), 4)
    if source == 0:
        return zipf(np.random.random())
    context = scrambled(source, topic if source == 1 else 0)
    for back in range(source - 1):
        context = scrambled(context, recent[back])
    entry = min((1 - np.random.random()) ** (-1 / TAILS[source]), 1e15)
    share = (scrambled(context, int(entry)) >> np.uint64(11)) / 2.0**53
    return zipf(0.6 + 0.39 * share if source == 1 else share)


@numba.njit(cache=True)
def write_text(seed, topic, n_words, pieces, n_commonest, text):
    np.random.seed(seed)
    recent, size, opens = np.zeros(3, np.int64), 0, True
    for _ in range(n_words):
        word, start = next_word(topic, recent), size
        recent[2], recent[1], recent[0] = recent[1], recent[0], word
        n_syllables = len(pieces) - n_commonest
        piece, rest = word, 0
        if word >= n_commonest:
            word += n_syllables**2
            piece, rest = n_commonest + word % n_syllables, word // n_syllables
        while True:
            for byte in pieces[piece]:
                text[size] = byte
                size += byte != 0
            if rest == 0:
                break
            piece, rest = n_commonest + rest % n_syllables, rest // n_syllables
        text[start] -= 32 * opens
        pause = np.random.random()
        opens = pause < 0.045
        text[size] = ord(".") if opens else ord(",")
        size += pause < 0.1
        text[size] = ord(" ")
        size += 1
    return size


def write_collection(path, n_docs, mean_words, seed=0):
    commonest = COMMONEST.split()
    pieces = np.array(commonest + SYLLABLES, "S5").view(np.uint8).reshape(-1, 5)
    rng = np.random.default_rng(seed)
    text = np.empty(200 * mean_words + 100, np.uint8)
    with open(path, "wb") as file:
        for first in range(0, n_docs, BATCH):
            topics = (TOPICS * rng.random(BATCH) ** 2).astype(int)
            lengths = rng.gamma(4, mean_words / 4, BATCH).astype(int).clip(1, 8 * mean_words)
            seeds = rng.choice(2**32, BATCH).tolist()
            for at, doc in enumerate(range(first, min(first + BATCH, n_docs))):
                size = write_text(seeds[at], topics[at], lengths[at], pieces, len(commonest), text)
                line = b'{"id": "d%d", "topic": %d, "text": "%s"}\n'
                file.write(line % (doc, topics[at], text[:size].tobytes()))


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    write_collection(sys.argv[1], *map(int, sys.argv[2:]))
