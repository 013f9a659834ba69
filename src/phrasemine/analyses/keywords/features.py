"""Stage 3: each candidate's features, in groups. A feature of its uses is their mean."""

from typing import NamedTuple

import numpy as np

from phrasemine.analyses.keywords.candidates import Candidates
from phrasemine.analyses.keywords.pages import PARTS
from phrasemine.analyses.keywords.sources import ExternalData, shares_in
from phrasemine.analyses.keywords.surroundings import FeatureInputs, first_alike
from phrasemine.analyses.keywords.words import FUNCTION, GERUND, NAME, NUMBER, Batch
from phrasemine.runtime.hashing import span_keys
from phrasemine.runtime.kernels import Array, offsets_of
from phrasemine.text.token import GAP_HYPHEN, GAP_SENTENCE, starts_line

_USUAL_WORDS = 300  # in a document, to guess from general frequencies how many hold a phrase
_OPENING_WORDS = 250
_LONGEST_HEADING = 6


class Features(NamedTuple):
    """Each is named "group: feature"."""

    of_candidates: dict[str, Array]
    of_uses: dict[str, Array]
    kinds: dict[str, Array]  # a hash for each use; a model knows how often each was a keyword
    pages: Array  # of each candidate
    counts: Array


def _on_short_line(batch: Batch) -> Array:
    """For each word. Such lines are mostly headings, where they end with no full stop."""
    lines = np.cumsum(starts_line(batch.tokens) | (batch.text.gaps > GAP_SENTENCE))
    sizes = np.bincount(lines)
    ends_sentence = batch.text.gaps.take(np.cumsum(sizes), mode="clip") == GAP_SENTENCE
    return ((sizes <= _LONGEST_HEADING) & ~ends_sentence)[lines]


type Named = dict[str, Array]


def _frequencies(found: FeatureInputs, external: ExternalData, language: str) -> Named:
    counts = found.counts
    page_words = found.page_words
    rarities = found.text.rarities
    word_counts = np.log(np.bincount(found.same_word, found.is_body)[found.same_word] + 0.01)
    used, rare = found.over_words(word_counts), found.over_words(rarities)
    telling = found.over_words(word_counts + np.log(10) * rarities)
    if external.snapshot is None:
        share = -np.expm1(-_USUAL_WORDS * 10 ** -(rare.most + 1.5 * (found.n_words - 1.0))) + 1e-5
    else:
        share = shares_in(external.snapshot, found.batch, found.start, found.end)
    idf = -np.log(share)
    searches = (
        external.log(language).counts_of(found.keys) if external.log else np.zeros(len(counts))
    )
    opens_page = np.diff(found.pages, prepend=-1) > 0
    most_used = np.maximum.reduceat(counts, np.flatnonzero(opens_page))[np.cumsum(opens_page) - 1]
    return {
        "tf: uses": np.log(counts),
        "tf: share": np.log(counts / page_words),
        "tf: against the commonest": np.log(counts / most_used),
        "tf: least used word": used.least,
        "tf: its words": used.mean,
        "tf: most used word": used.most,
        "tf: against its words": np.log(counts) - used.least,
        "df: idf": idf,
        "df: tfidf": np.log(counts / page_words * idf + 1e-9),
        "df: commonest word": rare.least,
        "df: rarest word": rare.most,
        "df: last word": rarities[found.end - 1],
        "df: least telling word": telling.least - np.log(page_words),
        "df: its words": telling.mean - np.log(page_words),
        "queries: found": searches > 0,
        "queries: count": np.log1p(searches),
    }


def _markings(found: FeatureInputs) -> Named:
    is_in_title = found.greatest(found.in_title[found.starts])
    is_name = found.greatest(found.capital_tells & (found.text.capitals[found.starts] > 0))
    is_title_word = np.bincount(found.same_word, found.in_title)[found.same_word] > 0
    groups = dict.fromkeys(("keywords", "description"), "meta")
    groups |= dict.fromkeys(("headings", "link_texts", "url"), "markup")
    return {
        "title: whole": is_in_title,
        "title: a name": is_in_title & is_name,
        "title: its words": found.sum_in_candidate(is_title_word & found.is_content)
        / found.n_words,
    } | {
        f"{group}: {part}": found.marked >> PARTS.index(part) & 1 for part, group in groups.items()
    }


def _positions(found: FeatureInputs) -> tuple[Named, Named]:
    """Of the candidates, and of their uses."""
    first, each = found.positions[found.start], found.positions[found.starts]
    page_words = found.page_words[found.owners]
    sentences = np.cumsum(found.text.gaps >= GAP_SENTENCE)
    sizes = np.bincount(sentences)
    own = sentences[found.starts]
    return {
        "position: first": np.log1p(first),
        "position: first, as a share": first / found.page_words,
        "sentence: uses on short lines": found.log_count(_on_short_line(found.batch)[found.starts]),
        "position: uses at the end": found.log_count(each > 0.9 * page_words),
        "position: spread": (found.greatest(found.starts) - found.start) / found.page_words,
        "position: uses in the opening": found.log_count(each < _OPENING_WORDS),
    }, {
        "position: place": each / page_words,
        "position: in its sentence": (found.starts - offsets_of(sizes)[own]) / sizes[own],
        "sentence: length": np.log(sizes[own]),
    }


