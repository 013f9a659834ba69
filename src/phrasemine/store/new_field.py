"""Saving results as a field. Only the pack of fields is written again."""

import re
from pathlib import Path

import polars as pl

from phrasemine import notes
from phrasemine.errors import PhrasemineError
from phrasemine.field_names import find
from phrasemine.store.fields import field_bytes, type_of
from phrasemine.store.folder import writing
from phrasemine.store.pack import write_pack
from phrasemine.store.snapshot import Snapshot


def check_name(snapshot: Snapshot, name: str, *, force: bool) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"[^\W\d]\w{0,99}", name):
        raise PhrasemineError(f"Name the field with letters, digits and _, not {name!r}.")
    if find(name, ["id", *snapshot.text_fields]):
        raise PhrasemineError(f"The field {name} cannot be replaced. Choose another name.")
    if find(name, snapshot.fields) and not force:
        raise PhrasemineError(f"There is a field {name} already. Pass --force to replace it.")


def with_field(folder: Path, name: str, values: pl.DataFrame, *, force: bool) -> Snapshot:
    """`values` has ids and one other column. Documents that it lacks get no value."""
    with writing(folder, force=True) as writer:
        snapshot = Snapshot(folder)  # another writer may have committed meanwhile
        check_name(snapshot, name, force=force)
        name = find(name, snapshot.fields) or name
        column = (
            snapshot.ids.to_frame().join(values, "id", "left", maintain_order="left").to_series(1)
        )
        arrays = {own: snapshot.packs["fields"][own] for own in snapshot.fields} | {
            name: field_bytes(column)
        }
        for pack in (
            snapshot.packs | {"fields": write_pack(writer.path("fields"), arrays)}
        ).values():
            writer.keep(pack)
        kinds = dict(snapshot.manifest["fields"]) | {name: type_of(column)}
        writer.commit(snapshot.manifest | {"fields": list(kinds.items())})
        notes.inform(f"Saved as the field {name}.")
        return Snapshot(folder)
