"""The file of a learned model: a NumPy .npz archive of plain arrays, and a JSON header in one."""

import functools
import json
import os
import secrets
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xxhash

from phrasemine import limits
from phrasemine.errors import PhrasemineError
from phrasemine.kernels import Array
from phrasemine.locations import check_folder_of

FORMAT, VERSION = "phrasemine model", 1
SHIPPED = Path(__file__).with_name("shipped")


class Stored(NamedTuple):
    kind: str
    about: dict[str, Any]
    arrays: Mapping[str, Array]


def packed(strings: Iterable[str]) -> Array:
    """Strings without line feeds, as an array."""
    return np.frombuffer("".join(f"{one}\n" for one in strings).encode(), np.uint8)


def unpacked(array: Array) -> list[str]:
    return array.tobytes().decode().split("\n")[:-1]


def _checksum(model: Stored) -> str:
    digest = xxhash.xxh3_64(json.dumps([model.kind, model.about], sort_keys=True).encode())
    for name, array in sorted(model.arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode() + array.tobytes())
    return digest.hexdigest()


def check_replaceable(path: str | os.PathLike[str]) -> None:
    """Before the work of training: a model may replace a model, and no other file."""
    path = Path(path)
    check_folder_of(path)
    if path.exists():
        try:
            load(path, None)
        except PhrasemineError:
            raise PhrasemineError(f"{path} is not a model, so it is left alone.") from None


def save(path: str | os.PathLike[str], model: Stored) -> None:
    check_replaceable(path)
    header = {"format": FORMAT, "version": VERSION, "kind": model.kind, "about": model.about}
    content = np.frombuffer(json.dumps(header | {"xxh3": _checksum(model)}).encode(), np.uint8)
    pending = Path(f"{os.fspath(path)}.{secrets.token_hex(4)}.pending")
    try:
        with pending.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, header=content, **model.arrays)
            os.fsync(file.fileno())
        pending.replace(path)
    finally:
        pending.unlink(missing_ok=True)


def load(path: str | os.PathLike[str], kind: str | None) -> Stored:
    if not os.path.isfile(path):
        raise PhrasemineError(f"There is no model file {path}.")
    try:
        with open(path, "rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            if sum(one.file_size for one in zipfile.ZipFile(file).infolist()) > limits.MODEL_BYTES:
                raise PhrasemineError(f"{path} is over the limit of {limits.MODEL_BYTES:,} bytes.")
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").tobytes())
        if header["format"] == FORMAT and header["version"] > VERSION:
            raise PhrasemineError(f"{path} is a model of a later release. Upgrade phrasemine.")
        model = Stored(header["kind"], header["about"], arrays)
        if _checksum(model) != header["xxh3"]:
            raise ValueError
    except (
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
    ):
        raise PhrasemineError(f"{path} is not a phrasemine model, or is damaged.") from None
    if kind not in (None, model.kind):
        raise PhrasemineError(f"{path} is a model for {model.kind}, not for {kind}.")
    return model


@functools.cache
def shipped(name: str) -> Stored:
    return load(SHIPPED / f"{name}.npz", None)