def _lengths(found: FeatureInputs) -> Named:
    return {
        "length: words": found.n_words,
        "length: one word": found.n_words == 1,
        "length: letters": found.sum_in_candidate(found.text.sizes) / found.n_words,
        "length: function words": found.sum_in_candidate(~found.is_content),
        "length: numbers": found.sum_in_candidate(found.text.tags == NUMBER),
        "length: hyphens": found.sum_in_candidate(found.text.gaps == GAP_HYPHEN),
        "length: page": np.log(found.page_words),
    }


def _capitals(found: FeatureInputs) -> Named:
    capitals, n_words = found.text.capitals, found.ends - found.starts
    first, last = capitals[found.starts] > 0, capitals[found.lasts] > 0
    cut_left = first & (capitals[found.starts - 1] > 0) & (found.before < FUNCTION)
    cut_right = last & (capitals[found.ends] > 0) & (found.after < FUNCTION)
    return {
        "capitals: both ends": first & last & (found.capital_tells | (n_words > 1)),
        "capitals: none": found.sum_in_use(capitals) == 0,
        "capitals: inside a word": found.sum_in_use(capitals == 2) / n_words,
        "capitals: cut from a name": cut_left | cut_right,
    }


def _boundaries(found: FeatureInputs) -> tuple[Named, Named]:
    """Of the candidates, and of their uses."""
    starts = found.starts
    ends = found.ends
    before = found.before
    after = found.after
    stems = found.text.stems
    tags = found.text.tags
    rarities = found.text.rarities

    def held_by(neighbours: Array, kinds: Array, unique: Array) -> Array:
        """The share of a candidate's uses that have its commonest neighbour, if that is content."""
        keys = np.where(kinds < FUNCTION, neighbours, unique << 8) ^ found.keys[found.owners]
        longer = first_alike(keys, found.pages[found.owners])
        return found.greatest(np.bincount(longer)[longer] * (kinds < FUNCTION)) / found.counts

    is_whole = (before >= FUNCTION) & (after >= FUNCTION)
    is_noun_phrase = (found.sum_in_use(tags > NAME) == 0) & (tags[found.lasts] >= GERUND)
    stands_alone = (before > NAME) & ((after > NAME) | (after < GERUND))
    return {
        "boundaries: held on the left": held_by(stems[starts - 1], before, starts),
        "boundaries: held on the right": held_by(stems[ends], after, ends),
        "boundaries: whole runs": found.log_count(is_whole),
        "class: whole noun phrases": found.log_count(is_noun_phrase & stands_alone),
    }, {
        "boundaries: free on the left": before >= FUNCTION,
        "boundaries: free on the right": after >= FUNCTION,
        "boundaries: whole run": is_whole,
        "boundaries: after punctuation": found.opens,
        "boundaries: before punctuation": found.closes,
        "boundaries: rarity before": rarities[starts - 1] * ~found.opens,
        "boundaries: rarity after": rarities[ends] * ~found.closes,
        "class: noun phrase": is_noun_phrase,
    }


def _kinds(found: FeatureInputs) -> Named:
    starts = found.starts
    ends = found.ends
    lasts = found.lasts
    stems, tags = found.text.stems, found.text.tags
    before = found.before.astype(np.int64)
    after = found.after.astype(np.int64)
    both_edges = (before << 8 | after) << 8 | tags[lasts]
    return {
        "class: pattern": span_keys(tags + 1, starts, ends),
        "class: left edge": before << 8 | tags[starts],
        "class: right edge": after << 8 | tags[lasts],
        "class: both edges": both_edges << 8 | np.minimum(ends - starts, 3),
        "history: phrase": found.keys[found.owners],
        "history: first word": stems[starts] + (ends - starts > 1),
        "history: last word": stems[lasts] + (ends - starts > 1),
        "history: word before": np.where(found.opens, before, stems[starts - 1]),
        "history: word after": np.where(found.closes, after, stems[ends]),
    }


def features_of(
    batch: Batch, candidates: Candidates, external: ExternalData, language: str
) -> Features:
    found = FeatureInputs(batch, candidates)
    positions, use_positions = _positions(found)
    boundaries, use_boundaries = _boundaries(found)
    return Features(
        _frequencies(found, external, language)
        | _markings(found)
        | positions
        | _lengths(found)
        | boundaries,
        use_positions | _capitals(found) | use_boundaries,
        _kinds(found),
        found.pages,
        found.counts,
    )
