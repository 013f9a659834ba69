"""Stage 3: each candidate's features, in groups. A feature of its uses is their mean."""

from typing import NamedTuple

import numpy as np

from phrasemine.hashing import span_keys
from phrasemine.kernels import Array, kernel, offsets_of
from phrasemine.keywording.candidates import HYPHEN, RUN, SENTENCE, Candidates
from phrasemine.keywording.pages import PARTS
from phrasemine.keywording.sources import Outside, shares_in
from phrasemine.keywording.words import FUNCTION, GERUND, NAME, NUMBER, Batch
from phrasemine.text import marks

_USUAL_WORDS = 300  # in a document, to guess from general frequencies how many hold a phrase
_OPENING_WORDS, _LONGEST_TITLE, _LONGEST_HEADING = 250, 20, 6


class Features(NamedTuple):
    """Each is named "group: feature"."""

    of_candidates: dict[str, Array]
    of_uses: dict[str, Array]
    kinds: dict[str, Array]  # a hash for each use; a model knows how often each was a keyword
    pages: Array  # of each candidate
    counts: Array


@kernel
def _count_alike(keys: Array, pages: Array, slots: Array, firsts: Array) -> None:
    """Give each item the first of its page that has the same key."""
    for at in range(len(keys)):
        slot = keys[at] >> 8 & len(slots) - 1
        while (
            slots[slot]
            and pages[slots[slot] - 1] == pages[at]
            and keys[slots[slot] - 1] != keys[at]
        ):
            slot = slot + 1 & len(slots) - 1
        if not slots[slot] or pages[slots[slot] - 1] != pages[at]:
            slots[slot] = at + 1
        firsts[at] = slots[slot] - 1


def _first_alike(keys: Array, pages: Array) -> Array:
    firsts, longest = np.empty(len(keys), np.int64), int(np.bincount(pages).max())
    _count_alike(keys, pages, np.zeros(2 << longest.bit_length(), np.int32), firsts)
    return firsts


@kernel
def _reduce(values: Array, starts: Array, ends: Array, found: Array) -> None:
    for span in range(len(starts)):
        least, most, total, size = np.inf, -np.inf, 0.0, 0
        for at in range(starts[span], ends[span]):
            if not np.isnan(values[at]):
                least, most, total, size = (
                    min(least, values[at]),
                    max(most, values[at]),
                    total + values[at],
                    size + 1,
                )
        found[0, span], found[1, span], found[2, span] = least, total / size, most


def _over_words(values: Array, is_content: Array, starts: Array, ends: Array) -> Array:
    """The least, mean and greatest value among each span's content words."""
    found = np.empty((3, len(starts)), np.float32)
    _reduce(np.where(is_content, values, np.nan).astype(np.float32), starts, ends, found)
    return found


def _in_title(batch: Batch, parts: Array, pages: Array, positions: Array) -> Array:
    """For each word. Where a page has no title, a short first line is one."""
    is_untitled = np.bincount(pages, parts == 0) == 1
    breaks = np.flatnonzero(
        (batch.tokens & marks.NEW_LINE != 0) & (positions > 1) & (positions <= _LONGEST_TITLE)
    )
    line_ends = np.zeros(len(is_untitled), np.int64)
    line_ends[pages[breaks[::-1]]] = positions[breaks[::-1]]
    return (parts == 0) | ((parts == 1) & (positions < (line_ends * is_untitled)[pages]))


def _on_short_line(batch: Batch) -> Array:
    """For each word. Such lines are mostly headings, where they end with no full stop."""
    lines = np.cumsum((batch.tokens & marks.NEW_LINE != 0) | (batch.text.gaps > SENTENCE))
    sizes = np.bincount(lines)
    ends_sentence = batch.text.gaps.take(np.cumsum(sizes), mode="clip") == SENTENCE
    return ((sizes <= _LONGEST_HEADING) & ~ends_sentence)[lines]


