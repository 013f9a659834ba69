"""Files that hold one document: text, HTML, PDF and docx. Each gives a record with its `text`."""

import io
import re
import warnings
from typing import Any

from phrasemine.read.files import decoded, opened_zip

_META = ("description", "keywords", "author")
_DATE_META = 'meta[property="article:published_time"], meta[name="date" i]'


def read_text(content: bytes) -> dict[str, Any]:
    return {"text": decoded(content)}


def read_html(content: bytes) -> dict[str, Any]:
    """The article, without menus; its title, meta, address, headings and links."""
    with warnings.catch_warnings(action="ignore"):  # urllib3 warns of proxies that we never use
        import trafilatura
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(decoded(content))

    def meta(selector: str, attribute: str = "content") -> str | None:
        found = page.css_first(selector)
        return (found.attributes.get(attribute) or "").strip() or None if found else None

    title = page.css_first("title")
    record: dict[str, Any] = {"title": " ".join(title.text().split()) if title else None}
    record |= {name: meta(f'meta[name="{name}" i]') for name in _META} | {"date": meta(_DATE_META)}
    if record["keywords"]:
        record["keywords"] = [word for word in re.split(r"\s*[,;]\s*", record["keywords"]) if word]
    links = (link.attributes.get("href") or "" for link in page.css("a[href]"))
    record["links"] = list(dict.fromkeys(link for link in links if link[:1] not in ("", "#")))
    record["url"] = meta('meta[property="og:url"]') or meta('link[rel="canonical"]', "href")
    # On a short page trafilatura gives up and takes all text, so menus go first.
    page.strip_tags(["nav", "footer", "aside", "script", "style", "noscript"])
    article = trafilatura.extract(page.html, fast=True, include_comments=False) or ""
    for name, selector in (("headings", "h1, h2, h3"), ("link_texts", "p a[href]")):
        texts = (" ".join(node.text().split()) for node in page.css(selector))
        record[name] = list(dict.fromkeys(text for text in texts if text and text in article))
    return record | {"text": article.replace("\n", "\n\n")}  # each of its lines is a paragraph


def read_pdf(content: bytes) -> dict[str, Any]:
    import pypdfium2

    with pypdfium2.PdfDocument(content) as document:
        pages = [page.get_textpage().get_text_range() for page in document]
        title = document.get_metadata_value("Title") or None
    # PDFium puts a mark where a hyphen broke a word at the end of a line.
    text = re.sub("[\x02\ufffe]", "", "\n".join(pages))
    return {"text": text.replace("\r\n", "\n"), "title": title}


def read_docx(content: bytes) -> dict[str, Any]:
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
