"""Word, RTF, HTML and PDF files are read as they would print."""

import io
import zlib

import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, Table

from core.errors import InputError
from tests.saved_as import pdf
from tests.summary_files import archive, read_one, written

NAMESPACES = 'xmlns:w="urn:w" xmlns:m="urn:m" xmlns:r="urn:r"'


def word(body, styles="", links="", **members):
    parts = {
        "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {NAMESPACES}>{styles}</w:styles>",
        "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    return archive(parts | {f"word/{name}.xml": text for name, text in members.items()})


def part(content):
    return f"<w:part {NAMESPACES}>{content}</w:part>"


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def line(*runs):
    return f"<w:p>{''.join(each if each.startswith('<') else run(each) for each in runs)}</w:p>"


def row(*cells):
    cells = (each if each.startswith("<w:sdt") else f"<w:tc>{each}</w:tc>" for each in cells)
    return f"<w:tr>{''.join(cells)}</w:tr>"


def kinds(document):
    return [(each.kind, each.what) for each in document.left_out]


def test_word_takes_font_and_strike_from_the_styles_behind_a_style():
    styles = (
        '<w:style w:styleId="a"><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr></w:style>'
        '<w:style w:styleId="b"><w:basedOn w:val="a"/></w:style>'
        '<w:style w:styleId="old"><w:rPr><w:strike/></w:rPr></w:style>'
    )
    old = '<w:pPr><w:pStyle w:val="old"/></w:pPr>'
    body = line("Eltroxin 25 ", run("m", '<w:rStyle w:val="b"/>'), "g.")
    body += line(old, "Heparin.", run("Kept.", '<w:strike w:val="0"/>'))
    document = read_one(word(body, styles))
    assert written(document) == ["Eltroxin 25 μg.", "Kept."]
    assert kinds(document) == [("struck", "Heparin.")]


def test_word_forms_and_equations_are_read():
    def field(data):
        return f"<w:r><w:fldChar><w:ffData>{data}</w:ffData></w:fldChar></w:r>"

    half = f"<m:oMath><m:f><m:num>{run('1')}</m:num><m:den>{run('2')}</m:den></m:f></m:oMath>"
    menu = (
        '<w:ddList><w:default w:val="1"/>'
        '<w:listEntry w:val="left"/><w:listEntry w:val="right"/></w:ddList>'
    )
    prompt = (
        "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>"
        f"<w:sdtContent>{run('Click here')}</w:sdtContent></w:sdt>"
    )
    body = line("He took 1", half, " tablets.") + line("The ", field(menu), " eye hurt.", prompt)
    body += line(
        field('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>'),
        "Gout ",
        '<w:r><w:sym w:font="Wingdings 2" w:char="F052"/></w:r>',
        "Asthma",
    )
    assert written(read_one(word(body))) == [
        "He took 1 1/2 tablets.",
        "The right eye hurt.",
        "☐ Gout",
        "☑ Asthma",
    ]


def test_word_tables_keep_controlled_and_merged_cells_inside_a_form():
    controlled = f"<w:sdt><w:sdtContent><w:tc>{line('2#')}</w:tc></w:sdtContent></w:sdt>"
    table = "<w:tbl>{}</w:tbl>".format(
        row(*map(line, ["Drug", "Dose", "Freq"]))
        + row(
            line("Lasix"), controlled, '<w:tcPr><w:vMerge w:val="restart"/></w:tcPr>' + line("QD")
        )
        + row(line("Concor"), line("1#"), "<w:tcPr><w:vMerge/></w:tcPr>")
    )
    form = row(*map(line, ["姓名", "王小明", "病歷號", "1234567"])) + row(line("出院用藥"), table)
    document = read_one(word(f"<w:tbl>{form}</w:tbl>"))
    assert document.chart_number == "1234567"
    assert written(document)[2:] == ["Drug | Dose | Freq", "Lasix | 2# | QD", "Concor | 1# | QD"]


def test_word_notes_and_margins_are_read_or_named():
    cites = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    picture = '<w:r><w:drawing><w:docPr name="Wound photo"/><w:blip/></w:drawing></w:r>'
    content = word(
        line("He took Concor", cites, ".", picture) + '<w:altChunk r:id="c"/>',
        links='<R Id="f" Type="x/footer" Target="footer1.xml"/><R Id="c" Target="chunk.xml"/>',
        footer1=part(line("Allergy: latex") + line("Form 7") + line("Page 1")),
        footnotes=part(f'<w:footnote w:id="2">{line("Half a dose.", cites)}</w:footnote>'),
        comments=part(f"<w:comment>{line('Check this')}</w:comment>"),
        chunk="{\\rtf1 No rash.}",
    )
    document = read_one(content)
    assert written(document) == ["Allergy: latex", "He took Concor (Half a dose).", "No rash."]
    assert kinds(document) == [
        ("picture", "Wound photo"),
        ("comment", "Check this"),
        ("margin", "Form 7"),
    ]


@pytest.mark.parametrize(
    ("body", "blocks"),
    [
        (r"Took {\f1 \'a4\'a4\'c3\'c4} 25 {\f2 m}g.", ["Took 中藥 25 μg."]),
        (r"WBC 10{\super 3}, \uc2\u8805\'a1\'d9 5\~mg.", ["WBC 10^3, ≥ 5 mg."]),
        (r"No \strike old \strike0 pain{\*\bkmkstart x}{\v secret}.", ["No pain."]),
        (
            r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1}}}} Gout",
            ["☑ Gout"],
        ),
        (r"{\header Allergy: latex\par}{\listtext 1.\tab}Gout\par", ["Allergy: latex", "1. Gout"]),
        (r"Took it.{\pict\bin3 }}}}", ["Took it."]),
        (
            r"\trowd\cellx1\cellx2\intbl Test\cell Result\cell\row"
            r"\trowd\cellx1\cellx2 HBsAg\cell negative\cell\row"
            r"\trowd\cellx1\clvmrg\cellx2 Anti-HCV\cell\cell\row\pard Done.",
            ["Test | Result", "HBsAg | negative", "Anti-HCV | negative", "Done."],
        ),
    ],
)
def test_rtf_is_read_as_it_would_print(body, blocks):
    fonts = r"{\fonttbl{\f0 Arial;}{\f1\fcharset136 MingLiU;}{\f2\fcharset2 Symbol;}}"
    assert written(read_one(f"{{\\rtf1\\ansi\\deff0{fonts}{body}}}")) == blocks


