"""From ranked candidates to rows that a person wants to read.

Candidates are taken best first. Each is left out, gives way to a longer phrase, joins an earlier
row as a variant, or becomes a row. What counts cannot decide, a sample of its uses does.
"""

import operator
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

import numpy as np

from phrasemine.counts.lookup import PhraseLookup, Terms
from phrasemine.counts.phrase_counts import Counts, PhraseCounts
from phrasemine.lang.lexicon import FUNCTION, HELPER, LETTER, NAME, NEGATION
from phrasemine.lang.misspellings import are_one_word
from phrasemine.readable.candidates import Candidate, CandidateQueue
from phrasemine.readable.completion import Completion, complete, is_label, is_name, neighbours
from phrasemine.readable.contexts import Contexts, Sampler
from phrasemine.readable.furniture import Furniture
from phrasemine.readable.long_names import whole_name
from phrasemine.readable.options import ListOptions
from phrasemine.readable.query_words import QueryWords
from phrasemine.readable.variants import MOST_VARIANTS, differ_in_a_word, holds
from phrasemine.readable.word_lists import word_lists
from phrasemine.runtime import effort
from phrasemine.runtime.kernels import Array
from phrasemine.text.terms import terms_of_text
from phrasemine.text.trie import phrase_of

_OVERLAP = 0.35  # the share of a phrase's uses that another row may account for
# What is left of the score of a part once its whole is listed, and of a whole after its part.
_LATER_PART = 0.25
_LATER_WHOLE = 0.02
_DEPENDENT = 0.1  # and of a phrase that mostly leans on one of several neighbours
_MOST_WORDS = 40
# If a sample finds a longer phrase, or a clause, with a lower share than this by the counts, the
# sample is in doubt. Equal texts have ranks side by side, so a few of them can fill it.
_SURE_SHARE = 0.45
_SURE_SHARE_OF_CLAUSE = 0.7
_LARGE_SAMPLE = 400


class Ranking(Protocol):
    """The phrases that passed a test, and how to score another."""

    @property
    def counted(self) -> PhraseCounts: ...

    @property
    def passed(self) -> tuple[Array, Array]:
        """Phrases of the dictionary, and their scores, which are above 0."""

    @property
    def weighs_shape(self) -> bool:
        """Whether fixed expressions are to gain over single words."""

    def rate_one(self, terms: Terms, counts: Counts) -> float:
        """The score of a phrase that the text suggested; 0 if it may not be listed."""


@dataclass
class Row:
    head: Candidate
    contexts: Contexts
    variants: list[Candidate] = field(default_factory=list)
    whole_name: Terms = ()  # if the head is one piece of a name that has commas

    @property
    def common_variants(self) -> list[Candidate]:
        """The few that are worth a reader's time."""
        common = [variant for variant in self.variants if 10 * variant.support >= self.head.support]
        return sorted(common, key=lambda variant: variant.rarity)[:MOST_VARIANTS]


@dataclass(frozen=True)
class LeftOut:
    candidate: Candidate
    reason: str  # with {} where the other phrase goes
    other: Terms = ()


def _can_overlap(one: Terms, other: Terms) -> bool:
    """Two phrases of which neither holds the other overlap only end to start."""
    return (one[-1] in other and other[0] in one) or (other[-1] in one and one[0] in other)


def _are_variants(one: Candidate, other: Candidate) -> bool:
    """The same stems; or so but for an initial that only one of them has."""
    return one.keys[0] in other.keys or other.keys[0] == one.keys[1]


@dataclass(frozen=True)
class Selection:
    rows: list[Row]
    left_out: list[LeftOut]
    lookup: PhraseLookup  # it knows the counts of all these
    sampler: Sampler

    @property
    def heads(self) -> list[Candidate]:
        return [row.head for row in self.rows]

    def counts(self, candidates: list[Candidate]) -> Counts:
        return self.lookup.counts([(one.terms, one.phrase) for one in candidates])


def select_rows(
    ranking: Ranking, options: ListOptions, pools: Mapping[Terms, Array] | None = None
) -> Selection:
    """`pools` has the variants of the phrases that passed only together with them."""
    effort.expect(options.k, 300_000)
    return _Selector(ranking, options, pools or {}).run()


