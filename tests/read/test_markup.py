"""Pages, mails and other files lose none of their text, and what is too large is refused."""

import threading
from concurrent.futures import ThreadPoolExecutor
from email.message import EmailMessage

import pypdfium2
import pytest
from documents import as_pdf

import phrasemine as pm
from phrasemine.query import slices
from phrasemine.read.formats import html, mail, pages
from phrasemine.runtime import limits
from phrasemine.text.markup import readable


@pytest.mark.parametrize("part", ["<font><p>{}</p>", "<div>{}", "<b><span><p>{}", "<ul><li>{}"])
def test_unclosed_tags_cut_nothing(tmp_path, part):
    said = [
        f"Paragraph p{number} tells of a red fox and what it did next." for number in range(900)
    ]
    (tmp_path / "a.html").write_text("<html><body>" + "".join(map(part.format, said)))
    assert pm.build(tmp_path / "a.html").context('"red fox"').height == 900


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("login <user id=5 status=failed> again", None),
        ('<job name="x" status="failed"/>', None),
        ("<time zone=failed>", None),
        ('a <a href="failed">link</a>', "a link"),
        ('a <input type="failed"> box', "a box"),
        ("<!DOCTYPE failed><td nowrap align=failed>x", "x"),
    ],
)
def test_only_html_is_taken_for_markup(text, shown):
    assert pm.build(texts=[text]).count("failed") == (shown is None)
    assert readable(text) == (shown or text)


HEADERS = "From: Bob <bob@example.org>\nDate: Monday\nSubject: Boiler\nTo: Ann\n\n"
FORWARDED = HEADERS + "The boiler is broken.\n\nOn Sunday, Eve wrote:\n> old words\n"


def message(subject, body, subtype="plain"):
    made = EmailMessage()
    made["Subject"] = subject
    made.set_content(body, subtype)
    return made


def text_of(made):
    return mail.read_mail(made.as_bytes(), None)["text"]


@pytest.mark.parametrize(
    ("subject", "rest"),
    [
        ("Fwd: Boiler", "-- \nAnn Leeds\n\n---------- Forwarded message ---------\n" + FORWARDED),
        ("Look", "-------- Forwarded Message --------\n" + FORWARDED),
        ("FW: Boiler", "-----Original Message-----\n" + FORWARDED),
        ("FW: Boiler", "_" * 32 + "\n" + FORWARDED.replace("Date", "Sent")),
        ("Fwd: Boiler", "> Begin forwarded message:\n>\n> " + FORWARDED.replace("\n", "\n> ")),
        ("EXTERNAL: FW: Boiler", FORWARDED),
        ("[EXT] [staff] Fwd: Boiler", FORWARDED),
        ("FW: Boiler", "-----Original Message-----\n\n" + FORWARDED.replace("\n", "\n\n")),
        ("FW: Boiler", FORWARDED.replace("\n", "\n\n")),
        ("Fwd: Boiler", "> The boiler is broken.\n"),
    ],
)
def test_a_forwarded_mail_keeps_its_body(subject, rest):
    text = text_of(message(subject, f"See below.\n\n{rest}"))
    assert text.replace("_", "").split() == ["See", "below.", "The", "boiler", "is", "broken."]


def test_a_mail_forwarded_as_html_or_as_an_attachment_keeps_its_body():
    quoted = "<p>See below.</p><blockquote>The boiler is broken.</blockquote>"
    attaching = message("Look", "See below.")
    attaching.add_attachment(message("Boiler", "The boiler is broken."))
    for made in (message("Fwd: Boiler", quoted, "html"), attaching):
        assert text_of(made) == "See below.\n\nThe boiler is broken."


@pytest.mark.parametrize(
    ("subject", "text"), [("FW: x", "Look\n\nBody"), ("EXTERNAL: RE: FW: x", "Look")]
)
def test_headers_may_each_be_a_block(subject, text):
    blocks = ["Look", "From: a", "Sent: b", "To: c", "Cc: d", "Subject: e", "Body"]
    page = "".join(f"<div>{block}</div>" for block in blocks)
    assert text_of(message(subject, page, "html")) == text


