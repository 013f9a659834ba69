"""Stage 1: any source to pages, whose title, meta, headings, links and address are kept apart."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import polars as pl

from phrasemine import limits
from phrasemine.errors import PhrasemineError
from phrasemine.field_names import find, named
from phrasemine.read.collection import open_collection
from phrasemine.read.documents import Layout, documents_of
from phrasemine.read.files import Reading, TooLargeError
from phrasemine.read.formats.pages import read_html
from phrasemine.read.sources import pieces_of
from phrasemine.text.languages import ENGLISH, detect
from phrasemine.text.terms import terms_of_text

# Keywords come from the first two. The others only mark them.
PARTS = ("title", "text", "keywords", "description", "headings", "link_texts", "url")
_PIECE_BYTES = 4 << 20
_IS_PAGE = re.compile(r"\W*(<\?xml|<!--|<!doctype html|<html|<head|<body)", re.IGNORECASE)
_TITLE_PARTS = re.compile(" [-|\u2013\u2014\u00b7\u00bb] | :: ")
_ENGLISH_WORDS = re.compile(" (?:the|and|that|with|this|from|which|are|of) ")
_OPENINGS = """by, written by, posted, published, updated, photos?, images?, credit, source,
    copyright, related, tags?, read (?:more|next|also), see also, also read, more from, share,
    follow, subscribe, sign up, click, advertisement, sponsored, continue reading, contact, email"""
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


def _from_html(source: str) -> dict[str, Any]:
    return without_furniture(read_html(source.encode(errors="replace")))


def without_furniture(record: dict[str, Any]) -> dict[str, Any]:
    """A web page, less its site's name, its bylines and its calls to read more."""
    title = record.get("title") or ""
    main = max(_TITLE_PARTS.split(title), key=len)
    return record | {
        "title": " " * title.find(main) + main,
        "text": _FURNITURE.sub(_blanked, record["text"]),
    }


def page_of(page_id: str, record: dict[str, Any], given: Iterable[str] = ()) -> Page:
    if _IS_PAGE.match(record["text"]):
        record = _from_html(record["text"]) | {
            name: record[name] for name in ("url",) if record.get(name)
        }
    elif record.get("links") is not None:
        record = without_furniture(record)
    if len(record["text"]) > limits.KEYWORD_CHARACTERS:
        raise TooLargeError(f"The document {page_id}", limits.KEYWORD_CHARACTERS)
    values = (record.get(name) or "" for name in PARTS)
    parts = [
        ", ".join(filter(None, value)) if isinstance(value, list) else str(value)
        for value in values
    ]
    parts[-1] = re.sub(r"^\w+://[^/]*|[\W_]+", " ", parts[-1])
    return Page(page_id, parts, tuple(given))


def text_pages(texts: Iterable[str]) -> Iterator[Page]:
    for number, text in enumerate([texts] if isinstance(texts, str) else texts, 1):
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
    source: Any, asked: Layout, reading: Reading, labels: str | None = None
) -> Iterator[Page]:
    """`labels` is the field of keywords to learn from, which then is no part of the page."""
    collection = open_collection(asked, pieces_of(source, _PIECE_BYTES, reading))
    mined, number = collection.layout.text, 0
    for piece in collection.pieces:
        texts, table, _ = documents_of([piece], collection.layout)
        table = table.with_columns(
            texts.gather_every(len(mined), n).alias(name) for n, name in enumerate(mined)
        )
        if table.is_empty():
            continue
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
            raise PhrasemineError("Name the field of the text with --text.")
        records = table.select(
            **{
                name: found
                for name, found in columns.items()
                if found not in body and name != "text"
            },
            text=pl.concat_str(body, separator="\n\n"),
        )
        for page_id, record, cell in zip(
            table["id"],
            records.iter_rows(named=True),
            table[field].to_list() if field else [None] * len(table),
            strict=True,
        ):
            number += 1
            yield page_of(page_id or f"doc-{number}", record, _listed(cell))
