"""A file to read: on disk or in a zip archive, perhaps compressed, in any encoding."""

import bz2
import codecs
import contextlib
import functools
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np

from phrasemine.runtime import limits, notes
from phrasemine.runtime.checks import check_at_least
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.locations import is_url, real_name

UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".zst": zstd.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
READ_ERRORS = (
    OSError,
    EOFError,
    UnicodeError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    zipfile.BadZipFile,
)
NOT_TEXT = "has a byte that does not fit the encoding of the rest"
_BLOCK_BYTES = 4 << 20
_ASCII = bytes(range(128))
# chardet takes the curly quotes of English from Windows for letters of these.
_OUT_OF_USE = ("mac_latin2", "mac_iceland", "mac_turkish", "hp-roman8", "cp862", "cp737")


class TooLargeError(PhrasemineError):
    def __init__(self, subject: str, limit: int) -> None:
        super().__init__(f"{subject} is over the limit of {limit / 1e6:,.0f} MB.")

    def __reduce__(self) -> tuple[Any, ...]:
        return PhrasemineError, self.args


def encoding_of(content: bytes) -> str:
    import chardet

    # One stray byte rules UTF-8 out for chardet, so such bytes get no say where they are few.
    sound = content.decode(errors="ignore").encode()
    strays = len(content) - len(sound)
    if len(sound.translate(None, _ASCII)) >= max(2 * strays, 1):
        return "utf-8"
    found = chardet.detect(
        content, max_bytes=len(content) + 1, prefer_superset=True, exclude_encodings=_OUT_OF_USE
    )
    return codecs.lookup(found["encoding"] or "utf-8").name


def _not_text(error: UnicodeDecodeError, lines_before: int = 0) -> PhrasemineError:
    line = lines_before + error.object[: error.start].count(b"\n") + 1
    return PhrasemineError(f"line {line} {NOT_TEXT}.")


def decoded(content: bytes, encoding: str | None = None) -> str:
    try:
        return content.decode(encoding or encoding_of(content)).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise _not_text(error) from None


def opened_zip(source: Path | bytes, name: str) -> zipfile.ZipFile:
    """zipfile never gives more than an entry declares, so the declared sizes can be trusted."""
    if isinstance(source, bytes):
        archive = zipfile.ZipFile(io.BytesIO(source))
    else:
        archive = zipfile.ZipFile(source.open("rb") if is_url(source) else source)
    limit = limits.unpacked_bytes(
        len(source) if isinstance(source, bytes) else source.stat().st_size
    )
    if sum(entry.file_size for entry in archive.infolist()) > limit:
        raise TooLargeError(f"{name}, unpacked,", limit)
    if any(entry.flag_bits & 1 for entry in archive.infolist()):
        raise PhrasemineError(f"{name} is encrypted. Unpack it first.")
    return archive


@dataclass(frozen=True)
class ReadOptions:
    """What the user said of the files, in place of what would be detected."""

    kind: str | None = None
    header: int | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        check_at_least(0, header=self.header or 0)
        try:
            "".encode(self.encoding or "utf-8")  # this also refuses codecs such as hex
        except LookupError, UnicodeError:
            raise PhrasemineError(
                f"{self.encoding!r} is no text encoding. Name one such as utf-8 or cp1252."
            ) from None


@dataclass
class File:
    name: str  # for messages, and a document's id
    open: Callable[[], IO[bytes]]
    size: int
    folders: tuple[str, ...] = ()  # between the source and the file
    reading: ReadOptions = field(default_factory=ReadOptions)
    path: Path | None = None  # if it is a file of its own on a disk
    origin: str | None = None  # its full path or URL, whatever it was called by
    done: int = 0  # how much of `size` has been read

    @property
    def kind(self) -> str:
        """The suffix that tells its format: jsonl for reviews.jsonl.gz."""
        path = PurePosixPath(self.name.lower())
        plain = path.with_suffix("") if path.suffix in UNPACKERS else path
        return self.reading.kind or plain.suffix[1:]

    def blocks(self) -> Iterator[bytes]:
        """The content, unpacked."""
        unpack = UNPACKERS.get(PurePosixPath(self.name.lower()).suffix, contextlib.nullcontext)
        total = 0
        limit = limits.unpacked_bytes(self.size)
        with self.open() as file, unpack(file) as stream:
            while block := stream.read(_BLOCK_BYTES):
                if (total := total + len(block)) > limit:
                    raise TooLargeError(f"{self.name}, unpacked,", limit)
                self.done = file.tell()
                yield block

    def content(self, limit: int) -> bytes:
        content = bytearray()
        for block in self.blocks():
            content += block
            if len(content) > limit:
                raise TooLargeError(self.name, limit)
        return bytes(content)

    def utf8_blocks(self, *, strict: bool = False) -> Iterator[bytes]:
        """The text as UTF-8. Its encoding shows in the first block that is more than ASCII.

        Unless `strict`, what is UTF-8 already is left for the caller to check, row by row.
        """
        encoding = self.reading.encoding
        decoder = None
        lines = 0
        encoding = encoding and codecs.lookup(encoding).name
        for number, block in enumerate(chain(self.blocks(), [b""])):
            if encoding is None and not (block.isascii() and b"\0" not in block[:4]):
                encoding = encoding_of(block)
                if not encoding.startswith("utf"):
                    notes.inform(f"{self.name} is read as {encoding}. If not so, pass `encoding=`.")
            if number == 0 and encoding == "utf-8":
                block = block.removeprefix(codecs.BOM_UTF8)
            if encoding and (strict or encoding != "utf-8"):
                decoder = decoder or codecs.getincrementaldecoder(encoding)()
                try:
                    block = decoder.decode(block, final=not block).encode()
                except UnicodeDecodeError as error:
                    raise _not_text(error, lines) from None
            if decoder or encoding is None:
                lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            yield block

    def lines(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        """Blocks, cut again at the ends of lines."""
        rest = b""
        for block in blocks:
            end = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1
            if end:
                yield rest + memoryview(block)[:end]
            rest = block[end:] if end else rest + block
            if len(rest) > limits.DOCUMENT_BYTES:
                raise TooLargeError(f"A line of {self.name}", limits.DOCUMENT_BYTES)
        if rest:
            yield rest


def file_at(path: Path, folders: tuple[str, ...] = ()) -> File:
    """It can be opened from any working folder, and so by a worker."""
    whole = path.absolute()
    opener: Callable[[], Any] = functools.partial(whole.open, "rb")
    on_disk = None if is_url(path) else whole
    size = path.stat().st_size
    return File(path.as_posix(), opener, size, folders, path=on_disk, origin=real_name(path))
