"""The usual sections of a discharge summary, and the headings they go by."""

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto


class Role(Enum):
    """What a section's text is for, which decides the kinds of its blocks."""

    RECORD = auto()
    FIELDS = auto()
    ALLERGIES = auto()
    MEDICINES = auto()  # To take home, or to stop.
    PAST_MEDICINES = auto()
    INSTRUCTIONS = auto()


@dataclass(frozen=True)
class SectionKind:
    key: str
    english: str
    chinese: str
    loinc: tuple[str, ...] = ()
    aliases: str = ""
    # Words that also label a line inside another section ("Pathology: benign").
    labels: str = ""
    # Usually an item a line, so a long line is no sign of wrapping.
    is_list: bool = False
    role: Role = Role.RECORD
    action: str = ""  # What it says of the medicines under it.


# A heading is printed by its kind's Chinese title, so headings that mean different things
# (medicines on admission, medicines to take home) must never share a kind.
KINDS = (
    SectionKind(
        "patient", "Patient Information", "基本資料", (),
        "patient details|patient data|patient profile|basic data|basic information|demographics|"
        "病人資料|病患資料|病人基本資料|病患基本資料",
        role=Role.FIELDS,
    ),
    SectionKind(
        "admission_diagnosis", "Admission Diagnosis", "住院臆斷", ("46241-6",),
        "admitting diagnosis|admission impression|diagnosis on admission|impression on admission|"
        "tentative diagnosis|diagnosis at admission|入院診斷|住院診斷|入院臆斷",
        is_list=True,
    ),
    SectionKind(
        "discharge_diagnosis", "Discharge Diagnosis", "出院診斷", ("11535-2",),
        "final diagnosis|diagnosis on discharge|diagnosis at discharge|最後診斷",
        is_list=True,
    ),
    SectionKind("diagnosis", "Diagnosis", "診斷", labels="diagnosis", is_list=True),
    SectionKind(
        "principal_diagnosis", "Principal Diagnosis", "主要診斷",
        labels="principal diagnosis|primary diagnosis|主診斷", is_list=True,
    ),
    SectionKind(
        "secondary_diagnosis", "Secondary Diagnosis", "次要診斷",
        labels="secondary diagnosis|次診斷", is_list=True,
    ),
    SectionKind(
        "cancer_stage", "Cancer Stage", "癌症期別", ("22037-6",),
        "癌症分期", "cancer stage|cancer staging",
    ),
    SectionKind(
        "chief_complaint", "Chief Complaint", "主訴", ("10154-3",),
        "chief complain|presenting complaint|cc",
    ),
    SectionKind("admission_reason", "Reason for Admission", "住院原因"),
    SectionKind(
        "history", "Brief History", "病史", ("10164-2",),
        "history of present illness|history of the present illness|present illness|hpi|"
        "brief history of present illness|現在病史|現病史|簡要病史|病史摘要",
        "history|medical history|clinical history",
    ),
    SectionKind(
        "past_history", "Past History", "過去病史", ("11348-0",),
        "既往病史|既往史|過去史", "past history|past medical history|pmh",
    ),
    SectionKind(
        "surgical_history", "Surgical History", "手術史",
        labels="surgical history|past surgical history|operation history",
    ),
    SectionKind(
        "family_history", "Family History", "家族史", ("10157-6",), "家族病史", "family history"
    ),
    SectionKind(
        "personal_history", "Personal History", "個人史", ("29762-2",),
        "個人病史|社會史", "personal history|social history",
    ),
    SectionKind(
        "allergies", "Allergies", "過敏史", ("48765-2",),
        "過敏紀錄|過敏記錄|藥物過敏|藥物過敏史|過敏藥物|藥物及食物過敏",
        "allergies|allergy|allergy history|drug allergy|drug allergies|drug allergy history|"
        "medication allergies|known allergies|allergies and intolerances|"
        "allergies and adverse reactions|allergies adverse reactions|過敏",
        role=Role.ALLERGIES,
    ),
    SectionKind(
        "review_of_systems", "Review of Systems", "系統回顧", ("10187-3",),
        labels="review of systems|ros",
    ),
    SectionKind(
        "physical_examination", "Physical Examination", "理學檢查", ("29545-1", "10184-0"),
        "理學檢查發現|體檢發現|身體檢查|身體診察",
        "physical examination|physical exam|physical findings|pe",
    ),
    SectionKind(
        "laboratory", "Laboratory", "檢驗", ("30954-2",),
        "檢驗報告|檢驗紀錄|檢驗記錄|檢驗結果|實驗室檢查|一般檢查",
        "laboratory|laboratory data|laboratory results|laboratory findings|laboratory studies|"
        "laboratory examination|pertinent labs|pertinent results|lab|lab data|lab results",
        is_list=True,
    ),
    SectionKind(
        "special_examinations", "Special Examinations", "特殊檢查", ("19146-0", "11493-4"),
        "special studies|special tests",
    ),
    SectionKind("reports", "Examination Reports", "檢查報告", (), "檢查紀錄|檢查記錄|檢查結果"),
    SectionKind(
        "imaging", "Imaging", "醫療影像檢查", ("19005-8", "18748-4"),
        "影像檢查|影像報告|放射線報告|放射線檢查",
        "imaging|imaging studies|imaging findings|image study|radiology|radiology report",
    ),
    SectionKind(
        "operation", "Operation", "手術", ("8724-7",),
        "operation date and method|手術日期及方法|手術日期與方法|手術紀錄|手術記錄|"
        "手術日期、方法及所見|手術日期及方法(包括手術發現)",
        "operation|surgery|surgical procedure|operation performed",
        is_list=True,
    ),
    SectionKind(
        "procedures", "Procedures", "處置", ("47519-4",),
        labels="procedures|procedures performed|procedures done", is_list=True,
    ),
    SectionKind(
        "pathology", "Pathology", "病理報告", ("22034-3",),
        "病理|病理檢查", "pathology|pathology report|pathological report|pathologic findings",
    ),
    SectionKind(
        "course", "Course and Treatment", "住院治療經過", ("8648-8",),
        "hospital course|brief hospital course|hospital course and treatment|clinical course|"
        "course in the hospital|course in hospital|course of treatment|treatment course|"
        "hospitalization course|course of hospitalization|住院經過|治療經過|住院過程",
        "course",
    ),
    SectionKind("consultations", "Consultations", "會診", labels="consultations|consults"),
    SectionKind(
        "complications", "Complications", "合併症與併發症", ("55109-3",),
        "comorbidity and complications|合併症|併發症|合併症及併發症", "complications",
    ),
    SectionKind(
        "discharge_medication", "Discharge Medication", "出院用藥", ("10183-2", "75311-1"),
        "medication on discharge|medication at discharge|medication upon discharge|discharge meds|"
        "take home medication|take home drugs|medication to take home|discharge drugs|"
        "discharge prescription|discharge medication list|discharge medicines|"
        "出院帶藥|出院藥物|出院處方|出院藥品|出院帶回藥物|出院帶回藥品|帶回藥物|出院處方用藥|"
        "出院藥囑",
        is_list=True, role=Role.MEDICINES,
    ),
    SectionKind(
        "medication", "Medication", "用藥", ("10160-0",),
        labels="medication|meds|medicines|medication list|current medication|prescription|"
        "藥物|處方|目前用藥",
        is_list=True, role=Role.MEDICINES,
    ),
    SectionKind(
        "new_medication", "New Medication", "新增的藥物", (),
        "start taking|start taking these medications|start these medications|medications to start|"
        "新增用藥|新增藥物",
        is_list=True, role=Role.MEDICINES, action="new",
    ),
    SectionKind(
        "changed_medication", "Changed Medication", "用法有變更的藥物", (),
        "change how you take|change how you take these medications|調整用藥|"
        "continue these medications which have changed",
        is_list=True, role=Role.MEDICINES, action="change",
    ),
    SectionKind(
        "continued_medication", "Continued Medication", "繼續使用的藥物", (),
        "continue taking|continue taking these medications|continue these medications|"
        "medications to continue|unchanged medication|繼續用藥|繼續使用|"
        "continue these medications which have not changed",
        is_list=True, role=Role.MEDICINES, action="continue",
    ),
    SectionKind(
        "held_medication", "Held Medication", "暫停使用的藥物", (),
        "medications on hold|medications to hold|pause taking these medications|"
        "hold these medications|暫停用藥|暫停藥物",
        is_list=True, role=Role.MEDICINES, action="hold",
    ),
    SectionKind(
        "stopped_medication", "Stopped Medication", "停用的藥物", (),
        "discontinued medication|stop taking|stop taking these medications|stop these medications|"
        "medications to stop|medications stopped|medications discontinued|停用藥物|停用藥品|"
        "停止用藥",
        is_list=True, role=Role.MEDICINES, action="stop",
    ),
    SectionKind(
        "admission_medication", "Medication before Admission", "住院前用藥", ("42346-7",),
        "admission medication|medication on admission|medication at admission|"
        "medication prior to admission|prior to admission medication|preadmission medication|"
        "入院前用藥|入院時用藥",
        "medication history|drug history|用藥史",
        is_list=True, role=Role.PAST_MEDICINES,
    ),
    SectionKind(
        "hospital_medication", "Medication in Hospital", "住院期間用藥", ("29549-3",),
        "inpatient medication|hospital medication|medication during hospitalization|"
        "medication during admission|medication administered|住院用藥|住院中用藥",
        is_list=True, role=Role.PAST_MEDICINES,
    ),
    SectionKind(
        "discharge_instructions", "Discharge Instructions", "出院指示", ("8653-8", "74213-0"),
        "instructions on discharge|instructions at discharge|discharge plan|discharge orders|"
        "discharge instructions/medications|discharge instructions and medications|"
        "discharge medications and instructions|discharge instructions and follow up|"
        "instructions to patient|instructions to the patient|"
        "patient instructions|discharge advice|advice on discharge|出院醫囑|出院計畫|出院計劃|"
        "出院衛教|出院指導|出院注意事項|出院後注意事項",
        "instructions",
        role=Role.INSTRUCTIONS,
    ),
    SectionKind(
        "discharge_condition", "Condition at Discharge", "出院狀況", ("42345-9",),
        "condition on discharge|condition upon discharge|discharge condition|discharge status|"
        "status on discharge|出院時情況|出院情況|出院時狀況|出院狀態",
    ),
    SectionKind(
        "disposition", "Disposition", "出院動向", (), "discharge disposition", "disposition"
    ),
    SectionKind(
        "follow_up", "Follow-up", "追蹤計畫", (),
        "follow up appointments|follow up instructions|discharge follow up|future appointments|"
        "門診追蹤|回診|回診安排|回診資訊|回診預約|門診預約|預約回診|預約門診|追蹤計劃|後續追蹤",
        "follow up|follow up plan|appointments|opd follow up|outpatient follow up",
        is_list=True, role=Role.INSTRUCTIONS,
    ),
)  # fmt: skip


