"""Whether every byte of an index is as it was written."""

from pathlib import Path

from phrasemine.runtime.errors import PhrasemineError
from phrasemine.store.folder import read_manifest
from phrasemine.store.pack import Pack


def check(folder: Path) -> dict[str, int]:
    """The files and bytes that were verified. The error names every damaged file."""
    entries = read_manifest(folder)["packs"].values()
    faults = []
    for entry in entries:
        try:
            Pack(folder / entry["file"], entry).verify()
        except PhrasemineError as error:
            faults.append(str(error))
    if faults:
        raise PhrasemineError("\n".join(faults))
    return {"files": len(entries) + 1, "bytes": sum(entry["size"] for entry in entries)}
