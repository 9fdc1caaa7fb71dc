"""Choosing the line of plain words for a released diagnosis."""

import re
from collections.abc import Iterable, Iterator

from annotate.sheets.copy import Line
from language.analysis import Analysis
from language.slots import SlotClass
from language.tagger import Tagger

MOST_FOR_A_ROW = 2
# These leave it the same disease. 肺動脈高血壓 is not 高血壓, so little else is taken off.
_QUALIFIERS = re.compile("^(?:急性|慢性|復發性|[左右雙兩]側|[輕中重]度|嚴重)+")
_KINDS_OF = re.compile("(?:肺炎|骨折|貧血|膿瘍)$")  # Whatever stands before these, it is one.


class Explainer:
    def __init__(self, texts: Iterable[tuple[str, str]], tagger: Tagger) -> None:
        """`texts` are pairs of a term's English and its plain words. A later one wins."""
        self._tagger = tagger
        self._by_chinese = {
            chinese: text for english, text in texts if (chinese := term_chinese(english, tagger))
        }

    def explain(self, lines: Iterable[Line]) -> dict[str, str]:
        """By each row's position. A diagnosis is explained once."""
        explained, seen = {}, set()
        for line in lines:
            terms = [term for term in dict.fromkeys(self._terms(line)) if term not in seen]
            if terms := terms[:MOST_FOR_A_ROW]:
                seen.update(terms)
                said = (f"{term}：{self._by_chinese[term]}" for term in terms)
                explained[str(line.position)] = "".join(said).removeprefix(f"{line.target}：")
        return explained

    def _terms(self, line: Line) -> Iterator[str]:
        """What the row says the patient has, and that the clinician left in its Chinese."""
        analysis = Analysis.of(self._tagger.tag(line.source))
        for slot in analysis.slots:
            if slot.slot_class != SlotClass.DIAGNOSIS or slot.chinese not in line.target:
                continue
            if analysis.scopes_over((slot.start, slot.end), surely=False):
                continue
            names = (
                slot.chinese,
                _QUALIFIERS.sub("", slot.chinese),
                *_KINDS_OF.findall(slot.chinese),
            )
            if term := next((name for name in names if name in self._by_chinese), None):
                yield term


def term_chinese(english: str, tagger: Tagger) -> str:
    """The Chinese of the diagnosis that is all of `english`, or "" if there is none."""
    slots = tagger.tag(english).slots
    is_term = len(slots) == 1 and slots[0].text == english
    return slots[0].chinese if is_term and slots[0].slot_class == SlotClass.DIAGNOSIS else ""