@pytest.mark.parametrize(
    ("body", "blocks"),
    [
        (
            "<p>K was <normal and\n  Na &gt; 130.</body></html><p>Later.",
            ["K was <normal and Na > 130.", "Later."],
        ),
        (
            "<style>.x{text-decoration: line-through}</style><p>No <b class=x>old</b> pain.",
            ["No pain."],
        ),
        ("<p>25 <font face=Symbol>m</font>g, 1<sup>1</sup>/<sub>2</sub> tab", ["25 μg, 1 1/2 tab"]),
        (
            "<p><input type=checkbox checked>Gout <input type=checkbox>Asthma",
            ["☑ Gout", "☐ Asthma"],
        ),
        (
            "<p>The <select><option>left<option selected>right</select> eye.<script>a</script>",
            ["The right eye."],
        ),
        (
            "<table><tr><th>Test<th>Result<tr><td>HBsAg<td rowspan=2>negative<tr><td>HIV</table>",
            ["Test | Result", "HBsAg | negative", "HIV | negative"],
        ),
        ("<table><tr><td>主訴<td>Cough.<br>No fever.</table>", ["Cough.", "No fever."]),
    ],
)
def test_html_is_read_as_a_browser_shows_it(body, blocks):
    assert written(read_one(f"<html><body>{body}")) == blocks


def test_html_names_what_it_does_not_show():
    document = read_one('<p>Fine.<img alt="ECG"><span hidden>Draft</span><del>Worse.</del>')
    assert kinds(document) == [("picture", "ECG"), ("hidden", "Draft"), ("struck", "Worse.")]


