import base64
import gzip
import json
from datetime import date

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from core.errors import InputError
from core.files import File
from summaries.documents import MAX_CHARACTERS
from summaries.readers import formats, read_documents, read_paths
from summaries.splitting import split_summary
from tests import summary_files as files
from tests.support import shared_data

CLEAN = [
    ("chief_complaint", ["Cough for 3 days."]),
    ("course", ['He took 中藥, "as usual".', "Fever subsided."]),
]


def read(name, content):
    return list(
        read_documents(File(name, content.encode() if isinstance(content, str) else content))
    )


def outline(name, content):
    (document,) = read(name, content)
    sections = split_summary(document.text)
    return [(section.key, [each.written for each in section.blocks]) for section in sections]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "big5"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", files.TEXT),
        ("a.csv", files.table("csv").decode("utf-8-sig").replace("\r\n", "\n")),
        ("a.txt", files.table("tsv").decode()),
        ("a.jsonl", files.json_lines(files.TEXT)),
        ("no-suffix", json.dumps([{"ID": 1, "Text": files.TEXT}], indent=1)),
        ("no-suffix", files.cda()),
        ("a.xml", files.cda(wrapped=True)),
        ("a.json", files.fhir()),
    ],
    ids=["text", "csv", "tsv", "jsonl", "json", "cda", "wrapped", "fhir"],
)
def test_every_text_format_and_encoding_gives_the_same_summary(name, text, encoding):
    assert outline(name, text.replace("\n", "\r\n").encode(encoding)) == CLEAN


def test_packed_formats_give_the_same_summary():
    assert outline("a.docx", files.docx()) == CLEAN
    assert outline("a.xlsx", files.table("xlsx")) == CLEAN
    clutter = {"__MACOSX/._a.txt": b"\0\1", "in/Thumbs.db": b"\0\1", "in/~$a.docx": b"\0"}
    assert outline("a.zip", files.archive({**clutter, "in/a.docx": files.docx()})) == CLEAN


def test_a_folder_is_read_with_its_subfolders(tmp_path):
    (tmp_path / "2024").mkdir()
    (tmp_path / "2024" / "a.txt.gz").write_bytes(gzip.compress(b"He came."))
    (tmp_path / "b.txt").write_text("She left.")
    (tmp_path / ".DS_Store").write_bytes(b"\0\0\1")
    assert [each.text for each in read_paths([str(tmp_path)])] == ["He came.", "She left."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xml", files.cda(wrapped=True)),
        ("a.json", files.fhir()),
        (
            "a.txt",
            "姓名：王小明 病歷號：7654321\n入院日期：113/03/05  出院日期：2024-3-9\n主訴\nCough.",
        ),
        (
            "a.csv",
            "Export\n\n姓 名;病歷號碼;住院日期;Discharge Date;內容\n"
            "王小明;7654321;1130305;2024/3/9;Cough.",
        ),
    ],
    ids=["cda", "fhir", "letterhead", "table"],
)
def test_the_patient_and_the_stay_are_read(name, content):
    (document,) = read(name, content)
    assert (document.patient_name, document.chart_number) == ("王小明", "7654321")
    assert (document.admitted_on, document.discharged_on) == (date(2024, 3, 5), date(2024, 3, 9))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Patient Name: Wang Hsiao-Ming Chart No: 12345\nCough.", "Wang Hsiao-Ming"),
        ("主治醫師姓名：林大同\nCough.", ""),
        ("Drug name: Aspirin", ""),
        ("Brief History:\nName: Her Sister", ""),
    ],
)
def test_only_the_patients_own_name_is_taken_from_the_text(text, name):
    assert read("a.txt", text)[0].patient_name == name


def test_a_table_may_have_a_column_for_each_section():
    header = ["編號", "住院治療經過", "Chief complaint"]
    assert (
        outline("a.csv", files.table("csv", header, [[1, files.COURSE, files.COMPLAINT]])) == CLEAN
    )


