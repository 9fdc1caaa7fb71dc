"""Tells when both sentences hold the same facts but hang them on different things."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from translation.checks.anchors import Anchor
from translation.checks.comparison import Comparison, Half
from translation.checks.senses import Cue, Language
from translation.checks.text import english, overlaps, stretch, within

PHRASE_BOUNDARY = {
    Language.ENGLISH: re.compile(
        r"[;、]|,(?!\d{3})|\. |"
        + english("and|but|or|while|whereas|then|so|plus|with(?! an? )|than|instead of").pattern,
        re.IGNORECASE,
    ),
    Language.CHINESE: re.compile(
        r"[;。、及並且但而或併]|,(?!\d{3})|(?<![參給])與|(?<![飽緩溫])和|伴"
    ),
}
_IN_TURN = re.compile("respectively|分別|各為|依序", re.IGNORECASE)


class Misplaced(NamedTuple):
    cue: Cue
    owner: Anchor
    found: Cue


def find_misplaced(
    pair: Comparison, sources: Sequence[Cue], targets: Sequence[Cue], owners: Sequence[Anchor]
) -> Iterator[Misplaced]:
    """Cues whose owner has another value in the Chinese, and not the one it has in the English."""
    if len({cue.value for cue in sources}) < 2:
        return
    if _IN_TURN.search(pair.english.text + pair.chinese.text):
        sources, targets = [c for c in sources if c.firm], [c for c in targets if c.firm]
        theirs, ours = (
            _in_turn(pair.chinese, targets, owners),
            _in_turn(pair.english, sources, owners),
        )
    else:
        theirs, ours = (
            _owners(pair.chinese, targets, owners),
            _owners(pair.english, sources, owners),
        )
    for cue, owned in ours:
        there = [(other, owner) for other, held in theirs for owner in owned if owner in held]
        if not cue.firm or any(other.value == cue.value for other, _ in there):
            continue
        for other, owner in there:
            shared = any(rival.value == other.value and owner in held for rival, held in ours)
            if other.firm and not shared:
                yield Misplaced(cue, owner, other)
                break


def _owners(
    half: Half, cues: Sequence[Cue], owners: Sequence[Anchor]
) -> list[tuple[Cue, list[Anchor]]]:
    """A cue belongs to the owners in its own phrase, up to the next cue of another value."""
    found = []
    for cue in cues:
        start, end = stretch(half.text, cue.span, PHRASE_BOUNDARY[half.language])
        rivals = [
            c for c in cues if c.firm and c.value != cue.value and within(c.span, (start, end))
        ]
        end = min([end, *(rival.start for rival in rivals if rival.start >= cue.end)])
        start = max([start, *(rival.end for rival in rivals if rival.end <= cue.start)])
        near = [a for a in owners if overlaps(a.span_in(half.language), (start, end))]
        found.append((cue, near))
    return found


def _in_turn(
    half: Half, cues: Sequence[Cue], owners: Sequence[Anchor]
) -> list[tuple[Cue, list[Anchor]]]:
    """With "respectively", the first value is the first owner's, and so on."""
    if len(cues) != len(owners):
        return []
    ordered = sorted(owners, key=lambda owner: owner.span_in(half.language))
    in_order = sorted(cues, key=lambda cue: cue.span)
    return [(cue, [owner]) for cue, owner in zip(in_order, ordered, strict=True)]
