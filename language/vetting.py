"""Which rows of a public list are unsafe to use before somebody has approved them.

Such lists name things within a code system: `Stable` is a brand, and `bilateral` is the second
half of an operation's name.
"""

import re
from collections.abc import Hashable, Sequence
from functools import cache
from typing import NamedTuple

from language import DATA
from language.cues import Cues, cues_in
from language.entries import Entry, is_abbreviation
from language.i18n import gettext_noop
from language.slots import SlotClass
from language.starter import starter_pairs, starter_terms
from language.syntax.inflection import stems
from language.text import Language

ORDINARY = gettext_noop("It is an ordinary word.")
TOO_SHORT = gettext_noop("So short an abbreviation has many meanings.")
ADDS_NOTHING = gettext_noop("Drafts translate its words already, and would lose by it.")
UNFAITHFUL = gettext_noop("Its English and Chinese differ in a side, negation, doubt or number.")
CATALOGUE = gettext_noop(
    "Its Chinese is a billing or coding title that says more than the English."
)
PRODUCT = gettext_noop("It would hide a drug's name or dose.")

_STATED = frozenset({"negation", "doubt", "side"})
_ONE_SIDE = re.compile(r"\bunilat|\bone\b|\bsingle|\bmono|\bhemi"), re.compile("[單一]側")
_NUMERAL = re.compile(r"[\d零一二兩三四五六七八九十百單雙半甲乙丙IVXⅠ-Ⅹ]")
_TITLE = re.compile(
    r"每[次日顆齒一個項增]|[一單]次|[-－(（](?:住院|門診)|費|未明示|特定疾病|^其他|其他特定"
)
_TITLE_IN_ENGLISH = re.compile(r"\b(?:each|per|every|other|unspecified|nos|nec|once|single|fee)\b")
_DOSE_OR_FORM = re.compile(
    r"\d ?(?:mg|g|mcg|ml|iu|%)(?!\w)|\b(?:tab|cap|inj|tablet|capsule|injection|cream|syrup)s?\b"
)
_JOINING_WORDS = frozenset({"of", "in", "with", "and", "or", "to", "for", "by", "at", "on", "due"})


class _Vocabulary(NamedTuple):
    ordinary: frozenset[str]
    translated: frozenset[str]  # Whole terms, lower-cased, that the starter pack has Chinese for.
    drug_names: frozenset[str]
    learnt: frozenset[str]  # Words that the built-in engine was trained on.


@cache
def _vocabulary() -> _Vocabulary:
    rows = list(starter_terms())
    chart_words = " ".join(row["english"] for row in rows if row["class"] == SlotClass.WORD)
    everyday = (DATA / "ordinary-words.txt").read_text(encoding="utf-8")
    training = [row["english"] for row in rows] + [pair.en for pair in starter_pairs()]
    return _Vocabulary(
        frozenset(re.findall(r"\b[a-z]+\b", f"{chart_words} {everyday}")),
        frozenset(row["english"].lower() for row in rows if row["chinese"]),
        frozenset(row["english"].lower() for row in rows if not row["chinese"]),
        frozenset(re.findall("[a-z]+", " ".join(training).lower())),
    )


def _is_ordinary(word: str) -> bool:
    ordinary = _vocabulary().ordinary
    forms = [word, *stems(word), *([word[:-2]] if word.endswith(("ly", "er", "al")) else [])]
    return any(form in ordinary and (len(form) > 2 or form == word) for form in forms)


def reason_to_hold_back(entry: Entry, words: Sequence[str]) -> str:
    """Why tagging ignores this entry until it is approved, or "" if it does not."""
    if entry.is_vouched_for:
        return ""
    keys = [word.lower() for word in words]
    english, chinese = " ".join(keys), entry.chinese
    if len(keys) == 1:
        if len(english) <= 2 and is_abbreviation(words[0]):
            return TOO_SHORT
        if entry.slot_class != SlotClass.WORD and _is_ordinary(english):
            return ORDINARY
    if entry.slot_class == SlotClass.DRUG and len(keys) > 1:
        renames = chinese and keys[0] in _vocabulary().drug_names
        if renames or _DOSE_OR_FORM.search(english):
            return PRODUCT
    if _is_unfaithful(english, entry):
        return UNFAITHFUL
    if chinese and _TITLE.search(chinese) and entry.slot_class != SlotClass.FREQUENCY:
        return "" if _TITLE_IN_ENGLISH.search(english) else CATALOGUE
    return ADDS_NOTHING if _adds_nothing(keys, entry) else ""


def _is_unfaithful(english: str, entry: Entry) -> bool:
    chinese = entry.chinese
    ours, theirs = (
        cues_in(english, Language.ENGLISH, _STATED),
        cues_in(chinese, Language.CHINESE, _STATED),
    )
    if any(
        ours.firm(topic) and not _said(theirs, topic) >= _firm(ours, topic) for topic in _STATED
    ):
        return True
    if not chinese or is_abbreviation(entry.english):
        return False
    if re.search(r"\b\d", english) and not _NUMERAL.search(chinese):
        return True
    if _ONE_SIDE[1].search(chinese) and not _ONE_SIDE[0].search(english):
        return True
    # A plural is not enough to make a coding title's 雙側 the English's own.
    sided = {cue.value for cue in ours.loose("side") if not english[: cue.end].endswith("s")}
    return not _firm(theirs, "side") <= _firm(ours, "side") | sided


def _firm(cues: Cues, topic: str) -> set[Hashable]:
    return {cue.value for cue in cues.firm(topic)}


def _said(cues: Cues, topic: str) -> set[Hashable]:
    """Any word that can stand for a negation or a doubt is one, but a side must be the same."""
    found = (*cues.firm(topic), *cues.loose(topic))
    return {cue.value if topic == "side" else topic for cue in found}


def _adds_nothing(keys: list[str], entry: Entry) -> bool:
    translated = _vocabulary().translated
    if entry.chinese:  # Lists build "left arm" from codes, as 左側手部臂.
        rest = " ".join(keys[1:])
        is_sided_part = entry.slot_class == SlotClass.BODY and keys[0] in ("left", "right")
        return is_sided_part and rest in translated
    if entry.slot_class == SlotClass.DRUG:  # Its English would stand in for the Chinese.
        return all(key in translated or _is_ordinary(key) for key in keys)
    learnt = _vocabulary().learnt
    return not _JOINING_WORDS.isdisjoint(keys) or all(
        key in learnt or key.removesuffix("s") in learnt or _is_ordinary(key) or not key.isalpha()
        for key in keys
    )
