import gzip
import io
import json

import pytest

from core.errors import InputError
from core.files import File
from core.tables import write_table
from language.slots import SlotClass
from terminology.readers import ReadOptions, read_terms
from terminology.readers.rows import TermRow
from terminology.readers.semantic_types import semantic_types
from tests.support import shared_data

OPTIONS = ReadOptions(semantic_types={each.tui: each.slot_class for each in semantic_types()})
CLEAN = [("zorbitis", "DIAGNOSIS", "佐氏炎"), ("Zorbex", "DRUG", "")]
NAMES = (
    "C0000001|ENG|P|L1|PF|S1|Y|A1||||MSH|MH|D1|Zorbitis|0|N||\n"
    "C0000001|FRE|P|L2|PF|S2|Y|A2||||MSHFRE|MH|D1|Zorbite|0|N||\n"
    "C0000001|ENG|S|L3|PF|S3|Y|A3||||NCI|SY|D1|Zorb disease|0|N||\n"
    "C0000001|ENG|S|L4|PF|S4|Y|A4||||NCI|SY|D1|Old zorb|0|O||\n"
    "C0000002|ENG|P|L5|PF|S5|Y|A5||||MSH|MH|D2|Zorb tree|0|N||\n"
)
TYPES = "C0000001|T047|B2|Disease or Syndrome|AT1||\nC0000002|T002|A1|Plant|AT2||\n"


def read(*contents, options=OPTIONS):
    files = [
        File("list.txt", each.encode() if isinstance(each, str) else each) for each in contents
    ]
    return list(read_terms(files, options))


def terms(*contents, **options):
    rows = read(*contents, **options)
    return [(row.english, row.slot_class, row.chinese) for row in rows if isinstance(row, TermRow)]


@pytest.mark.parametrize(
    "content",
    [
        "english\tclass\tchinese\nzorbitis\tDIAGNOSIS\t佐氏炎\nZorbex\tDRUG\n",
        "Our terms\r\n\r\nChinese;English;Class\r\n"
        "佐氏炎; zorbitis ;diagnoses\r\n;;\r\n;Zorbex;Drug\r\n",
        "英文,類別,中文\nzorbitis,診斷,佐氏炎\nＺｏｒｂｅｘ,藥品,\n".encode("cp950"),
        "english,class,chinese\nzorbitis,DIAGNOSIS,佐氏炎\nZorbex,DRUG,\n".encode("utf-16"),
        write_table(("英文名稱", "分類", "中文名稱"), CLEAN, "xlsx"),
        """<martif><text><body>
        <termEntry><descrip type="subjectField">診斷</descrip>
          <langSet xml:lang="en-US"><tig><term>zorbitis</term></tig></langSet>
          <langSet xml:lang="zh-CN"><tig><term>佐氏症状</term></tig></langSet>
          <langSet xml:lang="zh-Hant"><tig><term>佐氏炎</term></tig><tig><term>舊名</term>
            <termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig></langSet>
        </termEntry>
        <termEntry><descrip type="subjectField">drug</descrip>
          <langSet xml:lang="en"><ntig><termGrp><term>Zorbex</term></termGrp></ntig></langSet>
        </termEntry></body></text></martif>""",
    ],
    ids=["tsv", "untidy", "big5", "utf-16", "xlsx", "tbx"],
)
def test_every_form_gives_the_clean_result(content):
    assert terms(content) == CLEAN


def test_the_fee_schedule_with_its_unquoted_commas():
    assert terms(
        "診療項目代碼,健保支付點數,英文項目名稱,中文項目名稱,附註\n"
        "00101B,1,Visit,診察費,\n"
        "09001C,1,Zorb, serum,佐氏檢驗,1.限一次,逾者不付\n"
        "64001B,1,Zorb repair,佐氏修補,複雜,,\n"
    ) == [("Zorb, serum", "TEST", "佐氏檢驗"), ("Zorb repair", "SURGERY", "佐氏修補，複雜")]


