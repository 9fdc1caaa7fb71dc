"""What the patient's copy says, and in what order. Its wording never follows the interface's."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from itertools import groupby
from typing import NamedTuple, Protocol

# What the patient must act on goes first, in a box.
KEY_SECTIONS = ("discharge_medication", "discharge_instructions", "follow_up")
_CLOSING_MARKS = tuple("。！？；：」）")


class Line(Protocol):
    @property
    def section_number(self) -> int: ...
    @property
    def section_key(self) -> str: ...
    @property
    def english_title(self) -> str: ...
    @property
    def chinese_title(self) -> str: ...
    @property
    def source(self) -> str: ...
    @property
    def target(self) -> str: ...
    @property
    def starts_line(self) -> bool: ...
    @property
    def withheld(self) -> bool: ...


class Paragraph(NamedTuple):
    chinese: str
    english: str  # Empty in a Chinese-only copy.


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


@dataclass(frozen=True)
class PatientCopy:
    hospital: str
    patient: Patient
    lines: list[Line]
    review: Review | None  # None while the translation is not released.
    bilingual: bool

    @property
    def title(self) -> str:
        return self._say("出院病歷摘要（中文譯本）", "Discharge summary")

    @property
    def draft_mark(self) -> str:
        if self.review:
            return ""
        return self._say("草稿：尚未發布，請勿交給病人", "DRAFT: not released, not for the patient")

    @property
    def identity(self) -> str:
        """Who the copy is about, in one line for the top of every page."""
        name, chart_number = self.patient.name, self.patient.chart_number
        known = [name, chart_number and f"病歷號 {chart_number}"]
        return "　".join(filter(None, known)) or f"病摘編號 {self.patient.reference}"

    @property
    def facts(self) -> list[tuple[str, str]]:
        patient, review = self.patient, self.review
        rows = [
            (self._say("姓名", "Name"), patient.name),
            (self._say("病歷號", "Chart no."), patient.chart_number),
            (self._say("住院日期", "Admitted"), _written(patient.admitted_on)),
            (self._say("出院日期", "Discharged"), _written(patient.discharged_on)),
        ]
        if review:
            released = f"{_written(review.released_at)} {review.released_at:%H:%M}"
            rows += [
                (self._say("譯文審閱", "Reviewer"), review.reviewer),
                (self._say("發布時間", "Released"), f"{released}（第{review.number}版）"),
            ]
        return [(label, value) for label, value in rows if value]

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
            if not groups or line.starts_line or is_key or self.bilingual:
                groups.append([])
            groups[-1].append(line)
        paragraphs = [
            self._paragraph(_run_on(self._chinese(line) for line in group), group[0].source)
            for group in groups
        ]
        return CopySection(self._say(first.chinese_title, first.english_title), is_key, paragraphs)

    def _chinese(self, line: Line) -> str:
        """A sentence without a translation is never silently missing."""
        return line.target.strip() or f"〔未翻譯〕{line.source}"

    def _paragraph(self, chinese: str, english: str) -> Paragraph:
        return Paragraph(chinese, english if self.bilingual else "")

    def _say(self, chinese: str, english: str) -> str:
        if self.bilingual and english != chinese:
            return f"{chinese} {english}".strip()
        return chinese or english


def _run_on(sentences: Iterable[str]) -> str:
    """Chinese sentences abut, but "血紅素10" and "3天後" must not become 103."""
    text = ""
    for sentence in sentences:
        text += sentence if not text or text.endswith(_CLOSING_MARKS) else f"　{sentence}"
    return text


def _written(day: date | None) -> str:
    return f"{day.year}年{day.month}月{day.day}日" if day else ""
