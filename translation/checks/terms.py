"""Checks that an abbreviation or a code has not turned into another."""

import re
from collections.abc import Iterator
from dataclasses import replace

from language.flags import Flag, Severity, Span
from language.i18n import gettext_noop
from language.slots import SlotClass
from translation.checks.anchors import Anchor
from translation.checks.base import Check
from translation.checks.comparison import Comparison
from translation.checks.glossary import find_chinese_terms, look_up, rewordings
from translation.checks.text import HAN, blank, overlaps

_ABBREVIATION = re.compile(r"[A-Z][A-Za-z]?[A-Z]|\b[A-Za-z]/[A-Za-z]\b|^[A-Z][a-z]$")
_MISREAD = gettext_noop("“%(english)s” means %(reading)s here, but the Chinese says “%(chinese)s”.")
_OTHER_READING = gettext_noop(
    "“%(english)s” seems to mean %(reading)s here, but the Chinese says “%(chinese)s”. "
    "If the Chinese is right, choose that reading."
)
# Too common in medical words to show that two of them are related.
_EMPTY_CHARACTERS = frozenset("性症病術的檢查治療急慢管部手疾")
_CODE = re.compile(
    r"(?<![A-Za-z\d])(?:[ycpr]{0,2}T(?:[0-4x]|is)[a-d]?N[0-3x][a-c]?(?:M[01x][a-c]?)?"
    r"|E[1-4](?:V[1-5ETA]M[1-6]|M[1-6]V[1-5ETA])|G\d{1,2}P\d{1,2}(?:S?A\d)?)(?![A-Za-z\d])",
    re.IGNORECASE,
)
_EN_LETTER = re.compile(
    r"(?i:hepatitis|influenza|type|group|class|grade|child(?:-pugh)?|vitamin|stanford|bclc|stage)"
    r"[ -](?:[IV]{1,3}|\d)?(?P<letter>[A-EK]|(?<=[IV\d])[a-c])(?![A-Za-z])"
)
_ZH_LETTER = re.compile(
    r"(?:(?<![A-Za-z])|(?<=[IV]))(?P<letter>[A-Ea-c])\d? ?(?=[型級期群])"
    r"|(?:維生素|維他命|Child(?:-Pugh)? ?|BCLC ?)(?P<named>[A-EK])(?![A-Za-z])"
)


class AbbreviationCheck(Check):
    id = "abbreviation"
    name = gettext_noop("Abbreviation misread")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        ambiguous = {
            flag.source_span: flag.params
            for flag in pair.tagged.flags
            if flag.check == "ambiguous_abbreviation" and flag.source_span
        }
        misread = set()
        for source, params in ambiguous.items():
            if _is_short(pair.english.quote(source)):
                others = params["others"].split("、")
                if span := _other_reading(source, params["reading"], others, pair):
                    misread.add(source)
                    flag = self.flag(pair, _OTHER_READING, source, span, reading=params["reading"])
                    sure = _chosen_by_context(source, params["reading"], pair)
                    yield flag if sure else replace(flag, severity=Severity.WARNING)
        for term in pair.terms:
            written = pair.english.quote(term.source)
            is_word = not term.slot and look_up(written) == look_up(written.lower())
            if term.exact or is_word or term.source in misread or not _ABBREVIATION.search(written):
                continue
            if span := _substitute(term, pair):
                yield self.flag(pair, _MISREAD, term.source, span, reading=term.wordings[0])


def _chosen_by_context(source: Span, chosen: str, pair: Comparison) -> bool:
    for slot in pair.tagged.slots:
        if (slot.start, slot.end) == source:
            return slot.by_context
    # Only its context turns an abbreviation from its usual reading into a plain word.
    return chosen in look_up(pair.english.quote(source))[1:]


def _is_short(written: str) -> bool:
    return len(written) <= 3 or bool(_ABBREVIATION.search(written))


def _other_reading(source: Span, chosen: str, others: list[str], pair: Comparison) -> Span | None:
    """Where the Chinese has another reading than the tagger's. Choosing that one settles it."""
    taken = (a.target for a in pair.anchors if a.target and a.exact and a.source != source)
    rest = blank(pair.chinese.text, taken)
    if any(wording in rest for wording in rewordings(chosen)):
        return None
    for wording in (wording for other in others for wording in rewordings(other)):
        elsewhere = (gloss for span, gloss in pair.glosses if not overlaps(span, source))
        if wording in rest and not wording.isascii() and not any(wording in g for g in elsewhere):
            return rest.index(wording), rest.index(wording) + len(wording)
    return None


def _substitute(term: Anchor, pair: Comparison) -> Span | None:
    """A medical term that nothing in the English accounts for, where this one left no trace."""
    if term.slot_class is SlotClass.DRUG or term.wordings[0].isascii():
        return None
    others = [a.target for a in pair.anchors if a.target and a.exact]
    rest = blank(pair.chinese.text, others)
    if any(_resembles(wording, rest) for wording in term.wordings if not wording.isascii()):
        return None
    for span in find_chinese_terms(rest):
        found = rest[slice(*span)]
        placed = any(a.target and a is not term and overlaps(span, a.target) for a in pair.anchors)
        if (
            len(found) > 2
            and not placed
            and not any(_resembles(found, wording) for _, wording in pair.glosses)
        ):
            return span
    return None


def _resembles(wording: str, text: str) -> bool:
    telling = set(re.findall(f"[{HAN}]", wording)) - _EMPTY_CHARACTERS
    return 2 * len(telling & set(text)) >= len(telling)


class CodeCheck(Check):
    """Stage, coma and obstetric codes, and the letter of a type, a class or a vitamin."""

    id = "code"
    name = gettext_noop("Stage or score code")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        for read in (_codes, _staging_prefixes, _letters):
            ours, theirs = read(pair.english.text), read(pair.chinese.text)
            lost = [span for code, span in ours.items() if code not in theirs]
            added = [span for code, span in theirs.items() if code not in ours]
            if lost and added:
                yield from self.differences(pair, lost, added)


def _codes(text: str) -> dict[str, Span]:
    """E4M6V5 is E4V5M6."""
    return {
        "".join(sorted(re.findall(r"[A-Z][^A-Z]*", match[0]))).lower(): match.span()
        for match in _CODE.finditer(text)
    }


def _staging_prefixes(text: str) -> dict[str, Span]:
    """cT2 is a clinical stage, pT2 a pathological one."""
    return {match[1]: match.span() for match in re.finditer(r"(?<![A-Za-z])(y?[cp])T\d", text)}


def _letters(text: str) -> dict[str, Span]:
    matches = (*_EN_LETTER.finditer(text), *_ZH_LETTER.finditer(text))
    return {(match["letter"] or match["named"]).upper(): match.span() for match in matches}
