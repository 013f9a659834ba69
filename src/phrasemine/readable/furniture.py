"""Words that belong to the page and not to what it says: bylines, pointers, dates and links.

A whole line that many documents repeat is a copy. These vary, or stand inside a line, so they are
known by where most of their uses stand.
"""

from phrasemine.lang.lexicon import FUNCTION, NUMBER
from phrasemine.readable.contexts import Contexts, has_capital, term_in
from phrasemine.readable.word_lists import word_lists
from phrasemine.runtime.kernels import Array, helper, kernel
from phrasemine.store.snapshot import Snapshot

_MOST_USES = 0.75
_ROLE_WORDS = 2  # "Additional reporting by"


@helper
def _is_byline(window: Array, middle: int, by: int, traits: Array) -> bool:
    """Whether the run around a cell is a role, "by" and names: "Editing by Ann Leeds"."""
    first = middle
    while first > 0 and window[first - 1]:
        first -= 1
    if first == 0 or not has_capital(window[first]):
        return False
    at = first
    while at < first + _ROLE_WORDS and window[at] and term_in(window[at]) != by:
        at += 1
    if term_in(window[at]) != by or not has_capital(window[at + 1]):
        return False
    if at > first + 1 and has_capital(window[at - 1]):  # a title: "Moby Dick by Melville"
        return False
    while at < len(window) and window[at]:
        if not (has_capital(window[at]) or traits[term_in(window[at])] & FUNCTION):
            return False
        at += 1
    return True


@kernel
def _count_bylines(windows: Array, middle: int, by: int, traits: Array) -> int:
    count = 0
    for use in range(len(windows)):
        count += _is_byline(windows[use], middle, by, traits)
    return count


class Furniture:
    def __init__(self, snapshot: Snapshot) -> None:
        self._traits = snapshot.vocabulary.traits
        self._words = snapshot.derived(word_lists)
        self._dates = self._words.calendar | self._words.date_stamps

    def kind_of(self, contexts: Contexts) -> str | None:
        """What kind of furniture a phrase is, if it is any."""
        terms, words = contexts.terms, self._words
        if any(citing.issubset(terms) for citing in words.citing):
            return "part of a citation"
        if not words.pointers.isdisjoint(terms) and self._is_pointer(contexts):
            return "a pointer to a figure, table or page"
        if not self._dates.isdisjoint(terms) and self._is_date_stamp(contexts):
            return "a date stamp"
        if terms[0] in words.link_verbs and self._is_link(contexts):
            return "the label of a link"
        if words.by and self._is_in_byline(contexts):
            return "part of a byline"
        return None

    def _is_number(self, cells: Array) -> Array:
        is_number: Array = self._traits[term_in(cells)] & NUMBER != 0
        return is_number

    def _is_pointer(self, contexts: Contexts) -> bool:
        """As in "Figure 1" and "shown in Table 2"."""
        at = max(at for at, term in enumerate(contexts.terms) if term in self._words.pointers)
        return _mostly(self._is_number(contexts.column(at + 1)))

    def _is_date_stamp(self, contexts: Contexts) -> bool:
        """As in "Sep 2002". A date in full, such as "September 11", may name an event."""
        terms = contexts.terms
        if not all(term in self._dates or self._traits[term] & NUMBER for term in terms):
            return False
        if self._words.date_stamps.isdisjoint(terms):
            return False
        if len(terms) > 1 or terms[0] in self._words.time_zones:
            return True
        before, after = contexts.column(-1), contexts.column(1)
        stands_alone = (before == 0) & (after == 0)  # "Mon, 2 Sep"
        return _mostly(self._is_number(before) | self._is_number(after) | stands_alone)

    def _is_link(self, contexts: Contexts) -> bool:
        """As in "Read Full Story": an order with capitals, and nothing after it."""
        last = max(len(contexts.terms) - 1, 1)
        has_capitals = has_capital(contexts.column(0) & contexts.column(1) & contexts.column(last))
        return _mostly(has_capitals & (contexts.column(last + 1) == 0))

    def _is_in_byline(self, contexts: Contexts) -> bool:
        bylines = _count_bylines(contexts.windows, contexts.reach, self._words.by, self._traits)
        return bylines >= _MOST_USES * len(contexts.places)


def _mostly(uses: Array) -> bool:
    return bool(uses.mean() >= _MOST_USES)