class _Selector:
    def __init__(
        self, ranking: Ranking, options: ListOptions, pools: Mapping[Terms, Array]
    ) -> None:
        counted = ranking.counted
        snapshot, vocabulary = counted.snapshot, counted.snapshot.vocabulary
        self._ranking, self._options, self._pools = ranking, options, pools
        self._snapshot, self._furniture = snapshot, Furniture(snapshot)
        self._lookup = PhraseLookup(counted)
        self._sampler = Sampler(
            snapshot, counted.contrast.inside, counted.spans, counted.original_docs
        )
        self._query_words = QueryWords(counted)
        asked = self._query_words.asked
        self._queue = CandidateQueue(counted, options, *ranking.passed, asked, ranking.weighs_shape)
        self._traits = vocabulary.traits.data
        self._terms, self._language = vocabulary.terms, snapshot.language
        self._complete = partial(complete, traits=vocabulary.traits, classes=vocabulary.classes)
        self._rows: list[Row] = []
        self._seen: set[Terms] = set()
        self._demoted: dict[Terms, float] = {}  # the score at which each may come back
        self._two_things: set[Terms] = set()  # may be listed beside a part or whole
        self._later_wholes: dict[Terms, Terms] = {}  # those of them that hold a row, and that row
        # What is listed, by each of its content words; and the rows by their loose keys.
        self._listed: defaultdict[int, dict[Terms, tuple[Candidate, Row]]] = defaultdict(dict)
        self._by_key: defaultdict[int, list[Row]] = defaultdict(list)
        self._stop = list(filter(None, (vocabulary.phrase(terms_of_text(s)) for s in options.stop)))

        for value in self._query_words.value_phrases:
            self._learn_full_name(value, phrase_of(snapshot.trie, value))

    def run(self) -> Selection:
        left_out = []
        for candidate in self._queue:
            is_due = candidate.score <= self._demoted.get(candidate.terms, np.inf)
            if is_due and candidate.terms not in self._seen:
                self._seen.add(candidate.terms)
                if reason := self._consider(candidate):
                    left_out.append(reason)
                if len(self._rows) == self._options.k:
                    break
        return Selection(self._rows, left_out, self._lookup, self._sampler)

    def _consider(self, candidate: Candidate) -> LeftOut | None:
        terms = candidate.terms
        if self._stop and self._is_stopped(terms):
            return LeftOut(candidate, "in the stop list")
        if self._query_words.repeats(terms):
            return LeftOut(candidate, "says the query again")
        if row := self._row_to_join(candidate):
            return LeftOut(candidate, "a variant of {}", row.head.terms)
        neighbours: dict[Terms, tuple[Candidate, Row]] = {}
        for term in terms:
            neighbours.update(self._listed.get(term, ()))
        for listed, row in neighbours.values():
            if len(listed.terms) == len(terms) and self._is_misspelt(terms, listed.terms):
                self._join(candidate, row)
                return LeftOut(candidate, "a variant of {}", row.head.terms)
        if nested := self._nested(candidate, [listed for listed, _ in neighbours.values()]):
            return nested
        contexts = self._contexts(candidate)
        if not len(contexts.places):
            return LeftOut(candidate, "only in the stop list's phrases")
        if terms in self._later_wholes and not is_name(contexts):
            return LeftOut(candidate, "holds {}", self._later_wholes[terms])
        if unfinished := self._unfinished(candidate, contexts):
            return unfinished
        if kind := self._furniture.kind_of(contexts):
            return LeftOut(candidate, kind)
        if not self._queue.is_wanted(terms):
            return LeftOut(candidate, "too short, or not of the pattern")
        if terms not in self._two_things and (
            other := self._overlapping(contexts, list(neighbours.values()))
        ):
            return LeftOut(candidate, "overlaps {}", other)
        name = whole_name(contexts, self._sampler, self._snapshot.vocabulary.traits)
        if name and (row := self._row_of_name(name)):
            self._list(candidate, row)  # or its words would come back one by one
            return LeftOut(candidate, "part of one name with {}", row.head.terms)
        self._add_row(Row(self._queue.take(candidate), contexts, whole_name=name))
        return None

    def _row_of_name(self, name: Terms) -> Row | None:
        """The row of another piece of a name, if that piece too is seldom used without the rest."""
        pieces = (row for row in self._rows if row.whole_name and holds(name, row.head.terms))
        return next(pieces, None)

    def _is_stopped(self, terms: Terms) -> bool:
        return any(holds(terms, stop) for stop in self._stop)

    def _sample(self, terms: Terms, phrase: int) -> Contexts:
        n_docs = self._lookup.original_docs(terms, phrase)
        return self._sampler.read(terms, self._sampler.places(terms, n_docs))

    def _contexts(self, candidate: Candidate) -> Contexts:
        terms = candidate.terms
        contexts = self._sample(terms, candidate.phrase)
        shared = [stop for stop in self._stop if not set(stop).isdisjoint(terms)]
        if not shared or not len(contexts.places):
            return contexts
        stopped = np.zeros(len(contexts.places), np.bool_)
        for stop in shared:
            contexts.overlaps(stop, stopped)
        return contexts.only(~stopped if stopped.mean() < 0.9 else stopped[:0].nonzero()[0])

    def _learn_full_name(self, value: Terms, phrase: int) -> None:
        """The name that a value stands for says it again too: "Palmer House" for palmer."""
        contexts = self._sample(value, phrase)
        if len(contexts.places) and self._is_name(value):
            self._query_words.learn(self._complete(contexts).terms)

    def _is_name(self, terms: Terms) -> bool:
        return all(self._traits[term] & (NAME | FUNCTION) for term in terms)

    def _row_to_join(self, candidate: Candidate) -> Row | None:
        rows = self._by_key[candidate.keys[1]]
        for row in rows:
            is_alike = _are_variants(candidate, row.head)
            if is_alike and not differ_in_a_word(self._snapshot, candidate.terms, row.head.terms):
                self._join(candidate, row)
                return row
        return None

    def _join(self, candidate: Candidate, row: Row) -> None:
        if all(candidate.terms != known.terms for known in (row.head, *row.variants)):
            self._list(candidate, row)
            head = row.head.terms
            if not (holds(candidate.terms, head) or holds(head, candidate.terms)):
                row.variants.append(candidate)

    def _is_misspelt(self, terms: Terms, other: Terms) -> bool:
        """Whether they differ in one word, which one of them misspells."""
        differs = list(map(operator.ne, terms, other, strict=False))
        if sum(differs) != 1:
            return False
        at = differs.index(True)
        if self._terms.first_byte(terms[at]) != self._terms.first_byte(other[at]):
            return False
        return are_one_word(self._terms[terms[at]], self._terms[other[at]], self._language)

    def _list(self, candidate: Candidate, row: Row) -> None:
        for term in candidate.terms:
            if not self._traits[term] & FUNCTION:
                self._listed[term][candidate.terms] = (candidate, row)

    def _add_row(self, row: Row) -> None:
        self._rows.append(row)
        self._list(row.head, row)
        self._by_key[row.head.keys[1]].append(row)
        variants = list(self._queue.alike(row.head))
        if row.head.terms in self._pools:
            variants += self._queue.unranked(self._pools[row.head.terms])
        for variant in variants:
            if not self._is_stopped(variant.terms):
                self._row_to_join(variant)
        if len(row.head.terms) > 1 and self._traits[row.head.terms[-1]] & LETTER:
            self._offer_with_a(row.head.terms[:-1])

    def _offer_with_a(self, terms: Terms) -> None:
        """Beside "vitamin C" there may be "vitamin A", which the dictionary takes for broken."""
        lettered = (*terms, self._snapshot.derived(word_lists).a)
        if not lettered[-1] or (found := self._lookup.find(lettered)) is None:
            return
        contexts = self._sample(lettered, found[0])
        labels = is_label(contexts.column(len(terms)), contexts.column(len(lettered)))
        if 2 * labels.sum() > len(labels):
            self._offer(lettered)

    def _nested(self, candidate: Candidate, listed: list[Candidate]) -> LeftOut | None:
        """A phrase that holds a listed one, or is held by it, says much the same.

        But a long name and a part of it that is mostly used alone are two things, so the later
        of them may come back further down.
        """
        terms = candidate.terms
        parts = [one for one in listed if one.terms[0] in terms and holds(terms, one.terms)]
        wholes = [one for one in listed if terms[0] in one.terms and holds(one.terms, terms)]
        if terms in self._two_things or not (parts or wholes):
            return None
        pairs = [(part, candidate) for part in parts] + [(candidate, whole) for whole in wholes]
        left_over = 1 - sum(whole.support for whole in wholes) / candidate.support
        if left_over >= _OVERLAP and all(self._are_two_things(*pair) for pair in pairs):
            self._two_things.add(terms)
            if parts:
                self._later_wholes[terms] = parts[0].terms
            self._demote(candidate, left_over * (_LATER_WHOLE if parts else _LATER_PART))
        if parts:
            return LeftOut(candidate, "holds {}", parts[0].terms)
        return LeftOut(candidate, "part of {}", wholes[0].terms)

    def _demote(self, candidate: Candidate, factor: float) -> None:
        """Let a candidate come back further down."""
        self._seen.remove(candidate.terms)
        self._demoted[candidate.terms] = candidate.score * factor
        self._queue.put_back(candidate.scaled(factor))

    def _are_two_things(self, part: Candidate, whole: Candidate) -> bool:
        content = sum(not self._traits[term] & FUNCTION for term in whole.terms)
        is_long = content >= 3 and len(whole.terms) >= len(part.terms) + 2
        return is_long and 0.1 <= whole.support / part.support <= 1 - _OVERLAP

    def _offer(self, terms: Terms) -> None:
        """Queue a phrase that the text suggests, if it is frequent and scores."""
        if terms in self._seen or self._queue.was_offered(terms):
            return
        if (found := self._lookup.find(terms)) is None:
            return
        phrase, counts = found
        if (score := self._ranking.rate_one(terms, counts)) > 0:
            self._queue.add(terms, phrase, score, counts.scored[0])

    def _completion(self, candidate: Candidate, contexts: Contexts) -> Completion:
        """What a sample of the uses says, held against the exact counts."""
        terms, whole = candidate.terms, self._complete(contexts)
        if whole.terms == terms or self._lookup.counted.spans is not None:  # those are all read
            return whole
        share = self._lookup.most_scored(whole.terms) / candidate.support
        is_clause = any(self._traits[term] & FUNCTION for term in whole.terms if term not in terms)
        if share >= (_SURE_SHARE_OF_CLAUSE if is_clause else _SURE_SHARE):
            return whole
        n_docs = self._lookup.original_docs(terms, candidate.phrase)
        places = self._sampler.places(terms, n_docs, sample=_LARGE_SAMPLE)
        whole = self._complete(self._sampler.read(terms, places))
        is_rare = self._lookup.most_scored(whole.terms) < _SURE_SHARE * candidate.support
        return whole._replace(terms=terms) if is_rare and n_docs > _LARGE_SAMPLE else whole

    def _unfinished(self, candidate: Candidate, contexts: Contexts) -> LeftOut | None:
        """Whether the phrase is only a piece. If so, what it is a piece of is queued."""
        terms = candidate.terms
        whole = self._completion(candidate, contexts)
        goes_on = whole.terms != terms and len(terms) < _MOST_WORDS
        if goes_on and not self._is_stopped(whole.terms) and self._queue.is_wanted(whole.terms):
            self._offer(whole.terms)
            return LeftOut(candidate, "part of {}", whole.terms)
        if whole.is_path:
            return LeftOut(candidate, "a path")
        if whole.halved:
            for longer in neighbours(contexts, whole.halved):
                self._offer(longer)
            return LeftOut(candidate, "part of longer words")
        if whole.helped and self._traits[terms[0]] & NEGATION:
            for longer in neighbours(contexts, -1):
                if self._traits[longer[0]] & HELPER:
                    self._offer(longer)
            return LeftOut(candidate, "lacks its verb")
        if terms not in self._demoted and (whole.modifies or whole.in_names):
            self._demote(candidate, _DEPENDENT)
            return LeftOut(
                candidate, "lacks its noun" if whole.modifies else "part of longer names"
            )
        return LeftOut(candidate, "mostly negated") if whole.negated else None

    def _overlapping(self, contexts: Contexts, listed: list[tuple[Candidate, Row]]) -> Terms:
        """A listed phrase whose uses are much the same words of the text, if there is one."""
        overlapped = np.zeros(len(contexts.places), np.bool_)
        for other, row in listed:
            if not _can_overlap(contexts.terms, other.terms):
                continue
            if contexts.overlaps(other.terms, overlapped) >= _OVERLAP:
                return other.terms
            if other.terms == row.head.terms and row.contexts.overlaps(contexts.terms) >= _OVERLAP:
                return other.terms
        return ()
