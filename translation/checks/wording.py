"""Checks on whether the Chinese is complete, and worded as the hospital words it."""

import re
from collections.abc import Iterator

from language.anchors import TERM_CLASSES
from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.lexicon import Lexicon
from language.slots import SlotClass
from language.standing import Standing
from language.taiwan_wording import find_mainland_wording, find_simplified
from language.text import blank, plain
from language.tokens import HAN, HAS_HAN
from translation.checks.base import Check
from translation.checks.comparison import Comparison

_UNREADABLE = re.compile(r"[\ufffd\ue000-\uf8ff]+")
# Read in the wrong encoding, the µ of µg swallows the g, or leaves Â or Î before it.
_STRAY = re.compile(
    rf"(?<![\w.])\d+(?:\.\d+)? ?(?:(?P<han>[{HAN}])(?![{HAN}])[gL]?|[ÂÎÃ?¦£].?[gLl]\b)"
)
_FOLLOWS_A_NUMBER = frozenset(
    "年月日號天週周時點分秒歲次顆錠粒包瓶支片滴噴劑袋杯匙管個位名床房樓診度級期型克升磅吋米卡倍成萬千百元人胎針組套條根餐晚早午起至到和及與或的後前內共約為於在是每各"
)
_LATIN_RUN = re.compile(r"(?<![A-Za-z\d])[A-Za-z]{2,}(?:[ '/-][A-Za-z]+)*(?![A-Za-z\d])|(?<=\d)#")


class EmptyCheck(Check):
    id = "empty"
    name = gettext_noop("Empty translation")
    is_linear = True

    def run(self, pair: Comparison) -> Iterator[Flag]:
        if re.search(r"[^\W_]", pair.english.text) and not re.search(r"[^\W_]", pair.chinese.plain):
            yield self.flag(pair, gettext_noop("This sentence has no translation."))


class StrayCharacterCheck(Check):
    id = "stray_character"
    name = gettext_noop("Unreadable character")
    is_linear = True

    def run(self, pair: Comparison) -> Iterator[Flag]:
        after_figure = gettext_noop(
            "“%(text)s” has a stray character after its figure, as a misread µg gives. "
            "Look up the unit in the chart."
        )
        unreadable = gettext_noop(
            "A character could not be read: “%(text)s”. Look it up in the chart."
        )
        for sentence in (pair.english, pair.chinese):
            found = [
                (unreadable, (max(match.start() - 8, 0), match.end()))
                for match in _UNREADABLE.finditer(sentence.text)
            ]
            if sentence is pair.english:
                found += [
                    (after_figure, match.span())
                    for match in _STRAY.finditer(sentence.text)
                    if match["han"] not in _FOLLOWS_A_NUMBER
                ]
            for message, span in found:
                spans = (span, None) if sentence is pair.english else (None, span)
                yield self.flag(pair, message, *spans, text=sentence.quote(span))
            if found:
                return


class UnknownAbbreviationCheck(Check):
    """CAT is no 貓. One that stays as it is written misleads nobody."""

    id = "unknown_abbreviation"
    name = gettext_noop("Unknown abbreviation")
    severity = Severity.WARNING

    def run(self, pair: Comparison) -> Iterator[Flag]:
        message = gettext_noop("“%(english)s” is not a known abbreviation. Is its Chinese right?")
        for span in pair.english.unknown_abbreviations:
            if pair.english.quote(span) not in pair.chinese.plain:
                yield self.flag(pair, message, span)


class UnreviewedTermCheck(Check):
    id = "unreviewed_term"
    name = gettext_noop("Imported term, not reviewed")
    severity = Severity.WARNING

    def run(self, pair: Comparison) -> Iterator[Flag]:
        message = gettext_noop(
            "“%(chinese)s” for “%(english)s” is from an imported list that nobody has reviewed."
        )
        for slot in pair.english.imported_terms:
            if (start := pair.chinese.text.find(slot.chinese)) >= 0:
                yield self.flag(
                    pair, message, (slot.start, slot.end), (start, start + len(slot.chinese))
                )


class UntranslatedCheck(Check):
    id = "untranslated"
    name = gettext_noop("Untranslated English")
    severity = Severity.WARNING

    def run(self, pair: Comparison) -> Iterator[Flag]:
        """Drug names, units, codes and the Latin letters in a term's own Chinese may stay."""
        if not _LATIN_RUN.search(pair.chinese.plain):
            return
        kept = [slot.chinese for slot in pair.english.slots] + [w for _, w in pair.glosses]
        allowed = set(re.findall("[a-z]+", " ".join(kept).lower()))
        units = (
            q.span
            for q in pair.chinese.quantities
            if q.unit and q.unit.dimension not in ("times", "tablet", "time")
        )
        for match in _LATIN_RUN.finditer(blank(pair.chinese.plain, units)):
            words = re.findall("[A-Za-z]+|#", match[0])
            if any(
                word.lower() not in allowed and _needs_chinese(word, pair.english.lexicon)
                for word in words
            ):
                message = gettext_noop("“%(chinese)s” is still in English.")
                yield self.flag(pair, message, target=match.span())


def _needs_chinese(word: str, lexicon: Lexicon) -> bool:
    if lexicon.is_drug_name(word):
        return False
    is_code = len(word) < 3 or not word[1:].islower()
    return word == "#" or not is_code or any(HAS_HAN.search(w) for w in lexicon.wordings(word))


class ApprovedTermCheck(Check):
    id = "term"
    name = gettext_noop("Approved term not used")
    severity = Severity.WARNING

    def run(self, pair: Comparison) -> Iterator[Flag]:
        for slot in pair.english.slots:
            if slot.standing is Standing.APPROVED and slot.slot_class in TERM_CLASSES | {
                SlotClass.PLACE
            }:
                wordings = [slot.chinese, *(other.chinese for other in slot.other_readings)]
                if not any(plain(w).lower() in pair.chinese.plain.lower() for w in wordings):
                    message = gettext_noop("The approved Chinese for “%(english)s” is “%(term)s”.")
                    yield self.flag(pair, message, (slot.start, slot.end), term=slot.chinese)


class ScriptCheck(Check):
    id = "simplified"
    name = gettext_noop("Simplified characters")
    severity = Severity.WARNING

    def run(self, pair: Comparison) -> Iterator[Flag]:
        if found := find_simplified(pair.chinese.text):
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
        approved = [s.chinese for s in pair.english.slots if s.standing is Standing.APPROVED]
        for start, end, found, taiwan in find_mainland_wording(pair.chinese.text):
            if not any(found in chinese for chinese in approved):
                message = gettext_noop(
                    "“%(chinese)s” is mainland wording. Taiwan says “%(taiwan)s”."
                )
                yield self.flag(pair, message, target=(start, end), taiwan=taiwan)
