"""The public interface. It delegates, and imports each module only when it is needed."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec

from phrasemine import options as opt
from phrasemine.errors import PhrasemineError, unknown
from phrasemine.locations import location

if TYPE_CHECKING:
    import polars as pl

    from phrasemine.answers import Answer
    from phrasemine.progress import Progress
    from phrasemine.report.page import Report
    from phrasemine.update import Update

REPORTS = ("top", "compare", "trends", "keyphrases", "count")
Arguments = ParamSpec("Arguments")


def _tabled(method: Callable[Arguments, Answer]) -> Callable[Arguments, pl.DataFrame]:
    """A caller gets the answer's table; a report takes the whole of it."""

    @functools.wraps(method)
    def table(*arguments: Arguments.args, **options: Arguments.kwargs) -> pl.DataFrame:
        return method(*arguments, **options).table

    return table


def _source(source: Any, texts: Iterable[str] | None) -> Any:
    if (source is None) == (texts is None):
        raise PhrasemineError("Pass either a source or texts=[...].")
    if texts is None:
        return source
    return ({"text": one} for one in ([texts] if isinstance(texts, str) else texts))


class Index:
    """An index, as it was when opened or last changed here. Many threads may share one."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        from phrasemine.store.snapshot import Snapshot

        self.path = location(path)
        self._snapshot = Snapshot(self.path)

    def __len__(self) -> int:
        return self._snapshot.n_docs

    def __repr__(self) -> str:
        return f"<phrasemine.Index of {len(self):,} documents at {self.path}>"

    def info(self) -> dict[str, Any]:
        """Show the contents and settings."""
        return self._snapshot.summary()

    def check(self) -> dict[str, int]:
        """Verify every file."""
        from phrasemine.store.check import check

        return check(self.path)

    def export(self, query: opt.Slice = "*", *, k: opt.Limit = None) -> pl.DataFrame:
        """Give the documents back, with every field."""
        from phrasemine.query.slices import slice_of
        from phrasemine.store.text import documents_of

        opt.check_at_least(1, k=1 if k is None else k)
        snapshot = self._snapshot
        return documents_of(snapshot, slice_of(snapshot, query).noted().docs[:k])

    @contextlib.contextmanager
    def _updating(self, *resources: Any) -> Iterator[Update]:
        from phrasemine.indexing.tasks import running
        from phrasemine.store.folder import writing
        from phrasemine.store.snapshot import Snapshot
        from phrasemine.update import Update

        with writing(self.path, force=True) as writer, running(*resources) as tasks:
            # Another writer may have committed since this object was opened.
            yield Update(Snapshot(self.path), writer, tasks)
            self._snapshot = Snapshot(self.path)

    def add(
        self,
        source: Any = None,
        *,
        texts: Iterable[str] | None = None,
        date_order: opt.DateOrder = None,
        read_as: opt.ReadAs = None,
        header: opt.Header = None,
        encoding: opt.Encoding = None,
        skip_errors: opt.SkipErrors = False,
        memory: opt.Memory = None,
        scheduler: opt.Scheduler = None,
        executor: Any = None,
        progress: Progress | bool | None = None,
    ) -> int:
        """Add documents, and return how many. One with a known id replaces the old one."""
        from phrasemine.read.files import Reading

        reading = Reading(read_as, header, encoding)
        with self._updating(executor, scheduler, memory, progress) as update:
            return update.add(_source(source, texts), reading, date_order, skip_errors)

    def remove(
        self,
        query: opt.Slice,
        *,
        memory: opt.Memory = None,
        scheduler: opt.Scheduler = None,
        executor: Any = None,
        progress: Progress | bool | None = None,
    ) -> int:
        """Remove the documents that match, and return how many."""
        with self._updating(executor, scheduler, memory, progress) as update:
            return update.remove(query)

    def fields(
        self, query: opt.Slice = "*", *, field: opt.Fields = None, k: opt.K = 20
    ) -> pl.DataFrame:
        """List each field's commonest values, `k` for each field."""
        from phrasemine.counts.values import commonest_values
        from phrasemine.query.slices import slice_of

        opt.check_at_least(1, k=k)
        snapshot = self._snapshot
        names = [snapshot.value_field(name).name for name in opt.listed(field)]
        docs = slice_of(snapshot, query).noted().docs
        return commonest_values(snapshot, docs, names or list(snapshot.fields)[1:], k)

    def count(
        self,
        *query: opt.Queries,
        by: opt.By = None,
        every: opt.Every = None,
        within: opt.Within = None,
        k: opt.Limit = None,
    ) -> int | pl.DataFrame:
        """Count the documents that match: a number, or a table for several queries or groups."""
        from phrasemine.counts.queries import count_documents

        if len(query) < 2 and by is None and every is None:
            return count_documents(self._snapshot, query[0] if query else "*", within)
        return self._count(*query, by=by, every=every, within=within, k=k).table

    def _count(self, *query: opt.Query, **options: Any) -> Answer:
        from phrasemine.counts.queries import count_queries

        return count_queries(self._snapshot, query or ("*",), **options)

    @_tabled
    def top(
        self,
        query: opt.Slice,
        *,
        against: opt.Against = None,
        by: opt.By = None,
        every: opt.Every = None,
        min_group: opt.MinGroup = 1,
        score: opt.Score = "g2",
        raw: opt.Raw = False,
        quotes: opt.Quotes = False,
        unit: opt.Unit = None,
        near: opt.Near = None,
        min_words: opt.MinWords = 1,
        pattern: opt.Pattern = None,
        abstract: opt.Abstract = False,
        function_words: opt.FunctionWords = False,
        stop: opt.Stop = None,
        evidence: opt.Evidence = "weak",
        examples: opt.Examples = False,
        explain: opt.Explain = False,
        k: opt.K = 20,
    ) -> Answer:
        """List the phrases that set a slice apart."""
        from phrasemine.phrases.contrast import contrast_of
        from phrasemine.phrases.queue import Wishes
        from phrasemine.phrases.top import Request, top
        from phrasemine.scores import score_named

        wishes = Wishes(k, min_words, pattern, abstract, function_words, opt.listed(stop), evidence)
        request = Request(wishes, score_named(score), unit, near, raw, quotes, explain, examples)
        contrast = contrast_of(self._snapshot, query, against)
        if by is None and every is None and min_group == 1:
            return top(contrast, request)
        from phrasemine.phrases.groups import top_by

        return top_by(contrast, request, by, every, min_group, against=against is not None)

    @_tabled
    def compare(
        self,
        a: opt.Side,
        b: opt.Side,
        *,
        score: opt.Score = "g2",
        raw: opt.Raw = False,
        unit: opt.Unit = None,
        min_words: opt.MinWords = 1,
        pattern: opt.Pattern = None,
        stop: opt.Stop = None,
        evidence: opt.Evidence = "weak",
        examples: opt.Examples = False,
        k: opt.K = 10,
    ) -> Answer:
        """List what each of two slices says more than the other."""
        from phrasemine.phrases.compare import compare
        from phrasemine.phrases.queue import Wishes
        from phrasemine.phrases.top import Request
        from phrasemine.scores import score_named

        wishes = Wishes(k, min_words, pattern, stop=opt.listed(stop), evidence=evidence)
        request = Request(wishes, score_named(score), unit, raw=raw, examples=examples)
        return compare(self._snapshot, a, b, request)

    @_tabled
    def trends(
        self,
        query: opt.Slice = "*",
        *,
        over: opt.Over,
        every: opt.Every = None,
        kind: opt.Kind = None,
        unit: opt.Unit = None,
        min_words: opt.MinWords = 1,
        pattern: opt.Pattern = None,
        stop: opt.Stop = None,
        evidence: opt.Evidence = "weak",
        examples: opt.Examples = False,
        k: opt.K = 20,
    ) -> Answer:
        """List the phrases that rise, fall or burst over time."""
        from phrasemine.phrases.contrast import contrast_of
        from phrasemine.phrases.queue import Wishes
        from phrasemine.phrases.trends import trends

        wishes = Wishes(k, min_words, pattern, stop=opt.listed(stop), evidence=evidence)
        contrast = contrast_of(self._snapshot, query, None)
        return trends(contrast, over, every, unit, kind, wishes, examples=examples)

    @_tabled
    def keyphrases(
        self,
        query: opt.Slice = "*",
        *,
        background: opt.Background = None,
        method: opt.KeyMethod = "kl",
        variant: opt.Variant = None,
        labels: opt.Labels = None,
        raw: opt.Raw = False,
        min_words: opt.MinWords = 2,
        pattern: opt.Pattern = None,
        stop: opt.Stop = None,
        examples: opt.Examples = False,
        memory: opt.Memory = None,
        k: opt.K = 20,
    ) -> Answer:
        """List the terms of a collection or a slice, by phraseness and informativeness."""
        from phrasemine.phrases.contrast import contrast_of
        from phrasemine.phrases.keyphrases import keyphrases
        from phrasemine.phrases.queue import Wishes

        if background not in (None, "rest", "general"):
            background = (
                background if isinstance(background, Index) else Index(background)
            )._snapshot
        wishes = Wishes(k, min_words, pattern, stop=opt.listed(stop))
        contrast = contrast_of(self._snapshot, query, None)
        return keyphrases(
            contrast,
            background,
            method,
            variant,
            labels,
            wishes,
            raw=raw,
            examples=examples,
            memory=memory,
        )

    def report(self, command: str, *arguments: Any, **options: Any) -> Report:
        """Answer as one of the methods in `REPORTS` does, as a page to send on."""
        from phrasemine.report.page import report_of

        if command not in REPORTS:
            raise unknown("report", command, REPORTS)
        method = getattr(Index, command)
        answer = self._count if command == "count" else functools.partial(method.__wrapped__, self)
        return report_of(self._snapshot, getattr(self, command), answer, arguments, options)

    def context(
        self,
        phrase: opt.Phrase,
        *,
        within: opt.Within = None,
        words: opt.Around = 8,
        k: opt.Limit = None,
    ) -> pl.DataFrame:
        """Show a phrase's uses as they are written."""
        from phrasemine.phrases.passages import uses_in_context

        opt.check_at_least(1, k=1 if k is None else k)
        opt.check_at_least(0, words=words)
        return uses_in_context(self._snapshot, phrase, within, words, k)


