"""Telling a medicine's order from other text, and one order from the next.

What an order says is read in `translation.orders`.
"""

import re
from collections.abc import Iterator
from functools import cache

from language.starter import starter_terms
from language.tokens import HAN
from summaries.characters import narrow
from summaries.sentences import IMPERATIVES, sentence_spans, word_set

_NUMBER = r"(?:\d[\d.,/]*|[½¼¾]|\b(?:one|two|three|half)\b)"
_MEDICINE_UNIT = (
    r"(?:mg|mcg|[µμu]g|meq|i?u|units?|tab(?:let)?s?|cap(?:sule)?s?|puffs?|gtts?|drops?|sprays?|"
    r"patch(?:es)?|supp|amps?|vials?|pills?)\b|#|[顆粒錠滴]|毫克"
)
_DOSE = re.compile(rf"{_NUMBER} ?(?:{_MEDICINE_UNIT})(?!/d?l\b)", re.I)
_AMOUNT = re.compile(
    rf"{_DOSE.pattern}|{_NUMBER} ?(?:(?:gm?|ml|cc|pa?c?ks?|sachets?)\b|[%包])", re.I
)
SHORTHAND = (
    r"\b(?:q\.? ?\d+(?:-\d+)?\.? ?(?:h|hrs?|[dwm])|q\.?o?\.?d|[btq]\.?i\.?[dw]|q\.?[ap]\.?m|qn|"
    r"qw\d*|"
    r"q?\.?h\.?s|p\.?r\.?n|stat)(?:ac|pc|cc|hs)?\b"
)
_FREQUENCY = re.compile(
    rf"{SHORTHAND}|\b(?:daily|nightly|weekly|monthly|bedtime|once|twice|every|as needed|"
    r"times (?:a|per)|at night|in the (?:morning|evening)|(?:before|after|with) "
    r"(?:meals|breakfast|lunch|dinner))\b|每[日天晚週]|[一1][日天].次|睡前|需要時",
    re.I,
)
_ACTION = re.compile(
    r"(?i)(?:(?:please |to )?(?:take|give|use|inject|apply|inhale|instill|continue|keep|start|add|"
    r"resume|restart|stop|hold|discontinue|d/?c|increase|decrease|reduce|change|new|rx)\b:? +"
    r"(?:taking |home |oral )?|\W+)*"
)
_GIVING = re.compile(r"(?i)(?:take|give|inject|apply|inhale|instill|place|use|chew|dissolve)\b")
# Words that go on with an order, and so name no medicine.
_DIRECTIONS = word_set(
    "a an the of in on at to for from with without by and or but as if when while until till then "
    "after before during per x up not no only also each every once twice daily nightly weekly "
    "one two three four half total max maximum min minimum dose doses dosage sig disp dispense qty "
    "quantity refill refills supply duration route frequency freq indication reason purpose note "
    "notes remark remarks directions instructions commonly generic brand known last next what how "
    "po iv im sc sq sl inh top ng od os ou ac pc oral orally mouth under into via over about "
    "tab tabs tablet tablets cap caps capsule capsules mg mcg ml unit units puff puffs drops "
    "film coated chewable extended delayed sustained release disintegrating solution soln "
    "suspension syrup cream ointment injection inhaler pen patch powder granules eye spray "
    "morning noon evening night bedtime am pm day days week weeks extra additional another "
    "followed taper tapering titrate may can should must other otherwise same starting beginning "
    "thereafter afterwards except"
)
_SUBJECTS = word_set("he she we they patient pt his her you your i family follow followup opd")
_NOT_MEDICINES = word_set(
    "sodium salt protein oxygen o2 water fluid fluids diet sugar glucose weight blood wound "
    "dressing milk formula none nil see this these there it all any return please"
)
_DRUG_ENDING = re.compile(
    r"\w{3}(?:pril|sartan|olol|dipine|statin|azole|mycin|cillin|oxacin|gliptin|flozin|xaban|"
    r"parin|semide|thiazide|oxetine|azepam|[io]lone|asone|profen|tidine|setron|[cn]ovir|mab|nib)$"
)
_DAYS = re.compile(
    r"(?i)(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?|other days)\b"
)
_WORD = re.compile(rf"[a-z][a-z\d]*|[{HAN}]+")
_SEPARATOR = re.compile(r"[,;，；、] *(?:and +)?| and ")
_CHINESE_DIRECTION = re.compile(
    "用法|用量|用途|備註|註|每|一[日天次]|飯[前後]|睡前|需要|口服|共|總量|天數|適應症"
)


@cache
def _drug_names() -> frozenset[str]:
    names = (row["english"].casefold() for row in starter_terms() if row["class"] == "DRUG")
    return frozenset(names) - _NOT_MEDICINES - _DIRECTIONS


def has_dose(text: str) -> bool:
    return _AMOUNT.search(narrow(text)) is not None