def fold_title(title: str) -> str:
    """The title without case, spacing, punctuation or plural."""
    title = unicodedata.normalize("NFKC", title).casefold().replace("&", " and ")
    title = title.replace("diagnoses", "diagnosis")
    return "".join(word.removesuffix("s") for word in re.findall(r"[^\W_]+", title))


BY_KEY = {kind.key: kind for kind in KINDS}
BY_LOINC = {code: kind for kind in KINDS for code in kind.loinc}
BY_TITLE = {
    fold_title(title): kind
    for kind in KINDS
    for title in (kind.english, kind.chinese, *kind.aliases.split("|"), *kind.labels.split("|"))
    if title
}
LABELS = frozenset(fold_title(label) for kind in KINDS for label in kind.labels.split("|"))


_ABOUT_MEDICINES = re.compile(r"\b(?:medic(?:ation|ine)|med|drug|prescription)s?\b|\brx\b|藥|處方")
_BEFORE_DISCHARGE = re.compile(
    r"admi[st]|prior|previous|before|past|history|inpatient|in hospital|during|given|used|level|"
    r"screen|abuse|sensitiv|suscept|住院[前中期]|入院|過去|史|濃度|敏感"
)
_ADVICE = re.compile(
    r"instruct|advice|educat|precaution|recommend|return|warning|when to|next|下次|appointment|"
    r"follow.?up|"
    r"(?:home|self|wound|after).?care|restriction|指示|指導|衛教|注意|叮嚀|建議|[回返門]診|就醫|"
    r"照護"
)
_DAILY_LIFE = re.compile(
    r"diet|activit|exercise|bathing|driving|plan|wound|飲食|活動|運動|傷口|計[畫劃]"
)
_ACTIONS = {
    "stop": r"stop|discontinu|\bd/?c\b|not (?:to )?take|no longer|ceased|停[用止藥]|勿",
    "hold": r"\b(?:with)?h[oe]ld|pause|suspend|暫停",
    "continue": r"unchanged|not changed?|no change|continu|繼續|續用",
    "change": r"change|adjust|調整|變更",
    "new": r"\bnew|\bstart|新增",
}
_DENIED = {"stop|discontinu|hold|held|停|暫停": " continu", "continu|start|resum|restart": " stop"}