def open(path: str | os.PathLike[str]) -> Index:
    """Open an index that `build` made."""
    return Index(path)


def build(
    source: Any = None,
    path: str | os.PathLike[str] | None = None,
    *,
    texts: Iterable[str] | None = None,
    text: opt.Text = None,
    id: opt.Id = None,
    language: opt.Language = None,
    min_docs: opt.MinDocs = None,
    max_words: opt.MaxWords = 5,
    split: opt.Split = None,
    date_order: opt.DateOrder = None,
    read_as: opt.ReadAs = None,
    header: opt.Header = None,
    encoding: opt.Encoding = None,
    skip_errors: opt.SkipErrors = False,
    memory: opt.Memory = None,
    force: opt.Force = False,
    scheduler: opt.Scheduler = None,
    executor: Any = None,
    progress: Progress | bool | None = None,
) -> Index:
    """Index a collection of documents.

    `source` is a file, folder or glob, a list of those, a table, or an iterable of dicts. Bare
    strings go in as `texts`. Without a `path`, the index lasts as long as the returned object.
    """
    import shutil
    import tempfile
    import weakref

    from phrasemine.indexing.pipeline import Build, build_index
    from phrasemine.indexing.plan import Plan
    from phrasemine.indexing.tasks import running
    from phrasemine.read.documents import Layout
    from phrasemine.read.files import Reading
    from phrasemine.store.folder import writing
    from phrasemine.text.languages import code_of

    source = _source(source, texts)
    plan = Plan(min_docs, max_words, language and code_of(language))
    if scheduler and path is None:
        raise PhrasemineError("With a scheduler, name a folder or URL that its workers share.")
    reading = Reading(read_as, header, encoding)
    asked = Layout(list(opt.listed(text)), id, split, date_order, skip_errors)
    scratch = Path(tempfile.mkdtemp(prefix="phrasemine-")) if path is None else None
    folder = scratch or location(path)
    try:
        with (
            writing(folder, force=force, durable=not scratch) as writer,
            running(executor, scheduler, memory, progress) as tasks,
        ):
            build_index(source, asked, reading, Build(plan, writer, tasks))
        index = Index(folder)
    except BaseException:
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)
        raise
    if scratch:
        weakref.finalize(index, shutil.rmtree, scratch, ignore_errors=True)
    return index


def demo(path: str | os.PathLike[str] | None = None, *, force: opt.Force = False) -> Index:
    """Index the State of the Union addresses, a paragraph to a document."""
    from phrasemine.read.sotu import addresses

    return build(addresses(), path, split="paragraph", force=force)