def test_products_are_named_without_maker_form_or_strength():
    assert terms(
        "許可證字號,中文品名,英文品名\n"
        '1,佐錠,"""ACME"" ZORBEX F.C. TABLETS ５MG"\n2,佐液,Zorbal Plus 10mg\n'
    ) == [("Zorbex", "DRUG", ""), ("Zorbal Plus", "DRUG", "")]


def test_the_academys_quoted_lines_synonyms_and_notes():
    rows = read('"英文名稱,中文名稱"\n"zorb{old},佐{舊}；卓"\n"zorbine,【口巾】"\n')
    assert [(row.english, row.chinese) for row in rows[:2]] == [("zorb", "佐"), ("zorb", "卓")]
    assert (rows[0].slot_class, rows[2].number) == ("WORD", 3)
    assert "lost" in rows[2].reason


def test_icd_tables_with_two_systems_in_a_row():
    rows = read(
        "ICD-9,ICD-9 English,ICD-9 Chinese,ICD-10,ICD-10 English,ICD-10 Chinese\n"
        '001.0,Zorb,佐病,A00.0,"Zorbitis, unspecified",佐炎\n'
    )
    assert [(row.english, row.source, row.code) for row in rows] == [
        ("Zorb", "icd9cm-tw", "001.0"),
        ("Zorbitis, unspecified", "icd10cm-tw", "A00.0"),
        ("Zorbitis", "icd10cm-tw", "A00.0"),
    ]


def test_fhir_json_and_shorthand():
    concepts = [
        {"code": "QxH", "display": "每x小時", "concept": [{"code": "QZ", "display": "每晚"}]}
    ]
    resource = {"resourceType": "CodeSystem", "id": "medication-frequency", "concept": concepts}
    assert terms(json.dumps(resource)) == [("QZ", "FREQUENCY", "每晚")]
    assert terms(
        'CodeSystem: TWMedicalServicePayment\n* #23707B "佐氏檢查" "billing note"\n'
        '* #23707B ^designation.value = "Zorb \\"B\\" test"\n'
    ) == [('Zorb "B" test', "TEST", "佐氏檢查")]


