"""Whether a phrase only says the question again."""

from collections.abc import Callable

from phrasemine.phrases.usage import Terms
from phrasemine.query.slices import Slice
from phrasemine.query.words import words_in
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.lexicon import FUNCTION, LETTER, NAME, NEGATION, stems_of
from phrasemine.text.scan import split_words
from phrasemine.text.terms import term_of

_MOST_VALUES = 20  # a query that chooses more is about none of them


def _terms(text: str) -> list[str]:
    return [term_of(word) for word in split_words(text.replace("_", " "))[0]]


class Echo:
    """Knows the words of a query, and of the field values that it chose."""

    def __init__(self, snapshot: Snapshot, asked: Slice, is_distinctive: Callable[[int], bool]):
        self._vocabulary, self._is_distinctive = snapshot.vocabulary, is_distinctive
        words = [word for part in asked.words for word in words_in(part)]
        self._prefixes = tuple(term_of(spelling) for spelling, prefix, _ in words if prefix)
        terms = [term_of(spelling) for spelling, _, _ in words]
        values = []
        for name, chosen in asked.values:
            field, codes = snapshot.fields[name], chosen.nonzero()[0]
            if len(codes) <= _MOST_VALUES and name != "id":
                values += [_terms(field.labels[code]) for code in codes.tolist()]
                terms += _terms(name)
        self._values = {"".join(value) for value in values}
        self._stems = set(stems_of([*terms, *(term for value in values for term in value)]))
        self._stems |= {"".join(_terms(part.text)) for part in asked.words}  # wi-fi, wifi
        self._has_negation = any(
            snapshot.vocabulary.traits[known] & NEGATION
            for term in terms
            for known in snapshot.vocabulary.ids(term)
        )

    def _is_asked(self, term: int) -> bool:
        vocabulary = self._vocabulary
        if vocabulary.traits[term] & (FUNCTION | LETTER) and self._stems:
            is_letter = not vocabulary.traits[term] & FUNCTION
            if not is_letter:
                return self._has_negation or not vocabulary.traits[term] & NEGATION
        if vocabulary.stems[term] in self._stems:
            return True
        return bool(self._prefixes) and vocabulary.terms[term].startswith(self._prefixes)

    def _beside_value(self, terms: Terms) -> Terms | None:
        """What is left of a phrase that spells out a whole value: "Hard Rock" for hardrock."""
        words = [self._vocabulary.terms[term] for term in terms]
        for first in range(len(words)):
            for end in range(len(words), first, -1):
                if "".join(words[first:end]) in self._values:
                    return terms[:first] + terms[end:]
        return None

    def repeats(self, terms: Terms) -> bool:
        if all(map(self._is_asked, terms)):
            return True
        if len(terms) > 1 and "".join(self._vocabulary.terms[t] for t in terms) in self._stems:
            return True
        rest = self._beside_value(terms) if self._values else None
        return rest is not None and all(
            self._is_asked(term)
            or (self._vocabulary.traits[term] & NAME and not self._is_distinctive(term))
            for term in rest
        )

    def is_value(self, terms: Terms) -> bool:
        return bool(self._values) and self._beside_value(terms) is not None

    def add_full_name(self, terms: Terms) -> None:
        """The name that a value stands for says it again too: "Palmer House" for palmer."""
        self._stems |= {self._vocabulary.stems[term] for term in terms}