STYLE = ParagraphStyle("text", fontSize=10, leading=12)


def test_a_pdfs_running_lines_go_and_a_sentence_crosses_the_page():
    def margins(canvas, document):
        canvas.drawString(30, 810, f"Chart No: 1234567        Page {document.page}")
        canvas.drawString(30, 30, "Not a prescription")

    flow = [
        Paragraph("The biopsy did not show", STYLE),
        PageBreak(),
        Paragraph("Crohn's disease.", STYLE),
    ]
    document = read_one(pdf(flow, margins))
    assert written(document) == ["Chart No: 1234567", "The biopsy did not show Crohn's disease."]
    assert kinds(document) == [("margin", "Not a prescription")]


def test_a_pdf_keeps_scripts_and_symbols_and_drops_struck_words():
    text = "HCO<sub>3</sub> 24, WBC 9 x 10<super>12</super>, "
    text += "≥ 25 μg <strike>IV</strike> fine."
    document = read_one(pdf([Paragraph(text, STYLE)]))
    assert written(document) == ["HCO3 24, WBC 9 x 10^12, ≥ 25 µg fine."]
    assert kinds(document) == [("struck", "IV")]


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
def test_a_wrapped_cell_of_an_unruled_pdf_table_stays_with_its_row(alignment):
    rows = [
        ["Drug", "Dose", "Freq", "Days"],
        ["Lasix", "1#", "QD", "7"],
        ["Depakine Chrono\n500mg", "2#", "HS", "7"],
        ["Concor", "0.5#", "QD", "7"],
    ]
    document = read_one(pdf([Table(rows, style=[("VALIGN", (0, 0), (-1, -1), alignment)])]))
    assert written(document) == [" | ".join(row).replace("\n", " ") for row in rows]


def test_an_unruled_pdf_table_keeps_its_columns_across_pages():
    rows = [
        ["Drug", "Dose", "Route", "Freq"],
        ["Lasix", "1#", "PO", "QD"],
        ["Acetaminoph\nen", "2#", "", "HS"],
    ]
    parts = [
        Table(part, colWidths=70, style=[("VALIGN", (0, 0), (-1, -1), "TOP")])
        for part in (rows[:2], rows[2:])
    ]
    document = read_one(pdf([parts[0], PageBreak(), parts[1]]))
    assert written(document) == [" | ".join(row).replace("\n", "") for row in rows]


def drawn(draw, **options):
    output = io.BytesIO()
    canvas = Canvas(output, **options)
    draw(canvas)
    canvas.save()
    return output.getvalue()


def test_what_was_typed_into_a_pdf_form_is_read():
    def draw(canvas):
        canvas.drawString(30, 700, "Allergy:")
        canvas.acroForm.textfield(value="Latex", x=80, y=695, height=16)
        canvas.drawString(50, 650, "Gout")
        canvas.acroForm.checkbox(checked=False, x=30, y=648, size=12)

    assert written(read_one(drawn(draw))) == ["Allergy: Latex", "☐ Gout"]


def scan(canvas):
    from PIL import Image

    canvas.drawInlineImage(Image.new("L", (8, 8)), 0, 0, 595, 842)


def many_pages(canvas):
    for _page in range(51):
        canvas.showPage()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: drawn(scan), "It is a scan"),
        (
            lambda: drawn(lambda canvas: canvas.drawString(9, 9, "a"), encrypt="secret"),
            "locked with a password",
        ),
        (lambda: drawn(many_pages), "51 pages; the limit is 50"),
        (
            lambda: b"%PDF-1.7 stream\n" + zlib.compress(bytes(101 << 20), 1) + b"endstream",
            "unpacks to far more",
        ),
        (lambda: b"%PDF-1.7", "damaged"),
        (lambda: b"{\\rtf1 Do not take {\\b", "cut short"),
        (lambda: b"{\\rtf1" + b"{" * 200, "nested deeper"),
        (lambda: b"<html>" + b"<div>" * 300, "nested deeper"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(content, cause):
    with pytest.raises(InputError, match=cause):
        read_one(content())
