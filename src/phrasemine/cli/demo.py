"""The questions that the demo asks."""

import logging
import shlex
import textwrap

from phrasemine.api.index import Index
from phrasemine.cli.terminal import table_text
from phrasemine.runtime import notes

_QUESTIONS: dict[str, tuple[str, dict[str, str]]] = {
    "What did Lincoln say that no other president did?": ("president:*Lincoln", {}),
    "Since 1980, what do Republicans say that Democrats don't?": (
        "party:Republican year:>1980",
        {"against": "party:Democratic year:>1980"},
    ),
    "What came up in the same breath as freedom during the Cold War?": (
        "freedom year:[1947 TO 1991]",
        {"near": "sentence"},
    ),
}


def _show_themes(index: Index, path: str) -> None:
    query = "year:[1861 TO 1865]"
    print("What did the addresses talk about during the Civil War?")
    print(f"$ {shlex.join(['phrasemine', 'themes', path, query, '-k', '6'])}\n")
    table = index.themes(query, k=6).select("theme", "docs", "background_docs", "query")
    print(table_text(table, fit=True), end="\n\n")


def show(index: Index, kept_as: str | None) -> None:
    print(f"Indexed the State of the Union addresses: {len(index):,} paragraphs.\n")
    level = notes.logger.level
    notes.logger.setLevel(logging.ERROR)  # that Lincoln was a Republican is no news
    _show_themes(index, kept_as or "INDEX")
    for question, (query, options) in _QUESTIONS.items():
        flags = [part for name, value in options.items() for part in (f"--{name}", value)]
        table = index.top(
            query, against=options.get("against"), near=options.get("near"), k=10, examples=True
        )
        command = shlex.join(["phrasemine", "top", kept_as or "INDEX", query, *flags])
        print(f"{question}\n$ {command}\n")
        print(table_text(table.select("phrase", "docs", "share", "background_share"), fit=True))
        example, source = table.select("example", "example_id").row(0)
        print(textwrap.fill(f'"... {example} ..." ({source})', 80), end="\n\n\n")
    notes.logger.setLevel(level)
    print("Now your own:  phrasemine index FILE -o my.pm  and  phrasemine top my.pm QUERY")
