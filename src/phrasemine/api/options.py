"""Each option, declared once: its type for Python, and its help for the command line.

This module imports nothing heavy, so that `--help` is quick.
"""

import inspect
import math
from annotationlib import Format
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from phrasemine.runtime.errors import PhrasemineError

if TYPE_CHECKING:
    import polars as pl

    type Query = str | Iterable[str | int] | pl.Expr
else:
    Query = Any


@dataclass(frozen=True)
class Option:
    help: str
    metavar: str | None = None  # none for a switch
    parse: Callable[[str], Any] = str
    repeats: bool = False


def declared(function: Callable[..., Any]) -> list[tuple[inspect.Parameter, Option]]:
    """The parameters that are annotated with one of the declared options."""
    parameters = inspect.signature(function, annotation_format=Format.STRING).parameters.values()
    return [
        (parameter, globals()[parameter.annotation.removeprefix("opt.")].__metadata__[0])
        for parameter in parameters
        if str(parameter.annotation).startswith("opt.")
    ]


def python_value(value: Any) -> Any:
    """A NumPy or pandas value as Python's own; None for any of their missing values."""
    kind = type(value)
    if kind.__name__ in ("NAType", "NaTType"):
        return None
    if kind.__name__ == "datetime64":  # in nanoseconds it would become a number
        value = value.astype("datetime64[us]")
    if hasattr(value, "tolist"):
        value = value.tolist()
    return None if isinstance(value, float) and math.isnan(value) else value


def check_at_least(least: int, **values: int | None) -> None:
    for name, value in values.items():
        if value is None or not (hasattr(value, "__index__") and value >= least):
            raise PhrasemineError(
                f"{name} must be a whole number of {least} or more, not {value!r}."
            )


def check_if_given(least: int, **values: int | None) -> None:
    """For the options that may be None."""
    check_at_least(least, **{name: value for name, value in values.items() if value is not None})


def listed(value: str | Iterable[str] | None) -> tuple[str, ...]:
    """The values of an option that takes one or several."""
    is_several = isinstance(value, Iterable) and not isinstance(value, str)
    values = map(python_value, value if is_several else [value])  # type: ignore[arg-type]
    return tuple(str(one) for one in values if one is not None)


type Names = str | Sequence[str] | None

Queries = Annotated[Query, Option("a query, or @FILE with one on each line", "QUERY", repeats=True)]
Side = Annotated[Query, Option("a slice", "QUERY")]
Slice = Annotated[Query, Option("the slice, such as '\"kung fu\" AND rating:>=8'", "QUERY")]
Within = Annotated[Query | None, Option("look only in this slice", "QUERY")]
Against = Annotated[Query | None, Option("the background (default: all the rest)", "QUERY")]
K = Annotated[int, Option("how many rows in each list", "N", int)]
Limit = Annotated[int | None, Option("how many rows (default: all)", "N", int)]
CountRows = Annotated[
    int | None, Option("with --by, keep each query's N groups with most documents", "N", int)
]
Score = Annotated[str, Option("g2, ratio, pmi, chi2, jlh, kl, log-odds or frequency", "NAME")]
Raw = Annotated[bool, Option("the exact top of all frequent phrases, with no cleaning")]
Quotes = Annotated[bool, Option("list the long passages that the slice repeats")]
Unit = Annotated[
    str | None, Option("what to count (default: uses for a few long documents)", "docs|uses")
]
Near = Annotated[
    int | str | None, Option("mine only the text around the query's matches", "N|sentence")
]
MinWords = Annotated[int, Option("the fewest words in a phrase", "N", int)]
Pattern = Annotated[
    str | None, Option("names, np for noun phrases, or word classes such as 'ADJ+ NOUN'", "PATTERN")
]
Abstract = Annotated[bool, Option("group phrases that differ only in a pronoun or a number")]
FunctionWords = Annotated[bool, Option("let phrases start or end with words such as 'the'")]
Stop = Annotated[
    Names, Option("a word or phrase to leave out, or @FILE of them", "PHRASE", repeats=True)
]
Examples = Annotated[bool, Option("add a passage to each row")]
Explain = Annotated[bool, Option("also list what was left out, and why")]
Phrase = Annotated[str, Option("a word or phrase; batter* and =US work too", "PHRASE")]
Around = Annotated[int, Option("words to show on each side", "N", int)]
Fields = Annotated[Names, Option("only this field", "FIELD", repeats=True)]

