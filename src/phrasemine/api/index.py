"""The public interface. It delegates, and imports each module only when it is needed."""

import functools
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phrasemine.api import options as opt
from phrasemine.api.base import source_of
from phrasemine.api.browsing import Browsing
from phrasemine.api.command import answer_of, checked, public
from phrasemine.api.extraction import Judging
from phrasemine.api.learning import Learning
from phrasemine.api.maintenance import Keeping
from phrasemine.api.phrase_lists import Listing
from phrasemine.api.searching import Searching
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.runtime.forked import fork_safe
from phrasemine.runtime.locations import location

if TYPE_CHECKING:
    from phrasemine.indexing.plan import Plan
    from phrasemine.read.documents import Schema
    from phrasemine.read.files import Reading
    from phrasemine.report.page import Report
    from phrasemine.runtime.progress import Progress

REPORTS = ("top", "compare", "trends", "keyphrases", "count", "evaluate", "classify", "cluster")


class Index(Keeping, Listing, Browsing, Searching, Judging, Learning):
    """An index, as it was when opened or last changed here. Many threads may share one."""

    @public
    def report(self, command: str, *arguments: Any, **options: Any) -> Report:
        """Answer as one of the methods in `REPORTS` does, as a page to send on."""
        from phrasemine.report.page import report_of

        if command not in REPORTS:
            raise unknown("report", command, REPORTS)
        method = Index._count if command == "count" else getattr(Index, command)
        answer = functools.partial(answer_of, method, self)
        return report_of(self._snapshot, getattr(self, command), answer, arguments, options)

    @checked
    def serve(
        self,
        *,
        port: opt.Port = 8765,
        host: opt.Host = "127.0.0.1",
        no_browser: opt.Browser = False,
    ) -> None:
        """Open the explorer and its JSON API; with no index, it takes a dropped file."""
        from phrasemine.web.server import serve

        serve(self.path, host, port, browser=not no_browser)


def open(path: str | os.PathLike[str]) -> Index:
    """Open an index that `build` made."""
    return Index(path)


@checked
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
    layout: opt.Layout = "phrases",
    date_order: opt.DateOrder = None,
    decimal: opt.Decimal = None,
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
    from phrasemine.indexing.plan import Plan
    from phrasemine.lang.languages import code_of
    from phrasemine.read.documents import Schema
    from phrasemine.read.files import Reading

    source = source_of(source, texts)
    plan = Plan(min_docs, max_words, language and code_of(language), layout or "phrases")
    if scheduler and path is None:
        raise PhrasemineError("With a scheduler, name a folder or URL that its workers share.")
    reading = Reading(read_as, header, encoding)
    asked = Schema(list(opt.listed(text)), id, split, date_order, decimal, skip_errors)
    resources = (executor, scheduler, memory, progress)
    if path is not None:
        _write(source, location(path), (plan, asked, reading), resources, force=force)
        return Index(path)
    return _temporary(
        lambda folder: _write(source, folder, (plan, asked, reading), resources, durable=False)
    )


@fork_safe
def _write(
    source: Any,
    folder: Path,
    settings: tuple[Plan, Schema, Reading],
    resources: tuple[Any, ...],
    *,
    force: bool = False,
    durable: bool = True,
) -> None:
    from phrasemine.indexing.pipeline import Build, build_index
    from phrasemine.indexing.tasks import running
    from phrasemine.store.folder import writing

    plan, asked, reading = settings
    with writing(folder, force=force, durable=durable) as writer, running(*resources) as tasks:
        build_index(source, asked, reading, Build(plan, writer, tasks))


def _temporary(write: Callable[[Path], None]) -> Index:
    """An index that lasts as long as its object."""
    import shutil
    import tempfile
    import weakref

    folder, owner = Path(tempfile.mkdtemp(prefix="phrasemine-")), os.getpid()

    def delete() -> None:
        if os.getpid() == owner:  # a forked child only borrows it
            shutil.rmtree(folder, ignore_errors=True)

    try:
        write(folder)
        index = Index(folder)
    except BaseException:
        delete()
        raise
    weakref.finalize(index, delete)
    return index


def demo(path: str | os.PathLike[str] | None = None, *, force: opt.Force = False) -> Index:
    """Index the State of the Union addresses, a paragraph to a document."""
    from phrasemine.read.sotu import addresses

    return build(addresses(), path, split="paragraph", force=force)
