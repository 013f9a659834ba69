"""A query to its slice of the collection."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from phrasemine.query import places
from phrasemine.query.masks import selected_by
from phrasemine.query.places import Spans
from phrasemine.query.syntax import (
    All,
    AnyOf,
    InField,
    Near,
    Node,
    Not,
    QueryError,
    Range,
    Words,
    parse,
)
from phrasemine.query.values import chosen_values, suggestion
from phrasemine.query.words import Word, uses_of, words_in
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array, true_places
from phrasemine.runtime.types import Query
from phrasemine.store.field_names import find
from phrasemine.store.shards import field_of
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.text import texts_of


@dataclass(frozen=True)
class Slice:
    """The documents that a query selects, and what it asked them to hold."""

    mask: Array
    matches: list[Spans] = field(default_factory=list)  # uses of its words, in any document
    words: list[list[Word]] = field(default_factory=list)  # of each part that asks for some
    values: list[tuple[str, Array]] = field(default_factory=list)  # a field, a mask of its values
    hints: list[str] = field(default_factory=list)  # on parts that match nothing
    unmatched: list[str] = field(default_factory=list)  # on such parts, if they may be mistyped
    may_be_slip: bool = False  # it has a word that may be meant as an operator

    @functools.cached_property
    def docs(self) -> Array:
        return true_places(self.mask)

    def uses(self, snapshot: Snapshot) -> Spans:
        """Those of its words, in its own documents."""
        spans = places.union(self.matches or [Spans(*np.empty((2, 0), np.int64))])
        return places.only(spans, self.mask[places.docs_of(snapshot.shards, spans.starts)])

    def noted(self) -> Slice:
        for hint in self.hints:
            notes.warn(hint)
        return self


_SPARE_USES = 5_000_000
_SLIPS = {
    r"^[-!][^\W\d]": "To leave a word out, write NOT before it.",
    r"^(&&|\|\|?)$": "The operators are AND and OR.",
    r"^NEAR[/\d]|~\d*$": "A distance is written cheap NEAR/3 hotel, or NEAR/sentence.",
    r"^[^\W\d][\w.]*(?:[<>]=?|!?=)": "A field is written rating:>=8 or label:neg.",
    r"^'(?!s$)\w": 'A phrase takes double quotes: "front desk".',
}


class _Matcher:
    """Evaluates a tree. `scope` is the field that a part stands in, if any."""

    def __init__(self, snapshot: Snapshot, *, exact: bool = False) -> None:
        self.snapshot = snapshot
        self.exact = exact
        self.room = _SPARE_USES + 2 * snapshot.n_words  # for the uses that are held at once
        self.found = Slice(np.zeros(0, np.bool_))  # its lists are filled on the way
        self.may_be_slip = False
        self.negated = False

    def _field_name(self, node: InField) -> str:
        try:
            return self.snapshot.field_name(node.name)
        except PhrasemineError as error:
            raise QueryError(str(error), node.at) from None

    def _check_for_slips(self, node: Words) -> None:
        """Another query language's syntax would be taken for words, and give a wrong number."""
        for slip, advice in () if node.text.isalpha() else _SLIPS.items():
            if re.search(slip, node.text):
                raise QueryError(f"{advice} To look for this very text, put it in quotes.", node.at)
        if node.text in ("or", "and", "not"):
            self.may_be_slip = True
            self.found.hints.append(
                f"{node.text!r} is taken as a word. The operator is {node.text.upper()}."
            )

    def _held(self, spans: Spans, at: int) -> Spans:
        self.room -= len(spans.starts)
        if self.room < 0:
            raise QueryError(
                "This query's words match the collection's several times over, which is past the "
                "limit. Use fewer or longer prefixes.",
                at,
            )
        return spans

    def spans(self, node: Node, scope: str | None, at: int) -> Spans:
        text_fields = self.snapshot.text_fields
        if scope is not None and scope not in text_fields:
            raise QueryError(f"The field {scope} is not text, so it has no words to find.", at)
        match node:
            case Words(sign="" | "="):
                if not node.quoted:
                    self._check_for_slips(node)
                spans = uses_of(self.snapshot, node, words := words_in(node))
                if not self.negated:
                    self.found.words.append(words)
                if scope is not None:
                    own = field_of(spans.starts) % len(text_fields) == text_fields.index(scope)
                    spans = places.only(spans, own)
                if self.negated and not len(spans.starts):
                    self.found.unmatched.append(
                        f"No document has {node.text!r}, which follows NOT."
                    )
                return spans
            case Words() | Range():
                problem = "A comparison needs a number or date field, as in rating:>=8."
                raise QueryError(problem, node.at)
            case AnyOf(parts):
                room = self.room
                found = [self._held(self.spans(part, scope, at), at) for part in parts]
                self.room = room
                return places.union(found)
            case InField():
                return self.spans(node.part, self._field_name(node), node.at)
            case Near(left, right, reach):
                one, other = self.spans(left, scope, node.at), self.spans(right, scope, node.at)
                near = functools.partial(places.near, self.snapshot.shards, words=reach)
                return places.union([near(one, other), near(other, one)])
        raise QueryError("Only words, phrases, prefixes, NEAR and OR may stand here.", at)

    def _values(self, node: Words | Range, name: str) -> Array:
        stored = self.snapshot.fields[name]
        id_field = self.snapshot.manifest["settings"]["id"]
        chosen = chosen_values(stored, node, exact=self.exact, id_field=id_field)
        if not self.negated:
            self.found.values.append((name, chosen))
        if not chosen.any():
            self.found.hints.append(suggestion(stored, node))
            if self.negated or (isinstance(node, Words) and node.sign in ("", "=")):
                self.found.unmatched.append(self.found.hints[-1])
        return stored.mask_of(chosen)

    def mask(self, node: Node, scope: str | None) -> Array:
        snapshot = self.snapshot
        match node:
            case All(parts):
                return functools.reduce(np.logical_and, (self.mask(part, scope) for part in parts))
            case AnyOf(parts):
                return functools.reduce(np.logical_or, (self.mask(part, scope) for part in parts))
            case Not(part):
                self.negated = not self.negated
                mask = ~self.mask(part, scope)
                self.negated = not self.negated
                return mask
            case InField():
                return self.mask(node.part, self._field_name(node))
            case Words() | Range() if scope and scope in snapshot.fields:
                return self._values(node, scope)
            case Words("*", ""):
                if scope is None:
                    return np.ones(snapshot.n_docs, np.bool_)
                spans = snapshot.shards.field_spans
                own = spans[snapshot.text_fields.index(scope) :: len(snapshot.text_fields)]
                return np.greater(own[:, 1], own[:, 0])
        uses = self.spans(node, scope, node.at)
        if not self.negated:
            self.found.matches.append(self._held(uses, node.at))
        mask = np.zeros(snapshot.n_docs, np.bool_)
        mask[places.docs_of(snapshot.shards, uses.starts)] = True
        return mask


