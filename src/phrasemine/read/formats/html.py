"""HTML: a web page's article, and the text that any page or mail shows."""

import re
import warnings
from collections import Counter
from html import escape
from typing import TYPE_CHECKING, Any

from phrasemine.read.files import TooLargeError
from phrasemine.runtime import limits
from phrasemine.runtime.errors import PhrasemineError

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_META = ("description", "keywords", "author")
_DATE_META = 'meta[property="article:published_time"], meta[name="date" i]'
_BLOCKS = "p, div, tr, td, li, h1, h2, h3, h4, h5, h6, blockquote, section, article, pre"
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*+)(?=[\s/>])([^<>]*+)")
# These have no content, or end where the next of their kind starts.
_NEVER_NESTED = re.compile(
    "a|area|base|br|col|embed|hr|img|input|link|meta|option|p|param|source|td|th|tr|track|wbr"
)
_PAGE_START = re.compile(
    r"[^\w<]*+(?>(?:<\?xml.*?>|<!--.*?-->)\s*)*+(<!doctype html|<html|<head|<body)", re.I | re.S
)
_SHAPES = ("path", "circle", "ellipse", "rect", "line", "polyline", "polygon", "use", "stop", "g")
_LISTS = ("ul", "ol", "dl")
_ITEMS = {"li": "li", "dd": "dd", "dt": "dd"}  # an item ends only at the next of its own kind
_DEEPEST = 200  # trafilatura's parser, libxml2, drops in silence what lies below 256 levels


def _follow_list(open_parts: list[str], name: str, *, is_end: bool) -> None:
    """Applies a tag to the open lists and items, of which the innermost is last."""
    if name in _ITEMS and open_parts[-1:] == [_ITEMS[name]]:
        open_parts.pop()
    if not is_end:
        open_parts.append(_ITEMS.get(name, name))
    elif name in _LISTS and name in open_parts[-2:]:  # its last item may be left open
        while open_parts.pop() != name:
            pass


def is_page(text: str) -> bool:
    """Whether it is a whole page, and not a text with some tags in it."""
    return bool(_PAGE_START.match(text))


def _check_nesting(html: str) -> None:
    if html.count("<") <= limits.PAGE_NESTING:
        return
    open_tags, depth = Counter[str](), 0
    list_parts: list[str] = []
    for tag in _TAG.finditer(html):
        name, step = tag[2].lower(), -1 if tag[1] else 1
        # In HTML <div/> stays open. Only in drawings does the slash close a tag.
        is_closed = tag[3].endswith("/") and open_tags["svg"] and name in _SHAPES
        if name in _LISTS or name in _ITEMS:
            _follow_list(list_parts, name, is_end=step < 0)
        elif open_tags[name] + step >= 0 and not (is_closed or _NEVER_NESTED.fullmatch(name)):
            open_tags[name] += step
            depth += step
        if depth + len(list_parts) > limits.PAGE_NESTING:
            raise PhrasemineError(f"The HTML nests deeper than {limits.PAGE_NESTING:,} levels.")


def parsed(html: str) -> LexborHTMLParser:
    from selectolax.lexbor import LexborHTMLParser

    if len(html) > limits.PAGE_BYTES:
        raise TooLargeError("The HTML", limits.PAGE_BYTES)
    _check_nesting(html)
    return LexborHTMLParser(html)


def paragraphs_of(element: LexborNode | LexborHTMLParser) -> list[list[str]]:
    """The lines of each paragraph that it shows. It is changed on the way."""
    for selector, mark in ((_BLOCKS, "\u2029"), ("br", "\u2028")):
        for node in element.css(selector):
            node.insert_after(mark)
            if selector == _BLOCKS:
                node.insert_before(mark)
    parts = (part.split("\u2028") for part in element.text().split("\u2029") if part.strip())
    return [[" ".join(line.split()) for line in lines] for lines in parts]


def _shallow_html(page: LexborHTMLParser) -> str:
    """A page that unclosed tags have made too deep is given as its plain paragraphs."""
    if page.body is None or not page.css_first("html" + " > *" * _DEEPEST):
        return page.html or ""
    paragraphs = (escape(" ".join(lines)) for lines in paragraphs_of(page.clone().body or page))
    return f"<html><body><article><p>{'</p><p>'.join(paragraphs)}</p></article></body></html>"


def page_record(html: str) -> dict[str, Any]:
    """The article, without menus; its title, meta, address, headings and links."""
    with warnings.catch_warnings(action="ignore"):  # urllib3 warns of proxies that we never use
        import trafilatura

    page = parsed(html)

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
    article = trafilatura.extract(_shallow_html(page), fast=True, include_comments=False) or ""
    for name, selector in (("headings", "h1, h2, h3"), ("link_texts", "p a[href]")):
        texts = (" ".join(node.text().split()) for node in page.css(selector))
        record[name] = list(dict.fromkeys(text for text in texts if text and text in article))
    return record | {"text": article.replace("\n", "\n\n")}  # each of its lines is a paragraph
