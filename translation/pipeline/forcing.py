"""Choosing the approved patterns that a translation must hold, and holding it to them."""

from collections.abc import Sequence
from dataclasses import replace

from language.flags import Severity, Span
from language.slots import SlotClass, TaggedSentence
from language.standing import Standing
from language.text import overlaps
from patterns.book import Match, PatternBook
from patterns.word_senses import has_content
from translation.checks import check_translation
from translation.engines.base import Engine, EngineError, ForcedPattern, Request
from translation.pieces import Origin, Pair, Piece, Translation
from translation.pipeline.pattern_scope import Scope
from translation.pipeline.splicing import (
    pieces_of,
    places_of,
    rendering_of,
    spliced,
    without_echoes,
)
from translation.smt.masked.restoring import spaced

Answer = Translation | EngineError

_THE_PATIENT = (["the", "patient"], ["patient"])


def approved_patterns(
    tagged: TaggedSentence, book: PatternBook
) -> tuple[tuple[ForcedPattern, ...], tuple[Pair, ...]]:
    """The class patterns to force, and the lexical patterns among the remaining words."""
    chosen = _chosen(tagged, book)
    # A lexical pattern that spells out a slot is beyond the phrase table, which sees a placeholder.
    forced = [m for m in chosen if any(unit.slot for unit in tagged.units[m.start : m.end])]
    return (
        tuple(filled(match, tagged) for match in forced),
        tuple(Pair(m.pattern.english, m.pattern.chinese) for m in chosen if m not in forced),
    )


def translate_with_patterns(
    engine: Engine, requests: Sequence[Request], book: PatternBook
) -> list[Answer]:
    """The engine's answers, with each pattern's words credited to it.

    A phrase engine drafts freely first, since forcing disturbs the words around a pattern.
    """
    if engine.is_generative:
        answers = engine.translate(requests)
    else:
        answers = engine.translate([replace(each, forced=(), lexical=()) for each in requests])
    for index, (request, answer) in enumerate(zip(requests, answers, strict=True)):
        if (request.forced or request.lexical) and isinstance(answer, Translation):
            patterns = [filled(match, request.tagged) for match in _chosen(request.tagged, book)]
            answers[index] = _with_patterns(engine, request, answer, patterns)
    return answers


def _with_patterns(
    engine: Engine, request: Request, own: Translation, patterns: Sequence[ForcedPattern]
) -> Translation:
    """Each pattern replaces the engine's Chinese for its words, or else is forced in a new draft.

    The engine's own draft stands if it has fewer errors. It also stands if forcing changes the
    sense of another word, and then the forced draft is its first alternative.
    """
    tagged, pieces, missing = request.tagged, own.pieces, False
    spans = [(tagged.units[each.start].start, tagged.units[each.end - 1].end) for each in patterns]
    for pattern, span in zip(patterns, spans, strict=True):
        held = places_of(pattern.text, pieces, span)
        if place := rendering_of(span, pieces, tagged) or (held[0] if len(held) == 1 else None):
            pieces = spliced(pieces, place, pattern.pieces)
        else:
            missing = True
    answer: Answer = replace(own, pieces=pieces)
    if missing and not engine.is_generative:
        forced = tuple(_without_subject(pattern, tagged) for pattern in patterns)
        answer = engine.answer(replace(request, forced=forced, lexical=()))
    if isinstance(answer, EngineError):
        return own
    answer = replace(answer, pieces=without_echoes(answer.pieces))
    if answer.text == own.text:
        return answer
    if error_count(tagged, answer.text) > error_count(tagged, own.text):
        return own
    if _changes_a_neighbour(tagged, own, answer, spans):
        return replace(own, pieces=pieces, alternatives=(answer.text, *own.alternatives))
    return answer


def _without_subject(pattern: ForcedPattern, tagged: TaggedSentence) -> ForcedPattern:
    """So that the engine can put a time or a reason between the two: 他|因發燒|來到急診."""
    first, *rest = pattern.pieces
    keys = tagged.keys[pattern.start : pattern.end]
    if keys[0] == SlotClass.PRONOUN and first.slot == tagged.units[pattern.start].slot and rest:
        return ForcedPattern(pattern.start + 1, pattern.end, tuple(rest))
    width = next((len(words) for words in _THE_PATIENT if keys[: len(words)] == words), len(keys))
    if width < len(keys) and (text := first.text.removeprefix("病人")) not in (first.text, ""):
        return ForcedPattern(pattern.start + width, pattern.end, (replace(first, text=text), *rest))
    return pattern


def _changes_a_neighbour(
    tagged: TaggedSentence, own: Translation, new: Translation, spans: Sequence[Span]
) -> bool:
    """A word that the engine read with a pattern's words took another sense without them.

    "Taken to" is 送至, but "taken" beside a forced "to PLACE" is 服用.
    """
    for unit in tagged.units:
        word = unit.start, unit.end
        if not has_content(unit.key) or any(overlaps(word, span) for span in spans):
            continue
        old, now = (pieces_of(word, draft) for draft in (own, new))
        was_joined = any(p in old for span in spans for p in pieces_of(span, own))
        said = set("".join(piece.text for piece in now))
        if was_joined and len(said - set(own.text)) > 1:
            return True
    return False


def error_count(tagged: TaggedSentence, chinese: str) -> int:
    return sum(flag.severity is Severity.ERROR for flag in check_translation(tagged, chinese))


def may_force(match: Match, tagged: TaggedSentence) -> bool:
    return not Scope(tagged).is_cut_by(match)


def drops_a_name(match: Match, tagged: TaggedSentence) -> bool:
    """A pattern may leave out its pronoun, but "Dr. Lee" is of that class too."""
    slots = ((index, tagged.units[index].slot) for index in match.units)
    return any(slot and slot.kind == "name" and index not in match.parts for index, slot in slots)


def _chosen(tagged: TaggedSentence, book: PatternBook) -> list[Match]:
    matches = [m for m in book.matches_in(tagged) if m.pattern.standing == Standing.APPROVED]
    if not matches:
        return []
    scope = Scope(tagged)
    usable = [m for m in matches if not (scope.is_cut_by(m) or drops_a_name(m, tagged))]
    return _most_covering(usable, len(tagged.units))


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


def filled(match: Match, tagged: TaggedSentence, origin: Origin = Origin.PATTERN) -> ForcedPattern:
    units, pattern_id = tagged.units, match.pattern.id
    span = units[match.start].start, units[match.end - 1].end
    pieces = []
    for part in match.parts:
        if isinstance(part, str):
            pieces.append(Piece(part, origin, span, entry_id=pattern_id))
        elif slot := units[part].slot:
            pieces.append(
                Piece(slot.chinese, Origin.TERM, (slot.start, slot.end), slot, pattern_id)
            )
    return ForcedPattern(match.start, match.end, spaced(pieces, tagged.text))
