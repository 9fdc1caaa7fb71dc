"""Whether the words around 3/5 make it a date, or a fraction, score or pair of values."""

import re
from enum import Enum, auto

from language.figures import units
from language.rules.base import Passage
from language.text import any_of


class Sense(Enum):
    DATE = auto()
    LIKELY_DATE = auto()
    LIKELY_SCORE = auto()
    SCORE = auto()


# "3/5 night" and "3/5 course" are more often a date and a noun.
_UNIT_WORDS = any_of(units.TRANSLATED.keys() - {"h", "night", "course"})
unit_follows = re.compile(rf"[- ]?(?:[%#°]|{_UNIT_WORDS}\b|{units.KEPT})|{units.PER}", re.I).match

introduces_date = re.compile(
    r"(?:\b(?:on|since|until|till|dated?|before|after|during|discharged|admitted|OPD|RTC)|於|自)"
    r":? ?(?:the |about |around )?$",
    re.I,
).search
_EVENT_BEFORE = re.compile(
    r"\b(?:done|performed|arranged|scheduled|started|stopped|removed|inserted|f/u) $", re.I
).search
_PREPOSITION_BEFORE = re.compile(
    r"\b(?:from|by|to|through|between|and|of|for|at|in) $", re.I
).search
_SCORE_WORDS = re.compile(
    r"\b(?:power|strength|MP|MRC|grade|gr|murmur|score[ds]?|scale|NRS|VAS|GCS|MMSE|MoCA|Apgar|"
    r"rated|acuity|vision|nodes?|LNs?|LAP|cores?|ratio|titer|reflex(?:es)?|DTR|intensity|severity|"
    r"pupils?|motor|page)\b|頁次?",
    re.I,
).finditer
_PAIR_OF_NAMES = re.compile(
    r"(?:\w{2,}/\w+|\w/\w{2,}|I/O|R/L|L/R)(?::| of| was| were)? ?\(?$"
).search
_PART_BEFORE = re.compile(
    r"\b(?:upper|middle|lower|distal|proximal|anterior|posterior|inner|outer|medial|lateral|"
    r"about|than|only|take|takes|positive(?: in)?) \(?$",
    re.I,
).search
_COUNTED_AFTER = re.compile(
    r"\)? (?:(?:(?!showed|revealed|and|with|for)\w+ ){0,2}"
    r"(?:lymph|nodes?|LNs?|cores|murmur|sets|bottles)\b|"
    r"(?:of|NS|saline|strength|power|pain|positive|proximally|distally|bilaterally)\b|"
    r"(?:Q\w{1,3}|[BT]ID|HS|PO)\b)",
    re.I,
).match
# What else, earlier in the clause, suggests a score out of so many.
_HINTS = {
    5: re.compile(
        r"limb|extremit|\b(?:arm|leg|left|right|bilateral)|weakness|flex|grip", re.I
    ).search,
    10: re.compile("pain|ache", re.I).search,
}
_PATHOLOGY_BEFORE = re.compile(
    r"(?:metasta\w+|carcinoma|malignancy|negative|involved) \($", re.I
).search
_USUAL_WHOLES = (2, 3, 4, 5, 6, 10)


def _clause(before: str) -> str:
    return re.split(r";|\.(?!\d)(?<!\bgr\.)", before, flags=re.I)[-1]


def names_a_score(before: str) -> bool:
    return _words_since_score(before) is not None or bool(_PAIR_OF_NAMES(before))


def _words_since_score(before: str) -> int | None:
    clause = _clause(before)
    ends = [word.end() for word in _SCORE_WORDS(clause)]
    return len(clause[ends[-1] :].split()) if ends else None


def sense_of_pair(first: str, second: str, passage: Passage, start: int, end: int) -> Sense:
    before, whole = passage.before(start, 70), int(second)
    is_introduced = introduces_date(before[-24:]) or _EVENT_BEFORE(before[-12:])
    if unit_follows(passage.text, end) and not (is_introduced and whole > 4):
        return Sense.SCORE
    could_be_part = int(first) <= whole and "0" not in (first[0], second[0])
    is_usual_score = could_be_part and whole in _USUAL_WHOLES
    is_counted = could_be_part and _COUNTED_AFTER(passage.text, end)
    if is_introduced:  # But "on 1/2 NS" is half-normal saline.
        return Sense.SCORE if is_counted and whole <= 4 and int(first) < whole else Sense.DATE
    if is_counted or _PAIR_OF_NAMES(before) or (could_be_part and _PART_BEFORE(before)):
        return Sense.SCORE
    distance = _words_since_score(before)
    if distance is not None and (is_usual_score or distance < (4 if could_be_part else 2)):
        return Sense.SCORE
    is_hinted = whole in _HINTS and _HINTS[whole](_clause(before))
    if could_be_part and (is_hinted or _PATHOLOGY_BEFORE(before)):
        return Sense.LIKELY_SCORE
    if is_usual_score and before.strip() and not _PREPOSITION_BEFORE(before):
        return Sense.LIKELY_DATE
    return Sense.DATE