def has_frequency(text: str) -> bool:
    return _FREQUENCY.search(narrow(text)) is not None


def _words(text: str) -> list[str]:
    return _WORD.findall(narrow(text[:80]).casefold())


def starts_with_drug(text: str) -> bool:
    words = _words(text)
    if not words or text[0].isdigit():
        return False
    names = (" ".join(words[:count]) for count in (1, 2, 3))
    return bool(_DRUG_ENDING.search(words[0])) or not _drug_names().isdisjoint(names)


def with_names_whole(text: str) -> str:
    """A narrow column breaks a long name where it must: "Acetaminoph en"."""

    def mended(match: re.Match[str]) -> str:
        head, tail = match[1].casefold(), match[2]
        is_broken = head + tail in _drug_names() and head not in _drug_names()
        return match[1] if is_broken else match[0]

    return re.sub(r"([A-Za-z]{4,}) (?=([a-z]+))", mended, text).replace(" )", ")")


def starts_with_name(text: str) -> bool:
    if starts_with_drug(text):
        return True
    first = next(iter(_words(text)), "")
    is_common = any(first in each for each in (_DIRECTIONS, _SUBJECTS, _NOT_MEDICINES, IMPERATIVES))
    return text[:1].isalpha() and not is_common and not goes_on(text)


def goes_on(text: str) -> bool:
    """Whether the text can only be more of the order above it."""
    text = narrow(text).strip()
    if re.match(r"[(\[→/+,;&<>≥≤#]|[-=]+>|[\d½¼¾.]", text) and not re.match(r"\d+-[A-Za-z]", text):
        return True
    if text.startswith("RX *") or _FREQUENCY.match(text) or _CHINESE_DIRECTION.match(text):
        return True
    if _DAYS.match(text):
        return True
    first, second, *_rest = [*_words(text), "", ""]
    if _GIVING.match(text) or first in ("hold", "stop", "start", "increase", "decrease", "reduce"):
        rest = text.partition(" ")[2]
        is_bare = goes_on(rest[:80]) or second in ("it", "topically", "thinly", "date", "taking")
        return is_bare and not any(map(starts_with_drug, _words(rest)))
    if first in ("a", "an", "the", "no", "other", "if") and text[0].isupper():
        return False
    return first in _DIRECTIONS and not (text[0].isupper() and starts_with_drug(second))


def is_order(text: str, *, is_expected: bool) -> bool:
    """Whether the text is a medicine with its directions. More will do in a list of medicines."""
    text = narrow(text)
    rest = _ACTION.sub("", text, count=1)
    is_drug = starts_with_drug(rest)
    if re.search(r"(?i)\b(?:should|must|was|were|is|are|will|may|can)\b", _AMOUNT.split(rest)[0]):
        return False
    if is_expected:
        is_named = starts_with_name(rest) or any(map(starts_with_drug, _words(rest)[:3]))
        is_dosed = has_dose(rest) or re.search(SHORTHAND, rest, re.I) is not None
        is_advice = next(iter(_words(rest)), "") in IMPERATIVES | _SUBJECTS | {"no", "if"}
        return is_drug or (is_dosed and not is_advice and (is_named or bool(_GIVING.match(text))))
    is_dosed = has_dose(rest) if is_drug else starts_with_name(rest) and bool(_DOSE.search(rest))
    return is_dosed and has_frequency(rest)


def split_orders(text: str) -> Iterator[str]:
    """An item of a list of medicines, cut where another medicine or plain prose begins."""
    order = ""
    for start, end in sentence_spans(text):
        sentence = text[start:end]
        subject = next(iter(_words(sentence.removeprefix("The "))), "")
        starts_anew = subject in _SUBJECTS or _is_next_order(sentence)
        if order and (starts_anew or not is_order(order, is_expected=True)):
            yield from _run_in(order)
            order = ""
        order = f"{order} {sentence}".strip()
    yield from _run_in(order)


def _is_next_order(text: str) -> bool:
    rest = _ACTION.sub("", narrow(text), count=1)
    if starts_with_drug(rest):
        return is_order(text, is_expected=True)
    name = _words(_DOSE.split(rest)[0])
    is_name = text[0].isupper() and len(name) <= 3 and _DIRECTIONS.isdisjoint(name)
    return is_name and is_order(text, is_expected=False)


def _run_in(text: str) -> Iterator[str]:
    """Orders that run along a line. One that starts with a verb may govern the rest, so stays."""
    start = 0
    if starts_with_name(text):
        for separator in _SEPARATOR.finditer(text):
            before = text[start : separator.start()]
            after = text[separator.end() : separator.end() + 200]
            is_outside = before.count("(") == before.count(")")
            is_dosed = after and (has_dose(after) or has_frequency(after))
            if is_outside and is_dosed and has_frequency(before) and _is_next_order(after):
                yield before
                start = separator.end()
    yield text[start:]
