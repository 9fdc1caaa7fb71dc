"""The labelled fields of a letterhead or a signature, in English or Chinese."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from language.tokens import HAN
from summaries.blocks import Block, Kind
from summaries.characters import narrow


class Field(NamedTuple):
    english: str
    chinese: str
    labels: str = ""  # A regular expression.
    value: str = ".*"  # What its value must start with.


_NUMBER = r" ?(?:no\.?|number|num|#)"
_CODE = r"[A-Z]{0,4}[- ]?[\d*]"
_DATE = r"\d|民國|[A-Z][A-Za-z]{2,8}\.? \d"
_PERSON = rf"[{HAN}A-Z\d_]"
_DOCTOR = "(?:physician|doctor|surgeon|provider|dr\\.?)"

FIELDS = {
    "title": Field("Title", "文件名稱"),
    "hospital": Field(
        "Hospital", "醫院", "hospital(?: name)?|facility|醫院(?:代[號碼]及)?名稱|院區"
    ),
    "name": Field(
        "Name", "姓名",
        r"(?:(?:patient|pt\.?)(?:'s)? |full )?name(?: of patient)?|patient|(?:病[人患]|患者)?姓名|"
        r"病[人患]",
        _PERSON,
    ),
    "chart_number": Field(
        "Chart number", "病歷號",
        rf"(?:chart|(?:medical )?record|hospital|history|patient|unit|mr){_NUMBER}|chart|mrn ?#?|"
        "(?:patient|chart) id|病歷(?:號碼?|編號)",
        _CODE,
    ),
    "national_id": Field(
        "ID number", "身分證號",
        f"(?:national )?id(?:{_NUMBER})?|身[分份]證(?:字?號碼?|統一編號)?", _CODE
    ),
    "stay_number": Field(
        "Admission number", "住院號",
        f"(?:admission|encounter|account|acct|visit|case){_NUMBER}|csn|fin|住院[序編]?號", _CODE,
    ),
    "age_and_sex": Field(
        "Age and sex", "年齡／性別",
        "age ?/ ?(?:sex|gender)|(?:sex|gender) ?/ ?age|年齡/性別|性別/年齡"
    ),
    "sex": Field("Sex", "性別", "sex|gender|性別"),
    "age": Field("Age", "年齡", "age|年齡", r"\d"),
    "born_on": Field(
        "Date of birth", "出生日期",
        r"date of birth|birth ?(?:date|day)?|d\.?o\.?b\.?|born|出生(?:日期?|年月日)?|生日", _DATE,
    ),
    "admitted_on": Field(
        "Admission date", "住院日期",
        r"(?:admission|admit|adm\.?) date(?:/time)?|date (?:of admission|admitted)|"
        r"admitted(?: on)?|admission|admit|doa|[住入]院(?:日期?|時間)?",
        _DATE,
    ),
    "discharged_on": Field(
        "Discharge date", "出院日期",
        r"(?:discharge|disch\.?|d/c) date(?:/time)?|date (?:of discharge|discharged)|"
        r"discharged(?: on)?|discharge|dod|出院(?:日期?|時間)?",
        _DATE,
    ),
    "stay": Field(
        "Hospital stay", "住院期間",
        "(?:admission|hospitalization) period|dates of (?:stay|service|admission)|住院(?:期間|"
        "起[訖迄]日?)",
        _DATE,
    ),
    "days": Field(
        "Days in hospital", "住院天數", "length of stay|los|hospital days|住院[天日]數", r"\d"
    ),
    "department": Field(
        "Department", "科別",
        r"department|dept\.?|service|division|specialty|(?:[住出入]院)?科[別室]"
    ),
    "ward": Field(
        "Ward and bed", "病房／床號",
        f"(?:ward|room|unit)(?: ?/ ?(?:bed|room))?|(?:bed|ward|room){_NUMBER}|bed|"
        "病房(?:/?床號|號碼?)?|病?床號碼?|病床|床位",
    ),
    "doctor": Field(
        "Attending doctor", "主治醫師",
        rf"attending(?: {_DOCTOR})?|(?:discharging )?{_DOCTOR}|visiting staff|v\.?s\.?|"
        "(?:主治|負責)?醫師(?:姓名|簽[章名])?",
        r"(?!\d+[/.]|[A-Z]{1,2} ?\d\d\d?\b|stable)" + _PERSON,
    ),
    "resident": Field(
        "Resident", "住院醫師", f"resident(?: {_DOCTOR})?|住院醫師(?:姓名|簽[章名])?", _PERSON
    ),
    "family_doctor": Field("Family doctor", "家庭醫師", f"pcp|primary care {_DOCTOR}", _PERSON),
    "referrer": Field("Referring doctor", "轉診醫師", f"referring {_DOCTOR}|轉診醫師", _PERSON),
    "author": Field(
        "Written by", "記錄者",
        "(?:dictated|prepared|written|completed|(?:electronically )?signed) by|author|signature|"
        "[記紀]錄(?:者|醫師|人員?)|撰寫(?:者|醫師)|專科護理師",
        _PERSON,
    ),
    "written_on": Field(
        "Date written", "製作日期",
        "print(?:ed)? (?:date|time|on)|printed|date (?:dictated|signed|printed)|report date|date|"
        "(?:列印|製表|[記紀]錄|完成|報告)(?:日期|時間)",
        _DATE,
    ),
    "phone": Field("Telephone", "電話", r"tel\.?|(?:tele)?phone|(?:聯絡)?電話", r"[\d(+]"),
    "address": Field("Address", "地址", "address|(?:聯絡|通訊)?[地住]址"),
    "blood_type": Field("Blood type", "血型", "blood (?:type|group)|血型"),
    "allergies": Field(
        "Allergies", "過敏史",
        "(?:(?:known|drug|food|medication) )?allerg(?:y|ies)(?: history| hx| ?/ ?adr)?|"
        "adr(?: history)?|adverse drug reactions?|"
        "(?:藥物|食物)?過敏(?:史|[記紀]錄|藥物)?|藥物(?:過敏[及與/])?不良反應史?",
    ),
}  # fmt: skip

# Below the letterhead, "Doctor:" and "科別:" belong to an appointment.
_BELOW = re.compile(
    r"(?i)attending|visiting|resident|dictated|prepared|written|completed|electronic|sign|print|"
    r"author|date |admission date|discharge date|chart|mrn|patient name|v\.?s|"
    r"主治|住院[醫日]|[入出]院日|[記紀]錄|撰寫|醫師簽|列印|製表|專科|病歷|姓名"
)
_APPOINTMENT = re.compile(r"(?i)\b(?:opd|clinic|follow|weeks?|days?|call)\b|[門回]診")
_TITLE = re.compile(
    r"(?i)(?:(?:hospital|inpatient|physician|patient) )?discharge (?:summary|note|report|record)|"
    r"after visit summary|出 *院 *(?:病 *歷 *)?摘 *要(?: *[單表])?|出院病摘"
)
_HOSPITAL = re.compile(
    rf"[{HAN} ()]{{2,40}}(?:醫院|分院|院區|醫學中心|診所)\)?(?: +[A-Z][A-Za-z .,'&-]+)?|"
    r"(?:[A-Z][\w.'’&-]*,? +(?:of |and |& )?){1,7}"
    rf"(?i:hospital|medical center|health (?:system|center)|infirmary)(?: +[{HAN}]+)?"
)
_LONGEST_LINE = 400
_LONGEST_VALUE = 80


def _spaced(labels: str) -> str:
    """Forms stretch a short Chinese label to the width of the others."""
    return re.sub(rf"(?<=[{HAN}\]])(?=[{HAN}\[])(?![^\[]*\])", " {0,6}", labels)


_LABELS = {
    key: re.compile(_spaced(each.labels), re.I) for key, each in FIELDS.items() if each.labels
}
_ANY = "|".join(label.pattern for label in _LABELS.values())
_LABEL = re.compile(
    rf"(?:\(\d\d?\) ?)?(?<![A-Za-z/'-])(?P<label>{_ANY})"
    # Its gloss in the other language.
    rf"(?:(?:(?<=[{HAN}]) ?[(/]? ?(?=[a-z])|(?<![{HAN}]) ?[(/]? ?(?=[{HAN}]))(?:{_ANY})\)?)?"
    rf"(?P<end> *[:︰﹕]| *(?=[\t|])|  +| (?=[\d{HAN}]))",
    re.I,
)
_OTHER_LABEL = re.compile(r"(?:  |[\t|])\s*(?=[^\W\d_][\w /.()'-]{0,24}:)")
_EDGES = " \t|/,;:\u3000，；："


def field_of_label(label: str) -> str:
    match = _LABEL.fullmatch(narrow(label).strip(_EDGES) + ":")
    return _key(match) if match else ""


def may_hold_fields(line: str) -> bool:
    return _LABEL.search(narrow(line)) is not None


def field_block(key: str, label: str, value: str, *, starts_line: bool = True) -> Block:
    label, value = " ".join(label.split()), " ".join(value.split())
    text = f"{label}: {value}".strip() if label else value
    return Block(text, Kind.FIELD, starts_line, field=key, cells=(label, value))


def read_fields(line: str, *, in_letterhead: bool) -> list[Block]:
    """The line as fields, with any other text on it as sentences. Empty if it is no such line."""
    if len(line) > _LONGEST_LINE:
        return []
    text = narrow(line)
    if not in_letterhead and (not _BELOW.match(text.lstrip(_EDGES)) or _APPOINTMENT.search(text)):
        return []
    labels = list(_labels(text))
    lead = line[: labels[0].start()] if labels else line
    blocks = _titles(lead) if in_letterhead else []
    if not blocks and lead.strip(_EDGES):
        if not labels or not in_letterhead or not re.search(r"  $|[\t|] *$", narrow(lead)):
            return []
        blocks = [Block(" ".join(lead.strip(_EDGES).split()), starts_line=True)]
    for at, label in enumerate(labels):
        end = labels[at + 1].start() if at + 1 < len(labels) else len(line)
        cuts = [gap.end() for gap in _OTHER_LABEL.finditer(text, label.end() + 1, end)]
        value, *others = (
            line[start:stop].strip(_EDGES)
            for start, stop in zip([label.end(), *cuts], [*cuts, end], strict=True)
        )
        key = _key(label)
        value = value.rstrip("( ") if value.count("(") >= value.count(")") else value.rstrip(") ")
        if key == "allergies":  # "Allergy:  Drug: none  Food: shrimp"
            value, others = "; ".join(filter(None, [value, *others])), []
        elif len(value) > _LONGEST_VALUE:
            return []
        written = line[label.start("label") : label.start("end")]
        blocks.append(field_block(key, written, value.replace("|", " "), starts_line=not blocks))
        blocks += [Block(" ".join(other.replace("|", " ").split())) for other in others if other]
    return blocks


def _key(label: re.Match[str]) -> str:
    return next(key for key, labels in _LABELS.items() if labels.fullmatch(label["label"]))


def _labels(text: str) -> Iterator[re.Match[str]]:
    last = None
    for label in _LABEL.finditer(text):
        before = text[: label.start()]
        opens_cell = not before.strip() or re.search(r"(?:  |[\t|] *)$", before) is not None
        is_chinese = not label["label"].isascii()
        value = text[label.end() :].lstrip(_EDGES)
        fits = re.match(FIELDS[_key(label)].value, value) is not None
        if label["end"].strip():
            # "Drug name:" and "藥物名稱:" end in a label that they are not.
            follows_value = last is not None and text[last.end() : label.start()].strip()
            is_label = opens_cell or bool(follows_value) or (is_chinese and before[-1] in " ,;")
            is_label = is_label and (fits or not value or _LABEL.match(value) is not None)
        elif label["end"] == " ":
            # With no colon, only what cannot start a sentence: "MRN 1234567", "姓名 王小明".
            is_number = _key(label) in ("chart_number", "born_on", "national_id")
            is_number = is_number or re.search(r"(?i)date | date", label["label"]) is not None
            is_label = fits and (opens_cell or last is not None) and (is_number or is_chinese)
            is_label = is_label and label["label"] not in ("病人", "病患", "住院", "出院", "入院")
        else:
            is_label = opens_cell and fits and bool(value)
        if is_label:
            last = label
            yield label


def _titles(line: str) -> list[Block]:
    """The hospital's name and the document's, if the line holds nothing else."""
    text = narrow(line)
    titles = list(_TITLE.finditer(text))
    start, end = (titles[0].start(), titles[-1].end()) if titles else (len(line), len(line))
    blocks: list[Block] = []
    if hospital := (line[:start] + " " + line[end:]).strip(_EDGES + "()（）【】[]*=#-–—/"):
        if not _HOSPITAL.fullmatch(" ".join(narrow(hospital).split())):
            return []
        blocks.append(field_block("hospital", "", hospital))
    if titles:
        title = line[start : end + (text[end : end + 1] == ")" and "(" in text[start:end])]
        blocks.append(field_block("title", "", title, starts_line=not blocks))
    return blocks
