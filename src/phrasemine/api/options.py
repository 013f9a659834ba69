"""The options that several commands share, each declared once.

A signature gives an option's type and default. Its `Option` gives the rest, for `help()`, the
command line and HTTP. An option of one command alone is declared on that command.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Option:
    help: str
    metavar: str | None = None  # none for a switch
    parse: Callable[[str], Any] = str
    repeats: bool = False
    in_a_row: bool = False  # one flag takes several values
    is_for_python: bool = False  # the command line and HTTP have no such option

    @property
    def choices(self) -> list[str]:
        """For an option whose metavar lists its values, as in docs|uses."""
        values = (self.metavar or "").split("|")
        return values if len(values) > 1 and "N" not in values else []


def for_python(help: str) -> Option:
    return Option(help, is_for_python=True)


# A parameter of one of these names needs no declaration on its command.
SHARED = {
    "source": for_python("a file, folder or glob, a list of those, a DataFrame, or some dicts"),
    "texts": for_python("bare strings, in place of a source"),
    "executor": for_python("a concurrent.futures executor or a Dask client that does the work"),
    "progress": for_python("False for no progress bar, or a function that is told of each step"),
    "text": Option("a field to mine (default: chosen for you)", "FIELD", repeats=True),
    "id": Option("the field of ids (default: id, or generated)", "FIELD"),
    "language": Option("such as en or de (default: detected)", "CODE"),
    "read_as": Option("the files' kind, such as csv, whatever their names", "KIND"),
    "header": Option("the row of the names, 0 for none (default: found)", "ROW", int),
    "encoding": Option("of the files' text (default: detected)", "NAME"),
    "skip_errors": Option("leave out broken rows and files, and count them"),
    "index": Option("an index, for how many documents hold a phrase", "INDEX"),
    "queries": Option("searches, one on each line; or a table of query and count", "FILE"),
    "most_queries": Option("keep only the commonest N of the queries", "N", int),
    "restrict": Option("give only keywords that are among the queries"),
    "k": Option("how many rows in each list", "N", int),
    "keywords": Option("the field of each document's keywords", "FIELD"),
    "instances": Option(
        "rate a phrase's uses together, apart, or word by word", "combined|separate|words"
    ),
    "within": Option("look only in this slice", "QUERY"),
    "memory": Option("the most to use, such as 4GB (default: half of all)", "SIZE"),
    "words": Option("words in a snippet, 0 for none", "N", int),
    "show": Option("a field to show beside each row", "FIELD", repeats=True),
    "query": Option("the slice, such as '\"kung fu\" AND rating:>=8'", "QUERY"),
    "date_order": Option("for dates such as 01/02/2024", "dmy|mdy|ymd"),
    "decimal": Option("the decimal mark, for numbers such as 1.234", ".|,"),
    "scheduler": Option("run on Dask, as in tcp://host:8786", "ADDRESS"),
    "rank": Option("BM25, or the cosine with some weights", "bm25|tfidf|tf|binary"),
    "feedback": Option(
        "add words of the N best documents (default: 10 for prose by BM25)", "N", int
    ),
    "exact": Option("take words as they are, not their stems"),
    "evidence": Option("the least that a row needs", "none|weak|good|strong"),
    "save": Option("keep each document's result in the index, as this field", "FIELD"),
    "min_words": Option("the fewest words in a phrase", "N", int),
    "max_words": Option("the longest phrase to count", "N", int),
    "against": Option("the background (default: all the rest)", "QUERY"),
    "by": Option("for each value or period of this field", "FIELD"),
    "meaning": Option("builtin, none, or a sentence-transformers model by name or folder", "MODEL"),
    "every": Option("a period's length, such as 10, month or '5 years'", "STEP"),
    "score": Option("g2, ratio, pmi, chi2, jlh, kl, log-odds or frequency", "NAME"),
    "raw": Option("the exact top of all frequent phrases, with no cleaning"),
    "unit": Option("what to count (default: uses for a few long documents)", "docs|uses"),
    "pattern": Option("names, np for noun phrases, or word classes such as 'ADJ+ NOUN'", "PATTERN"),
    "stop": Option("a word or phrase to leave out", "PHRASE", repeats=True),
    "examples": Option("add a passage to each row"),
}

ANY_TEXT = Option("a text, in place of a document", "TEXT")
DOCUMENT_ID = Option("a document's id", "ID")
KEYWORD_MODEL = Option("a model made by train (default: the shipped one)", "FILE")
WHY_KEYWORD = Option("add the groups of features that helped each keyword most")
ALL_ROWS = Option("how many rows (default: all)", "N", int)
COUNT_ROWS = Option("with `by=`, keep each query's N groups with most documents", "N", int)
LEARNER = Option("how to learn", "trees|logistic|kea|tfidf")
LOOSE_EDGES = Option("let phrases start or end with words such as 'the'")
COUNT_FUNCTION_WORDS = Option("count words such as 'the' too")
QUERIES = Option("a query", "QUERY", repeats=True)
REPLACE_FIELD = Option("with `save=`, replace a field that is there")
REPLACE_INDEX = Option("replace an index that is there")
SIDE = Option("a slice", "QUERY")
