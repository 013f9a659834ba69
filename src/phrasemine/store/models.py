"""The file of a learned model: a NumPy .npz archive of plain arrays, and a JSON header in one."""

import functools
import json
import os
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xxhash

from phrasemine.runtime import limits
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.store.output import checked_output, replacing

FORMAT = "phrasemine model"
VERSION = 2
SHIPPED = Path(__file__).parents[1] / "shipped"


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


def _from_format_1(model: Stored) -> Stored:
    """Its classifiers went by words alone. The other kinds have not changed."""
    if model.kind != "classes":
        return model
    return model._replace(about=model.about | {"meaning": None})


def check_replaceable(path: str | os.PathLike[str]) -> Path:
    """Before the work of training: a model may replace a model, and no other file."""
    file = checked_output(path)
    if file.exists():
        try:
            load(file, None)
        except PhrasemineError:
            raise PhrasemineError(f"{path} is not a model, so it is left alone.") from None
    return file


def save(path: str | os.PathLike[str], model: Stored) -> None:
    header = {"format": FORMAT, "version": VERSION, "kind": model.kind, "about": model.about}
    content = np.frombuffer(json.dumps(header | {"xxh3": _checksum(model)}).encode(), np.uint8)
    with replacing(check_replaceable(path)) as pending, pending.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, header=content, **model.arrays)


def load(path: str | os.PathLike[str], kind: str | None) -> Stored:
    path = os.path.expanduser(path)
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
        if header["version"] == 1:
            model = _from_format_1(model)
    except PhrasemineError, PermissionError:
        raise
    except Exception:  # zipfile, its decompressors and NumPy's parser each have their own
        raise PhrasemineError(f"{path} is not a phrasemine model, or is damaged.") from None
    if kind not in (None, model.kind):
        raise PhrasemineError(f"{path} is a model for {model.kind}, not for {kind}.")
    return model


@functools.cache
def shipped(name: str) -> Stored:
    return load(SHIPPED / f"{name}.npz", None)
