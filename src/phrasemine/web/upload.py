"""A dropped file: the columns that it has, and its build into a temporary index."""

import asyncio
import re
import shutil
import threading
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from phrasemine.api.index import build
from phrasemine.read.collection import open_collection
from phrasemine.read.documents import Schema, sound_rows
from phrasemine.read.files import ReadOptions
from phrasemine.read.pieces import ORIGIN, ROW
from phrasemine.read.plain_columns import as_text
from phrasemine.read.sources import pieces_of
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.web import limits

_SAMPLE_BYTES = 1 << 20
_STAGES = {"Reading": (0, 0.4), "Counting": (0.4, 0.3), "Listing phrases": (0.7, 0.3)}


def too_large() -> str:
    return f"The file is over the limit of {limits.UPLOAD_BYTES:,} bytes. Use phrasemine index."


class Upload:
    def __init__(self, folder: Path) -> None:
        self._folder, self._is_busy = folder / "upload", False
        self._file: Path | None = None
        self.index: Path | None = None
        self.status: dict[str, Any] = {"stage": None, "done": 0, "error": None, "notes": []}

    def _claim(self) -> None:
        if self._is_busy:
            raise PhrasemineError("Another file is being read or indexed. Try again after it.")
        self._is_busy = True

    def _plain(self, error: Exception) -> str:
        return str(error).replace(f"{self._folder}/", "")

    async def receive(self, name: str, content: AsyncIterator[bytes]) -> dict[str, Any]:
        """Keep the file, if it is whole and can be read, and give its columns."""
        self._claim()
        try:
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir()
            path = self._folder / (re.sub(r"[^\w. -]", "_", name)[-60:].lstrip(". -") or "file")
            self._file, size = None, 0
            with path.open("wb") as file:
                async for chunk in content:
                    if (size := size + len(chunk)) > limits.UPLOAD_BYTES:
                        raise PhrasemineError(too_large())
                    file.write(chunk)
            columns = await asyncio.to_thread(self._columns, path)
            self._file = path
            return columns
        finally:
            self._is_busy = False
            if self._file is None:
                shutil.rmtree(self._folder, ignore_errors=True)

    def _columns(self, path: Path) -> dict[str, Any]:
        """Each one with an example, and those chosen as text: none where that is unclear."""
        try:
            with notes.withheld():
                piece = next(pieces_of(path, _SAMPLE_BYTES, ReadOptions()), None)
                if piece is None:
                    raise PhrasemineError("The file holds no documents.")
                table, broken = sound_rows(piece, True)
                table = table.drop(ORIGIN, ROW, strict=False)
                if table.is_empty():
                    raise PhrasemineError([*broken, "The file holds no documents."][0])
                try:
                    schema = open_collection(
                        Schema([], None, None, skip_errors=True), [piece]
                    ).schema
                except PhrasemineError:
                    schema = Schema([], None, None)
        except PhrasemineError as error:
            raise PhrasemineError(self._plain(error)) from None
        examples = {
            column.name: "".join(as_text(column).drop_nulls()[:1].str.head(200)) for column in table
        }
        return {"columns": examples, "text": schema.text, "id": schema.id}

    def start(self, text: list[str], date_order: str | None, *, paragraphs: bool) -> None:
        if (file := self._file) is None:
            raise PhrasemineError("Upload a file first.")
        self._claim()
        self.index, self.status = None, {"stage": "Starting", "done": 0, "error": None, "notes": []}

        def progress(stage: str, done: float | None) -> None:
            before, share = _STAGES.get(stage, (0, 0))
            self.status |= {
                "stage": stage,
                "done": max(self.status["done"], before + share * (done or 0)),
            }

        def work() -> None:
            try:
                shutil.rmtree(indexes := self._folder.with_name("index"), ignore_errors=True)
                with notes.kept() as said:
                    index = build(
                        file,
                        indexes / file.name,
                        text=text or None,
                        date_order=date_order,
                        split="paragraph" if paragraphs else None,
                        progress=progress,
                        force=True,
                    )
                self.index = index.path
                self.status |= {"stage": "Ready", "done": 1, "notes": said}
            except Exception as error:  # or the page would wait forever
                self.status |= {"stage": None, "error": self._plain(error)}
            finally:
                self._is_busy = False

        threading.Thread(target=work, daemon=True).start()
