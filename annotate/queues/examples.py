"""A pattern as a sentence with made-up values, for engines and checks, and for previews."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from language.analysis import Analysis
from language.flags import Severity
from language.lexicon import Lexicon
from language.slots import Slot, SlotClass, Unit
from patterns import notation
from patterns.vetting import Check
from terminology.selectors import current_tagger
from translation.checks import check_translation

# English, Chinese and kind. A class that repeats takes its values in turn.
_VALUES = {
    "SURGERY": [("appendectomy", "闌尾切除術", ""), ("tracheostomy", "氣管切開術", "")],
    "DIAGNOSIS": [("pneumonia", "肺炎", ""), ("anemia", "貧血", ""), ("gout", "痛風", "")],
    "DRUG": [("aspirin", "aspirin", ""), ("metformin", "metformin", "")],
    "TEST": [("ultrasound", "超音波", ""), ("endoscopy", "內視鏡", "")],
    "BODY": [("liver", "肝臟", ""), ("kidney", "腎臟", "")],
    "DATE": [("2020/3/14", "2020年3月14日", "day"), ("2020/5/26", "2020年5月26日", "day")],
    "PRONOUN": [("he", "他", "")],
    "NUMBER": [("12", "12", "plain"), ("35", "35", "plain"), ("48", "48", "plain")],
    "PLACE": [("ICU", "加護病房", ""), ("ward", "病房", "")],
    "FREQUENCY": [("BID", "每日兩次", "")],
    "ROUTE": [("PO", "口服", "")],
}
_AGE, _DURATION = ("65-year-old", "65歲", "age"), ("3 days", "3天", "duration")
_OF_AN_AGE = {"man", "woman", "male", "female", "gentleman", "lady", "boy", "girl"}
_BEFORE_A_DURATION = {"for", "last", "past", "next", "within", "after"}


def _number_for(keys: Sequence[str], position: int) -> tuple[str, str, str] | None:
    """The engine words "a NUMBER man" and "NUMBER ago" rightly only for the right kind."""
    following = keys[position + 1 :]
    before = [key for key in keys[:position] if key not in ("about", "approximately")]
    if not _OF_AN_AGE.isdisjoint(following[:2]):
        return _AGE
    is_duration = "ago" in following[:1] or not _BEFORE_A_DURATION.isdisjoint(before[-1:])
    return _DURATION if is_duration and keys.count("NUMBER") == 1 else None


def example(keys: Sequence[str], lexicon: Lexicon) -> Analysis:
    text = ""
    units: list[Unit] = []
    seen: Counter[str] = Counter()
    for gap, key in zip(notation.gaps(keys), keys, strict=True):
        text += gap
        start, word, slot = len(text), key, None
        if values := _VALUES.get(key):
            word, chinese, kind = values[seen[key] % len(values)]
            if key == "NUMBER" and (fitting := _number_for(keys, len(units))):
                word, chinese, kind = fitting
            seen[key] += 1
            slot = Slot(start, start + len(word), word, SlotClass(key), chinese, kind)
        units.append(Unit(key, start, start + len(word), slot))
        text += word
    return Analysis(text, units, (), lexicon)


def safety_check() -> Check:
    return partial(_errors_in, current_tagger().lexicon)


def _errors_in(lexicon: Lexicon, keys: Sequence[str], chinese: str) -> list[str]:
    """What the safety checks would find in a sentence drafted with this translation."""
    tagged = example(keys, lexicon)
    values = {index: unit.slot.chinese for index, unit in enumerate(tagged.units) if unit.slot}
    filled = notation.fill(notation.parse_chinese(keys, chinese), values)
    return [
        flag.message
        for flag in check_translation(tagged, filled)
        if flag.severity == Severity.ERROR
    ]
