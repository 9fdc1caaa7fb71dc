"""Checks that each drug is still there, and still has its own dose."""

import re
from collections.abc import Iterable, Iterator

from rapidfuzz import fuzz

from language.flags import Flag, Span
from language.i18n import gettext_noop
from language.slots import SlotClass
from translation.checks.anchors import Anchor
from translation.checks.attachment import Misplaced, find_misplaced
from translation.checks.base import Check
from translation.checks.comparison import Comparison, Half
from translation.checks.glossary import chinese_drug_names, is_drug_name
from translation.checks.quantities import Quantity
from translation.checks.senses import Cue
from translation.checks.text import blank, overlaps

_LATIN_WORD = re.compile(r"[A-Za-z]{3,}")
_LOOK_ALIKE = 45
_DOSE_DIMENSIONS = (
    "mass",
    "volume",
    "unit",
    "equivalent",
    "tablet",
    "puff",
    "drop",
    "pack",
    "vial",
)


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
            if alike or drugs or is_drug_name(word):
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
    rest = blank(pair.chinese.text, (anchor.target for anchor in pair.anchors if anchor.target))
    return not set(rest) & set("藥劑素液" + "".join(w for w in term.wordings if not w.isascii()))


def _is_missing(term: Anchor, pair: Comparison) -> bool:
    """A word that the English repeats may be said once."""
    said = (wording for wording in term.wordings if len(wording) > 1)
    return (
        not term.target
        and not any(
            wording in pair.chinese.text.lower() for wording in said if not wording.isascii()
        )
        and not any(anchor.wordings == term.wordings for anchor in pair.anchors)
    )


def _new_latin_words(pair: Comparison) -> list[Span]:
    known = " ".join([pair.english.text, *(wording for _, wording in pair.glosses)])
    known += " ".join(slot.chinese for slot in pair.tagged.slots)
    words = set(_LATIN_WORD.findall(known.lower()))
    return [
        match.span()
        for match in _LATIN_WORD.finditer(pair.chinese.schedule.rest)
        if not {match[0].lower(), match[0].lower() + "s"} & words
        and not any(overlaps(match.span(), q.span) for q in pair.chinese.quantities)
    ]


def _new_chinese_drugs(pair: Comparison) -> list[Span]:
    rest = blank(pair.chinese.text, (a.target for a in pair.anchors if a.target and a.exact))
    return [
        match.span()
        for match in chinese_drug_names().finditer(rest)
        if not any(fuzz.ratio(match[0], wording) > 70 for _, wording in pair.glosses)
    ]


class PairingCheck(Check):
    """Each dose, frequency, result and date stays with its own drug, test or event."""

    id = "pairing"
    name = gettext_noop("Paired with the wrong item")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        if pair.numbers.lost or pair.numbers.added or pair.numbers.other_unit:
            return
        drugs = [anchor for anchor in pair.anchors if anchor.is_drug]
        terms = pair.anchors
        found: list[Misplaced] = []
        for dimension, sources, targets in _figures(pair):
            if dimension != "other":
                shared = dimension != "dose"
                found += find_misplaced(
                    pair, sources, targets, drugs, shared_by_lists=shared, trails_its_drug=True
                )
            found += _swapped(find_misplaced(pair, sources, targets, terms, shared_by_lists=False))
        dates = _dates(pair.english), _dates(pair.chinese)
        found += _swapped(find_misplaced(pair, *dates, pair.anchors))
        for misplaced in {misplaced.owner: misplaced for misplaced in reversed(found)}.values():
            yield self.misplacement(pair, misplaced)


def _figures(pair: Comparison) -> Iterator[tuple[str, list[Cue], list[Cue]]]:
    """The figures of both sides, in groups that could be mistaken for one another."""
    yield "period", pair.english.schedule.periods, pair.chinese.schedule.periods
    for dimension in sorted({_dimension(source) for source, _ in pair.numbers.same}):
        same = [match for match in pair.numbers.same if _dimension(match[0]) == dimension]
        yield (
            dimension,
            [Cue(*source.span, source.amount, source.firm) for source, _ in same],
            [Cue(*target.span, source.amount, target.firm) for source, target in same],
        )


def _swapped(misplaced: Iterable[Misplaced]) -> list[Misplaced]:
    """Chinese reorders freely around other words, so only a true exchange counts for them."""
    found = list(misplaced)
    moves = {(item.cue.value, item.found.value) for item in found if not item.new_owner}
    return [item for item in found if (item.found.value, item.cue.value) in moves]


def _dimension(quantity: Quantity) -> str:
    kind = quantity.unit.dimension if quantity.unit else ""
    return kind if kind in ("times", "time") else "dose" if kind in _DOSE_DIMENSIONS else "other"


def _dates(half: Half) -> list[Cue]:
    return [
        Cue(*m.span, m[2:4] if m.month else m.year) for m in half.moments if m.minute_of_day is None
    ]
