"""A carer's language. It says only what a rule or the instruction library can."""

import csv
import re
from collections.abc import Callable, Sequence
from datetime import date
from functools import cache
from pathlib import Path

from annotate.sheets.copy import Line
from annotate.sheets.dates import Calendar
from annotate.sheets.paper import Text
from annotate.sheets.warning_signs import Sign, read_warning
from language.slots import Slot, SlotClass
from language.tagger import Tagger
from language.tokens import HAS_HAN
from patterns.instructions.library import Library
from translation.orders import Dose, Medicine, Period, Unit
from translation.pipeline.library import in_library_wording

PHRASES = Path(__file__).parent / "data" / "carer-phrases.tsv"
LANGUAGES = {"id": "Bahasa Indonesia", "vi": "Tiếng Việt", "en": "English"}

_NUMERALS = {character: str(value) for value, character in enumerate("一二三四五六七八九十", 1)}
_PERIODS = {"秒": "second", "分鐘": "minute", "小時": "hour", "天": "day", "日": "day"}
_PERIODS |= {"週": "week", "個月": "month", "月": "month"}
_COUNT = r"(\d+(?:[.-]\d+)?|[一二兩三四五六七八九十])"
_PERIOD = f"({'|'.join(_PERIODS)})"
_DURATION = re.compile(_COUNT + _PERIOD)
_EVERY = re.compile(f"每{_COUNT}{_PERIOD}(?:一次)?")
_TIMES = re.compile(f"每([日天週月])(?:{_COUNT}次)?")
_METRIC = {"公斤": " kg", "公克": " g", "公分": " cm", "磅": " lb", "公升": " L"}


class NoWordingError(Exception):
    """No rule words this, so the carer is sent to the nurse."""


@cache
def phrases() -> dict[str, dict[str, str]]:
    with PHRASES.open(encoding="utf-8", newline="") as lines:
        return {row["key"]: row for row in csv.DictReader(lines, delimiter="\t")}


class Voice:
    """The family sheet's second language, which is none."""

    language = ""

    def phrase(self, key: str) -> Text:
        return Text(phrases()[key]["zh"], phrases()[key].get(self.language, ""))

    def amount(self, amount: str, unit: Unit | None) -> str:
        return ""

    def length(self, dose: Dose) -> str:
        return ""

    def directions(self, medicine: Medicine) -> str:
        return ""

    def cannot_say(self, medicine: Medicine) -> bool:
        return False

    def advice(self, lines: Sequence[Line]) -> str:
        return ""

    def appointment(self, lines: Sequence[Line], day: date) -> str:
        return ""