def test_umls_follows_the_mapping_and_the_chosen_vocabularies(tmp_path):
    assert len(semantic_types()) == 133
    assert [term[:2] for term in terms(TYPES, NAMES.replace("\n", "\r"))] == [
        ("Zorbitis", "DIAGNOSIS"),
        ("Zorb disease", "DIAGNOSIS"),
    ]
    names, types = tmp_path / "MRCONSO.RRF.gz", tmp_path / "MRSTY.RRF"
    names.write_bytes(gzip.compress(NAMES.encode()))
    types.write_text(TYPES)
    options = ReadOptions(
        None, {"T002": SlotClass.DRUG, "T047": SlotClass.TEST}, frozenset({"MSH"})
    )
    assert [(row.english, row.slot_class) for row in read_terms([names, types], options)] == [
        ("Zorbitis", "TEST"),
        ("Zorb tree", "DRUG"),
    ]


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ([""], "empty"),
        ([b"\x89PNG\r\n\x1a\n\0\0\0\0"], "not text"),
        (["name,age\nA,3\n"], "No header row"),
        (["english,class,chinese\n"], "no term"),
        (["english,class,chinese\nzorb,PLANT,佐\n"], "row 2: Its class"),
        (["english,class,chinese\n佐,DRUG,zorb\n"], "wrong way round"),
        ([NAMES], "MRSTY"),
        ([NAMES + "C0000003|ENG|P\n", TYPES], "row 6: It has 3 fields"),
        (['{"resourceType": "Patient"}'], "not a FHIR CodeSystem"),
        (['{"resourceType": "CodeSystem", "concept": [3]}'], "not laid out"),
        (
            ['{"resourceType": "CodeSystem"' + ', "concept": [{"a": 1' * 40 + "}]" * 40 + "}"],
            "nested",
        ),
        (["[" * 100_000], "nested"),
        (["<html></html>"], "not TBX"),
        (['<!DOCTYPE tbx [<!ENTITY a "b">]><tbx>&a;</tbx>'], "entities"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(contents, cause):
    with pytest.raises(InputError, match=f"list.txt.*{cause}"):
        read(*contents)


@pytest.mark.parametrize(
    ("name", "at_least", "classes"),
    [
        ("CodeSystem-medication-frequency-nhi-tw.json.gz", 570, {"FREQUENCY"}),
        ("CodeSystem-medication-path-tw.json", 41, {"ROUTE"}),
        ("CodeSystem_TW2001ICD-9-CM.fsh", 115, {"DIAGNOSIS"}),
        ("CodeSystem_TWMedicalServicePayment.fsh.gz", 4100, {"TEST", "SURGERY"}),
        ("NHI_fee.csv.gz", 3800, {"TEST", "SURGERY"}),
        ("ValueSet-medcation-atc-tw.json.gz", 2300, {"DRUG"}),
        ("naer-14842-format-sample.csv", 44, {"WORD"}),
        ("naer-medical-terms-first-100.csv", 100, {"WORD"}),
        ("tfda-drug-appearance.csv.gz", 4400, {"DRUG"}),
    ],
)
def test_the_lists_as_published(name, at_least, classes):
    rows = read_terms([shared_data(f"terminology/original/{name}")], OPTIONS)
    found = [row.slot_class for row in rows if isinstance(row, TermRow)]
    assert len(found) >= at_least
    assert set(found) == classes


def outcomes(name, content):
    content = content.encode() if isinstance(content, str) else content
    return [
        getattr(row, "reason", None) or getattr(row, "chinese", None) or str(row)
        for row in read_terms([File(name, content)], ReadOptions())
    ]


@pytest.mark.parametrize(
    ("cell", "outcome"),
    [
        ("#VALUE!", "spreadsheet's error"),
        ("see previous row", "a remark"),
        ("同上", "a remark"),
        ("-", "a remark"),
        ("痛风", "Simplified"),
        ("痛\u202e風\uffff", "痛風"),
    ],
)
def test_what_is_not_a_translation_is_rejected_with_its_reason(cell, outcome):
    table = f"english,class,chinese\ngout,DIAGNOSIS,{cell}\nasthma,DIAGNOSIS,氣喘"
    assert outcome in outcomes("a.csv", table)[0]


@pytest.mark.parametrize(
    "mark",
    [
        '<termNote type="administrativeStatus">notRecommended</termNote>',
        '<termNote type="normativeAuthorization">supersededTerm</termNote>',
        "<min:administrativeStatus>deprecatedTerm-admn-sts</min:administrativeStatus>",
        '<descrip type="forbidden">true</descrip>',
    ],
)
def test_a_barred_tbx_term_is_never_imported(mark):
    def entry(english, *terms):
        chinese = "".join(f"<termSec>{term}</termSec>" for term in terms)
        return (
            f'<conceptEntry><langSec xml:lang="en"><termSec><term>{english}</term></termSec>'
            f'</langSec><langSec xml:lang="zh-TW">{chinese}</langSec></conceptEntry>'
        )

    barred = f"<term>痲瘋</term>{mark}"
    body = entry("leprosy", barred, "<term>漢生病</term>") + entry("lepra", barred)
    assert outcomes("a.tbx", f'<tbx xmlns:min="urn:min">{body}</tbx>') == [
        "漢生病",
        "The list marks it as deprecated or forbidden.",
    ]


def test_a_workbooks_struck_text_and_unread_parts_are_named():
    from openpyxl import Workbook
    from openpyxl.cell.rich_text import CellRichText, TextBlock
    from openpyxl.cell.text import InlineFont

    book, output = Workbook(), io.BytesIO()
    book.active.append(["english", "class", "chinese", "Owner"])
    chinese = CellRichText(TextBlock(InlineFont(strike=True), "痲瘋"), "漢生病")
    book.active.append(["leprosy", "DIAGNOSIS", chinese, "Ward 5"])
    book.create_sheet("Old").append(["gout", "痛風"])
    book.save(output)
    assert outcomes("a.xlsx", output.getvalue()) == [
        "漢生病",
        "The sheet Old was not read.",
        "Struck-through or deleted text was left out: 痲瘋",
        "The column Owner was not read.",
    ]
