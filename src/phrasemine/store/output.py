"""The one way to write a result to a file: whole or not at all, and never over users' data."""

import contextlib
import glob
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.locations import is_path, is_url, location
from phrasemine.store.folder import is_index, sync
from phrasemine.store.snapshot import Snapshot


def _may_be(file: Path, origin: str) -> bool:
    """For a source of the file's name. One that is gone may have been moved here."""
    if os.path.exists(origin):
        return file.samefile(origin)
    return "://" not in origin


def _is_source_of(snapshot: Snapshot, file: Path) -> bool:
    """An archive or a mailbox is named at the start of its documents' origins."""
    sheets = pl.Series(snapshot.manifest["field_sources"], dtype=pl.String)
    origins = pl.concat([snapshot.origins["file"].drop_nulls().unique(), sheets])
    pattern = rf"(?i)^(.*/{pl.escape_regex(file.name)})(?:$|[/#])"
    alike = origins.str.extract(pattern).drop_nulls().unique()
    return any(_may_be(file, origin) for origin in alike)


def _is_among(file: Path, paths: Iterable[object]) -> bool:
    """Whether it is one of some files, or lies in one of some folders. They may be globs."""
    names = [os.path.expanduser(str(path)) for path in paths if is_path(path)]
    matches = (match for name in names for match in (name, *glob.glob(name, recursive=True)))
    existing = (match for match in matches if os.path.exists(match))
    return any(place.samefile(match) for match in existing for place in (file, *file.parents))


def checked_output(
    path: object, *, indexes: Iterable[Snapshot] = (), read: Iterable[object] = ()
) -> Path:
    """The file to write, unless the work uses it: as a source of its indexes, or by reading it."""
    if not is_path(path) or is_url(given := location(path)):
        raise PhrasemineError(f"A result is written to a file on this machine, not to {path!r}.")
    if given.exists() and not given.is_file() and not given.is_dir():  # a device or a pipe
        return given
    file = given.resolve()
    if not file.parent.is_dir():
        raise PhrasemineError(f"There is no folder {given.parent}.")
    if file.is_dir():
        raise PhrasemineError(f"{given} is a folder. Name a file.")
    for folder in filter(is_index, file.parents):
        raise PhrasemineError(f"{given} is inside the index {folder}. Write it elsewhere.")
    if not file.exists():
        return file
    if _is_among(file, read):
        raise PhrasemineError(f"{given} is read by this command, so it is left alone.")
    for snapshot in indexes:
        if _is_source_of(snapshot, file):
            raise PhrasemineError(f"{given} is a source of the index, so it is left alone.")
        if file.stat().st_mtime <= (snapshot.manifest["unknown_sources_before"] or 0):
            raise PhrasemineError(
                f"{given} is older than the index, which does not record what it was built from, "
                "so it is left alone. Delete it first, or choose another name."
            )
    return file


@contextlib.contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A path to write, which then becomes the file that `checked_output` gave."""
    if file.exists() and not file.is_file():
        yield file
        return
    pending = file.with_name(f".phrasemine-{secrets.token_hex(4)}.pending")
    try:
        pending.touch(exist_ok=False)
        if file.exists():
            shutil.copymode(file, pending)  # first, so that a private file's text stays private
        yield pending
        sync(pending)
        pending.replace(file)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(file)) from None
    finally:
        pending.unlink(missing_ok=True)


def write_text(file: Path, text: str) -> None:
    with replacing(file) as pending:
        pending.write_text(text, encoding="utf-8", newline="")
