"""The questions that the demo asks."""

import shlex

from phrasemine.cli.terminal import table_text
from phrasemine.index import Index

_QUESTIONS = (
    ("What did Lincoln say that other presidents did not?", "president:*Lincoln"),
    ("What comes up around health?", "health"),
    ("What was new in the 1940s?", "year:[1941 TO 1945]"),
)


def show(index: Index, kept_as: str | None) -> None:
    print(f"The State of the Union addresses: {len(index):,} paragraphs.\n")
    for question, query in _QUESTIONS:
        print(f"{question}\n$ phrasemine top {kept_as or 'INDEX'} {shlex.quote(query)}\n")
        print(table_text(index.top(query, k=10), fit=True))
    print("Now your own: phrasemine index FILE -o my.pm, then phrasemine top my.pm QUERY")
