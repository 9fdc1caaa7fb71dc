"""Finds where each English term and content word went in the Chinese.

Anchors let a check tell which finding a negation, a side or a dose belongs to.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from language.flags import Span
from language.slots import Slot, SlotClass, TaggedSentence, Unit
from translation.checks.glossary import chinese_drug_names, is_drug_name, look_up, rewordings
from translation.checks.senses import Language
from translation.checks.text import HAN, blank, fold

TERM_CLASSES = frozenset(
    {SlotClass.DIAGNOSIS, SlotClass.DRUG, SlotClass.SURGERY, SlotClass.TEST, SlotClass.BODY}
)
_LONGEST_PHRASE = 4
# Grammar, and words that checks compare by themselves, locate nothing.
_NOT_CONTENT = re.compile(
    r"(?:an?|the|and|or|but|of|in|on|at|to|for|by|with|without|from|as|is|was|were|are|be|been|has"
    r"|have|had|he|she|his|her|it|they|we|this|that|there|no|not|any|also|then|so|if|after|before"
    r"|left|right|bilateral|both|patient|noted|found|show\w*|reveal\w*|given|used?|denied|negative"
    r"|positive|done|performed|due|because|history|other|more|further|daily|day|days|times?)",
    re.IGNORECASE,
)
_COMMON_PAIRS = re.compile(
    "檢查|治療|手術|疾病|症候|候群|急性|慢性|[左右雙兩]側|除術|功能|注射|口服|藥物|使用|[的性及]"
)
_ALLERGEN = re.compile(r"(.+) allergy", re.IGNORECASE)
_SIDE_PREFIX = re.compile("^[左右雙兩]側?")


@dataclass(slots=True, eq=False)
class Anchor:
    """`exact` says that a whole known wording was found, not only a part of one."""

    source: Span
    wordings: tuple[str, ...]
    slot: Slot | None = None
    target: Span | None = None
    exact: bool = False

    @property
    def slot_class(self) -> SlotClass:
        return self.slot.slot_class if self.slot else SlotClass.WORD

    @property
    def is_drug(self) -> bool:
        """A drug, or a word that no list knows, which is most often a brand."""
        unknown = not self.slot and len(self.wordings) == 1 and self.wordings[0].isalpha()
        return self.slot_class is SlotClass.DRUG or (unknown and self.wordings[0].isascii())

    def span_in(self, language: Language) -> Span:
        return self.source if language is Language.ENGLISH else self.target or (-1, -1)


def find_anchors(tagged: TaggedSentence, chinese: str) -> list[Anchor]:
    """Every term and content word, in English order. `target` is None for those not found."""
    anchors = list(_candidates(tagged))
    rest = _place_exactly(
        anchors, chinese.lower() if len(chinese.lower()) == len(chinese) else chinese
    )
    for anchor in anchors:
        if not anchor.target:
            anchor.target = _place_partly(anchor, rest)
            rest = blank(rest, [anchor.target] if anchor.target else [])
    return anchors


def _candidates(tagged: TaggedSentence) -> Iterator[Anchor]:
    units, position = tagged.units, 0
    while position < len(units):
        slot, length = units[position].slot, 1
        if slot and (allergen := _ALLERGEN.fullmatch(slot.text)) and is_drug_name(allergen[1]):
            span = slot.start, slot.start + len(allergen[1])
            drug = slot._replace(slot_class=SlotClass.DRUG, chinese=allergen[1], end=span[1])
            yield _anchor(span, allergen[1], (allergen[1], *look_up(allergen[1])), drug)
        elif slot and slot.slot_class in TERM_CLASSES | {SlotClass.PLACE}:
            known = (slot.chinese, *(other.chinese for other in slot.other_readings))
            yield _anchor((slot.start, slot.end), slot.text, known + look_up(slot.text), slot)
        elif not slot:
            length, anchor = _longest_phrase(tagged.text, units[position:][:_LONGEST_PHRASE])
            if anchor:
                yield anchor
        position += length


def _longest_phrase(text: str, units: list[Unit]) -> tuple[int, Anchor | None]:
    for length in range(len(units), 0, -1):
        span = units[0].start, units[length - 1].end
        phrase = text[slice(*span)]
        ends = units[0].key, units[length - 1].key
        if any(unit.slot for unit in units[:length]) or any(map(_NOT_CONTENT.fullmatch, ends)):
            continue
        known = look_up(phrase)
        if known or (length == 1 and re.fullmatch(rf"[A-Za-z][\w-]{{2,}}|[{HAN}]+", phrase)):
            return length, _anchor(span, phrase, known, None)
    return 1, None


def _anchor(span: Span, written: str, known: tuple[str, ...], slot: Slot | None) -> Anchor:
    wordings = [fold(wording).lower() for chinese in known for wording in rewordings(chinese)]
    return Anchor(span, tuple(dict.fromkeys([*wordings, fold(written).lower()])), slot)


def _place_exactly(anchors: list[Anchor], text: str) -> str:
    """Longer wordings choose first. Repeats of a word pair off in order, or not at all."""
    wanted: dict[str, list[Anchor]] = defaultdict(list)
    for anchor in anchors:
        for wording in anchor.wordings:
            if wording and wording in text and (len(wording) > 1 or anchor.slot):
                wanted[wording].append(anchor)
    for wording in sorted(wanted, key=len, reverse=True):
        waiting = [anchor for anchor in wanted[wording] if not anchor.target]
        edges = ("(?<![a-z])", "(?![a-z])") if wording.isascii() else ("", "")
        spans = [match.span() for match in re.finditer(re.escape(wording).join(edges), text)]
        if len(waiting) > len(spans):
            waiting.sort(key=lambda anchor: anchor.wordings[0] != wording)
        if len(spans) > len(waiting) and len(wording) == 1:
            continue
        for anchor, span in zip(waiting, spans, strict=False):
            anchor.target, anchor.exact = span, True
            text = blank(text, [span])
    return text


def _place_partly(anchor: Anchor, text: str) -> Span | None:
    """The longest piece of a wording that occurs just once in the unclaimed text."""
    best = ""
    for wording in anchor.wordings[:6]:
        if wording.isascii():
            continue
        wording = _SIDE_PREFIX.sub("", wording)
        for start in range(len(wording) - 1):
            end = start + max(len(best) + 1, 2)
            while end <= len(wording) and wording[start:end] in text:
                piece = wording[start:end]
                if text.count(piece) == 1 and len(_COMMON_PAIRS.sub("", piece)) > 1:
                    best = piece
                end += 1
    # Classes of drug share too much, as 抗凝血劑 and 抗血小板劑 do, for two characters to tell.
    if len(best) < (3 if anchor.slot_class is SlotClass.DRUG else 2):
        return None
    if anchor.slot_class is SlotClass.DRUG and chinese_drug_names().fullmatch(best):
        return None  # 類固醇 is not a part of 非類固醇消炎藥 but another drug.
    return text.index(best), text.index(best) + len(best)