By = Annotated[str | None, Option("for each value or period of this field", "FIELD")]
Every = Annotated[
    int | float | str | None, Option("a period's length, such as 10, month or '5 years'", "STEP")
]
MinGroup = Annotated[int, Option("with --by, leave out groups of fewer documents", "N", int)]
Evidence = Annotated[str, Option("the least that a row needs", "none|weak|good|strong")]
Over = Annotated[str, Option("the number or date field that tells the time", "FIELD")]
Kind = Annotated[str | None, Option("only this kind of trend", "rise|fall|burst")]
Background = Annotated[
    Any, Option("another index, rest or general (default: the rest, if there is any)", "INDEX")
]
KeyMethod = Annotated[str, Option("kl, blrt, pmi, npmi, t, dice or scp", "NAME")]
Variant = Annotated[str | None, Option("of informativeness by KL", "ngram|unigram|combined")]
Labels = Annotated[Any, Option("a table of phrase and label, to fit the score to", "FILE")]

Text = Annotated[Names, Option("a field to mine (default: chosen for you)", "FIELD", repeats=True)]
Id = Annotated[str | None, Option("the field of ids (default: id, or generated)", "FIELD")]
Language = Annotated[str | None, Option("such as en or de (default: detected)", "CODE")]
DateOrder = Annotated[str | None, Option("for dates such as 01/02/2024", "dmy|mdy|ymd")]
Decimal = Annotated[str | None, Option("the decimal mark, for numbers such as 1.234", ".|,")]
SameIds = Annotated[
    str | None,
    Option("where row numbers or file names meet known ones: replace those, or add", "replace|add"),
]
Typed = Annotated[bool, Option("give numbers and dates as typed values, however they were written")]
ReadAs = Annotated[str | None, Option("the files' kind, such as csv, whatever their names", "KIND")]
Header = Annotated[
    int | None, Option("the row of the names, 0 for none (default: found)", "ROW", int)
]
Encoding = Annotated[str | None, Option("of the files' text (default: detected)", "NAME")]
SkipErrors = Annotated[bool, Option("leave out broken rows and files, and count them")]
MinDocs = Annotated[
    int | None,
    Option("documents that make a phrase frequent (default: 1 to 10, by size)", "N", int),
]
MaxWords = Annotated[int, Option("the longest phrase to count", "N", int)]
Layout = Annotated[
    str, Option("how to store each document's phrases", "phrases|frequency|prefix|text")
]
Split = Annotated[str | None, Option("make each paragraph a document", "paragraph")]
Memory = Annotated[
    int | str | None, Option("the most to use, such as 4GB (default: half of all)", "SIZE")
]
Scheduler = Annotated[str | None, Option("run on Dask, as in tcp://host:8786", "ADDRESS")]
Force = Annotated[bool, Option("replace an index that is there")]

Start = Annotated[
    str | None, Option("a word or phrase (default: list words to start from)", "PHRASE")
]
Depth = Annotated[int, Option("levels of the tree to show", "N", int)]
Share = Annotated[
    float,
    Option("pass over a phrase if a longer one has more than this of its uses", "SHARE", float),
]
Export = Annotated[Any, Option("write every edge to a .csv, .jsonl or .parquet file", "FILE")]
Sort = Annotated[str, Option("by document, or by the words on one side", "id|left|right")]
Show = Annotated[Names, Option("a field to show beside each row", "FIELD", repeats=True)]
Alone = Annotated[bool, Option("only the uses that are in none of the phrases that browse lists")]
Page = Annotated[int, Option("which k rows to show; a page has 20 unless -k says", "N", int)]
Document = Annotated[str | int, Option("a document's id", "ID")]

Search = Annotated[Query, Option("a query; with --plain, any words", "QUERY")]
Plain = Annotated[
    bool, Option("take the query as prose: no syntax, and any of its words may match")
]
Boolean = Annotated[bool, Option("take the queries as syntax, not as prose")]
Rank = Annotated[str, Option("BM25, or the cosine with some weights", "bm25|tfidf|tf|binary")]
Feedback = Annotated[
    int | None,
    Option("add words of the N best documents (default: 10 for prose by BM25)", "N", int),
]
Exact = Annotated[bool, Option("take words as they are, not their stems")]
CountFunctionWords = Annotated[bool, Option("count words such as 'the' too")]
Snippet = Annotated[int, Option("words in a snippet, 0 for none", "N", int)]
Example = Annotated[str | int | None, Option("a document's id", "ID")]
AnyText = Annotated[str | None, Option("a text, in place of a document", "TEXT")]
Judgements = Annotated[Any, Option("a table of queries and their relevant ids", "FILE")]
Cutoff = Annotated[
    int, Option("the documents that precision, recall, F and nDCG look at", "N", int)
]
Each = Annotated[bool, Option("add a row for each query")]

