"""Which phrases are forms of one phrase, and the pools in which rare forms are tested together."""

from typing import NamedTuple

import numpy as np

from phrasemine.counts.lookup import Terms
from phrasemine.counts.phrase_counts import Counts, PhraseCounts
from phrasemine.lang.derivation import only_share_a_stem
from phrasemine.lang.languages import ENGLISH
from phrasemine.query.places import places_of
from phrasemine.readable import shape
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.token import GAP_RUN
from phrasemine.text.trie import NONE, phrases_of, terms_in

MOST_VARIANTS = 5
_NEIGHBOURS = 12  # the forms of a word lie about this near to it in the alphabet


def differ_in_a_word(snapshot: Snapshot, one: Terms, other: Terms) -> bool:
    """Whether two phrases with the same stems have different words: silicon, silicone."""
    if snapshot.language != ENGLISH:
        return False
    words = snapshot.vocabulary.terms
    own = [words[term] for term in one if term not in other]
    others = [words[term] for term in other if term not in one]
    return any(a[0] == b[0] and only_share_a_stem(a, b) for a in own for b in others)


class Pool(NamedTuple):
    """Phrases of the dictionary that are forms of one."""

    phrases: Array  # the slice's commonest first
    terms: list[Terms]


def _terms_of(snapshot: Snapshot, phrases: Array) -> list[Terms]:
    rows = terms_in(snapshot.trie, phrases, snapshot.max_words)
    return [tuple(filter(None, row)) for row in rows.tolist()]


def grouped_forms(snapshot: Snapshot, phrases: Array) -> tuple[Array, Array]:
    """The whole phrases that share their stems with another, and a number for each one's group."""
    rows = terms_in(snapshot.trie, phrases, snapshot.max_words)
    forms, keys = shape.describe(snapshot, rows, abstract=False)
    is_whole = forms > shape.NUMBERED
    phrases, keys = phrases[is_whole], keys[is_whole, 0]
    ordered = np.sort(keys)
    shared = np.unique(ordered[1:][ordered[1:] == ordered[:-1]])
    if not len(shared):
        return phrases[:0], phrases[:0]
    groups = np.minimum(shared.searchsorted(keys), len(shared) - 1)
    is_shared = shared[groups] == keys
    return phrases[is_shared], groups[is_shared]


def pool_of(counted: PhraseCounts, phrases: Array) -> Pool:
    """The forms of the commonest of some phrases. A form that holds another adds no document."""
    phrases = phrases[np.argsort(-counted.scored[phrases].astype(np.int64), kind="stable")]
    terms = _terms_of(counted.snapshot, phrases)
    kept = [0]
    for at in range(1, len(terms)):
        is_nested = any(holds(terms[at], terms[k]) or holds(terms[k], terms[at]) for k in kept)
        if not is_nested and not differ_in_a_word(counted.snapshot, terms[0], terms[at]):
            kept.append(at)
    kept = kept[: 1 + MOST_VARIANTS]
    return Pool(phrases[kept], [terms[at] for at in kept])


def with_inflections(snapshot: Snapshot, pool: Pool) -> Pool:
    """Add the head's other frequent forms, or chance would pick those that lean to the slice."""
    stems, head = snapshot.vocabulary.stems, pool.terms[0]
    forms = []
    for at, term in enumerate(head):
        stem = stems[term]
        for other in range(max(term - _NEIGHBOURS, 1), min(term + _NEIGHBOURS, len(stems))):
            form = (*head[:at], other, *head[at + 1 :])
            is_new = stems[other] == stem and form not in pool.terms
            if is_new and not differ_in_a_word(snapshot, head, form):
                forms.append(form)
    if not forms:
        return pool
    phrases = phrases_of(snapshot.trie, np.array(forms, np.int32))
    phrases = phrases[phrases != NONE]
    return Pool(np.append(pool.phrases, phrases), pool.terms + _terms_of(snapshot, phrases))


def pooled_counts(counted: PhraseCounts, pool: Pool) -> Counts:
    """A document that has several of the forms counts once."""
    places = [places_of(counted.snapshot, terms, GAP_RUN) for terms in pool.terms]
    return counted.of_places(np.unique(np.concatenate(places)), min(map(len, pool.terms)))


def holds(longer: Terms, shorter: Terms) -> bool:
    size = len(shorter)
    if size > len(longer) or shorter[0] not in longer or shorter[-1] not in longer:
        return False
    return any(longer[at : at + size] == shorter for at in range(len(longer) - size + 1))