def test_a_tables_other_columns_are_read_or_named():
    header = ["text", "藥物過敏", "admitted", "Nurse's remarks"]
    rows = [
        ["<p>No <b>cough</b>.</p>", "Latex", "02/03/2024", "Slept"],
        ["{\\rtf1 Gout.}", "", "25/03/2024", ""],
    ]
    first, second = read("a.xlsx", files.table("xlsx", header, rows))
    assert (files.written(first), first.allergies) == (["No cough.", "Latex"], ("Latex",))
    assert (first.admitted_on, first.left_out) == (date(2024, 3, 2), (("column", header[3]),))
    assert (second.text, second.left_out) == ("Gout.", ())


def test_cda_lists_tables_and_unknown_sections_keep_their_shape():
    sections = """<component><section><title>Ward 7 notes</title><text>
        <list listType="ordered"><item>Gout</item><item>Asthma</item></list>
        <table><tr>
          <td>WBC</td>
          <td>9.8 x10<sup>3</sup>/uL</td>
        </tr></table>
        <paragraph>The <content revised="delete">left</content> right knee.<br/>
        No fever.</paragraph>
        </text></section></component>
        <component><section><code code="11535-2"/>
        <entry><observation negationInd="true"><code displayName="Sepsis"/></observation></entry>
        </section></component>"""
    assert outline("a.xml", files.cda(sections)) == [
        ("", ["1. Gout", "2. Asthma", "WBC | 9.8 x10^3/uL", "The right knee.", "No fever."]),
        ("discharge_diagnosis", ["• No Sepsis"]),
    ]


def test_fhir_resources_keep_their_status_and_dose():
    def status(code):
        return {"verificationStatus": {"coding": [{"code": code}]}}

    dose = {"doseAndRate": [{"doseQuantity": {"value": 0.25, "unit": "mg"}}], "text": "QD"}
    report = {"contentType": "text/plain", "data": base64.b64encode(b"Clear lungs.").decode()}
    bundle = files.fhir(
        {"resourceType": "Condition", "code": {"text": "Sepsis"}, **status("refuted")},
        {"resourceType": "Condition", "code": {"text": "Gout"}, **status("entered-in-error")},
        {
            "resourceType": "MedicationRequest",
            "status": "stopped",
            "medicationCodeableConcept": {"text": "Digoxin"},
            "dosageInstruction": [dose],
        },
        {"resourceType": "DiagnosticReport", "code": {"text": "CXR"}, "presentedForm": [report]},
    )
    assert outline("a.json", bundle)[1][1] == [
        "• Ruled out: Sepsis",
        "• CXR: Clear lungs.",
        "Drug | Dose | Frequency | Note",
        "Digoxin | 0.25 mg | QD | stopped",
    ]


def test_fhir_may_come_as_xml():
    bundle = """<Bundle xmlns="http://hl7.org/fhir"><entry><resource><Composition><section>
        <title value="主訴"/><text><div xmlns="http://www.w3.org/1999/xhtml">Cough for
        3 days.</div></text></section></Composition></resource></entry></Bundle>"""
    assert outline("a.xml", bundle) == CLEAN[:1]


def test_the_ministrys_two_sample_bundles_read_alike():
    paths = sorted(shared_data("exchange").glob("*.json"))
    relative, by_uuid = read_paths(map(str, paths))
    assert relative.text == by_uuid.text
    assert relative.patient_name == by_uuid.patient_name != ""


