"""Protecting slots from a general model: simplify, translate, restore (Chen et al. 2012).

A model mangles a placeholder, but translates a common word of the same kind predictably. So each
slot is swapped for such a word, and that word's Chinese is swapped for the slot's afterwards.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from language.flags import Span
from language.slots import SlotClass
from translation.engines.glossary import Gloss


class StandIn(NamedTuple):
    english: str
    chinese: str  # A regular expression for its usual translations, longest first.


def _words(*entries: str) -> tuple[StandIn, ...]:
    return tuple(StandIn(*entry.split("=")) for entry in entries)


def _numbered(english: str, chinese: str, numbers: Sequence[int]) -> tuple[StandIn, ...]:
    return tuple(
        StandIn(english.format(number), chinese.format(rf"(?<!\d){number}(?!\d)"))
        for number in numbers
    )


_NAMES = _words("Tom=湯姆|Tom", "Mary=瑪[麗莉]|Mary", "John=約翰|John", "David=大衛|戴維|David")
_BY_KIND = {
    "age": _numbered("{}-year-old", "{}歲", (61, 62, 63, 64)),
    "duration": _numbered("{} days", "{}[天日]", (71, 72, 73, 74, 76, 77)),
    "dose": _numbered("{} kg", "{}(?:公斤|千克|kg)", (81, 82, 83, 84, 86, 87)),
    "measure": _numbered("{} km", "{}(?:公里|千米|km)", (91, 92, 93, 94, 96, 97)),
}
_BY_CLASS = {
    SlotClass.DIAGNOSIS: _words(
        *("malaria=瘧疾", "diabetes=糖尿病", "cholera=霍亂", "asthma=[哮氣]喘病?"),
        *("measles=麻疹", "pneumonia=肺炎", "cancer=癌症", "hepatitis=肝炎"),
    ),
    SlotClass.SURGERY: _words(
        "surgery=(?:外科)?手術", "massage=按摩", "acupuncture=針灸", "abortion=墮胎|人工流產"
    ),
    SlotClass.DRUG: _words(
        *("cocaine=可卡因|古柯鹼", "heroin=海洛[因英]", "caffeine=咖啡因"),
        *("insulin=胰島素", "morphine=嗎啡", "aspirin=阿[司斯]匹[林靈]"),
    ),
    SlotClass.TEST: _words(
        *("the experiment=[實試]驗", "the survey=調查", "the audit=審計|稽核"),
        *("the census=(?:人口)?普查", "the interview=面[試談]|[採訪][訪談]"),
    ),
    SlotClass.BODY: _words(
        "nose=鼻[子部]?", "shoulder=肩[膀部]?", "knee=膝[蓋部]?", "tongue=舌[頭部]?"
    ),
    SlotClass.PLACE: _words("Paris=巴黎", "London=倫敦", "Tokyo=東京", "Berlin=柏林"),
    SlotClass.DATE: _numbered("{}", "{}年?", range(1951, 1959)),
    SlotClass.NUMBER: _numbered("{}", "{}", (41, 42, 43, 44, 46, 47, 48, 49)),
    SlotClass.FREQUENCY: _words("annually=每年(?:一次)?", "monthly=每個?月(?:一次)?"),
    SlotClass.ROUTE: _words("secretly=[秘祕]密地?|偷偷地?", "manually=手[動工]地?|人工"),
}


class Simplified(NamedTuple):
    english: str
    swaps: tuple[tuple[StandIn, Gloss], ...]

    def restore(self, chinese: str) -> list[str | Gloss] | None:
        """The model's text with the glosses in place. None unless each came back exactly once."""
        places: list[tuple[Span, Gloss]] = []
        for stand_in, gloss in self.swaps:
            found = list(re.finditer(stand_in.chinese, chinese))
            if len(found) != 1:
                return None
            places.append((found[0].span(), gloss))
        parts: list[str | Gloss] = []
        position = 0
        for (start, end), gloss in sorted(places, key=lambda place: place[0]):
            if start < position:
                return None
            parts += [chinese[position:start], gloss]
            position = end
        return [*parts, chinese[position:]]


def simplify(text: str, span: Span, glosses: Sequence[Gloss], attempt: int) -> Simplified | None:
    """`text[span]` with a different word for each gloss. None if the words run out.

    The second attempt takes the words from the other end of each list.
    """
    english, position = "", span[0]
    swaps: list[tuple[StandIn, Gloss]] = []
    for gloss in glosses:
        used = [stand_in for stand_in, _ in swaps]
        stand_in = next((each for each in _choices(gloss, attempt) if each not in used), None)
        if stand_in is None:
            return None
        english += f"{text[position : gloss.span[0]]} {stand_in.english} "
        position = gloss.span[1]
        swaps.append((stand_in, gloss))
    english = " ".join((english + text[position : span[1]]).split())
    english = re.sub(r" (?=[,.;:)])", "", re.sub(r"(?i)\b(the|an?) the\b", "the", english))
    return Simplified(english, tuple(swaps))


def _choices(gloss: Gloss, attempt: int) -> Iterator[StandIn]:
    if slot := gloss.slot:
        words = _BY_KIND.get(slot.kind) or _BY_CLASS.get(slot.slot_class, ())
        yield from reversed(words) if attempt else words
    yield from reversed(_NAMES) if attempt else _NAMES