def role_of_title(title: str, *, is_late: bool) -> Role:
    """For a heading of no known kind. `is_late` says that the stay has been told already."""
    title = title.casefold()
    if re.search("allerg|過敏", title):
        return Role.ALLERGIES
    at_discharge = re.search("discharge|take.?home|出院|帶回", title) is not None
    is_advice = _ADVICE.search(title) or _DAILY_LIFE.search(title)
    if _ABOUT_MEDICINES.search(title) and not is_advice:
        # "Started this admission" goes on at home. "Held during admission" may be over.
        goes_on = action_of_title(title) not in ("", "hold")
        is_past = (_BEFORE_DISCHARGE.search(title) and not goes_on) or not is_late
        return Role.PAST_MEDICINES if is_past and not at_discharge else Role.MEDICINES
    is_result = re.search(r"result|lab|imag|echo|exam|culture|\bct\b|x.?ray|報告|結果", title)
    if is_advice and not is_result and (is_late or at_discharge):
        return Role.INSTRUCTIONS
    return Role.RECORD


def action_of_title(title: str) -> str:
    """What a heading among the medicines says of those under it. Nothing, if it says two things."""
    title = title.casefold()
    for denied, meant in _DENIED.items():
        title = re.sub(
            rf"(?:(?:not|n't|never)(?: to)?(?: be)? |勿|不[可要])(?:自行)?(?:{denied})",
            meant,
            title,
        )
    found = []
    for action in ("hold", "stop", "continue", "change", "new"):
        title, count = re.subn(_ACTIONS[action], " ", title)
        found += [action] * bool(count)
    return found[0] if len(found) == 1 else ""


def is_for_family(key: str, title: str) -> bool:
    """Whether a stored section holds orders, so that a ticked item in it is one."""
    role = BY_KEY[key].role if key in BY_KEY else role_of_title(title, is_late=True)
    return role in (Role.MEDICINES, Role.INSTRUCTIONS)