def features_of(batch: Batch, found: Candidates, outside: Outside, language: str) -> Features:
    (
        (stems, rarities, tags, capitals, sizes, gaps, fields),
        (starts, ends, owners, firsts, keys, marked),
    ) = batch.text, found
    word_pages, parts = np.divmod(fields, len(PARTS))
    positions = np.arange(len(tags)) - offsets_of(np.bincount(word_pages))[word_pages]
    is_body, is_content, in_title = (
        parts <= 1,
        tags < FUNCTION,
        _in_title(batch, parts, word_pages, positions),
    )
    first, end, lasts = starts[firsts], ends[firsts], ends - 1
    pages, counts, n_words = word_pages[first], np.bincount(owners), end - first
    length = np.bincount(word_pages, is_body)[pages]

    def total(values: Array, begins: Array = first, stops: Array = end) -> Array:
        before = offsets_of(values)
        return before[stops] - before[begins]

    def greatest(values: Array) -> Array:
        most = np.zeros(len(keys), values.dtype)
        np.maximum.at(most, owners, values)
        return most

    words = _first_alike(stems, word_pages)
    word_counts = np.log(np.bincount(words, is_body)[words] + 0.01)
    used, rare, key = (
        _over_words(values, is_content, first, end)
        for values in (word_counts, rarities, word_counts + np.log(10) * rarities)
    )
    general = -np.expm1(-_USUAL_WORDS * 10 ** -(rare[2] + 1.5 * (n_words - 1.0)))
    idf = -np.log(
        general + 1e-5
        if outside.snapshot is None
        else shares_in(outside.snapshot, batch, first, end)
    )
    searches = np.zeros(len(keys)) if outside.log is None else outside.log(language).counts_of(keys)
    most_used = np.maximum.reduceat(counts, np.flatnonzero(np.diff(pages, prepend=-1)))[
        np.cumsum(np.diff(pages, prepend=-1) > 0) - 1
    ]

    sentences = np.cumsum(gaps >= SENTENCE)
    sentence_sizes = np.bincount(sentences)
    opens, closes = gaps[starts] >= RUN, gaps[ends] >= RUN
    before, after = (
        np.where(opens, FUNCTION + gaps[starts], tags[starts - 1]),
        np.where(closes, FUNCTION + gaps[ends], tags[ends]),
    )
    neighbours = (
        np.where(before < FUNCTION, stems[starts - 1], starts << 8),
        np.where(after < FUNCTION, stems[ends], ends << 8),
    )
    longer = [_first_alike(side ^ keys[owners], pages[owners]) for side in neighbours]
    held = [
        greatest(np.bincount(kind)[kind] * (side < FUNCTION)) / counts
        for kind, side in zip(longer, (before, after), strict=True)
    ]
    is_noun_phrase = (total(tags > NAME, starts, ends) == 0) & (tags[lasts] >= GERUND)
    is_telling = (gaps[starts] < SENTENCE) & ~in_title[starts]
    is_whole = (before >= FUNCTION) & (after >= FUNCTION)

    of_candidates = {
        "tf: uses": np.log(counts),
        "tf: share": np.log(counts / length),
        "tf: against the commonest": np.log(counts / most_used),
        "tf: least used word": used[0],
        "tf: its words": used[1],
        "tf: most used word": used[2],
        "tf: against its words": np.log(counts) - used[0],
        "df: idf": idf,
        "df: tfidf": np.log(counts / length * idf + 1e-9),
        "df: commonest word": rare[0],
        "df: rarest word": rare[2],
        "df: last word": rarities[end - 1],
        "df: least telling word": key[0] - np.log(length),
        "df: its words": key[1] - np.log(length),
        "queries: found": searches > 0,
        "queries: count": np.log1p(searches),
        "title: whole": greatest(in_title[starts]),
        "title: a name": greatest(in_title[starts]) & greatest(is_telling & (capitals[starts] > 0)),
        "title: its words": total((np.bincount(words, in_title)[words] > 0) & is_content) / n_words,
        **{
            f"{group}: {part}": marked >> PARTS.index(part) & 1
            for group, part in (
                ("meta", "keywords"),
                ("meta", "description"),
                ("markup", "headings"),
                ("markup", "link_texts"),
                ("markup", "url"),
            )
        },
        "position: first": np.log1p(positions[first]),
        "position: first, as a share": positions[first] / length,
        "sentence: uses on short lines": np.log1p(
            np.bincount(owners, _on_short_line(batch)[starts])
        ),
        "position: uses at the end": np.log1p(
            np.bincount(owners, positions[starts] > 0.9 * length[owners])
        ),
        "position: spread": (greatest(starts) - first) / length,
        "position: uses in the opening": np.log1p(
            np.bincount(owners, positions[starts] < _OPENING_WORDS)
        ),
        "length: words": n_words,
        "length: one word": n_words == 1,
        "length: letters": total(sizes) / n_words,
        "length: function words": total(~is_content),
        "length: numbers": total(tags == NUMBER),
        "length: hyphens": total(gaps == HYPHEN),
        "length: page": np.log(length),
        "boundaries: held on the left": held[0],
        "boundaries: held on the right": held[1],
        "boundaries: whole runs": np.log1p(np.bincount(owners, is_whole)),
        "class: whole noun phrases": np.log1p(
            np.bincount(
                owners, is_noun_phrase & (before > NAME) & ((after > NAME) | (after < GERUND))
            )
        ),
    }
    of_uses = {
        "position: place": positions[starts] / length[owners],
        "position: in its sentence": (starts - offsets_of(sentence_sizes)[sentences[starts]])
        / sentence_sizes[sentences[starts]],
        "sentence: length": np.log(sentence_sizes[sentences[starts]]),
        "capitals: both ends": (capitals[starts] > 0)
        & (capitals[lasts] > 0)
        & (is_telling | (ends - starts > 1)),
        "capitals: none": total(capitals, starts, ends) == 0,
        "capitals: inside a word": total(capitals == 2, starts, ends) / (ends - starts),
        "capitals: cut from a name": (
            (capitals[starts] > 0) & (capitals[starts - 1] > 0) & (before < FUNCTION)
        )
        | ((capitals[lasts] > 0) & (capitals[ends] > 0) & (after < FUNCTION)),
        "boundaries: free on the left": before >= FUNCTION,
        "boundaries: free on the right": after >= FUNCTION,
        "boundaries: whole run": is_whole,
        "boundaries: after punctuation": opens,
        "boundaries: before punctuation": closes,
        "boundaries: rarity before": rarities[starts - 1] * ~opens,
        "boundaries: rarity after": rarities[ends] * ~closes,
        "class: noun phrase": is_noun_phrase,
    }
    before, after = before.astype(np.int64), after.astype(np.int64)
    kinds = {
        "class: pattern": span_keys(tags + 1, starts, ends),
        "class: left edge": before << 8 | tags[starts],
        "class: right edge": after << 8 | tags[lasts],
        "class: both edges": ((before << 8 | after) << 8 | tags[lasts]) << 8
        | np.minimum(ends - starts, 3),
        "history: phrase": keys[owners],
        "history: first word": stems[starts] + (ends - starts > 1),
        "history: last word": stems[lasts] + (ends - starts > 1),
        "history: word before": np.where(opens, before, stems[starts - 1]),
        "history: word after": np.where(closes, after, stems[ends]),
    }
    return Features(of_candidates, of_uses, kinds, pages, counts)
