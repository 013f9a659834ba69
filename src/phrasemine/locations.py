"""Where files are: on this machine's disks, or at an fsspec URL such as s3://bucket/folder."""

import os
import re
from pathlib import Path
from typing import Any, cast

from phrasemine.errors import PhrasemineError

_URL = re.compile(r"[a-z][a-z0-9+]+://")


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


def read_range(path: Path, start: int, end: int) -> bytes:
    if is_url(path) and end > start:
        url = cast(Any, path)
        return url.fs.cat_file(url.path, start=start, end=end)
    if is_url(path):  # an empty range would ask for the whole file
        return b""
    with path.open("rb") as file:
        file.seek(start)
        return file.read(end - start)


def check_folder_of(path: Path) -> None:
    """For a file that is to be written, before the work."""
    if not path.parent.is_dir():
        raise PhrasemineError(f"There is no folder {path.parent}.")
