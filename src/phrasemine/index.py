"""The public interface. It delegates, and imports each module only when it is needed."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phrasemine import options as opt
from phrasemine.errors import PhrasemineError

if TYPE_CHECKING:
    from concurrent.futures import Executor

    import polars as pl

    from phrasemine.progress import Progress


class Index:
    """An index, as it was when opened. Many threads may use one at once."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        from phrasemine.store.snapshot import Snapshot

        self.path = Path(path).expanduser()
        self._snapshot = Snapshot(self.path)

    def __len__(self) -> int:
        return self._snapshot.n_docs

    def __repr__(self) -> str:
        return f"<phrasemine.Index of {len(self):,} documents at {self.path}>"

    def info(self) -> dict[str, Any]:
        """Show the contents and settings."""
        return self._snapshot.summary()

    def fields(
        self, query: opt.Slice = "*", *, field: opt.Fields = None, k: opt.K = 20
    ) -> pl.DataFrame:
        """List each field's commonest values, `k` for each field."""
        from phrasemine.counts.values import commonest_values
        from phrasemine.query.slices import slice_of

        opt.check_at_least(1, k=k)
        snapshot = self._snapshot
        names = [snapshot.value_field(name).name for name in opt.listed(field)]
        mask = slice_of(snapshot, query).noted().mask
        return commonest_values(snapshot, mask, names or list(snapshot.fields)[1:], k)

    def count(
        self, *query: opt.Slice, by: opt.By = None, within: opt.Within = None, k: opt.Limit = None
    ) -> int | pl.DataFrame:
        """Count the documents that match: a number, or a table for several queries or groups."""
        from phrasemine.counts.queries import count_queries

        opt.check_at_least(1, k=k)
        return count_queries(self._snapshot, query or ("*",), by, within, k)

    def top(
        self,
        query: opt.Slice,
        *,
        against: opt.Against = None,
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
        examples: opt.Examples = False,
        explain: opt.Explain = False,
        k: opt.K = 20,
    ) -> pl.DataFrame:
        """List the phrases that set a slice apart."""
        from phrasemine.phrases.contrast import contrast_of
        from phrasemine.phrases.queue import Wishes
        from phrasemine.phrases.top import Request, top
        from phrasemine.scores import score_named

        wishes = Wishes(k, min_words, pattern, abstract, function_words, tuple(opt.listed(stop)))
        request = Request(wishes, score_named(score), unit, near, raw, quotes, explain, examples)
        needed = request.needs_background
        contrast = contrast_of(self._snapshot, query, against, needs_background=needed)
        return top(self._snapshot, contrast, request)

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

        opt.check_at_least(1, k=k)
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
    min_docs: opt.MinDocs = None,
    max_words: opt.MaxWords = 5,
    split: opt.Split = None,
    memory: opt.Memory = None,
    force: opt.Force = False,
    executor: Executor | None = None,
    progress: Progress | bool | None = None,
) -> Index:
    """Index a collection of documents.

    `source` is a file, folder or glob, a list of those, a table, or an iterable of dicts. Bare
    strings go in as `texts`. Without a `path`, the index lasts as long as the returned object.
    """
    import shutil
    import tempfile
    import weakref

    from phrasemine.indexing.pipeline import build_index
    from phrasemine.indexing.plan import Plan, bytes_in
    from phrasemine.progress import reporting
    from phrasemine.read.collection import open_collection

    if (source is None) == (texts is None):
        raise PhrasemineError("Pass either a source or texts=[...].")
    if texts is not None:
        source = ({"text": one} for one in ([texts] if isinstance(texts, str) else texts))
    plan = Plan(min_docs, max_words, None if memory is None else bytes_in(memory))
    scratch = Path(tempfile.mkdtemp(prefix="phrasemine-")) if path is None else None
    folder = scratch or Path(path or "").expanduser()
    try:
        with reporting(progress) as report:
            build_index(
                lambda: open_collection(source, plan.shard_bytes(0), opt.listed(text), id, split),
                folder,
                plan,
                force=force,
                executor=executor,
                progress=report,
            )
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
