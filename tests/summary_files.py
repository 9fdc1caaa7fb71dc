"""One fictional summary in each format that MedSum reads."""

import io
import json
import zipfile

from core.files import File
from core.tables import write_table
from summaries.readers import read_documents
from summaries.splitting import sections_of

COMPLAINT = "Cough for 3 days."
COURSE = 'He took 中藥, "as usual". Fever subsided.'
TEXT = f"Chief Complaint:\n{COMPLAINT}\n\nCourse and Treatment:\n{COURSE}"


def cda(sections=None, wrapped=False):
    sections = sections or (
        f'<component><section><code code="10154-3"/><text>{COMPLAINT}</text></section></component>'
        '<component><section><code code="8648-8"/><title>住院治療經過</title>'
        f"<text><paragraph>{COURSE}</paragraph></text></section></component>"
    )
    document = f"""<ClinicalDocument xmlns="urn:hl7-org:v3"><id extension="D-1"/>
      <recordTarget><patientRole><id extension="7654321"/>
        <patient><id extension="A123456789"/><name>王小明</name></patient>
      </patientRole></recordTarget>
      <componentOf><encompassingEncounter><effectiveTime>
        <low value="202403051030"/><high value="20240309"/>
      </effectiveTime></encompassingEncounter></componentOf>
      <component><structuredBody>{sections}</structuredBody></component></ClinicalDocument>"""
    if not wrapped:
        return document
    return (
        '<cdp:ContentPackage xmlns:cdp="http://www.hl7.org.tw/EMR/CDocumentPayload/v1.0">'
        f"<cdp:ContentContainer><cdp:StructuredContent>{document}</cdp:StructuredContent>"
        "</cdp:ContentContainer></cdp:ContentPackage>"
    )


def fhir(*cited):
    cited = cited or [
        {"resourceType": "Observation", "code": _loinc("8648-8"), "valueString": COURSE}
    ]
    composition = {
        "resourceType": "Composition",
        "subject": {"reference": "Patient/p"},
        "encounter": {"reference": "Encounter/e"},
        "section": [
            {"code": _loinc("10154-3"), "text": {"div": f"<div><p>{COMPLAINT}</p></div>"}},
            {
                "code": _loinc("8648-8"),
                "entry": [{"reference": f"urn:uuid:{at}"} for at in range(len(cited))],
            },
        ],
    }
    patient = {
        "resourceType": "Patient",
        "id": "p",
        "name": [{"family": "王", "given": ["小明"]}],
        "identifier": [
            {"value": "A123456789"},
            {"type": {"coding": [{"code": "MR"}]}, "value": "7654321"},
        ],
    }
    period = {"start": "2024-03-05T10:30:00+08:00", "end": "2024-03-09"}
    stay = {"resourceType": "Encounter", "id": "e", "period": period}
    entries = [{"resource": resource} for resource in (composition, patient, stay)]
    entries += [{"fullUrl": f"urn:uuid:{at}", "resource": each} for at, each in enumerate(cited)]
    bundle = {"resourceType": "Bundle", "type": "document", "id": "D-1", "entry": entries}
    return json.dumps(bundle, ensure_ascii=False, indent=1)


def _loinc(code):
    return {"coding": [{"system": "http://loinc.org", "code": code}]}


def docx(build=None):
    from docx import Document

    document = Document()
    if build:
        build(document)
    else:
        for line in TEXT.split("\n"):
            document.add_paragraph(line)
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def table(table_format, header=("id", "text"), rows=(("D-1", TEXT),)):
    return write_table(header, rows, table_format)


def json_lines(*texts):
    rows = ({"id": f"D-{at}", "text": text} for at, text in enumerate(texts, start=1))
    return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)


def archive(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return output.getvalue()


def read_one(content, name="summary"):
    content = content.encode() if isinstance(content, str) else content
    (document,) = read_documents(File(name, content))
    return document


def written(document):
    """Each block of a summary, behind its marker and box."""
    return [block.written for section in sections_of(document) for block in section.blocks]