def test_word_is_read_as_it_would_print():
    def build(document):
        document.sections[0].header.paragraphs[0].text = "病歷號：7654321"
        heading, body = document.add_table(1, 2).rows[0].cells
        heading.text, body.text = "(2)出院診斷", "Listed below."
        document.add_paragraph("Gout", "List Number")
        document.add_paragraph("Asthma", "List Number")
        paragraph = document.add_paragraph("Fentanyl 25 ")
        paragraph.add_run("m").font.name = "Symbol"
        paragraph.add_run("g, WBC 10")
        paragraph.add_run("3").font.superscript = True
        paragraph.add_run(" struck").font.strike = True
        for change, tag, word in [("del", "delText", ",left"), ("ins", "t", ",right")]:
            xml = f"<w:{change} {nsdecls('w')}><w:r><w:{tag}>{word}</w:{tag}></w:r></w:{change}>"
            paragraph._p.append(parse_xml(xml))

    content = files.docx(build)
    lines = ["Listed below.", "1. Gout", "2. Asthma", "Fentanyl 25 μg, WBC 10^3,right"]
    assert outline("a.docx", content) == [("", ["病歷號: 7654321"]), ("discharge_diagnosis", lines)]
    (document,) = read("a.docx", content)
    assert (document.chart_number, document.original) == ("7654321", content)


def nested(depth):
    return files.archive({"in.zip": nested(depth - 1)} if depth > 1 else {"a.txt": "Cough."})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "a.txt: It is empty"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "It is a picture"),
        ("a.txt", "a " * MAX_CHARACTERS, "the limit is 200,000"),
        ("a.txt", "a\n" * 10_001, "more than 10,000 lines"),
        ("a.csv", "chart,text\n1.2E+07,Cough.", "turned the chart number into"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "old or password-protected Office file"),
        ("a.csv", 'id,text\n1,"Cough.\nFever."\n2,#REF!', "row 3: A cell holds the spreadsheet"),
        ("a.csv", "id,text\n", "holds no summary"),
        ("a.csv", "id,body\n1,Cough.", "No header row has the columns text"),
        ("a.csv", "id,text\n1,Cough.\n2,", "a.csv, row 3: The summary is empty"),
        ("a.csv", "id,text\n1,Cough, fever.", "row 2: It has more cells"),
        ("a.csv", "text,admitted\nCough.,03/05/2024", "row 2: The date 03/05/2024 is unclear"),
        ("a.jsonl", '{"text": "Cough."}\n{"text": "Cut', "row 2: It is not a complete JSON"),
        ("a.jsonl", '{"text": null}', 'row 1: It has no "text"'),
        ("a.jsonl", '{"text": "a\\u0000b"}', "binary"),
        ("a.json", "[" * 100_000, "JSON"),
        (
            "a.json",
            '{"resourceType": "Bundle", "a":' + "[" * 200 + "]" * 200 + "}",
            "nested deeper",
        ),
        ("a.json", '{"resourceType": "Patient", "entry": 3}', "not a document bundle"),
        ("a.json", files.fhir().replace('"fullUrl"', '"other"'), "not in the bundle"),
        ("a.xml", "<notes/>", "no CDA ClinicalDocument"),
        ("a.xml", "<a>" * 200 + "</a>" * 200, "nested deeper"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
        ("a.zip", files.archive({"a.txt": "Cough."})[:-30], "damaged"),
        ("a.zip", files.archive({}), "holds no summary"),
        ("a.zip", files.archive({"a.txt": "Cough.", "b.txt": " "}), "a.zip/b.txt: It is empty"),
        ("a.zip", nested(3), "nested deeper than the limit of 2"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_refused_with_its_place_and_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


@pytest.mark.parametrize(("limit", "value"), [("MAX_UNPACKED_BYTES", 3000), ("MAX_ZIP_MEMBERS", 3)])
def test_inner_archives_share_the_outer_ones_allowance(monkeypatch, limit, value):
    monkeypatch.setattr(formats, limit, value)
    inner = files.archive({"a.txt": "Cough. " * 300})
    assert len(read("a.zip", files.archive({"1.zip": inner}))) == 1
    with pytest.raises(InputError, match="unpacks to more than"):
        read("a.zip", files.archive({"1.zip": inner, "2.zip": inner}))
