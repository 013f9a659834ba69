"""Files that may be compressed, told by the last part of their name."""

import bz2
import gzip
import lzma
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_OPENERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".zst": zstd.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError)


def format_suffix(path: Path) -> str:
    """The suffix that tells a file's format: .jsonl for reviews.jsonl.gz."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in _OPENERS else suffix


def unpacked(path: Path, file: IO[bytes]) -> IO[bytes]:
    opener = _OPENERS.get(path.suffix.lower())
    return opener(file) if opener else file
