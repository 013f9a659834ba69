"""Saving results as a field. Only the pack of fields is written again."""

import re

import polars as pl

from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.store.field_names import find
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
        raise PhrasemineError(f"There is a field {name} already. Pass `force=True` to replace it.")


def with_field(judged: Snapshot, name: str, values: pl.DataFrame, *, force: bool) -> Snapshot:
    """`values` has ids of `judged`, and one other column. Other documents get no value."""
    folder = judged.folder
    with writing(folder, force=True) as writer:
        snapshot = Snapshot(folder)  # another writer may have committed meanwhile
        judged.check_unchanged(values["id"], snapshot)
        check_name(snapshot, name, force=force)
        name = find(name, snapshot.fields) or name
        joined = snapshot.ids.to_frame().join(values, "id", "left", maintain_order="left")
        column = joined.to_series(1)
        packs = dict(snapshot.packs)
        arrays = {own: packs["fields"][own] for own in snapshot.fields}
        packs["fields"] = write_pack(writer.path("fields"), arrays | {name: field_bytes(column)})
        if name in packs.get("written", ()):
            texts = packs.pop("written")
            others = {own: texts[own] for own in snapshot.fields if own in texts and own != name}
            packs |= {"written": write_pack(writer.path("written"), others)} if others else {}
        for pack in packs.values():
            writer.keep(pack)
        kinds = dict(snapshot.manifest["fields"]) | {name: type_of(column)}
        writer.commit(snapshot.manifest | {"fields": list(kinds.items())})
        notes.inform(f"Saved as the field {name}.")
        return Snapshot(folder)
