"""Mail: the author's own words, with the subject, sender and date."""

import contextlib
import email
import email.policy
import email.utils
import re
from collections.abc import Iterator
from email.message import EmailMessage
from typing import Any, cast

from phrasemine import limits
from phrasemine.read.files import File, TooLargeError, decoded

_SEPARATOR = re.compile(rb"^From \S.*\d.*\n(?=[!-9;-~]+:|\r?\n)", re.MULTILINE)
# From here on, all is signature, footer or another's mail.
_END = re.compile(
    r"""^(?: --[ ]? | _{20,} | -{2,}[ ]?(?:original[ ]message|forwarded|begin[ ]pgp[ ]signature).*
      | -{20,}.*(?=\n.*(?:sponsor|unsubscribe|mailing[ ]list))
      | sent[ ]from[ ]my[ ].{1,30} | from:.*(?=\n(?:.*\n)?(?:sent|date):) )[ \t]*$""",
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_QUOTED = re.compile(
    r"""^(?:On[ ].{,200}\n)?.{,200}(?:wrote|writes|schrieb.{,80}|a[ ]écrit|escribió)[ ]?:[ \t]*$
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


def _body(message: EmailMessage) -> str:
    part = message.get_body(("plain", "html"))
    if part is None:
        return ""
    content = cast(bytes, part.get_payload(decode=True))
    try:
        text = content.decode(part.get_content_charset("utf-8"))
    except (LookupError, UnicodeError):  # mail often declares a charset that it does not have
        text = decoded(content)
    return _shown_text(text) if part.get_content_subtype() == "html" else text


def read_mail(content: bytes) -> dict[str, Any]:
    message = email.message_from_bytes(content, policy=email.policy.default)
    raw = {name.lower(): value for name, value in message.raw_items()}
    date = None
    with contextlib.suppress(ValueError, OverflowError):
        date = email.utils.parsedate_to_datetime(raw.get("date", "")).replace(tzinfo=None)
    return {
        "text": own_words(_body(message)),
        "subject": " ".join(str(message.get("subject", "")).split()),
        "sender": email.utils.parseaddr(raw.get("from", ""))[1].lower(),
        "to": [to.lower() for _, to in email.utils.getaddresses([raw.get("to", "")]) if to],
        "date": date,
    }


def messages_in(file: File) -> Iterator[bytes]:
    """The mails of an mbox. Python's own reader needs a plain file on disk."""
    rest = b""
    for block in file.blocks():
        *whole, rest = _SEPARATOR.split(rest + block)
        yield from (re.sub(rb"(?m)^>(>*From )", rb"\1", mail) for mail in whole if mail.strip())
        if len(rest) > limits.DOCUMENT_BYTES:
            raise TooLargeError(f"A mail in {file.name}", limits.DOCUMENT_BYTES)
    if rest.strip():
        yield re.sub(rb"(?m)^>(>*From )", rb"\1", rest)
