"""Laying out the family sheet, and the carer's sheet, which is the same with a second language."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from annotate.sheets import advice
from annotate.sheets.carer import Voice
from annotate.sheets.copy import Line, PatientCopy, chinese_of, run_on
from annotate.sheets.grid import grid, has_usual_times, is_daily
from annotate.sheets.paper import Fact, Paper, Part, Table, Text
from summaries.blocks import CELL_SEPARATOR, Kind
from summaries.subheadings import is_a_title
from translation.drafts import scope
from translation.orders import Medicine, Wording, write_medicine

_BOXES = re.compile("☐[^☐☑；]*（未勾選）；?|☑(?:有：)?")
_QUALIFIED = re.compile("若|如果|時|前|後")  # A heading with a condition or a time is kept.
_SET_APART = ("as_needed", "changing", "other_medicines", "stopped")
_NO_ALLERGY = re.compile(
    "(?:[藥食]物過敏：|藥物不良反應：)?(?:無|沒有|否認?)(?:已知的?)?(?:[藥食]物|[或及])*(?:過敏史?)?。?"
)
_NO_ALLERGY_ROW = "病歷摘要沒有記載。如果有過敏，請告訴醫護人員。"
_USUAL_TIMES = "醫囑沒有指定時段的藥，依每日次數排入常用時段；藥袋另有說明時，以藥袋為準。"


def has_sheet(copy: PatientCopy) -> bool:
    """A summary with nothing to act on has only its full translation."""
    acted_on = (scope.Part.MEDICINES, scope.Part.INSTRUCTIONS, scope.Part.FOLLOW_UP)
    parts = (scope.part_of(each.section_key, each.block) for each in copy.lines if each.on_sheet)
    return not copy.is_full or any(part in acted_on for part in parts)


@dataclass(frozen=True)
class FamilySheet:
    copy: PatientCopy
    voice: Voice = field(default_factory=Voice)

    def paper(self) -> Paper:
        copy, language = self.copy, self.voice.language
        parts = [self._allergies(), *self._diagnoses(), *self._medicines(), *self._advice()]
        return Paper(
            self.voice.phrase("title") if language else Text("出院照護單"),
            copy.hospital.name,
            copy.identity,
            copy.draft_mark,
            self._facts(),
            [part for part in parts if part.content],
            self._notes(),
            language or "en",
            is_sheet=True,
            watermark=copy.watermark,
        )

    def _lines(self, *parts: scope.Part, withheld: bool = False) -> list[Line]:
        return [
            line
            for line in self.copy.lines
            if line.on_sheet and line.withheld == withheld
            if scope.part_of(line.section_key, line.block) in parts
        ]

    def _gap(self, part: scope.Part) -> list[Text]:
        """A list of allergies or medicines that looked whole, and was not, would mislead."""
        withheld = [line for line in self._lines(part, withheld=True) if not line.block.is_header]
        return [self.voice.phrase("incomplete")] if withheld else []

    def _facts(self) -> list[Fact]:
        patient, written = self.copy.patient, self.copy.calendar.written
        facts = [
            Fact(self._label("name"), patient.name),
            Fact("病歷號", patient.chart_number),
            Fact("住院日期", written(patient.admitted_on)),
            Fact("出院日期", written(patient.discharged_on)),
            Fact(self._label("phone"), self.copy.hospital.phone),
        ]
        return [fact for fact in facts if fact.value]

    def _label(self, key: str) -> str:
        phrase = self.voice.phrase(key)
        return f"{phrase.chinese} {phrase.other}".strip()

    def _allergies(self) -> Part:
        lines = (line for line in self._lines(scope.Part.ALLERGIES) if not line.block.is_header)
        rows = list(dict.fromkeys(map(_allergy, lines)))
        # Beside an allergen, "none" would read as its denial.
        said = [row for row in rows if not _NO_ALLERGY.fullmatch(row)] or rows
        content: list[Text | Table] = [*self._gap(scope.Part.ALLERGIES)]
        if said or not content:
            content.insert(0, Text(run_on(said) or _NO_ALLERGY_ROW, self.voice.phrase("ask").other))
        return Part(self.voice.phrase("allergies"), content, "box")

    def _diagnoses(self) -> Iterator[Part]:
        if self.voice.language:  # A carer does not act on them, and they are the patient's own.
            return
        groups: list[list[Line]] = []
        for line in self._lines(scope.Part.DIAGNOSES):
            if line.starts_line or not groups:
                groups.append([])
            groups[-1].append(line)
        content: list[Text | Table] = [
            Text(
                self.copy.calendar.in_era(run_on(map(chinese_of, group))),
                note="".join(self.copy.plain_words.get(str(line.position), "") for line in group),
            )
            for group in groups
        ]
        yield Part(Text("診斷"), content)

    @cached_property
    def _daily(self) -> list[Medicine]:
        lines, day = self._lines(scope.Part.MEDICINES), self.copy.patient.discharged_on
        return [each for line in lines for each in _medicines_of(line) if is_daily(each, day)]

    def _medicines(self) -> Iterator[Part]:
        if self._daily:
            table = grid(self._daily, self.voice)
            rows = [[self._dated(cell) for cell in row] for row in table.rows]
            yield Part(self.voice.phrase("daily"), [replace(table, rows=rows)])
        apart: dict[str, list[Text | Table]] = defaultdict(list)
        for heading, text in self._apart():
            apart[heading].append(self._dated(text))
        apart["other_medicines"] += self._gap(scope.Part.MEDICINES)
        for heading in _SET_APART:
            style = "box" if heading == "stopped" else "list"
            yield Part(self.voice.phrase(heading), apart[heading], style)  # type: ignore[arg-type]

    def _apart(self) -> Iterator[tuple[str, Text]]:
        lines = [line for line in self._lines(scope.Part.MEDICINES) if not line.block.is_header]
        for line in lines:
            for medicine in _medicines_of(line):
                if not is_daily(medicine, self.copy.patient.discharged_on):
                    said = self.voice.directions(medicine)
                    other = said and f"{medicine.name}: {said}"
                    yield _heading(medicine), Text(write_medicine(medicine), other)
            if not (line.medicines or self._heads_medicines(line)):
                heading = "stopped" if line.block.action in ("stop", "hold") else "other_medicines"
                yield heading, Text(chinese_of(line).strip(" |"), self.voice.advice([line]))

    def _heads_medicines(self, line: Line) -> bool:
        """A heading such as "Stop these:" heads nothing once its medicines are placed."""
        later = (each for each in self.copy.lines if each.position > line.position)
        is_heading = line.source.endswith(":") or line.target.endswith("：")
        filled = list(filter(None, line.block.cells))
        is_heading |= len(filled) == 1 and is_a_title(filled[0])
        following = next(later, None) if is_heading else None
        return bool(following and following.medicines and not _QUALIFIED.search(line.target))

    def _advice(self) -> Iterator[Part]:
        content: dict[str, list[Text | Table]] = defaultdict(list)
        calendar = self.copy.calendar
        lines = self._lines(scope.Part.INSTRUCTIONS, scope.Part.FOLLOW_UP)
        for item in advice.sort_advice([it for it in lines if not self._heads_medicines(it)]):
            days = calendar.days_in(item.chinese)
            is_visit = item.heading == advice.APPOINTMENTS and item.is_visit
            if is_visit and len(days) == 1 and days[0]:
                other = self.voice.appointment(item.lines, days[0])
            else:
                other = self.voice.advice(item.lines)
            content[item.heading].append(self._dated(Text(item.chinese, other)))
        yield Part(self.voice.phrase(advice.TO_DO), content[advice.TO_DO])
        yield Part(self.voice.phrase(advice.COME_BACK), content[advice.COME_BACK], "box")
        yield Part(self.voice.phrase(advice.APPOINTMENTS), content[advice.APPOINTMENTS])

    def _dated(self, text: Text) -> Text:
        return replace(text, chinese=self.copy.calendar.with_weekdays(text.chinese))

    def _notes(self) -> list[Text]:
        notes = [_USUAL_TIMES] if any(map(has_usual_times, self._daily)) else []
        notes.append("本單摘自英文出院病歷摘要，內容如有出入，以英文病歷為準。")
        if review := self.copy.review:
            day = self.copy.calendar.written(review.released_at)
            notes.append(f"審閱：{review.reviewer}，{day}，第{review.number}版。")
        emergency = self.voice.phrase("emergency")
        return [Text(f"{emergency.chinese}。{''.join(notes)}", emergency.other)]


def _medicines_of(line: Line) -> Sequence[Medicine]:
    """Without the amount handed out, which beside a dose could be taken for one."""
    return [replace(Medicine.from_stored(row), supply=Wording()) for row in line.medicines]


def _heading(medicine: Medicine) -> str:
    if not medicine.is_taken:
        return "stopped"
    if medicine.as_needed:
        return "as_needed"
    return "changing" if len(medicine.steps) > 1 else "other_medicines"


def _allergy(line: Line) -> str:
    """Without what would crowd the box: an unticked "none", a table's rules, a second heading."""
    chinese = chinese_of(line)
    if line.kind == Kind.TABLE_ROW:
        allergen, *reaction = chinese.split(CELL_SEPARATOR)
        return f"{allergen}（{'，'.join(filter(None, reaction))}）".removesuffix("（）")
    label, _, value = chinese.partition("：")
    is_headed = line.kind == Kind.FIELD and label.strip() in ("過敏", "過敏史")
    chinese = value.strip() if is_headed and value.strip() else chinese
    return _BOXES.sub("", chinese).strip("；") if "☑" in chinese else chinese
