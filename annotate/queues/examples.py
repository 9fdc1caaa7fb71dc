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


def example(keys: Sequence[str], lexicon: Lexicon) -> Analysis:
    text = ""
    units = []
    seen: Counter[str] = Counter()
    for gap, key in zip(notation.gaps(keys), keys, strict=True):
        text += gap
        start, word, slot = len(text), key, None
        if values := _VALUES.get(key):
            word, chinese, kind = values[seen[key] % len(values)]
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
