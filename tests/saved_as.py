"""A summary's text saved as docx, PDF, RTF or HTML: line for line, or with real tables."""

import html
import io
import re

from summaries.boxes import with_plain_boxes
from summaries.pages import Line, content_lines
from summaries.tables import table_at
from tests.summary_files import docx


def parts(text, *, with_tables):
    """Lines, and tables as lists of rows."""
    if not with_tables:
        return text.replace("\f", "\n").split("\n")
    lines = [
        Line(line.text, is_rule=line.is_rule) for line in content_lines(with_plain_boxes(text))
    ]
    found, at = [], 0
    while at < len(lines):
        table = table_at(lines, at, expects_medicines=False) if lines[at].text.strip() else None
        if table and table.header:
            found.append([table.header, *(row.cells for row in table.rows)])
        elif not lines[at].is_rule:
            found.append(lines[at].text)
        at = table.end if table and table.header else at + 1
    return found


def as_docx(content):
    def build(document):
        for part in content:
            if isinstance(part, str):
                document.add_paragraph(part)
                continue
            for row, cells in zip(
                document.add_table(len(part), len(part[0])).rows, part, strict=True
            ):
                for cell, text in zip(row.cells, cells, strict=True):
                    cell.text = text

    return docx(build)


def as_html(content):
    def element(part):
        if isinstance(part, str):
            return f'<div class="line">{html.escape(part) or "<br>"}</div>'
        rows = ("".join(f"<td>{html.escape(cell)}" for cell in row) for row in part)
        return f"<table>{''.join(f'<tr>{row}' for row in rows)}</table>"

    body = "\n".join(map(element, content))
    return f"<!DOCTYPE html><style>.line {{ white-space: pre }}</style>{body}".encode()


def as_rtf(content):
    def escaped(text):
        text = re.sub(r"[\\{}]", r"\\\g<0>", text).replace("\t", "\\tab ")
        return re.sub(r"[^\0-\x7f]", lambda each: f"\\u{(ord(each[0]) ^ 0x8000) - 0x8000}?", text)

    def group(part):
        if isinstance(part, str):
            return f"\\pard {escaped(part)}\\par\n"
        edges = "".join(f"\\cellx{1500 * (at + 1)}" for at in range(len(part[0])))
        rows = ("".join(f"\\pard\\intbl {escaped(cell)}\\cell" for cell in row) for row in part)
        return "".join(f"\\trowd{edges}{row}\\row\n" for row in rows)

    body = "".join(map(group, content))
    return f"{{\\rtf1\\ansi\\deff0{{\\fonttbl{{\\f0 Courier;}}}}{body}}}".encode()


def pdf(flowables, on_page=lambda canvas, document: None, **options):
    from reportlab.platypus import SimpleDocTemplate

    output = io.BytesIO()
    SimpleDocTemplate(output, leftMargin=30, rightMargin=30, **options).build(
        flowables, onFirstPage=on_page, onLaterPages=on_page
    )
    return output.getvalue()


def as_pdf(content, *, ruled=True, font="Helvetica"):
    """Long lines and cells wrap. Boxes are drawn as the Chinese font has them."""
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.pdfbase.cidfonts import UnicodeCIDFont
    from reportlab.pdfbase.pdfmetrics import registerFont
    from reportlab.platypus import Paragraph, Spacer, Table, XPreformatted

    registerFont(UnicodeCIDFont("MSung-Light"))
    style = ParagraphStyle("text", fontName=font, fontSize=8, leading=10)

    def marked_up(text):
        text = html.escape(
            text.expandtabs(16).translate({0x2610: "□", 0x2611: "■", 0x2612: "■"}), False
        )
        return re.sub(r"[^\0-\x7f•]+", r'<font name="MSung-Light">\g<0></font>', text)

    def flowable(part):
        if not isinstance(part, str):
            cells = [[Paragraph(marked_up(cell), style) for cell in row] for row in part]
            return Table(cells, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")] * ruled)
        if not part.strip():
            return Spacer(1, 10)
        return (XPreformatted if re.search(r"\s\s|^\s|\t|\u3000", part) else Paragraph)(
            marked_up(part), style
        )

    return pdf(list(map(flowable, content)))
