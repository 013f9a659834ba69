"""A text as a file of each kind of document."""

import gzip
import io
from email.message import EmailMessage

import docx
import fpdf


def as_html(text):
    head = '<title>A page</title><meta name="keywords" content="tea, milk"><script>var a</script>'
    menu = '<nav><a href="/">Home menu</a></nav>'
    return f"<html><head>{head}</head><body>{menu}<article><p>{text}</p></article></body>".encode()


def as_pdf(text):
    document = fpdf.FPDF()
    document.add_page()
    document.set_font("helvetica")
    document.multi_cell(0, text=text)
    return bytes(document.output())


def as_docx(text):
    document, content = docx.Document(), io.BytesIO()
    document.add_table(1, 1).cell(0, 0).text = text
    document.save(content)
    return content.getvalue()


def as_mail(text, subtype="plain"):
    message = EmailMessage()
    message["From"], message["Subject"] = "Ann <Ann@example.org>", "Thé"
    message["Date"] = "Fri, 05 Jan 2024 23:30:00 +0200"
    quoted = "On Monday, Bob wrote:\n> earlier words\n\n{}\n-- \nAnn Leeds\n"
    marked = "<p>{}</p><blockquote>earlier words</blockquote>"
    message.set_content((quoted if subtype == "plain" else marked).format(text), subtype)
    return message.as_bytes()


DOCUMENTS = {
    "txt": str.encode,
    "md.gz": lambda text: gzip.compress(text.encode("utf-16")),
    "html": as_html,
    "pdf": as_pdf,
    "docx": as_docx,
    "eml": as_mail,
    "2.eml": lambda text: as_mail(text, "html"),
}
