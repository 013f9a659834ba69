"""The query language: text to a tree."""

import functools
import re
from dataclasses import dataclass, field

import lark

from phrasemine.runtime.errors import PhrasemineError

MOST_CHARACTERS = 100_000
MOST_DEPTH = 50
NEAR_WORDS = 10

_GRAMMAR = r"""
?any: all (_OR all)*
?all: negated (_AND? negated)*
?negated: near | _NOT negated -> negation
?near: atom | near NEAR atom
?atom: WORD -> word | QUOTED -> word | RANGE -> range | "(" any ")" | FIELD atom -> field

_OR.3: /OR(?![^\s("])/
_AND.3: /AND(?![^\s("])/
_NOT.3: /NOT(?![^\s("])/
NEAR.3: /NEAR(\/(\d+|(?i:sentence)))?(?![^\s("])/
FIELD.2: /([^\W\d][\w.-]*|"[^"]+"):(?!\/\/)/
RANGE.2: /[\[{][^\]}]*[\]}]/
QUOTED.1: /(=|[<>]=?)?["\u201c\u201e]([^"\u201c\u201d\\]|\\.)*["\u201c\u201d]/
WORD: /[^\s()"\u201c\u201d\u201e\[\]{}]+/
%ignore /\s+/
"""
_SIGN = re.compile(r"[<>]=?|=|")


@dataclass(frozen=True)
class Words:
    """A word or phrase; or, inside a field, a value."""

    text: str
    sign: str  # "=" for exact case, or a comparison
    quoted: bool
    at: int = field(compare=False)


@dataclass(frozen=True)
class Range:
    low: str
    high: str
    with_low: bool
    with_high: bool
    at: int = field(compare=False)


@dataclass(frozen=True)
class InField:
    name: str
    part: Node
    at: int = field(compare=False)


@dataclass(frozen=True)
class Near:
    left: Node
    right: Node
    words: int | None  # none for the same sentence
    at: int = field(compare=False)


@dataclass(frozen=True)
class All:
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Not:
    part: Node


type Node = Words | Range | InField | Near | All | AnyOf | Not


class QueryError(PhrasemineError):
    """A mistake at an offset of a query."""

    def __init__(self, problem: str, at: int) -> None:
        super().__init__(problem)
        self.at = at

    def shown_in(self, query: str) -> PhrasemineError:
        first = max(0, self.at - 50)
        excerpt = re.sub(r"\s", " ", query[first : self.at + 25])
        pointer = " " * (self.at - first) + "^"
        where = f"At character {self.at + 1} of the query:"
        return PhrasemineError(f"{self} {where}\n  {excerpt}\n  {pointer}")


class _Builder(lark.Transformer[lark.Token, Node]):
    def any(self, parts: list[Node]) -> Node:
        return AnyOf(tuple(dict.fromkeys(parts)))  # a repeated part is looked up once

    def all(self, parts: list[Node]) -> Node:
        return All(tuple(dict.fromkeys(parts)))

    def negation(self, parts: list[Node]) -> Node:
        return Not(parts[0])

    def near(self, parts: tuple[Node, lark.Token, Node]) -> Node:
        left, operator, right = parts
        if operator[5:].lower() == "sentence":
            return Near(left, right, None, operator.start_pos or 0)
        words = int(operator[5:15] or NEAR_WORDS)
        if not 1 <= words <= 100_000:
            raise QueryError(
                "NEAR takes a distance of 1 to 100,000 words.", operator.start_pos or 0
            )
        return Near(left, right, words, operator.start_pos or 0)

    def field(self, parts: tuple[lark.Token, Node]) -> Node:
        name, part = parts
        return InField(name[:-1].strip('"'), part, name.start_pos or 0)

    def word(self, tokens: list[lark.Token]) -> Node:
        (token,) = tokens
        sign = _SIGN.findall(token)[0]
        text = token[len(sign) :]
        quoted = token.type == "QUOTED"
        if quoted:
            text = re.sub(r'\\(["\\])', r"\1", text[1:-1])
        return Words(text, sign, quoted, token.start_pos or 0)

    def range(self, tokens: list[lark.Token]) -> Node:
        (token,) = tokens
        ends = [end.strip().strip('"') for end in re.split(r"\s(?i:TO)\s", token[1:-1])]
        if len(ends) != 2:
            raise QueryError("A range is written year:[1990 TO 1999].", token.start_pos or 0)
        return Range(ends[0], ends[1], token[0] == "[", token[-1] == "]", token.start_pos or 0)


@functools.cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, start="any", parser="lalr", lexer="basic", transformer=_Builder())


def parts_of(node: Node) -> tuple[Node, ...]:
    match node:
        case All(parts) | AnyOf(parts):
            return parts
        case Not(part) | InField(_, part):
            return (part,)
        case Near(left, right):
            return left, right
    return ()


def _explained(error: lark.UnexpectedInput, query: str) -> QueryError:
    if isinstance(error, lark.UnexpectedCharacters):
        problem = "is never closed" if error.char in '"\u201c\u201e[{' else "closes nothing"
        return QueryError(f"This {error.char} {problem}.", error.pos_in_stream or 0)
    assert isinstance(error, lark.UnexpectedToken)
    if error.token.type != "$END":
        closes_nothing = error.token == ")" and query.count(")") > query.count("(")
        problem = (
            "This ) closes nothing." if closes_nothing else f"{error.token} cannot stand here."
        )
        return QueryError(problem, error.token.start_pos or 0)
    unclosed = query.count("(") > query.count(")")
    return QueryError("A ( is never closed." if unclosed else "More must follow.", len(query))


def parse(query: str) -> Node:
    if not query.strip():
        raise PhrasemineError("The query is empty. Write * for every document.")
    if len(query) > MOST_CHARACTERS:
        raise PhrasemineError(f"A query may have up to {MOST_CHARACTERS:,} characters.")
    if query.isalpha() and query.islower():  # the commonest query, and no operator
        return Words(query, "", False, 0)
    try:
        tree: Node = _parser().parse(query)  # type: ignore[assignment]
    except lark.UnexpectedInput as error:
        raise _explained(error, query) from None
    level: list[Node] = [tree]
    for _ in range(MOST_DEPTH):
        if not (level := [part for node in level for part in parts_of(node)]):
            return tree
    raise PhrasemineError(f"A query may nest up to {MOST_DEPTH} levels.")
