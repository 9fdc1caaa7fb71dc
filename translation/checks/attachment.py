"""Tells when both sentences hold the same facts but hang them on different things."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from language.flags import Span
from translation.checks.anchors import Anchor
from translation.checks.clauses import clause_at
from translation.checks.comparison import Comparison, Half
from translation.checks.senses import Cue, Language
from translation.checks.text import blank, english, overlaps, stretch, within

_PHRASE_BOUNDARY = {
    Language.ENGLISH: re.compile(
        r"[;、]|,(?!\d{3})|\. |"
        + english(
            "and|but|or|while|whereas|then|so|plus|with(?! an? )|than|instead of|because|due to"
        ).pattern,
        re.IGNORECASE,
    ),
    Language.CHINESE: re.compile(
        r"[;。、及並且但而或併伴]|,(?!\d{3})|(?<![參給])與|(?<![飽緩溫])和"
    ),
}
_JOINER = re.compile(r"[ ,]*(?:and|or|to|of|plus|以?及|[、和與或至到,/~x+-])? *", re.IGNORECASE)
_DENIED = re.compile("[不無未沒]")
_IN_TURN = re.compile("respectively|分別|各為|依序", re.IGNORECASE)

_Owned = list[tuple[Cue, set[Anchor]]]


class Misplaced(NamedTuple):
    """The cue's owner has `found` in the Chinese instead, or the cue has gone to `new_owner`."""

    cue: Cue
    owner: Anchor
    found: Cue
    new_owner: Anchor | None = None


def find_misplaced(
    pair: Comparison,
    sources: Sequence[Cue],
    targets: Sequence[Cue],
    owners: Sequence[Anchor],
    *,
    shared_by_lists: bool = True,
    trails_its_drug: bool = False,
) -> Iterator[Misplaced]:
    """`shared_by_lists` says that in "A and B were held" the cue is A's as well as B's.

    `trails_its_drug` says that a cue in a phrase of its own belongs to the drug before it.
    """
    if len(owners) < 2 or not sources:
        return
    ours = _assign(pair.english, sources, owners, shared_by_lists, trails_its_drug)
    theirs = _assign(pair.chinese, targets, owners, shared_by_lists, trails_its_drug)
    for cue, owned in ours:
        same = [(other, held) for other, held in theirs if other.value == cue.value]
        if not cue.firm or not owned or any(held & owned for _, held in same):
            continue
        rivals = (
            Misplaced(cue, owner, other)
            for other, held in theirs
            for owner in sorted(held & owned, key=lambda anchor: anchor.source)
            if other.firm and not any(c.value == other.value and owner in o for c, o in ours)
        )
        if misplaced := next(rivals, None) or _strayed(cue, owned, same, ours):
            yield misplaced


def find_spread(
    pair: Comparison, sources: Sequence[Cue], targets: Sequence[Cue], owners: Sequence[Anchor]
) -> Iterator[Misplaced]:
    """Cues that the Chinese extends to an owner from another English clause."""
    ours = _assign(pair.english, sources, owners, lists=True, carry=False)
    for found, held in _assign(pair.chinese, targets, owners, lists=True, carry=False):
        same = [(cue, owned) for cue, owned in ours if cue.value == found.value]
        clauses = [clause_at(pair.english.text, cue.span, Language.ENGLISH) for cue, _ in same]
        outsiders = [
            a for a in held if a.is_drug and not any(within(a.source, clause) for clause in clauses)
        ]
        if _DENIED.search(pair.chinese.text, max(found.start - 3, 0), found.start):
            continue
        for cue, owned in same:
            if found.firm and cue.firm and owned and outsiders:
                old, new = (min(group, key=lambda a: a.source) for group in (owned, outsiders))
                yield Misplaced(cue, old, found, new)
                break


def _strayed(cue: Cue, owned: set[Anchor], same: _Owned, ours: _Owned) -> Misplaced | None:
    """Drugs are found surely enough to say that one has taken what was another's."""
    entitled = {owner for other, held in ours if other.value == cue.value for owner in held}
    for other, held in same:
        if other.firm and held and not held & entitled:
            old, new = (min(group, key=lambda a: a.source) for group in (owned, held))
            if old.is_drug and new.is_drug:
                return Misplaced(cue, old, other, new)
    return None


def _assign(
    half: Half, cues: Sequence[Cue], owners: Sequence[Anchor], lists: bool, carry: bool
) -> _Owned:
    """A cue belongs to the owners in its own phrase, up to the next cue of another value."""
    ordered = sorted(owners, key=lambda owner: owner.span_in(half.language))
    spans = [owner.span_in(half.language) for owner in ordered]
    firm = sorted((cue for cue in cues if cue.firm), key=lambda cue: cue.span)
    if _IN_TURN.search(half.text):
        ordered = [owner for owner in ordered if owner.slot or owner.wordings == ()]
        if len(firm) != len(ordered):
            return []
        return [(cue, {owner}) for cue, owner in zip(firm, ordered, strict=True)]
    text = blank(half.text, _joints(half.text, spans)) if lists else half.text
    runs = _runs(half.text, firm)
    found = []
    for cue in cues:
        run = next((run for run in runs if within(cue.span, run)), cue.span)
        start, end = stretch(text, run, _PHRASE_BOUNDARY[half.language])
        rivals = [other for other in firm if other.value != cue.value]
        end = min([end, *(rival.start for rival in rivals if rival.start >= run[1])])
        start = max([start, *(rival.end for rival in rivals if rival.end <= run[0])])
        near = {o for o, span in zip(ordered, spans, strict=True) if overlaps(span, (start, end))}
        earlier = [o for o, span in zip(ordered, spans, strict=True) if span[1] <= start]
        if not near and carry and earlier and earlier[-1].is_drug:
            near = {earlier[-1]}  # Aspirin 100 mg，每日一次
        found.append((cue, near))
    return found


def _joints(text: str, spans: Sequence[Span]) -> list[Span]:
    gaps = ((first[1], second[0]) for first, second in pairwise(spans))
    return [gap for gap in gaps if gap[0] <= gap[1] and _JOINER.fullmatch(text, *gap)]


def _runs(text: str, cues: Sequence[Cue]) -> list[Span]:
    """Cues joined as in "6 to 8" or "7/24 and 7/28" have the same owners."""
    runs: list[Span] = []
    for cue in cues:
        gap = text[runs[-1][1] : cue.start] if runs else ","
        if "," not in gap and _JOINER.fullmatch(gap):
            runs[-1] = runs[-1][0], max(cue.end, runs[-1][1])
        else:
            runs.append(cue.span)
    return runs
