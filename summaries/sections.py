"""The usual sections of a discharge summary, and the headings they go by."""

import re
import unicodedata
from dataclasses import dataclass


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


# A heading is printed by its kind's Chinese title, so headings that mean different things
# (medicines on admission, medicines to take home) must never share a kind.
KINDS = (
    SectionKind(
        "admission_diagnosis", "Admission Diagnosis", "住院臆斷", ("46241-6",),
        "admitting diagnosis|admission impression|diagnosis on admission|impression on admission|"
        "tentative diagnosis|入院診斷|住院診斷|入院臆斷",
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
        "過敏紀錄", "allergies|allergy|allergy history",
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
        "laboratory examination|lab|lab data|lab results",
        is_list=True,
    ),
    SectionKind(
        "special_examinations", "Special Examinations", "特殊檢查", ("19146-0", "11493-4"),
        "special studies|special tests",
    ),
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
        "discharge_medication", "Discharge Medication", "出院用藥", ("10183-2",),
        "medication on discharge|medication at discharge|discharge meds|take home medication|"
        "出院帶藥|出院藥物|出院處方",
        is_list=True,
    ),
    SectionKind(
        "medication", "Medication", "用藥", ("10160-0",), labels="medication", is_list=True
    ),
    SectionKind(
        "discharge_instructions", "Discharge Instructions", "出院指示", ("8653-8",),
        "instructions on discharge|discharge plan|discharge orders|出院醫囑|出院計畫|出院衛教",
        "instructions",
    ),
    SectionKind(
        "discharge_condition", "Condition at Discharge", "出院狀況", ("42345-9",),
        "condition on discharge|condition upon discharge|discharge condition|discharge status|"
        "status on discharge|出院時情況|出院情況|出院時狀況|出院狀態",
    ),
    SectionKind("disposition", "Disposition", "出院動向", labels="disposition"),
    SectionKind(
        "follow_up", "Follow-up", "追蹤計畫", labels="follow up|follow up plan", is_list=True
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
