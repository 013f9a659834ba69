"""Mail: the author's own words, with the subject, sender and date."""

import contextlib
import email
import email.policy
import email.utils
import re
from collections.abc import Iterator
from email.message import EmailMessage
from itertools import chain
from typing import Any, cast

from phrasemine import limits
from phrasemine.read.files import File, TooLargeError, decoded

_SEPARATOR = re.compile(rb"^From \S.*\d:\d\d.*\n(?=[!-9;-~]+:|\r?\n)", re.MULTILINE)
# From here on, all is signature, footer or another's mail.
_END = re.compile(
    r"""^(?: --[ ] | --(?=(?:\n.{,80}){,4}\s*\Z)(?!\n.*[.!?]\s*\Z)
      | -{2,}[ ]?(?:original[ ]message|forwarded|begin[ ]pgp[ ]signature).*
      | [-_]{20,}+.*(?=\nfrom:|(?:\n.*){1,4}?(?:sponsor|unsubscribe|mailing[ ]list))
      | sent[ ]from[ ]my[ ].{1,30}
      | from:.*(?=\n(?:.*\n){,2}(?:sent|date):.*\n(?:.*\n){,3}subject:) )[ \t]*$""",
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_QUOTED = re.compile(
    r"""^(?:On[ ].{,80}\d:\d\d.{,120}\n)?
        .{,200}(?:wrote|writes|schrieb.{,80}|a[ ]écrit|escribió)[ ]?:[ \t]*$
      | ^.{,200}:[ \t]*\n\s{,9}(?=>) | ^[ \t]{,9}\w{,3}>.*""",
    re.MULTILINE | re.VERBOSE,
)
_BLOCKS = "p, div, tr, td, li, h1, h2, h3, h4, h5, h6"


def own_words(body: str) -> str:
    body = _END.split(body.replace("\r\n", "\n"), maxsplit=1)[0]
    return re.sub(r"\n\s*\n", "\n\n", _QUOTED.sub("", body)).strip()


def _shown_text(html: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(re.sub(r"\s+", " ", html))
    page.strip_tags(["blockquote", "script", "style", "head"])
    for selector, line_ends in ((_BLOCKS, "\n\n"), ("br", "\n")):
        for node in page.css(selector):
            node.insert_after(line_ends)
    return page.text().replace("\n ", "\n")


def _texts(part: EmailMessage) -> Iterator[str]:
    """The parts that a reader is shown; of alternatives, the plain one."""
    if part.get_content_subtype() == "alternative" and part.is_multipart():
        part = cast(EmailMessage, part.get_body(("plain", "html")) or EmailMessage())
    if part.get_content_maintype() == "multipart":
        for inner in part.iter_parts():
            yield from _texts(cast(EmailMessage, inner))
    elif part.get_content_type() in ("text/plain", "text/html") and not part.is_attachment():
        content = cast(bytes, part.get_payload(decode=True) or b"")
        try:
            text = content.decode(part.get_content_charset("utf-8"))
        except LookupError, UnicodeError:  # mail often declares a charset that it does not have
            text = decoded(content)
        yield _shown_text(text) if part.get_content_subtype() == "html" else text


def read_mail(content: bytes) -> dict[str, Any]:
    message = email.message_from_bytes(content, policy=email.policy.default)
    raw = {name.lower(): value for name, value in message.raw_items()}
    date = None
    with contextlib.suppress(ValueError, OverflowError):
        date = email.utils.parsedate_to_datetime(raw.get("date", "")).replace(tzinfo=None)
    return {
        "text": own_words("\n\n".join(_texts(message))),
        "subject": " ".join(str(message.get("subject", "")).split()),
        "sender": email.utils.parseaddr(raw.get("from", ""))[1].lower(),
        "to": [to.lower() for _, to in email.utils.getaddresses([raw.get("to", "")]) if to],
        "date": date,
    }


def messages_in(file: File) -> Iterator[bytes]:
    """The mails of an mbox. Python's own reader needs a plain file on disk."""
    rest = b""
    for block in chain(file.blocks(), [b"\nFrom the end 0:00\n\n"]):
        *whole, rest = _SEPARATOR.split(rest + block)
        yield from (re.sub(rb"(?m)^>(>*From )", rb"\1", mail) for mail in whole if mail.strip())
        if len(rest) > limits.DOCUMENT_BYTES:
            raise TooLargeError(f"A mail in {file.name}", limits.DOCUMENT_BYTES)
