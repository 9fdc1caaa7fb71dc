"""An English sentence's terms and content words, and where each went in the Chinese.

Anchors tell which finding a negation, a side or a dose belongs to.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from language.cues import Cues, cues_in
from language.flags import Span
from language.lexicon import Lexicon
from language.slots import Slot, SlotClass, Unit
from language.synonyms import rewordings, usage, usage_key
from language.text import Language, blank, plain
from language.tokens import HAN

TERM_CLASSES = frozenset(
    {SlotClass.DIAGNOSIS, SlotClass.DRUG, SlotClass.SURGERY, SlotClass.TEST, SlotClass.BODY}
)
_LONGEST_PHRASE = 4
_COMMON_PAIRS = re.compile(
    "檢查|治療|手術|疾病|症候|候群|急性|慢性|[左右雙兩]側|除術|功能|注射|口服|藥物|使用|[的性及]"
)
_ALLERGEN = re.compile(r"(.+) allergy", re.IGNORECASE).fullmatch
_SIDE_PREFIX = re.compile("^[左右雙兩]側?")
_IS_WORD = re.compile(rf"[A-Za-z][\w-]{{2,}}|[{HAN}]+").fullmatch


@dataclass(slots=True, eq=False)
class Anchor:
    """`exact` says that a whole known wording was found, not only a part of one."""

    source: Span
    written: str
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
        if self.slot:
            return self.slot.slot_class is SlotClass.DRUG
        return len(self.wordings) == 1 and self.wordings[0].isalpha() and not self.has_chinese

    @property
    def name(self) -> str:
        """Its usual Chinese, without any side: the side is a fact about it."""
        return _SIDE_PREFIX.sub("", self.wordings[0]) or self.wordings[0]

    @property
    def has_chinese(self) -> bool:
        return not self.wordings[0].isascii()

    def span_in(self, language: Language) -> Span:
        return self.source if language is Language.ENGLISH else self.target or (-1, -1)


def find_terms(text: str, units: Sequence[Unit], cues: Cues, lexicon: Lexicon) -> Iterator[Anchor]:
    """In order, with no targets yet."""
    idle = {cue.span for cue in cues.firm("small_word")}
    position = 0
    while position < len(units):
        slot, length = units[position].slot, 1
        if slot and (allergen := _ALLERGEN(slot.text)) and lexicon.is_drug_name(allergen[1]):
            name = allergen[1]
            drug = slot._replace(
                slot_class=SlotClass.DRUG, chinese=name, end=slot.start + len(name)
            )
            yield Anchor(
                (drug.start, drug.end), name, _all(name, (name, *lexicon.wordings(name))), drug
            )
        elif slot and (slot.slot_class in TERM_CLASSES or slot.slot_class is SlotClass.PLACE):
            known = (slot.chinese, *(other.chinese for other in slot.other_readings))
            wordings = _all(slot.text, known + lexicon.wordings(slot.text))
            yield Anchor((slot.start, slot.end), slot.text, wordings, slot)
        elif not slot and (units[position].start, units[position].end) not in idle:
            following = units[position : position + _LONGEST_PHRASE]
            length, anchor = _longest_phrase(text, following, idle, lexicon)
            if anchor:
                yield anchor
        position += length


def _longest_phrase(
    text: str, units: Sequence[Unit], idle: set[Span], lexicon: Lexicon
) -> tuple[int, Anchor | None]:
    for length in range(max(lexicon.reach(units), 1), 0, -1):
        last = units[length - 1]
        if (last.start, last.end) not in idle and last.key != "-":
            phrase = text[units[0].start : last.end]
            known = lexicon.wordings(phrase)
            if known or (length == 1 and _IS_WORD(phrase)):
                return length, Anchor((units[0].start, last.end), phrase, _all(phrase, known))
    return 1, None


@lru_cache(maxsize=20_000)
def _all(written: str, known: tuple[str, ...]) -> tuple[str, ...]:
    wordings = [wording for chinese in known for wording in rewordings(chinese)]
    return tuple(dict.fromkeys(plain(wording).lower() for wording in (*wordings, written)))


def place(terms: Sequence[Anchor], chinese: str, lexicon: Lexicon) -> list[Anchor]:
    """Copies of the terms, each with its target if it was found. `chinese` is plain."""
    anchors = [Anchor(term.source, term.written, term.wordings, term.slot) for term in terms]
    rest = _place_exactly(anchors, chinese.lower())
    _put_repeats_in_order(anchors)
    for anchor in anchors:
        if not anchor.target and (target := _place_partly(anchor, rest, lexicon)):
            anchor.target = target
            rest = blank(rest, [target])
    for anchor in anchors:
        if not anchor.target and (target := _place_loosely(anchor, rest)):
            anchor.target = target
            rest = blank(rest, [target])
    return anchors


def _place_exactly(anchors: list[Anchor], text: str) -> str:
    """Longer wordings choose first. Repeats of a word pair off in order, or not at all."""
    wanted: dict[str, list[Anchor]] = defaultdict(list)
    for anchor in anchors:
        for wording in anchor.wordings:
            if wording and (len(wording) > 1 or anchor.slot) and wording in text:
                wanted[wording].append(anchor)
    for wording in sorted(wanted, key=len, reverse=True):
        waiting = [anchor for anchor in wanted[wording] if not anchor.target]
        spans = list(occurrences(wording, text)) if waiting else []
        if len(waiting) > len(spans):
            waiting.sort(key=lambda anchor: anchor.wordings[0] != wording)
        if not spans or (len(spans) > len(waiting) and len(wording) == 1):
            continue
        for anchor, span in zip(waiting, spans, strict=False):
            anchor.target, anchor.exact = span, True
        text = blank(text, spans[: len(waiting)])
    return text


def _put_repeats_in_order(anchors: list[Anchor]) -> None:
    """A word that comes twice may be worded in two ways, of which the longer chose first."""
    repeats: dict[tuple[str, ...], list[Anchor]] = defaultdict(list)
    for anchor in anchors:
        if anchor.target:
            repeats[anchor.wordings].append(anchor)
    for same in repeats.values():
        if len(same) > 1:
            targets = sorted(anchor.span_in(Language.CHINESE) for anchor in same)
            for anchor, target in zip(same, targets, strict=True):
                anchor.target = target


def occurrences(wording: str, text: str) -> Iterator[Span]:
    """Both are in small letters. A Latin word is not found inside a longer one."""
    end = 0
    while (start := text.find(wording, end)) >= 0:
        end = start + len(wording)
        beside = text[start - 1 : start] + text[end : end + 1] if wording.isascii() else ""
        if not any("a" <= letter <= "z" for letter in beside):
            yield start, end


def _place_loosely(anchor: Anchor, text: str) -> Span | None:
    """By a wording that only usage has, or else by a single character."""
    for wording in usage().get(usage_key(anchor.written), ()):
        if text.count(wording) == 1:
            return text.index(wording), text.index(wording) + len(wording)
    for wording in anchor.wordings:
        is_single = len(wording) == 1 and not wording.isascii() and text.count(wording) == 1
        if is_single and "supplied" not in cues_in(wording, Language.CHINESE):
            return text.index(wording), text.index(wording) + 1
    return None


def _place_partly(anchor: Anchor, text: str, lexicon: Lexicon) -> Span | None:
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
    if anchor.slot_class is SlotClass.DRUG and lexicon.chinese_terms.get(best) is SlotClass.DRUG:
        return None  # 類固醇 is not a part of 非類固醇消炎藥 but another drug.
    return text.index(best), text.index(best) + len(best)
