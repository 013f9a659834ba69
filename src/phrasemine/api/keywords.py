"""The functions for keywords, which need no index."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from phrasemine.api import options
from phrasemine.api.base import snapshot_of, source_of
from phrasemine.api.command import command, pm
from phrasemine.api.options import Option, for_python
from phrasemine.runtime.checks import check_at_least, check_if_given, listed
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.types import FilePath, Names, Source

if TYPE_CHECKING:
    from phrasemine.analyses.keywords.extract import Extractor
    from phrasemine.analyses.keywords.pages import Page
    from phrasemine.analyses.keywords.sources import ExternalData
    from phrasemine.analyses.keywords.training import Example


_FEW_EXAMPLES = 30


def _pages(
    source: Any,
    text: Names,
    id: str | None,
    reading: tuple[str | None, int | None, str | None],
    skip_errors: bool,
    labels: str | None = None,
) -> Iterator[Page]:
    from phrasemine.analyses.keywords.pages import pages_of
    from phrasemine.read.documents import Schema
    from phrasemine.read.files import ReadOptions

    asked = Schema(list(listed(text)), id, None, skip_errors=skip_errors)
    return pages_of(source, asked, ReadOptions(*reading), labels)


def _external(index: Any, queries: Any, most: int | None) -> ExternalData:
    from phrasemine.analyses.keywords.sources import ExternalData, query_logs

    check_if_given(1, most_queries=most)
    if most and queries is None:
        raise PhrasemineError("`most_queries=` needs `queries=`.")
    return ExternalData(
        None if index is None else snapshot_of(index),
        None if queries is None else query_logs(queries, most),
    )


def _extractor(
    model: Any, external: ExternalData, k: int, restrict: bool, explain: bool = False
) -> Extractor:
    from phrasemine.analyses.keywords.extract import Extractor
    from phrasemine.analyses.keywords.model import model_of

    check_at_least(1, k=k)
    chosen = model_of(model)
    if external.log is None and (log := chosen.log):
        external = external._replace(log=lambda language: log)
    if restrict and external.log is None:
        raise PhrasemineError("`restrict=True` needs `queries=`.")
    if chosen.needs_index and external.snapshot is None:
        raise PhrasemineError("This model was trained with an index. Pass it with `index=`.")
    return Extractor(chosen, external, k, restrict, explain)


def _code(language: str | None) -> str | None:
    from phrasemine.lang.languages import code_of

    return language and code_of(language)


@command(model=options.KEYWORD_MODEL, explain=options.WHY_KEYWORD)
def keywords(
    source: Source | None = None,
    *,
    texts: Iterable[str] | None = None,
    model: pm.KeywordModel | FilePath | None = None,
    text: Names = None,
    id: str | None = None,
    language: str | None = None,
    read_as: str | None = None,
    header: int | None = None,
    encoding: str | None = None,
    skip_errors: bool = False,
    index: pm.Index | FilePath | None = None,
    queries: Source | None = None,
    most_queries: int | None = None,
    restrict: bool = False,
    explain: bool = False,
    k: int = 10,
) -> pm.Table:
    """Give each document's keywords, with their probabilities.

    Returns:
        The columns id, phrase, score, uses, field, start and end. `explain=` adds why.

    Example:
        >>> text = "Solar panels are cheap now. Most new roofs have solar panels."
        >>> pm.keywords(texts=[text], k=1)["phrase"].item()
        'solar panels'
    """
    from phrasemine.analyses.keywords.pages import text_pages

    source = source_of(source, texts)
    extractor = _extractor(model, _external(index, queries, most_queries), k, restrict, explain)
    if texts is None:
        pages = _pages(source, text, id, (read_as, header, encoding), skip_errors)
    else:
        pages = text_pages(texts)
    return pm.Table._of(extractor.table(pages, _code(language)))


def _examples(pages: Iterator[Page], language: str | None, external: ExternalData) -> list[Example]:
    from phrasemine.analyses.keywords.training import examples_of
    from phrasemine.runtime import notes

    every = list(pages)
    examples = examples_of(every, language, external)
    if len(examples) < len(every):
        notes.warn(
            f"Left out {notes.plural(len(every) - len(examples), 'document')} with no keyword that "
            "stands in the text."
        )
    if 0 < len(examples) < _FEW_EXAMPLES:
        notes.warn(
            f"With only {notes.plural(len(examples), 'document')} to learn from, the shipped model "
            "is likely to do better."
        )
    return examples


@command(path=for_python("the file to save the model in"), method=options.LEARNER)
def train(
    source: Source,
    path: FilePath | None = None,
    *,
    keywords: str = "keywords",
    method: str = "trees",
    instances: str = "combined",
    text: Names = None,
    id: str | None = None,
    language: str | None = None,
    read_as: str | None = None,
    header: int | None = None,
    encoding: str | None = None,
    skip_errors: bool = False,
    index: pm.Index | FilePath | None = None,
    queries: Source | None = None,
    most_queries: int | None = None,
) -> pm.KeywordModel:
    """Learn a model of keywords from documents that have them.

    Returns:
        The model, for the option `model=` of `keywords`.

    Example:
        >>> topics = ["solar panels", "wind farms", "heat pumps"] * 12
        >>> rows = [{"text": f"News of {one} today.", "keywords": [one]} for one in topics]
        >>> model = pm.train(rows)
        >>> pm.keywords(texts=["News of wind farms today."], model=model, k=1)["phrase"].item()
        'wind farms'
    """
    from phrasemine.analyses.keywords.training import Training
    from phrasemine.store.models import check_replaceable

    recipe = Training(method, instances)
    external = _external(index, queries, most_queries)
    if path is not None:
        check_replaceable(path)
    pages = _pages(source, text, id, (read_as, header, encoding), skip_errors, keywords)
    model = recipe.model(_examples(pages, _code(language), external), external)
    if path is not None:
        model.save(path)
    return model


@command(
    method=options.LEARNER,
    folds=Option("parts for cross-validation", "N", int),
    compare=Option("add a row for each other method"),
    groups=Option("add a row without each group of features"),
    model=options.KEYWORD_MODEL,
)
def evaluate_keywords(
    source: Source,
    *,
    keywords: str = "keywords",
    method: str = "trees",
    instances: str = "combined",
    folds: int = 5,
    compare: bool = False,
    groups: bool = False,
    model: pm.KeywordModel | FilePath | None = None,
    text: Names = None,
    id: str | None = None,
    language: str | None = None,
    read_as: str | None = None,
    header: int | None = None,
    encoding: str | None = None,
    skip_errors: bool = False,
    index: pm.Index | FilePath | None = None,
    queries: Source | None = None,
    most_queries: int | None = None,
    restrict: bool = False,
    k: int = 10,
) -> pm.Table:
    """Score the learning of keywords, by cross-validation on documents that have them.

    Returns:
        The columns model, top_1, top_k and f1_at_k, with a row for each method.

    Example:
        >>> topics = ["solar panels", "wind farms", "heat pumps"] * 12
        >>> rows = [{"text": f"News of {one} today.", "keywords": [one]} for one in topics]
        >>> pm.evaluate_keywords(rows, method="kea").columns
        ['model', 'top_1', 'top_k', 'f1_at_k']
    """
    from phrasemine.analyses.keywords.evaluation import evaluate
    from phrasemine.analyses.keywords.training import Training

    check_at_least(2, folds=folds)
    recipe = Training(method, instances)
    extractor = _extractor(model, _external(index, queries, most_queries), k, restrict)
    pages = _pages(source, text, id, (read_as, header, encoding), skip_errors, keywords)
    examples = _examples(pages, _code(language), extractor.external)
    return pm.Table._of(
        evaluate(extractor, examples, recipe, folds, compare=compare, groups=groups)
    )
