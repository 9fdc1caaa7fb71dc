"""What a patient's copy is made from. Its wording never follows the interface's."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import groupby
from typing import NamedTuple

from annotate.sheets.dates import Calendar, Era
from annotate.sheets.paper import Fact
from summaries.blocks import Kind
from translation.drafts.models import ReleasedSentence as Line

# What the patient must act on goes first.
KEY_SECTIONS = ("discharge_medication", "discharge_instructions", "follow_up")
_CLOSING_MARKS = tuple("。！？；：」）")


class Paragraph(NamedTuple):
    chinese: str
    english: str  # Empty in a Chinese-only copy.
    is_table_row: bool = False


class CopySection(NamedTuple):
    title: str
    is_key: bool
    paragraphs: list[Paragraph]


class Patient(NamedTuple):
    name: str
    chart_number: str
    reference: str  # Identifies the summary when neither of those is known.
    admitted_on: date | None = None
    discharged_on: date | None = None


class Review(NamedTuple):
    reviewer: str
    released_at: datetime
    number: int
    is_withdrawn: bool = False
    replaced_by: int | None = None


class Letterhead(NamedTuple):
    name: str = ""
    phone: str = ""
    era: Era = Era.ROC


@dataclass(frozen=True)
class PatientCopy:
    hospital: Letterhead
    patient: Patient
    lines: Sequence[Line]
    review: Review | None  # None while the translation is not released.
    bilingual: bool = False
    is_full: bool = True  # Whether the rows beyond the family sheet were reviewed too.
    plain_words: Mapping[str, str] = field(default_factory=dict)  # By a row's position.

    @property
    def calendar(self) -> Calendar:
        return Calendar(self.hospital.era, self.patient.discharged_on)

    @property
    def title(self) -> str:
        return self._say("出院病歷摘要（中文譯本）", "Discharge summary")

    @property
    def draft_mark(self) -> str:
        """Why this copy must not be given to the patient, if it must not."""
        review = self.review
        if review is None:
            return self._say(
                "草稿：尚未發布，請勿交給病人", "DRAFT: not released, not for the patient"
            )
        if newer := review.replaced_by:
            return self._say(f"此版已被第{newer}版取代，請勿使用", f"REPLACED by release {newer}")
        return self._say("此版已撤回，請勿使用", "WITHDRAWN") if review.is_withdrawn else ""

    @property
    def watermark(self) -> str:
        return self.draft_mark and ("作廢 VOID" if self.review else "草稿 DRAFT")

    @property
    def identity(self) -> str:
        """Who the copy is about, in one line for the top of every page."""
        name, chart_number = self.patient.name, self.patient.chart_number
        known = [name, chart_number and f"病歷號 {chart_number}"]
        return "　".join(filter(None, known)) or f"病摘編號 {self.patient.reference}"

    def facts(self, calendar: Calendar) -> list[Fact]:
        patient, review = self.patient, self.review
        rows = [
            (self._say("姓名", "Name"), patient.name),
            (self._say("病歷號", "Chart no."), patient.chart_number),
            (self._say("住院日期", "Admitted"), calendar.written(patient.admitted_on)),
            (self._say("出院日期", "Discharged"), calendar.written(patient.discharged_on)),
        ]
        if review:
            released = f"{calendar.written(review.released_at)} {review.released_at:%H:%M}"
            rows += [
                (self._say("譯文審閱", "Reviewer"), review.reviewer),
                (self._say("發布時間", "Released"), f"{released}（第{review.number}版）"),
            ]
        return [Fact(label, value) for label, value in rows if value]

    @property
    def sections(self) -> list[CopySection]:
        given = (line for line in self.lines if not line.withheld)
        sections = [
            self._section(list(lines))
            for _, lines in groupby(given, key=lambda line: line.section_number)
        ]
        return sorted(sections, key=lambda section: not section.is_key)

    @property
    def notes(self) -> list[Paragraph]:
        notes = [
            self._paragraph(
                "本譯本僅供參考，內容如有出入，以英文病歷為準。如有疑問，請詢問您的醫療團隊。",
                "This translation is for reference. Where they differ, the English record governs.",
            )
        ]
        if any(line.withheld for line in self.lines):
            notes.append(self._paragraph("本譯本為節錄。", "This copy is an extract."))
        return notes

    def _section(self, lines: list[Line]) -> CopySection:
        first = lines[0]
        is_key = first.section_key in KEY_SECTIONS
        groups: list[list[Line]] = []
        for line in lines:
            runs_on = groups and line.kind == groups[-1][-1].kind == Kind.SENTENCE
            if not runs_on or line.starts_line or is_key or self.bilingual:
                groups.append([])
            groups[-1].append(line)
        paragraphs = [
            self._paragraph(run_on(map(_marked, group)), group[0].source)._replace(
                is_table_row=group[0].kind == Kind.TABLE_ROW
            )
            for group in groups
            if not _heads_medicines(group[0], lines)
        ]
        return CopySection(self._say(first.chinese_title, first.english_title), is_key, paragraphs)

    def _paragraph(self, chinese: str, english: str) -> Paragraph:
        return Paragraph(chinese, english if self.bilingual else "")

    def _say(self, chinese: str, english: str) -> str:
        if self.bilingual and english != chinese:
            return f"{chinese} {english}".strip()
        return chinese or english


def chinese_of(line: Line) -> str:
    """A sentence without a translation is never silently missing."""
    return line.target.strip() or f"〔未翻譯〕{line.source}"


def run_on(sentences: Iterable[str]) -> str:
    """Chinese sentences abut, but "血紅素10" and "3天後" must not become 103."""
    text = ""
    for sentence in sentences:
        text += sentence if not text or text.endswith(_CLOSING_MARKS) else f"　{sentence}"
    return text


def _marked(line: Line) -> str:
    block = line.block
    box = {None: "", True: "☑", False: "☐"}[block.ticked]
    marker = f"{block.marker}." if block.marker.isdecimal() else block.marker
    return " ".join(filter(None, [marker, box, chinese_of(line)]))


def _heads_medicines(line: Line, section: Sequence[Line]) -> bool:
    """Medicines are written as sentences, so their table's headings would head nothing."""
    block = line.block
    return block.is_header and any(
        each.kind == Kind.MEDICINE and each.block.columns == block.cells for each in section
    )
