"""Stage 1: any source to pages, whose title, meta, headings, links and address are kept apart."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from phrasemine.lang.languages import ENGLISH, detect
from phrasemine.read.collection import identified, open_collection
from phrasemine.read.documents import Schema
from phrasemine.read.files import ReadOptions
from phrasemine.read.formats.html import is_page, page_record
from phrasemine.read.sources import pieces_of
from phrasemine.runtime import limits
from phrasemine.runtime.checks import python_value
from phrasemine.runtime.errors import PhrasemineError, about
from phrasemine.store.field_names import find, named
from phrasemine.text.terms import terms_of_text

# Keywords come from the first two. The others only mark them.
PARTS = ("title", "text", "keywords", "description", "headings", "link_texts", "url")
_PIECE_BYTES = 4 << 20
_TITLE_PARTS = re.compile(
    " [-|\u2013\u2014\u00b7\u00bb] | :: |^(?i:breaking(?: news)?|exclusive|watch):?"
)
_ENGLISH_WORDS = re.compile(" (?:the|and|that|with|this|from|which|are|of) ")
_OPENINGS = """by, written by, posted, published, updated, photos?, images?, credit, source,
    copyright, related, tags?, read (?:more|next|also), see also, also read, more from, share,
    follow, subscribe, sign up, click, advertisement, sponsored, continue reading, contact, email,
    breaking news"""
_GIVEAWAYS = """all rights reserved, getty images, our newsletter, \u00a9, contributed to this,
    reporting by, editing by, follow .{0,30} on twitter"""
_FURNITURE = re.compile(
    r"^[^\w\n]*(?:({})\b|.{{0,200}}(?:{})).{{0,140}}$".format(
        *(re.sub(r",\s+", "|", words) for words in (_OPENINGS, _GIVEAWAYS))
    ),
    re.IGNORECASE | re.MULTILINE,
)


class Page(NamedTuple):
    id: str
    parts: list[str]
    given: tuple[str, ...] = ()  # its keywords, to learn from
    fields: tuple[tuple[int, str], ...] = ()  # where each field starts in the text, and its name

    @property
    def language(self) -> str:
        opening = f"{self.parts[0]} {self.parts[1][:2000]}"
        if 150 * len(_ENGLISH_WORDS.findall(opening)) > len(opening):
            return ENGLISH
        terms = terms_of_text(opening)
        return detect(Counter(terms), len(terms))


def _blanked(found: re.Match[str]) -> str:
    """Spaces, so that offsets hold. A whole sentence that only starts alike is prose."""
    is_prose = found[1] and len(found[0]) > 60 and found[0].endswith(".")
    return found[0] if is_prose else " " * len(found[0])


def _without_furniture(parts: dict[str, str]) -> dict[str, str]:
    """A web page, less its site's name, its bylines and its calls to read more."""
    main = max(_TITLE_PARTS.split(parts["title"]), key=len)
    title = " " * parts["title"].find(main) + main
    return parts | {"title": title, "text": _FURNITURE.sub(_blanked, parts["text"])}


def _parts_of(record: dict[str, Any]) -> dict[str, str]:
    values = {name: record.get(name) or "" for name in PARTS}
    return {
        name: ", ".join(filter(None, value)) if isinstance(value, list) else str(value)
        for name, value in values.items()
    }


def page_of(
    page_id: str, record: dict[str, Any], given: Iterable[str] = (), body: Sequence[str] = ("text",)
) -> Page:
    """The fields of `body` are joined as its text."""
    others = {name: value for name, value in record.items() if name not in body}
    parts = _parts_of(others | {"text": "\n\n".join(record[name] for name in body)})
    starts = itertools.accumulate((len(record[name]) + 2 for name in body), initial=0)
    fields = tuple(zip(starts, body, strict=False))
    if is_page(parts["text"]):
        with about(f"The document {page_id}"):
            read = _parts_of(page_record(parts["text"].encode(errors="replace").decode()))
        fields = ((0, "article"),)
        parts = _without_furniture(
            read | {name: own for name, own in parts.items() if own and name != "text"}
        )
    elif record.get("links") is not None:
        parts = _without_furniture(parts)
    if len(parts["text"]) > limits.KEYWORD_CHARACTERS:
        raise PhrasemineError(
            f"The document {page_id} is over the limit of {limits.KEYWORD_CHARACTERS:,} characters "
            "for keywords."
        )
    parts["url"] = re.sub(r"^\w+://[^/]*|[\W_]+", " ", parts["url"])
    return Page(page_id, list(parts.values()), tuple(given), fields)


def text_pages(texts: Iterable[str]) -> Iterator[Page]:
    for number, text in enumerate(
        map(python_value, [texts] if isinstance(texts, str) else texts), 1
    ):
        if not isinstance(text, str | None):
            raise PhrasemineError(f"Each of the texts must be a string, not {type(text).__name__}.")
        yield page_of(f"doc-{number}", {"text": text or ""})


def _listed(cell: Any) -> list[str]:
    """A list; or text with semicolons, or else commas, between keywords."""
    if not isinstance(cell, list):
        text = "" if cell is None else str(cell)
        cell = re.split("[;|\n]" if re.search("[;|\n]", text) else ",", text)
    return [keyword for one in cell if one and (keyword := one.strip(" \t\r[]\"'"))]


def pages_of(
    source: Any, asked: Schema, reading: ReadOptions, labels: str | None = None
) -> Iterator[Page]:
    """`labels` is the field of keywords to learn from, which then is no part of the page."""
    collection = open_collection(asked, pieces_of(source, _PIECE_BYTES, reading))
    mined = collection.schema.text
    seen = set[str]()
    for texts, table in identified(collection):
        table = table.with_columns(
            texts.gather_every(len(mined), n).alias(name) for n, name in enumerate(mined)
        )
        field = labels and named(labels, table.columns)
        columns = {
            name: found
            for name in (*PARTS, "links")
            if (found := find(name, table.columns)) and found != field
        }
        body = [
            name
            for name in mined
            if name not in (field, *(columns.get(part) for part in PARTS if part != "text"))
        ]
        body = body or [name for name in mined if name != field][-1:]
        if not body:
            raise PhrasemineError("Name the field of the text with `text=`.")
        marks = {
            name: found for name, found in columns.items() if found not in body and name != "text"
        }
        cells = table[field].to_list() if field else [None] * len(table)
        for record, cell in zip(
            table.select("id", *body, **marks).iter_rows(named=True), cells, strict=True
        ):
            if (page_id := record["id"]) in seen:
                raise PhrasemineError(
                    f"The id {page_id!r} is repeated. Name another field with `id=`."
                )
            seen.add(page_id)
            yield page_of(page_id, record, _listed(cell), body)
