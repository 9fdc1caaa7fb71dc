"""Checks on whether the Chinese is complete, and worded as the hospital words it."""

import re
from collections.abc import Iterator

from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.slots import SlotClass
from language.standing import Standing
from language.taiwan_wording import find_mainland_wording, find_simplified
from translation.checks.anchors import TERM_CLASSES
from translation.checks.base import Check
from translation.checks.comparison import Comparison
from translation.checks.glossary import is_drug_name, look_up
from translation.checks.text import HAN, blank, fold, overlaps, within

# With this much Chinese left for each word not found, the clause is only worded otherwise.
_CHARACTERS_PER_WORD = 2.5
_CLAUSE = re.compile(r"\b(?:(?!\b(?:but|and|or|so|because)\b)[^,;])+", re.IGNORECASE)
_LATIN_RUN = re.compile(r"(?<![A-Za-z\d])[A-Za-z]{2,}(?:[ '/-][A-Za-z]+)*(?![A-Za-z\d])|(?<=\d)#")


class EmptyCheck(Check):
    id = "empty"
    name = gettext_noop("Empty translation")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        if re.search(r"[^\W_]", pair.english.text) and not re.search(r"[^\W_]", pair.chinese.text):
            yield self.flag(pair, gettext_noop("This sentence has no translation."))


class UntranslatedCheck(Check):
    id = "untranslated"
    name = gettext_noop("Untranslated English")
    severity = Severity.WARNING

    def run(self, pair: Comparison) -> Iterator[Flag]:
        """Drug names, units, codes and the Latin letters in a term's own Chinese may stay."""
        kept = [slot.chinese for slot in pair.tagged.slots] + [w for _, w in pair.glosses]
        allowed = set(re.findall("[a-z]+", " ".join(kept).lower()))
        units = (
            q.span
            for q in pair.chinese.quantities
            if q.unit and q.unit.dimension not in ("times", "tablet", "time")
        )
        for match in _LATIN_RUN.finditer(blank(pair.chinese.text, units)):
            words = re.findall("[A-Za-z]+|#", match[0])
            if any(word.lower() not in allowed and _needs_chinese(word) for word in words):
                message = gettext_noop("“%(chinese)s” is still in English.")
                yield self.flag(pair, message, target=match.span())


def _needs_chinese(word: str) -> bool:
    if is_drug_name(word):
        return False
    is_code = len(word) < 3 or not word[1:].islower()
    return word == "#" or not is_code or any(re.search(f"[{HAN}]", w) for w in look_up(word))


class ApprovedTermCheck(Check):
    id = "term"
    name = gettext_noop("Approved term not used")
    severity = Severity.WARNING

    def run(self, pair: Comparison) -> Iterator[Flag]:
        for slot in pair.tagged.slots:
            if slot.standing is Standing.APPROVED and slot.slot_class in TERM_CLASSES | {
                SlotClass.PLACE
            }:
                wordings = [slot.chinese, *(other.chinese for other in slot.other_readings)]
                if not any(fold(w).lower() in pair.chinese.text.lower() for w in wordings):
                    message = gettext_noop("The approved Chinese for “%(english)s” is “%(term)s”.")
                    yield self.flag(pair, message, (slot.start, slot.end), term=slot.chinese)


class OmissionCheck(Check):
    id = "omission"
    name = gettext_noop("Missing clause")
    severity = Severity.WARNING

    def run(self, pair: Comparison) -> Iterator[Flag]:
        """A clause is missing if none of its words, nor any character of them, is left over."""
        figures = [q.span for q in pair.chinese.quantities] + [m.span for m in pair.chinese.moments]
        left = blank(pair.chinese.text, [a.target for a in pair.anchors if a.target] + figures)
        rest, unexplained = set(left), len(re.findall(f"[{HAN}]", left))
        wanting = len(pair.terms) - len(pair.anchors) + len(pair.anchors) / 2
        found = {anchor.wordings for anchor in pair.anchors}
        for clause in _CLAUSE.finditer(pair.english.text):
            terms = [term for term in pair.terms if within(term.source, clause.span())]
            known = [term for term in terms if not term.wordings[0].isascii()]
            weight = sum(2 if term.slot_class in TERM_CLASSES else 1 for term in known)
            if weight < 2 or any(term.wordings in found for term in terms):
                continue
            if any(
                overlaps(source.span, clause.span()) and source.firm
                for source, _ in pair.numbers.same
            ):
                continue
            shares = (
                len(rest & set(w)) / len(set(w))
                for term in known
                for w in term.wordings
                if not w.isascii()
            )
            if max(shares) < 0.5 and unexplained < _CHARACTERS_PER_WORD * wanting:
                message = gettext_noop("“%(english)s” seems to be missing from the Chinese.")
                yield self.flag(pair, message, clause.span())


class ScriptCheck(Check):
    id = "simplified"
    name = gettext_noop("Simplified characters")
    severity = Severity.WARNING

    def run(self, pair: Comparison) -> Iterator[Flag]:
        if found := find_simplified(pair.chinese.written):
            yield self.flag(
                pair,
                gettext_noop("Simplified characters: %(found)s. Taiwan writes %(taiwan)s."),
                target=(found[0].start, found[-1].end),
                found="、".join(dict.fromkeys(wording.found for wording in found)),
                taiwan="、".join(dict.fromkeys(wording.taiwan for wording in found)),
            )


class MainlandWordingCheck(Check):
    id = "mainland_wording"
    name = gettext_noop("Mainland wording")
    severity = Severity.WARNING

    def run(self, pair: Comparison) -> Iterator[Flag]:
        approved = [s.chinese for s in pair.tagged.slots if s.standing is Standing.APPROVED]
        for start, end, found, taiwan in find_mainland_wording(pair.chinese.written):
            if not any(found in chinese for chinese in approved):
                message = gettext_noop(
                    "“%(chinese)s” is mainland wording. Taiwan says “%(taiwan)s”."
                )
                yield self.flag(pair, message, target=(start, end), taiwan=taiwan)