Items = Annotated[Names, Option("a thing to rate, or @FILE of them", "ITEM", repeats=True)]
Qualities = Annotated[Names, Option("what to rate them for", "QUALITY", repeats=True)]
Distance = Annotated[int, Option("how many words apart the two may be", "N", int)]
MinHits = Annotated[int, Option("the fewest documents that make a score", "N", int)]
SentimentMethod = Annotated[str, Option("how to judge", "default|turney")]
Positive = Annotated[Names, Option("seeds of the pole above 0, or @FILE", "WORD", repeats=True)]
Negative = Annotated[Names, Option("seeds of the pole below 0, or @FILE", "WORD", repeats=True)]
Phrases = Annotated[bool, Option("list the phrases of each pole, not the documents")]
NameMethod = Annotated[str, Option("a learned rule, or LEX with PMI or SCP", "default|pmi|scp")]
EveryUse = Annotated[bool, Option("list every use, with its offsets")]
SentimentRows = Annotated[
    int | None, Option("how many rows (default: all documents, or 10 phrases a pole)", "N", int)
]
NameRows = Annotated[int | None, Option("how many rows (default: 20 names, or all uses)", "N", int)]

KeywordModel = Annotated[Any, Option("a model made by train (default: the shipped one)", "FILE")]
Frequencies = Annotated[Any, Option("an index, for how many documents hold a phrase", "INDEX")]
QueryLog = Annotated[
    Any, Option("searches, one on each line; or a table of query and count", "FILE")
]
MostQueries = Annotated[int | None, Option("keep only the commonest N of the queries", "N", int)]
Restrict = Annotated[bool, Option("give only keywords that are among the queries")]
Why = Annotated[bool, Option("add the groups of features that helped each keyword most")]
KeywordField = Annotated[str, Option("the field of each document's keywords", "FIELD")]
Learner = Annotated[str, Option("how to learn", "trees|logistic|kea|tfidf")]
Instances = Annotated[
    str, Option("rate a phrase's uses together, apart, or word by word", "combined|separate|words")
]
Folds = Annotated[int, Option("parts for cross-validation", "N", int)]
Rivals = Annotated[bool, Option("add a row for each other method")]
Groups = Annotated[bool, Option("add a row without each group of features")]

Label = Annotated[str, Option("the field of labels; a list field allows several", "FIELD")]
Train = Annotated[Query | None, Option("learn from these (default: all with a label)", "QUERY")]
Apply = Annotated[Query | None, Option("label these (default: all the others)", "QUERY")]
Classifier = Annotated[
    str, Option("auto, svm, nb-svm, kernel-svm, rocchio, nb, bernoulli, knn or perceptron", "NAME")
]
FeatureWords = Annotated[
    int | None, Option("the longest phrase to use (default: chosen)", "N", int)
]
Cost = Annotated[float | None, Option("an SVM's C; the lower, the softer its margin", "C", float)]
Table = Annotated[str, Option("what to give", "documents|scores|confusion|phrases")]
ClassRows = Annotated[
    int | None, Option("how many rows (default: all, or 10 phrases a label)", "N", int)
]
SaveModel = Annotated[Any, Option("write the model here, for predict", "FILE")]
ClassModel = Annotated[Any, Option("a model that classify saved", "FILE")]
Save = Annotated[
    str | None, Option("keep each document's result in the index, as this field", "FIELD")
]
ReplaceField = Annotated[bool, Option("with --save, replace a field that is there")]
Clusters = Annotated[int | None, Option("how many (default: suggested)", "N", int)]
Clustering = Annotated[str, Option("how to group", "kmeans|hierarchical")]
Seed = Annotated[int, Option("another number gives another start", "N", int)]
Assignments = Annotated[bool, Option("list every document's cluster")]
ClusterRows = Annotated[
    int | None, Option("phrases for each cluster (5), or rows of --assignments (all)", "N", int)
]

Weight = Annotated[str, Option("what the cells hold", "tf|binary|tfidf")]
ColumnDocs = Annotated[int, Option("the fewest documents that make a column", "N", int)]
Stems = Annotated[bool, Option("take words with the same stem as one")]
Port = Annotated[int, Option("the port, 0 for any free one", "N", int)]
Host = Annotated[str, Option("where to listen; anywhere but loopback needs a token", "ADDRESS")]
Browser = Annotated[bool, Option("do not open a browser")]
Partial = Annotated[str, Option("a query as typed so far", "TEXT")]
Marked = Annotated[Names, Option("a phrase to mark", "PHRASE", repeats=True)]


def refuse(option: str, unfit: set[str]) -> None:
    if unfit:
        raise PhrasemineError(f"{option} does not go with --{min(unfit).replace('_', '-')}.")
