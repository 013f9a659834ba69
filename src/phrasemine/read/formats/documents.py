"""Files and mails that are one document each, read on every core."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

from phrasemine.read.files import READ_ERRORS, File
from phrasemine.read.formats import mail, pages
from phrasemine.runtime import limits, threads
from phrasemine.runtime.errors import PhrasemineError

type Record = dict[str, Any]
type Reader = Callable[[bytes, str | None], Record]  # of the content, and the encoding if given

READERS: dict[str, Reader] = dict.fromkeys(
    ("txt", "text", "md", "markdown", "rst"), pages.read_text
)
READERS |= dict.fromkeys(("html", "htm", "xhtml"), pages.read_html)
READERS |= {
    "pdf": pages.read_pdf,
    "docx": pages.read_docx,
    "eml": mail.read_mail,
    "mbox": mail.read_mail,
}
# About how many seconds a reader takes for a file, and for a megabyte.
_COSTS: dict[Reader, tuple[float, float]] = {
    pages.read_text: (4e-4, 0.02),
    pages.read_html: (2e-3, 0.15),
    mail.read_mail: (1e-3, 1.0),
}
_LIMITS: dict[Reader, int] = dict.fromkeys((pages.read_pdf, pages.read_docx), limits.FILE_BYTES)
_LIMITS[pages.read_html] = limits.PAGE_BYTES
_OTHER_COST = (3e-3, 0.3)
_WORTH_PROCESSES = 2.0
_BATCH_SECONDS = 0.2

# A document's id, its file, and its content or why there is none.
type Job = tuple[str, File, bytes | str]
# The same with the number of the file, and with a function that reads the content.
type Batch = list[tuple[int, str, Callable[[bytes], Record], bytes | str]]


def _seconds(reader: Reader, size: int) -> float:
    each, per_megabyte = _COSTS.get(reader, _OTHER_COST)
    return each + per_megabyte * size / 1e6


def _jobs(files: list[File]) -> Iterator[Job]:
    for file in files:
        try:
            if file.kind == "mbox":
                for number, content in enumerate(mail.messages_in(file), 1):
                    yield f"{file.name}#{number}", file, content
            else:
                limit = _LIMITS.get(READERS[file.kind], limits.DOCUMENT_BYTES)
                yield file.name, file, file.content(limit)
        except (PhrasemineError, *READ_ERRORS) as error:
            yield file.name, file, str(error)


def _read_as(reader: Reader, encoding: str | None, content: bytes) -> Record:
    return reader(content, encoding)


def _batches(files: list[File]) -> Iterator[Batch]:
    numbers = {id(file): n for n, file in enumerate(files)}
    batch: Batch = []
    seconds = 0.0
    for name, file, content in _jobs(files):
        read = functools.partial(_read_as, READERS[file.kind], file.reading.encoding)
        batch.append((numbers[id(file)], name, read, content))
        if (seconds := seconds + _seconds(READERS[file.kind], len(content))) >= _BATCH_SECONDS:
            yield batch
            batch, seconds = [], 0
    yield batch


def _read(batch: Batch) -> list[tuple[int, str, Record | str]]:
    results: list[tuple[int, str, Record | str]] = []
    for number, name, reader, content in batch:
        try:
            results.append((number, name, content if isinstance(content, str) else reader(content)))
        except Exception as error:  # each library has errors of its own for a damaged file
            results.append((number, name, str(error) or type(error).__name__))
    return results


def read_documents(
    files: list[File], *, use_processes: bool
) -> Iterator[tuple[File, str, Record | str]]:
    """Each document's file and id, and its record or why it cannot be read."""
    with contextlib.ExitStack() as stack:
        mapping: Callable[..., Iterator[list[tuple[int, str, Record | str]]]] = map
        seconds = sum(_seconds(READERS[file.kind], file.size) for file in files)
        if use_processes and seconds > _WORTH_PROCESSES:
            # The readers hold the GIL. Unlike the standard pools, loky needs no __main__ guard.
            from loky import ProcessPoolExecutor

            processes = stack.enter_context(ProcessPoolExecutor(threads.cores()))
            mapping = functools.partial(threads.in_order, processes.submit, width=threads.cores())
        for batch in mapping(_read, _batches(files)):
            yield from ((files[number], name, record) for number, name, record in batch)
