"""A file that is set inside another: in a cell, a Word document, or CDA's and FHIR's base64."""

import base64

from core.files import File, decode, refuse
from core.left_out import LeftOut
from language.i18n import gettext as _
from summaries.readers.html import archived_text, html_text, is_html
from summaries.readers.pdf import pdf_text
from summaries.readers.rtf import rtf_text

_READABLE = ("text/", "application/pdf", "application/rtf", "application/xhtml")


def is_pdf(content: bytes) -> bool:
    return content[:1000].lstrip(b"\xef\xbb\xbf\0 \r\n").startswith(b"%PDF")


def is_rtf(content: bytes) -> bool:
    return content[:100].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf")


def is_web_archive(content: bytes) -> bool:
    head = content[:1000].lower()
    return b"mime-version:" in head and b"content-type:" in head


def file_text(file: File, left_out: list[LeftOut]) -> str:
    """The text of a PDF, RTF, HTML or plain file."""
    if is_pdf(file.content):
        return pdf_text(file, left_out)
    if is_web_archive(file.content):
        return archived_text(file, left_out)
    if is_rtf(file.content) and not file.encoding and not _has_raw_utf8(file.content):
        source = file.content[file.content.index(b"{") :].decode("latin-1")
        return rtf_text(source, file.name, left_out, is_bytes=True)
    text = decode(file)
    if file.suffix in (".html", ".htm", ".xhtml"):
        return html_text(text, file.name, left_out)
    return cell_text(text, file.name, left_out)


def _has_raw_utf8(content: bytes) -> bool:
    """RTF has no such form, but programs that fill in a template write it."""
    return not content.isascii() and "\ufffd" not in content.decode("utf-8", "replace")


def cell_text(text: str, name: str, left_out: list[LeftOut]) -> str:
    """Text without the RTF or HTML that a record system keeps it in."""
    if text.lstrip().startswith("{\\rtf"):
        return rtf_text(text.lstrip(), name, left_out, is_bytes=False)
    return html_text(text, name, left_out) if is_html(text) else text


def attachment_text(encoded: str, media_type: str, name: str, left_out: list[LeftOut]) -> str:
    if not encoded.strip() or not media_type.startswith(_READABLE):
        left_out.append(LeftOut("body", media_type))
        return ""
    try:
        content = base64.b64decode("".join(encoded.split()), validate=True)
    except ValueError:
        raise refuse(name, _("The embedded text is not valid base64.")) from None
    return file_text(File(name, content), left_out)
