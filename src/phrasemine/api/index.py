"""The public interface. It delegates, and imports each module only when it is needed."""

import functools
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phrasemine.api import options
from phrasemine.api.base import source_of
from phrasemine.api.browsing import Browsing
from phrasemine.api.command import command, in_full, local_command, pm
from phrasemine.api.extraction import Extraction
from phrasemine.api.learning import Learning
from phrasemine.api.maintenance import Maintenance
from phrasemine.api.options import Option, for_python
from phrasemine.api.phrase_lists import PhraseLists
from phrasemine.api.searching import Searching
from phrasemine.api.themes import Themes
from phrasemine.runtime.checks import listed
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.runtime.forked import fork_safe
from phrasemine.runtime.locations import location
from phrasemine.runtime.types import FilePath, Names, Source

if TYPE_CHECKING:
    from phrasemine.indexing.plan import Plan
    from phrasemine.read.documents import Schema
    from phrasemine.read.files import ReadOptions

REPORTS = (
    "themes",
    "top",
    "compare",
    "trends",
    "keyphrases",
    "count",
    "evaluate",
    "classify",
    "cluster",
)


class Index(Maintenance, Themes, PhraseLists, Browsing, Searching, Extraction, Learning):
    """An index, as it was when opened or last changed here. Many threads may share one."""

    @command(
        command=for_python(f"a method's name: {', '.join(REPORTS)}"),
        arguments=for_python("that method's arguments"),
        options=for_python("that method's options"),
    )
    def report(self, command: str, *arguments: Any, **options: Any) -> pm.Report:
        """Answer as another method does, as a page to send on.

        Returns:
            The report. A notebook shows it, and its `save` writes it as one HTML file.

        Example:
            >>> index.report("top", "president:*Lincoln", k=5).save("lincoln.html")
        """
        from phrasemine.report.page import report_of

        if command not in REPORTS:
            raise unknown("report", command, REPORTS)
        answer = functools.partial(
            in_full, Index._counts if command == "count" else getattr(Index, command), self
        )
        report = report_of(self._snapshot, getattr(self, command), answer, arguments, options)
        report.table = pm.Table._of(report.table)
        return report

    @local_command(
        port=Option("the port, 0 for any free one", "N", int),
        host=Option("where to listen; anywhere but loopback needs a token", "ADDRESS"),
        no_browser=Option("do not open a browser"),
    )
    def serve(
        self,
        *,
        port: int = 8765,
        host: str = "127.0.0.1",
        no_browser: bool = False,
    ) -> None:
        """Open the explorer and its JSON API.

        Returns:
            Nothing, once the server has been stopped.

        Example:
            >>> index.serve(port=8000)  # doctest: +SKIP
        """
        from phrasemine.api.serving import serve_by_command

        serve_by_command(self.path, host, port, no_browser=no_browser)


@local_command(path=for_python("the index's folder or URL"))
def open(path: FilePath) -> Index:
    """Open an index that `build` made.

    Returns:
        The index as it is now. Changes by other programs show when it is opened again.

    Example:
        >>> len(pm.open(index.path))
        24575
    """
    return Index(path)


@local_command(
    path=for_python("the folder to make (default: a temporary one)"),
    min_docs=Option("documents that make a phrase frequent (default: 1 to 10, by size)", "N", int),
    split=Option("make each paragraph a document", "paragraph"),
    layout=Option("how to store each document's phrases", "phrases|frequency|prefix|text"),
    force=options.REPLACE_INDEX,
)
def build(
    source: Source | None = None,
    path: FilePath | None = None,
    *,
    texts: Iterable[str] | None = None,
    text: Names = None,
    id: str | None = None,
    language: str | None = None,
    min_docs: int | None = None,
    max_words: int = 5,
    split: str | None = None,
    layout: str = "phrases",
    date_order: str | None = None,
    decimal: str | None = None,
    read_as: str | None = None,
    header: int | None = None,
    encoding: str | None = None,
    skip_errors: bool = False,
    memory: int | str | None = None,
    force: bool = False,
    scheduler: str | None = None,
    executor: Any = None,
    progress: pm.Progress | bool | None = None,
) -> Index:
    """Index a collection of documents.

    Returns:
        The index. Without a `path=`, it lasts as long as this object.

    Example:
        >>> reviews = pm.build([{"text": "No water.", "stars": 1}, {"text": "Fine.", "stars": 4}])
        >>> reviews.count("water stars:<3")
        1
    """
    from phrasemine.indexing.plan import Plan
    from phrasemine.lang.languages import code_of
    from phrasemine.read.documents import Schema
    from phrasemine.read.files import ReadOptions

    source = source_of(source, texts)
    plan = Plan(min_docs, max_words, language and code_of(language), layout or "phrases")
    if scheduler and path is None:
        raise PhrasemineError("With a scheduler, name a folder or URL that its workers share.")
    reading = ReadOptions(read_as, header, encoding)
    asked = Schema(list(listed(text)), id, split, date_order, decimal, skip_errors)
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
    settings: tuple[Plan, Schema, ReadOptions],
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
        job = Build(plan, writer, tasks)
        job.reordered = hasattr(source, "iloc") and not source.index.is_monotonic_increasing
        build_index(source, asked, reading, job)


def _temporary(write: Callable[[Path], None]) -> Index:
    """An index that lasts as long as its object."""
    import shutil
    import tempfile
    import weakref

    folder = Path(tempfile.mkdtemp(prefix="phrasemine-"))
    owner = os.getpid()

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


@local_command(
    path=for_python("the folder to make (default: a temporary one)"), force=options.REPLACE_INDEX
)
def demo(path: FilePath | None = None, *, force: bool = False) -> Index:
    """Index the State of the Union addresses, a paragraph to a document.

    Returns:
        The index, which the other examples call `index`.

    Example:
        >>> len(pm.demo())
        24575
    """
    from phrasemine.read.sotu import addresses

    return build(addresses(), path, split="paragraph", force=force)
