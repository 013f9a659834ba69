"""Files that hold one document: text, HTML, PDF and docx. Each gives a record with its `text`."""

import contextlib
import io
import re
import threading
from typing import Any

from phrasemine.read.files import decoded, opened_zip
from phrasemine.read.formats.html import page_record

_PDFIUM = threading.Lock()  # it must never be entered by two threads, even for two documents


def read_text(content: bytes, encoding: str | None) -> dict[str, Any]:
    return {"text": decoded(content, encoding)}


def read_html(content: bytes, encoding: str | None) -> dict[str, Any]:
    return page_record(decoded(content, encoding))


def _page_text(page: Any) -> str:
    """The page is closed here, or another thread's garbage collection might do that."""
    with contextlib.closing(page), contextlib.closing(page.get_textpage()) as text:
        return text.get_text_range()


def read_pdf(content: bytes, encoding: str | None) -> dict[str, Any]:
    import pypdfium2

    with _PDFIUM, pypdfium2.PdfDocument(content) as document:
        pages = [_page_text(page) for page in document]
        title = document.get_metadata_value("Title") or None
    # PDFium puts a mark where a hyphen broke a word at the end of a line.
    text = re.sub("[\x02\ufffe]", "", "\n".join(pages))
    return {"text": text.replace("\r\n", "\n"), "title": title}


def read_docx(content: bytes, encoding: str | None) -> dict[str, Any]:
    from docx2python import docx2python
    from docx2python.iterators import iter_paragraphs

    opened_zip(content, "It").close()
    with docx2python(io.BytesIO(content), duplicate_merged_cells=False) as document:
        parts = (document.body, document.footnotes, document.endnotes)
        text = "\n\n".join(filter(None, (line for part in parts for line in iter_paragraphs(part))))
    # docx2python marks pictures and notes with dashes, and writes links as tags.
    return {
        "text": re.sub(
            r"----(?:media/|Image alt text----|(?:foot|end)note).*?(?:----|<)", " ", text
        )
    }
