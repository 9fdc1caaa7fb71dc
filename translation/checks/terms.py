"""Checks that an abbreviation or a code has not turned into another."""

import re
from collections.abc import Iterator
from dataclasses import replace

from language.anchors import Anchor
from language.flags import Flag, Severity, Span
from language.i18n import gettext_noop
from language.slots import SlotClass
from language.synonyms import rewordings
from language.text import blank, overlaps
from translation.checks.base import Check
from translation.checks.comparison import Comparison
from translation.checks.omissions import resembles

_ABBREVIATION = re.compile(r"[A-Z][A-Za-z]?[A-Z]|\b[A-Za-z]/[A-Za-z]\b|^[A-Z][a-z]$")
_MISREAD = gettext_noop("“%(english)s” means %(reading)s here, but the Chinese says “%(chinese)s”.")
_OTHER_READING = gettext_noop(
    "“%(english)s” seems to mean %(reading)s here, but the Chinese says “%(chinese)s”. "
    "If the Chinese is right, choose that reading."
)
_CODE = re.compile(
    r"(?<![A-Za-z\d])(?:[ycpr]{0,2}T(?:[0-4x]|is)[a-d]?N[0-3x][a-c]?(?:M[01x][a-c]?)?"
    r"|E[1-4](?:V[1-5ETA]M[1-6]|M[1-6]V[1-5ETA])|G\d{1,2}P\d{1,2}(?:S?A\d)?)(?![A-Za-z\d])",
    re.IGNORECASE,
)
_MAY_HOLD_A_CODE = re.compile("[A-Za-z]").search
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
        misread = set()
        for source, reading, others, is_sure in _choices(pair):
            is_short = _is_short(pair.english.quote(source))
            if is_short and (span := _other_reading(source, reading, others, pair)):
                misread.add(source)
                flag = self.flag(pair, _OTHER_READING, source, span, reading=reading)
                yield flag if is_sure else replace(flag, severity=Severity.WARNING)
        wordings = pair.english.lexicon.wordings
        for term in pair.terms:
            written = pair.english.quote(term.source)
            if term.exact or term.source in misread or not _ABBREVIATION.search(written):
                continue
            if any(other.exact and other.name == term.name for other in pair.anchors):
                continue
            if pair.english.plain.endswith("-", 0, term.source[0]):  # The GBM of anti-GBM.
                continue
            is_word = not term.slot and wordings(written) == wordings(written.lower())
            if not is_word and (span := _substitute(term, pair)):
                yield self.flag(pair, _MISREAD, term.source, span, reading=term.wordings[0])


def _choices(pair: Comparison) -> Iterator[tuple[Span, str, list[str], bool]]:
    """Each ambiguous abbreviation, its likeliest reading, the others, and whether that is sure."""
    slots = {(slot.start, slot.end): slot for slot in pair.english.slots}
    for span, slot in slots.items():
        if slot.by_context:
            yield span, slot.chinese, [other.chinese for other in slot.other_readings], True
    for flag in pair.english.flags:
        if flag.check == "ambiguous_abbreviation" and (source := flag.source_span):
            reading, others = flag.params["reading"], flag.params["others"].split("、")
            if source not in slots:
                # Only its context turns an abbreviation from its usual reading into a plain word.
                usual = pair.english.lexicon.wordings(pair.english.quote(source))[:1]
                yield source, reading, others, reading not in usual
            elif not slots[source].by_context:
                yield source, reading, others, False


def _is_short(written: str) -> bool:
    return len(written) <= 3 or bool(_ABBREVIATION.search(written))


def _other_reading(source: Span, chosen: str, others: list[str], pair: Comparison) -> Span | None:
    """Where the Chinese has another reading than the tagger's. Choosing that one settles it."""
    taken = (a.target for a in pair.anchors if a.target and a.exact and a.source != source)
    rest = blank(pair.chinese.plain, taken)
    if any(wording in rest for wording in rewordings(chosen)):
        return None
    for wording in (wording for other in others for wording in rewordings(other)):
        elsewhere = (gloss for span, gloss in pair.glosses if not overlaps(span, source))
        if wording in rest and not wording.isascii() and not any(wording in g for g in elsewhere):
            return rest.index(wording), rest.index(wording) + len(wording)
    return None


def _substitute(term: Anchor, pair: Comparison) -> Span | None:
    """A medical term that nothing in the English accounts for, in this one's place."""
    if term.slot_class is SlotClass.DRUG or not term.has_chinese:
        return None
    rest = blank(pair.chinese.plain, (a.target for a in pair.anchors if a.target and a.exact))
    has_trace = any(resembles(w, rest) for w in term.wordings if not w.isascii())
    for span, slot_class in pair.chinese.known_terms(rest):
        found = rest[slice(*span)]
        if any(a.target and a is not term and overlaps(span, a.target) for a in pair.anchors):
            continue
        if has_trace:
            # 腹膜透析 has half of 血液透析, and another half of its own.
            strange = sum(
                min(end, span[1]) - max(start, span[0])
                for start, end in pair.unexplained
                if overlaps((start, end), span)
            )
            is_its_place = term.target and overlaps(term.target, span) and term.target[1] == span[1]
            if is_its_place and strange >= 2 and slot_class is term.slot_class:
                return span
        elif (
            slot_class is not SlotClass.DRUG
            and (len(found) > 2 or (slot_class is term.slot_class and not term.target))
            and not any(resembles(found, wording) for _, wording in pair.glosses)
        ):
            return span
    return None


class CodeCheck(Check):
    """Stage, coma and obstetric codes, and the letter of a type, a class or a vitamin."""

    id = "code"
    name = gettext_noop("Stage or score code")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        if not _MAY_HOLD_A_CODE(pair.chinese.plain):
            return
        for read in (_codes, _staging_prefixes, _letters):
            ours, theirs = read(pair.english.plain), read(pair.chinese.plain)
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
