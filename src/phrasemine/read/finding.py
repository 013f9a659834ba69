"""The files that paths, folders, globs, zip archives and standard input stand for."""

import contextlib
import functools
import glob
import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

from phrasemine.read.files import File, ReadOptions, file_at, opened_zip
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.locations import is_url, location, real_name
from phrasemine.store.folder import is_index

_COMPRESSED = {b"\x1f\x8b": ".gz", b"\x28\xb5\x2f\xfd": ".zst", b"BZh9": ".bz2", b"\xfd7zXZ": ".xz"}
_OPENINGS = {b"{": "json", b"[": "json", b"PAR1": "parquet", b"From ": "mbox", b"%PDF": "pdf"}
_OPENINGS |= {b"PK\3\4": "xlsx", b"<": "html"}


def _is_hidden(name: str) -> bool:
    """Also what archivers and office programs leave beside documents."""
    return name.startswith((".", "~$", "__MACOSX")) and name != ".."


class _Archive:
    """A zip file that each process opens once."""

    def __init__(self, path: Path, name: str) -> None:
        self._path, self._name = path, name

    def __reduce__(self) -> tuple[Any, ...]:
        return _Archive, (self._path, self._name)

    @functools.cached_property
    def opened(self) -> zipfile.ZipFile:
        return opened_zip(self._path, self._name)

    def open(self, entry: zipfile.ZipInfo) -> IO[bytes]:
        return self.opened.open(entry)


def _members(path: Path, folders: tuple[str, ...]) -> Iterator[File]:
    archive = _Archive(path.absolute(), str(path))
    real = real_name(path)
    entries = sorted(archive.opened.infolist(), key=lambda entry: entry.filename)
    members = [(e, PurePosixPath(e.filename).parts) for e in entries if not e.is_dir()]
    members = [(entry, parts) for entry, parts in members if not any(map(_is_hidden, parts))]
    # A zipped folder has one folder at its top, which says nothing.
    top = int(len({parts[0] for _, parts in members}) == 1)
    for entry, parts in members:
        name = f"{path.as_posix()}/{entry.filename}"
        opener = functools.partial(archive.open, entry)
        origin = f"{real}/{entry.filename}"
        yield File(name, opener, entry.file_size, folders + parts[top:-1], origin=origin)


def _under(path: Path, folders: tuple[str, ...]) -> Iterator[File]:
    if path.is_dir():
        holds_index = is_index(path)
        for entry in sorted(path.iterdir()):
            is_ours = holds_index and entry.suffix in (".pack", ".json", ".lock")
            loops = entry.is_symlink() and path.resolve().is_relative_to(os.path.realpath(entry))
            if not (_is_hidden(entry.name) or is_ours or loops):
                yield from _under(entry, (*folders, entry.name) if entry.is_dir() else folders)
    elif path.is_symlink() and not path.exists():
        notes.warn(f"Left out {path}, a link that leads nowhere.")
    elif path.suffix.lower() == ".zip":
        yield from _members(path, folders)
    else:
        yield file_at(path, folders)


def _standard_input(stack: contextlib.ExitStack) -> File:
    """Kept in a temporary file, and told by its first bytes; anything else is taken for CSV."""
    path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "input")
    with path.open("w+b") as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
        copy.seek(0)
        opening = copy.read(8)
    file = file_at(path)
    file.origin = None
    file.name = "stdin" + next(
        (end for mark, end in _COMPRESSED.items() if opening.startswith(mark)), ""
    )
    opening = (
        next(file.blocks(), b"")[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \r\n")
    )
    kinds = (kind for mark, kind in _OPENINGS.items() if opening.startswith(mark))
    file.reading = ReadOptions(next(kinds, "csv"))
    return file


def files_of(source: Any, stack: contextlib.ExitStack) -> list[File]:
    """`stack` keeps the copy of standard input."""
    path = location(source)
    if (name := str(path)) == "-":
        return [_standard_input(stack)]
    if source != "" and (path.exists() if is_url(path) else os.path.exists(name)):
        return list(_under(path, ()))
    fixed = next((at for at, part in enumerate(path.parts) if glob.escape(part) != part), 0)
    if fixed and is_url(path):
        above = path.parents[len(path.parts) - fixed - 1]
        matches = sorted(above.glob("/".join(path.parts[fixed:])))
    else:
        found = glob.glob(name, recursive=True) if source else []
        matches = [Path(match) for match in sorted(found)]
    if not matches:
        hint = " Bare strings go in as texts=[...]." if " " in name and "/" not in name else ""
        raise PhrasemineError(f"There is no file or folder {str(source)[:200]!r}.{hint}")
    return [
        file
        for match in matches
        for file in _under(match, match.parts[fixed:] if match.is_dir() else match.parts[fixed:-1])
    ]