ORIGINAL = '----- Original Message -----\nFrom: "J" <j@x>\n\n'


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (ORIGINAL + "> quoted\n\nGot bits?\n-- \nAnn", "Got bits?"),
        (ORIGINAL + f"> {'long ' * 14}\nline\n> quoted\nGot bits?", "Got bits?"),
        (ORIGINAL + "Eve wrote:\n> quoted\n\nGot bits?", "Got bits?"),
        ("Hello.\n" + ORIGINAL + "> quoted\n\nGot bits?", "Hello.\n\nGot bits?"),
        ("Hello.\n" + ORIGINAL + "Eve wrote:\n> quoted\n\nWhat J said.", "Hello."),
        ("Hello.\n-----Original Message-----\nFrom: J\n\n> quoted\n\nWhat J said.", "Hello."),
        ("Hello.\n" + ORIGINAL + "What J said.\n\n> quoted\n\nMore of it.", "Hello."),
    ],
)
def test_a_reply_may_stand_below_a_marked_mail(body, text):
    assert mail.own_words(body, "Re: x") == text


def test_a_reply_to_a_forward_drops_it():
    earlier = "-----Original Message-----\nFrom: Ann\n\n---- Forwarded message ----\n" + FORWARDED
    assert text_of(message("Re: Fwd: Boiler", f"Thanks.\n\n{earlier}")) == "Thanks."


@pytest.mark.parametrize(
    ("name", "form"), [("a.txt", "{}"), ("a.html", "<html><p>{}</p>"), ("a.eml", "To: a\n\n{}")]
)
def test_the_encoding_can_be_given_for_documents(tmp_path, name, form):
    (tmp_path / name).write_bytes(form.format("Šest").encode("cp852"))
    assert pm.build(tmp_path / name, encoding="cp852").export()["text"][0] == "Šest"


def test_one_thread_at_a_time_enters_pdfium(monkeypatch):
    inside, opened = threading.Semaphore(1), pypdfium2.PdfDocument

    class Watched(opened):
        def __enter__(self):
            assert inside.acquire(blocking=False)
            threading.Event().wait(0.01)
            return self

        def __exit__(self, *error):
            self.close()
            inside.release()

    monkeypatch.setattr(pypdfium2, "PdfDocument", Watched)
    with ThreadPoolExecutor(4) as pool:
        records = pool.map(pages.read_pdf, [as_pdf("red fox")] * 8, [None] * 8)
        assert [record["text"] for record in records] == ["red fox"] * 8


def test_html_past_a_limit_is_refused_before_it_is_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr("selectolax.lexbor.LexborHTMLParser", None)
    deep = "<html>" + "<div>" * 100_000
    (tmp_path / "a.html").write_text(deep)
    (tmp_path / "a.eml").write_bytes(message("Deep", deep, "html").as_bytes())
    for name in ("a.html", "a.eml"):
        with pytest.raises(pm.PhrasemineError, match=f"{name}.*nests deeper"):
            pm.build(tmp_path / name)
    monkeypatch.setattr(limits, "PAGE_BYTES", 1000)
    with pytest.raises(pm.PhrasemineError, match="doc-1: The HTML is over the limit"):
        pm.keywords(texts=["<html>" + "fox " * 1000])


@pytest.mark.parametrize("part", ["<div/>", "<li><dd>", "<dt><li><ul></ul>", "<path>", "<g/>"])
def test_every_way_to_nest_is_counted(part):
    with pytest.raises(pm.PhrasemineError, match="nests deeper"):
        html.parsed(part * 50_000)


@pytest.mark.parametrize(
    "part", ["<li>x", "<dt>x<dd><ul><li>x<li>x</ul>", "<br/>", "<svg><g/><path d='M0'/></svg>"]
)
def test_a_long_flat_page_is_read(part):
    assert html.parsed(part * 11_000 + "end").text().endswith("end")


def test_a_document_too_long_to_segment(monkeypatch):
    monkeypatch.setattr(limits, "SEGMENT_WORDS", 3)
    with pytest.raises(pm.PhrasemineError, match="4 words, over the limit"):
        pm.build(texts=["a b a b"]).segment("doc-1")


def test_a_query_holds_no_more_uses_than_the_collection_warrants(monkeypatch):
    monkeypatch.setattr(slices, "_SPARE_USES", 0)
    index = pm.build(texts=["abcde " * 100])
    assert index.count(" OR ".join(["a*"] * 13_000)) == 1
    for query in ("a* OR ab* OR abc*", "(a* OR ab* OR abc*) NEAR x"):
        with pytest.raises(pm.PhrasemineError, match="several times over"):
            index.count(query)