class Carer(Voice):
    def __init__(self, language: str, library: Library, tagger: Tagger, calendar: Calendar) -> None:
        self.language, self.library, self.tagger = language, library, tagger
        self.calendar = calendar

    def amount(self, amount: str, unit: Unit | None) -> str:
        figure = "½" if amount == "0.5" and unit == Unit.TABLET else self._figures(amount)
        key = f"unit.{unit}"
        return self._say(key, figure) if key in phrases() else f"{figure} {unit or ''}".strip()

    def length(self, dose: Dose) -> str:
        if dose.days:
            return self._say("period.day", dose.days)
        return self._duration(dose.lasting.chinese) if dose.lasting else ""

    def directions(self, medicine: Medicine) -> str:
        return self._or_ask(lambda: self._directions(medicine))

    def cannot_say(self, medicine: Medicine) -> bool:
        return self.directions(medicine) == self._say("ask")

    def advice(self, lines: Sequence[Line]) -> str:
        """All of it or none: half of an instruction may be worse than none."""
        return self._or_ask(lambda: " ".join(map(self._instruction, lines)))

    def appointment(self, lines: Sequence[Line], day: date) -> str:
        said, ask = self.advice(lines), self._say("ask")
        return f"{self._say('appointment', self._day(day))}. {ask}" if said == ask else said

    def _directions(self, medicine: Medicine) -> str:
        if medicine.unread or medicine.differs_by_day:
            raise NoWordingError
        if not medicine.is_taken:
            is_plain = not (medicine.note or any(dose != Dose() for dose in medicine.doses))
            more = "" if is_plain else self._say("ask_more")
            return _listed(self._say(f"action.{medicine.action}"), more, by=". ")
        steps = (_listed(*map(self._dose, step), by="; ") for step in medicine.steps)
        parts = [_listed(*steps, by=f"; {self._say('then')} ")]
        if medicine.route:
            parts.append(self._say(f"route.{medicine.route}"))
        if medicine.as_needed:
            reason = f"reason.{medicine.reason.chinese}"
            when = self._say(reason if reason in phrases() else "ask_when")
            parts.append(f"{self._say('only_when_needed')} ({when})")
        if ceiling := medicine.ceiling:
            most = self.amount(ceiling.amount, ceiling.unit)
            parts.append(self._say("at_most", most if ceiling.unit else self._say("count", most)))
        said = _listed(_listed(*parts), self._say("ask_more") if medicine.note else "", by=". ")
        return said if medicine.doses else _listed(said, self._say("ask"), by=". ")

    def _dose(self, dose: Dose) -> str:
        if dose.divided or dose.when or dose.since or dose.until:
            raise NoWordingError
        parts = [self._say("each_time", self.amount(dose.amount, dose.unit))] if dose.amount else []
        if dose.weekdays:
            days = ", ".join(self._say(f"weekday.{day}") for day in dose.weekdays)
            parts.append(self._say("weekdays", days))
        if dose.dates:
            parts.append(self._say(f"dates.{dose.dates}"))
        period = dose.period or Period.DAY
        if dose.once:
            parts.append(self._say("once"))
        elif dose.every:
            parts.append(self._say("every", self._say(f"period.{period}", dose.every)))
        elif dose.times:
            parts.append(self._say(f"times.{period}", dose.times))
        parts.append(" + ".join(self._say(f"time.{at}") for at in dose.at))
        if dose.meal:
            minutes = self._say("period.minute", dose.meal_minutes) if dose.meal_minutes else ""
            parts.append(_listed(minutes, self._say(f"meal.{dose.meal}"), by=" "))
        length = self.length(dose)
        return _listed(*parts, length and self._say("for", length))

    def _instruction(self, line: Line) -> str:
        """The library's wording holds only while the released Chinese is the library's too."""
        match = self.library.match(self.tagger.tag(line.source))
        if match is None or in_library_wording(match, line.source).text != line.target.strip():
            match = self.library.match_chinese(line.target)
        if match is None:
            return self._warning(line.target)
        wording = match.wording
        text = wording.forms[0] if self.language == "en" else wording.for_carers.get(self.language)
        if not text:
            raise NoWordingError
        parts = match.parts(text)
        return "".join(part if isinstance(part, str) else self._slot(part) for part in parts)

    def _warning(self, chinese: str) -> str:
        """Each sign counts alone, so those that we can name are worth saying without the rest."""
        warned = read_warning(chinese)
        signs = (
            [sign for sign in warned.signs if f"sign.{sign.name}" in phrases()] if warned else []
        )
        if not (warned and signs):
            raise NoWordingError
        said = [self._say(f"get_help.{warned.where}", "; ".join(map(self._sign, signs)))]
        said += [self._say("at_once")] * warned.at_once
        said += [self._say("ask_more")] * (len(signs) < len(warned.signs))
        return ". ".join(said) + "."

    def _sign(self, sign: Sign) -> str:
        name = self._say(f"sign.{sign.name}")
        return self._say(f"degree.{sign.degree}", name) if sign.degree else name

    def _slot(self, slot: Slot) -> str:
        if slot.slot_class == SlotClass.DRUG and not HAS_HAN.search(slot.text):
            return slot.text
        if slot.slot_class == SlotClass.DATE:
            days = self.calendar.days_in(slot.chinese)
            if len(days) == 1 and days[0] and slot.chinese.endswith("日"):
                return self._day(days[0])
        elif slot.slot_class == SlotClass.FREQUENCY:
            return self._frequency(slot.chinese)
        elif slot.kind == "duration":
            return self._duration(slot.chinese)
        elif slot.slot_class == SlotClass.NUMBER:
            text = re.sub("|".join(_METRIC), lambda unit: _METRIC[unit[0]], slot.chinese)
            if not HAS_HAN.search(text):
                return self._figures(text)
        elif self.language == "en":
            return slot.text
        raise NoWordingError

    def _frequency(self, chinese: str) -> str:
        if match := _EVERY.fullmatch(chinese):
            return self._say("every", self._duration(match[1] + match[2]))
        if match := _TIMES.fullmatch(chinese):
            return self._say(f"times.{_PERIODS[match[1]]}", self._count(match[2] or "1"))
        raise NoWordingError

    def _duration(self, chinese: str) -> str:
        if match := _DURATION.fullmatch(chinese):
            return self._say(f"period.{_PERIODS[match[2]]}", self._count(match[1]))
        raise NoWordingError

    def _count(self, written: str) -> str:
        return self._figures(_NUMERALS.get(written.replace("兩", "二"), written))

    def _day(self, day: date) -> str:
        written = self._say("year", self._say(f"month.{day.month}", day.day), day.year)
        return f"{self._say(f'weekday.{day.isoweekday()}')}, {written}"

    def _figures(self, text: str) -> str:
        """In Indonesia and Vietnam, 0.125 would be read as 125, and 1,500 as one and a half."""
        text = re.sub(r"(?<=\d),(?=\d{3})", "", text)
        return text if self.language == "en" else re.sub(r"(?<=\d)\.(?=\d)", ",", text)

    def _say(self, key: str, *values: object) -> str:
        if key not in phrases():
            raise NoWordingError
        return phrases()[key][self.language].format(*values)

    def _or_ask(self, say: Callable[[], str]) -> str:
        try:
            return say()
        except NoWordingError:
            return self._say("ask")


def _listed(*parts: str, by: str = ", ") -> str:
    return by.join(filter(None, parts))
