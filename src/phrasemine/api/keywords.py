"""The functions for keywords, which need no index."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from phrasemine.api import options as opt
from phrasemine.api.base import Opened, source_of
from phrasemine.api.command import public
from phrasemine.runtime.errors import PhrasemineError

if TYPE_CHECKING:
    import polars as pl

    from phrasemine.analyses.keywords.extract import Extractor
    from phrasemine.analyses.keywords.model import KeywordModel
    from phrasemine.analyses.keywords.pages import Page
    from phrasemine.analyses.keywords.sources import Outside
    from phrasemine.analyses.keywords.training import Example


_FEW_EXAMPLES = 30


def _pages(
    source: Any,
    text: opt.Text,
    id: opt.Id,
    reading: tuple[str | None, int | None, str | None],
    skip_errors: bool,
    labels: str | None = None,
) -> Iterator[Page]:
    from phrasemine.analyses.keywords.pages import pages_of
    from phrasemine.read.documents import Schema
    from phrasemine.read.files import Reading

    asked = Schema(list(opt.listed(text)), id, None, skip_errors=skip_errors)
    return pages_of(source, asked, Reading(*reading), labels)


def _outside(index: Any, queries: Any, most: int | None) -> Outside:
    from phrasemine.analyses.keywords.sources import Outside, query_logs

    opt.check_if_given(1, most_queries=most)
    if most and queries is None:
        raise PhrasemineError("--most-queries needs --queries.")
    opened = index if index is None or isinstance(index, Opened) else Opened(index)
    return Outside(
        None if opened is None else opened._snapshot,
        None if queries is None else query_logs(queries, most),
    )


def _extractor(
    model: Any, outside: Outside, k: int, restrict: bool, explain: bool = False
) -> Extractor:
    from phrasemine.analyses.keywords.extract import Extractor
    from phrasemine.analyses.keywords.model import model_of

    opt.check_at_least(1, k=k)
    chosen = model_of(model)
    if outside.log is None and (log := chosen.log):
        outside = outside._replace(log=lambda language: log)
    if restrict and outside.log is None:
        raise PhrasemineError("--restrict needs --queries.")
    if chosen.needs_index and outside.snapshot is None:
        raise PhrasemineError("This model was trained with an index. Pass it with --index.")
    return Extractor(chosen, outside, k, restrict, explain)


def _code(language: str | None) -> str | None:
    from phrasemine.lang.languages import code_of

    return language and code_of(language)


@public
def keywords(
    source: Any = None,
    *,
    texts: Iterable[str] | None = None,
    model: opt.KeywordModel = None,
    text: opt.Text = None,
    id: opt.Id = None,
    language: opt.Language = None,
    read_as: opt.ReadAs = None,
    header: opt.Header = None,
    encoding: opt.Encoding = None,
    skip_errors: opt.SkipErrors = False,
    index: opt.Frequencies = None,
    queries: opt.QueryLog = None,
    most_queries: opt.MostQueries = None,
    restrict: opt.Restrict = False,
    explain: opt.Why = False,
    k: opt.K = 10,
) -> pl.DataFrame:
    """Give each document's keywords, with their probabilities."""
    from phrasemine.analyses.keywords.pages import text_pages

    source = source_of(source, texts)
    extractor = _extractor(model, _outside(index, queries, most_queries), k, restrict, explain)
    if texts is None:
        pages = _pages(source, text, id, (read_as, header, encoding), skip_errors)
    else:
        pages = text_pages(texts)
    return extractor.table(pages, _code(language))


def _examples(pages: Iterator[Page], language: str | None, outside: Outside) -> list[Example]:
    from phrasemine.analyses.keywords.training import examples_of
    from phrasemine.runtime import notes

    every = list(pages)
    examples = examples_of(every, language, outside)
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


@public
def train(
    source: Any,
    path: str | os.PathLike[str] | None = None,
    *,
    keywords: opt.KeywordField = "keywords",
    method: opt.Learner = "trees",
    instances: opt.Instances = "combined",
    text: opt.Text = None,
    id: opt.Id = None,
    language: opt.Language = None,
    read_as: opt.ReadAs = None,
    header: opt.Header = None,
    encoding: opt.Encoding = None,
    skip_errors: opt.SkipErrors = False,
    index: opt.Frequencies = None,
    queries: opt.QueryLog = None,
    most_queries: opt.MostQueries = None,
) -> KeywordModel:
    """Learn a model of keywords from documents that have them."""
    from phrasemine.analyses.keywords.training import Training
    from phrasemine.store.models import check_replaceable

    recipe = Training(method, instances)
    outside = _outside(index, queries, most_queries)
    if path is not None:
        check_replaceable(path)
    pages = _pages(source, text, id, (read_as, header, encoding), skip_errors, keywords)
    model = recipe.model(_examples(pages, _code(language), outside), outside)
    if path is not None:
        model.save(path)
    return model


@public
def evaluate_keywords(
    source: Any,
    *,
    keywords: opt.KeywordField = "keywords",
    method: opt.Learner = "trees",
    instances: opt.Instances = "combined",
    folds: opt.Folds = 5,
    compare: opt.Rivals = False,
    groups: opt.Groups = False,
    model: opt.KeywordModel = None,
    text: opt.Text = None,
    id: opt.Id = None,
    language: opt.Language = None,
    read_as: opt.ReadAs = None,
    header: opt.Header = None,
    encoding: opt.Encoding = None,
    skip_errors: opt.SkipErrors = False,
    index: opt.Frequencies = None,
    queries: opt.QueryLog = None,
    most_queries: opt.MostQueries = None,
    restrict: opt.Restrict = False,
    k: opt.K = 10,
) -> pl.DataFrame:
    """Score the learning of keywords, by cross-validation on documents that have them."""
    from phrasemine.analyses.keywords.evaluation import evaluate
    from phrasemine.analyses.keywords.training import Training

    opt.check_at_least(2, folds=folds)
    recipe = Training(method, instances)
    extractor = _extractor(model, _outside(index, queries, most_queries), k, restrict)
    pages = _pages(source, text, id, (read_as, header, encoding), skip_errors, keywords)
    examples = _examples(pages, _code(language), extractor.outside)
    return evaluate(extractor, examples, recipe, folds, compare=compare, groups=groups)
