"""Checks that each drug is still there, and no other."""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz

from language.anchors import Anchor
from language.flags import Flag, Span
from language.i18n import gettext_noop
from language.slots import SlotClass
from language.text import blank, overlaps
from translation.checks.base import Check
from translation.checks.comparison import Comparison

_LATIN_WORD = re.compile(r"[A-Za-z]{3,}")
_LOOK_ALIKE = 45


class DrugCheck(Check):
    id = "drug"
    name = gettext_noop("Drug")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        missing = [term for term in pair.terms if _is_missing(term, pair)]
        drugs = [term for term in missing if term.slot_class is SlotClass.DRUG]
        lost = [term.source for term in drugs if term.wordings[0].isascii()]
        added = []
        for span in _new_latin_words(pair):
            word = pair.chinese.quote(span).lower()
            # A drug that no term list knows is still caught when its spelling changes.
            alike = [
                term.source
                for term in missing
                if len(term.wordings) == 1 and fuzz.ratio(word, term.wordings[0]) >= _LOOK_ALIKE
            ]
            if alike or drugs or pair.english.lexicon.is_drug_name(word):
                added.append(span)
                lost += alike[:1]
        if drugs:
            # A class of drugs has many wordings, so it counts only if another took its place.
            others = _new_chinese_drugs(pair)
            added += others
            if added and not lost:
                lost = [term.source for term in drugs][: len(added)]
            lost += [term.source for term in drugs if _left_no_trace(term, pair)]
        yield from self.differences(pair, lost, added)


def _left_no_trace(term: Anchor, pair: Comparison) -> bool:
    rest = blank(pair.chinese.plain, (anchor.target for anchor in pair.anchors if anchor.target))
    return not set(rest) & set("藥劑素液" + "".join(w for w in term.wordings if not w.isascii()))


def _is_missing(term: Anchor, pair: Comparison) -> bool:
    """A word that the English repeats may be said once."""
    said = (wording for wording in term.wordings if len(wording) > 1)
    return (
        not term.target
        and not any(
            wording in pair.chinese.plain.lower() for wording in said if not wording.isascii()
        )
        and not any(anchor.wordings == term.wordings for anchor in pair.anchors)
    )


def _new_latin_words(pair: Comparison) -> list[Span]:
    if not _LATIN_WORD.search(pair.chinese.plain):
        return []
    known = " ".join([pair.english.plain, *(wording for _, wording in pair.glosses)])
    known += " ".join(slot.chinese for slot in pair.english.slots)
    words = set(_LATIN_WORD.findall(known.lower()))
    return [
        match.span()
        for match in _LATIN_WORD.finditer(pair.chinese.schedule.rest)
        if not {match[0].lower(), match[0].lower() + "s"} & words
        and not any(overlaps(match.span(), q.span) for q in pair.chinese.quantities)
    ]


def _new_chinese_drugs(pair: Comparison) -> list[Span]:
    rest = blank(pair.chinese.plain, (a.target for a in pair.anchors if a.target and a.exact))
    return [
        span
        for span, slot_class in pair.chinese.known_terms(rest)
        if slot_class is SlotClass.DRUG
        and not any(fuzz.ratio(rest[slice(*span)], wording) > 70 for _, wording in pair.glosses)
    ]