def _by_expression(snapshot: Snapshot, expression: pl.Expr) -> Array:
    columns = []
    for name in dict.fromkeys(expression.meta.root_names() or ["id"]):
        stored = snapshot.field_name(name)
        if stored in snapshot.fields:
            columns.append(snapshot.fields[stored].column.alias(name))
        else:
            columns.append(texts_of(snapshot, stored, np.arange(snapshot.n_docs)).alias(name))
    try:
        chosen = pl.DataFrame(columns).with_columns(expression.alias("\0"))["\0"]
    except pl.exceptions.PolarsError as error:
        raise PhrasemineError(f"The expression cannot be evaluated: {error}") from None
    if chosen.dtype != pl.Boolean:
        raise PhrasemineError(f"The expression must give true or false, not {chosen.dtype}.")
    return chosen.fill_null(False).to_numpy()


def kept(query: Query) -> Query:
    """A query that can be read more than once."""
    return list(query) if isinstance(query, Iterator) else query


def label_of(query: Query) -> str:
    """A query as a reader is shown it."""
    if isinstance(query, str | pl.Expr) or not isinstance(query, Iterable):
        return str(query)
    ids = [str(one) for one in itertools.islice(query, 4)]
    if ids and set(ids) <= {"True", "False"}:
        return "a mask"
    return f"ids {', '.join(ids[:3])}{', ...' * (len(ids) > 3)}"


def labels_of(queries: Iterable[Query]) -> list[str]:
    """All different, though two lists of ids may start alike."""
    labels: list[str] = []
    for number, label in enumerate(map(label_of, queries), 1):
        labels.append(f"{label} ({number})" if label in labels else label)
    return labels


def slice_of(snapshot: Snapshot, query: Query, *, exact: bool = False) -> Slice:
    """For `exact`, see `chosen_values`."""
    if isinstance(query, pl.Expr):
        return Slice(_by_expression(snapshot, query))
    if not isinstance(query, Iterable) or isinstance(query, bytes | Mapping):
        raise PhrasemineError("A query is a string, some ids, a mask or a Polars expression.")
    if not isinstance(query, str):
        return Slice(selected_by(snapshot, query))
    matcher = _Matcher(snapshot, exact=exact)
    try:
        mask = matcher.mask(parse(query), None)
    except QueryError as error:
        raise error.shown_in(query) from None
    return replace(matcher.found, mask=mask, may_be_slip=matcher.may_be_slip)


def literal_spans(snapshot: Snapshot, text: str) -> Spans:
    """The uses of a text as a list shows it: nothing in it is syntax."""
    words = Words(text.replace("*", ","), "", True, 0)
    return uses_of(snapshot, words, words_in(words))


def phrase_spans(snapshot: Snapshot, phrase: str) -> Spans:
    """The uses of plain words, taken as one phrase; or of a query that has quotes or operators."""
    try:
        scope = re.match(r"(\w+):\S", phrase)
        if '"' not in phrase and (
            re.search(r"\s(AND|NOT)\s", phrase) or (scope and find(scope[1], snapshot.fields))
        ):
            raise PhrasemineError(
                f"{phrase!r} selects documents, and a phrase is needed here. Pass a slice as "
                "`within=`."
            )
        plain = Words(phrase.removeprefix("="), "=" * phrase.startswith("="), True, 0)
        is_query = '"' in phrase or any(word[0] in ("OR", "NEAR") for word in words_in(plain))
        return _Matcher(snapshot).spans(parse(phrase) if is_query else plain, None, 0)
    except QueryError as error:
        raise error.shown_in(phrase) from None


def nonempty_slice(snapshot: Snapshot, query: Query, role: str = "The query") -> Slice:
    found = slice_of(snapshot, query)
    if not len(found.docs):
        advice = found.hints or ["Try fewer words, OR between them, or a prefix such as batter*."]
        raise PhrasemineError(" ".join([f"{role} selects no documents.", *advice]))
    return found.noted()


def mask_within(snapshot: Snapshot, within: Query | None) -> Array:
    """The documents that an option `within` allows."""
    if within is None:
        return np.ones(snapshot.n_docs, np.bool_)
    return slice_of(snapshot, within).noted().mask
