"""Whether a phrase only says the question again."""

from collections.abc import Iterable

from phrasemine.counts.lookup import Terms
from phrasemine.counts.phrase_counts import PhraseCounts
from phrasemine.lang.lexicon import ARTICLE, FUNCTION, LETTER, NEGATION, stems_of
from phrasemine.text.terms import term_of, terms_of_text

_MOST_VALUES = 20  # a query that chooses more is about none of them


def _terms(text: str) -> list[str]:
    return terms_of_text(text.replace("_", " "))


class QueryWords:
    """Knows the words of a query, and of the field values that it chose."""

    def __init__(self, counted: PhraseCounts) -> None:
        snapshot, asked = counted.snapshot, counted.contrast.inside
        self._vocabulary, self._counted = snapshot.vocabulary, counted
        parts = asked.words
        words = [word for part in parts for word in part]
        self._squashed = {"".join(term_of(word[0]) for word in part) for part in parts}  # wi-fi
        self._first_bytes = {byte for word in self._squashed for byte in word.encode()[:1]}
        self._prefixes = tuple(term_of(spelling) for spelling, prefix, _ in words if prefix)
        terms = [term_of(spelling) for spelling, _, _ in words]
        values: list[list[str]] = []
        for name, chosen in asked.values:
            field = snapshot.fields[name]
            codes = chosen.nonzero()[0]
            if len(codes) <= _MOST_VALUES and name != "id":
                values += [_terms(field.labels[code]) for code in codes.tolist()]
                terms += _terms(name)
        traits, ids = snapshot.vocabulary.traits, snapshot.vocabulary.ids
        named = [v for v in values if not all(ids(t) and traits[ids(t)[0]] & FUNCTION for t in v)]
        self._values = {"".join(value) for value in named}
        self._all_values = " ".join(self._values)
        self._stems = set(
            stems_of([*terms, *(term for value in values for term in value)], snapshot.language)
        )
        self._stems |= self._squashed
        known = [number for term in terms for number in snapshot.vocabulary.ids(term)]
        self.learn(known)
        self.asked = known[:_MOST_VALUES]
        self.value_phrases = list(filter(None, map(snapshot.vocabulary.phrase, named)))
        self._has_negation = any(snapshot.vocabulary.traits[term] & NEGATION for term in known)

    def _is_asked(self, term: int) -> bool:
        vocabulary = self._vocabulary
        trait = self._vocabulary.traits.item(term)
        if trait & FUNCTION:
            return self._has_negation or not trait & NEGATION
        if vocabulary.stems[term] in self._stems:
            return True
        return bool(self._prefixes) and vocabulary.terms[term].startswith(self._prefixes)

    def _beside_value(self, terms: Terms) -> Terms | None:
        """What is left of a phrase that spells out a whole value: "Hard Rock" for hardrock."""
        words = [self._vocabulary.terms[term] for term in terms]
        for first in (at for at, word in enumerate(words) if word in self._all_values):
            for end in range(len(words), first, -1):
                if "".join(words[first:end]) in self._values:
                    return terms[:first] + terms[end:]
        return None

    def repeats(self, terms: Terms) -> bool:
        last = self._vocabulary.traits.item(terms[-1])
        if last & ARTICLE and last & LETTER and terms[-1] not in self.asked:  # "vitamin A"
            return False
        if all(map(self._is_asked, terms)):
            return not all(self._vocabulary.traits.item(term) & FUNCTION for term in terms)
        words = self._vocabulary.terms
        may_be_split = len(terms) == 2 and words.first_byte(terms[0]) in self._first_bytes
        if may_be_split and words[terms[0]] + words[terms[1]] in self._squashed:
            return True
        rest = self._beside_value(terms) if self._values else None
        return rest is not None and not any(
            self._counted.is_distinctive(term) for term in rest if not self._is_asked(term)
        )

    def learn(self, terms: Iterable[int]) -> None:
        """Take more terms as asked for."""
        self._stems |= {self._vocabulary.stems[term] for term in terms}
