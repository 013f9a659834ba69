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

from phrasemine.read.files import File, TooLargeError, encoding_of
from phrasemine.read.formats.html import paragraphs_of, parsed
from phrasemine.runtime import limits

_SEPARATOR = re.compile(rb"^From \S.*\d:\d\d.*\n(?=[!-9;-~]+:|\r?\n)", re.MULTILINE)
# From here on, all is signature, footer or another's mail.
_END = re.compile(
    r"""^(?: --[ ] | --(?=(?:\n.{,80}){,4}\s*\Z)(?!\n.*[.!?]\s*\Z)
      | -{2,}[ ]?(?:original[ ]message|begin[ ]pgp[ ]signature).*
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
# Servers and lists put tags such as "EXTERNAL:" first. After a "Re:", it is a reply to a forward.
_FORWARD_SUBJECT = re.compile(
    r"""(?: (?!\b(?:re|aw|sv|antw|res|odp)(?:\[\d+\])?[ ]?:) . ){,80}?
        \b(?:fwd?|wg|tr|rv|enc|doorst)[ ]?:
      | .*\(fwd\)""",
    re.IGNORECASE | re.VERBOSE,
)
_FORWARD_LINE = re.compile(
    r"""^[> ]*(?:-{2,}[ ]?(?:forwarded|weitergeleitete|message[ ]transféré|mensaje[ ]reenviado).*
      | begin[ ]forwarded[ ](?:message|text):? )[ \t]*$""",
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
# Where the earlier mail starts that a reply or a forward carries. Only the subject tells which.
_EARLIER_MAIL = re.compile(
    r"""^[> ]*(?:-{2,}[ ]?original[ ]message.*
      | (?=(?:from|von|de)[ ]?:.*\n(?:.*\n){,5}[> ]*(?:subject|betreff|objet|asunto)[ ]?:))""",
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_HEADERS = re.compile(r"\s*(?:[^\W\d][\w -]{,30}:(?!//).*\n(?:[ \t]+\S.*\n)*){2,}")
_SUBJECT = re.compile(r"(?im)^(?:subject|betreff|objet|asunto) ?:(.*)")
_HEADER_NAME = (
    "(?:from|sent|date|to|b?cc|reply-to|subject|importance|attachments"
    "|von|gesendet|datum|an|betreff|de|envoyé|à|objet|enviado(?: el)?|fecha|para|asunto) ?:"
)
# HTML mail may give each header a block of its own, and its plain form is then double-spaced.
_SPACED_HEADER = re.compile(
    rf"(?im)^([> ]*+{_HEADER_NAME}.*\n)(?:[> \t\xa0]*+\n){{1,5}}(?=[> ]*+{_HEADER_NAME})"
)
# The head of an earlier mail, if its lines are marked with ">" and so show where they end.
_MARKED_MAIL = re.compile(
    r"""(?: (?:[-_]{20,}+\n)? (?=from:) | -{2,}+[ ]?original[ ]message.*\n\s{,9} )
        (?:[^>\n].*\n){,12}+ \s{,9}
        (?P<attribution>.{,200}wrote:\s{,9})? (?=>)""",
    re.IGNORECASE | re.VERBOSE,
)
# Outlook wraps a quoted line that has grown too long, and leaves its last words unmarked.
_WRAPPED_QUOTATION = re.compile(r"(?m)^(?=.{60})(>.*)\n(?=[^>\n].{,19}\n>)")
_MOST_FORWARDS = 20


def _before_the_end(body: str) -> str:
    """Up to the signature or an earlier mail. A reply may go on below one that is marked."""
    end = _END.search(body)
    if end is None:
        return body
    above = body[: end.start()]
    head = _MARKED_MAIL.match(body, end.start())
    if head is None:
        return above
    # Under a reply, a mail is often unmarked and only starts with a quotation of its own.
    # Outlook Express, whose line has these spaces, marks all of it.
    is_surely_marked = "- Original Message -" in end[0] and not head["attribution"]
    if above.strip() and not is_surely_marked:
        return above
    below = _END.split(body[head.end() :], maxsplit=1)[0]
    return above + _WRAPPED_QUOTATION.sub(r"\1 ", below)


def _without_quotations(body: str) -> str:
    body = _before_the_end(body)
    return re.sub(r"\n\s*\n", "\n\n", _QUOTED.sub("", body)).strip()


def _forwarded_at(body: str, subject: str) -> re.Match[str] | None:
    """The line after which a forwarded mail follows, unless a reply only quotes it."""
    line = _FORWARD_LINE.search(body)
    earlier = _EARLIER_MAIL.search(body)
    is_forward = _FORWARD_SUBJECT.match(subject)
    if line and not (earlier and earlier.start() < line.start()):
        return line if is_forward or not line[0].startswith(">") else None
    return earlier if is_forward else None


def own_words(body: str, subject: str = "") -> str:
    """What the sender wrote or passed on, without what a reply quotes."""
    parts: list[str] = []
    body = body.replace("\r\n", "\n")
    body = _SPACED_HEADER.sub(r"\1", body)
    while len(parts) < _MOST_FORWARDS and (start := _forwarded_at(body, subject)):
        parts.append(_without_quotations(body[: start.start()]))
        body = body[start.end() :]
        if body.lstrip().startswith(">"):
            body = re.sub(r"(?m)^> ?", "", body)
        headers = _HEADERS.match(body)
        subject = "".join(_SUBJECT.findall(headers[0])[:1]) if headers else ""
        body = body[headers.end() if headers else 0 :]
    if not parts and _FORWARD_SUBJECT.match(subject):  # all that it passes on may be quoted
        body = re.sub(r"(?m)^> ?", "", body)
    return "\n\n".join(filter(None, [*parts, _without_quotations(body)]))


def _shown_text(html: str, *, with_quotations: bool) -> str:
    page = parsed(html)
    page.strip_tags(["script", "style", "head"] + ["blockquote"] * (not with_quotations))
    return "\n\n".join("\n".join(lines) for lines in paragraphs_of(page))


def _decoded(part: EmailMessage, encoding: str | None) -> str:
    content = cast(bytes, part.get_payload(decode=True) or b"")
    try:
        return content.decode(part.get_content_charset(encoding or "utf-8"))
    except LookupError, UnicodeError:  # mail often declares a charset that it does not have
        return content.decode(encoding or encoding_of(content), errors="replace")


def _leaves(part: EmailMessage) -> Iterator[EmailMessage]:
    """The parts that a reader is shown; of alternatives, the plain one."""
    if part.get_content_subtype() == "alternative" and part.is_multipart():
        part = cast(EmailMessage, part.get_body(("plain", "html")) or EmailMessage())
    if part.get_content_maintype() == "multipart":
        for inner in part.iter_parts():
            yield from _leaves(cast(EmailMessage, inner))
    else:
        yield part


def _text_of(message: EmailMessage, encoding: str | None) -> str:
    """With the mails that it has attached."""
    subject = str(message.get("subject", ""))
    bodies, attached = [], []
    for part in _leaves(message):
        kind = part.get_content_type()
        if kind == "message/rfc822" and part.is_multipart():
            attached.append(_text_of(cast(EmailMessage, part.get_payload(0)), encoding))
        elif kind == "text/plain" and not part.is_attachment():
            bodies.append(_decoded(part, encoding))
        elif kind == "text/html" and not part.is_attachment():
            is_forward = bool(_FORWARD_SUBJECT.match(subject))
            bodies.append(_shown_text(_decoded(part, encoding), with_quotations=is_forward))
    return "\n\n".join(filter(None, [own_words("\n\n".join(bodies), subject), *attached]))


def read_mail(content: bytes, encoding: str | None) -> dict[str, Any]:
    """`encoding` is for the parts that declare none, or a wrong one."""
    message = email.message_from_bytes(content, policy=email.policy.default)
    raw = {name.lower(): value for name, value in message.raw_items()}
    date = None
    with contextlib.suppress(ValueError, OverflowError):
        date = email.utils.parsedate_to_datetime(raw.get("date", ""))
    return {
        "text": _text_of(message, encoding),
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
