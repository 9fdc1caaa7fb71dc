"""Choosing the approved patterns that a sentence's translation must hold."""

from collections.abc import Sequence

from language.slots import TaggedSentence
from language.standing import Standing
from patterns.book import Match, PatternBook
from translation.engines.base import ForcedPattern
from translation.pieces import Origin, Pair, Piece
from translation.pipeline.pattern_scope import Scope
from translation.smt.masked.restoring import spaced


def approved_patterns(
    tagged: TaggedSentence, book: PatternBook
) -> tuple[tuple[ForcedPattern, ...], tuple[Pair, ...]]:
    """The class patterns to force, and the lexical patterns among the remaining words."""
    matches = [m for m in book.matches_in(tagged) if m.pattern.standing == Standing.APPROVED]
    if not matches:
        return (), ()
    scope = Scope(tagged)
    usable = [match for match in matches if not scope.is_cut_by(match)]
    chosen = _most_covering(usable, len(tagged.units))
    # A lexical pattern that spells out a slot is beyond the phrase table, which sees a placeholder.
    forced = [m for m in chosen if any(unit.slot for unit in tagged.units[m.start : m.end])]
    return (
        tuple(_filled(match, tagged) for match in forced),
        tuple(Pair(m.pattern.english, m.pattern.chinese) for m in chosen if m not in forced),
    )


def _most_covering(matches: Sequence[Match], length: int) -> list[Match]:
    """Of overlapping matches: the most words covered, then the fewest patterns, then leftmost."""
    best: list[tuple[int, int, list[Match]]] = [(0, 0, [])] * (length + 1)
    for start in reversed(range(length)):
        options = []
        for match in matches:
            if match.start == start:
                covered, fewness, rest = best[match.end]
                options.append((covered + match.end - start, fewness - 1, [match, *rest]))
        best[start] = max([*options, best[start + 1]], key=lambda option: option[:2])
    return best[0][2]


def _filled(match: Match, tagged: TaggedSentence) -> ForcedPattern:
    units, pattern_id = tagged.units, match.pattern.id
    span = units[match.start].start, units[match.end - 1].end
    pieces = []
    for part in match.parts:
        if isinstance(part, str):
            pieces.append(Piece(part, Origin.PATTERN, span, entry_id=pattern_id))
        elif slot := units[part].slot:
            pieces.append(
                Piece(slot.chinese, Origin.TERM, (slot.start, slot.end), slot, pattern_id)
            )
    return ForcedPattern(match.start, match.end, spaced(pieces, tagged.text))
