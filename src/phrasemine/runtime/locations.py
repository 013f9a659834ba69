"""Where files are: on this machine's disks, or at an fsspec URL such as s3://bucket/folder."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, cast

from phrasemine.runtime.errors import PhrasemineError

_URL = re.compile(r"[a-z][a-z0-9+]+://")
_STORAGE_LIBRARIES = ("botocore", "aiobotocore", "aiohttp", "gcsfs", "google", "azure")


def missing_cluster_extra(need: str) -> PhrasemineError:
    return PhrasemineError(
        f'{need} needs the extra "cluster". In a clone, run: pip install ".[cluster]"'
    )


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike) or hasattr(value, "storage_options")


def is_url(path: Path) -> bool:
    return hasattr(path, "fs")


def location(name: Any) -> Path:
    """A URL gives a UPath, which has the methods of a Path."""
    if not is_path(name) or "\0" in str(name):
        raise PhrasemineError(f"{name!r:.200} is not a path.")
    text = os.fspath(name) if isinstance(name, os.PathLike) else str(name)
    if not _URL.match(text) or text.startswith("file://"):
        return Path(text.removeprefix("file://")).expanduser()
    try:
        from upath import UPath
    except ImportError:
        raise missing_cluster_extra("A URL") from None
    try:
        # Other machines write there too, so no listing may be remembered.
        path = UPath(name, use_listings_cache=False)
        _ = path.fs
    except (ImportError, ValueError) as error:
        raise PhrasemineError(f"{text} cannot be opened: {error}") from None
    return cast(Path, path)


def name_of(source: object) -> str:
    """For a message."""
    return str(source) if is_path(source) else "the table"


def real_name(path: Path) -> str:
    """The same for every way to write a path."""
    return path.as_posix() if is_url(path) else path.resolve().as_posix()


def read_range(path: Path, start: int, end: int) -> bytes:
    if is_url(path) and end > start:
        url = cast(Any, path)
        return url.fs.cat_file(url.path, start=start, end=end)
    if is_url(path):  # an empty range would ask for the whole file
        return b""
    with path.open("rb") as file:
        file.seek(start)
        return file.read(end - start)


@contextlib.contextmanager
def storage_errors(paths: Iterable[object]) -> Iterator[None]:
    """Tell a failure of remote storage in a sentence that names the URLs among some paths."""
    try:
        yield
    except Exception as error:
        urls = [str(path) for path in paths if is_path(path) and _URL.match(str(path))]
        library = type(error).__module__.partition(".")[0]
        if not urls or not (isinstance(error, OSError) or library in _STORAGE_LIBRARIES):
            raise
        raise PhrasemineError(f"{' or '.join(urls[:3])} cannot be used: {error}") from None
