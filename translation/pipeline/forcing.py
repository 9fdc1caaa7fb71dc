"""Choosing the approved patterns that a translation must hold, and holding it to them."""

from collections.abc import Sequence
from dataclasses import replace

from language.flags import Severity, Span
from language.slots import TaggedSentence
from language.standing import Standing
from language.text import overlaps, within
from patterns.book import Match, PatternBook
from patterns.word_senses import SILENT
from translation.checks import check_translation
from translation.engines.base import Engine, EngineError, ForcedPattern, Request
from translation.pieces import Origin, Pair, Piece, Translation
from translation.pipeline.pattern_scope import Scope
from translation.smt.masked.restoring import spaced

Answer = Translation | EngineError

_NEVER_DOUBLED = frozenset("次個位的了有")
_STOPS = "，。；、 ,.;"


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

    The engine's own draft stands if it has fewer errors.
    """
    tagged, pieces, missing = request.tagged, own.pieces, False
    for pattern in patterns:
        span = tagged.units[pattern.start].start, tagged.units[pattern.end - 1].end
        held = places_of(pattern.text, pieces, span)
        if place := rendering_of(span, pieces, tagged) or (held[0] if len(held) == 1 else None):
            pieces = spliced(pieces, place, pattern.pieces)
        else:
            missing = True
    answer: Answer = replace(own, pieces=pieces)
    if missing and not engine.is_generative:
        answer = engine.answer(replace(request, forced=tuple(patterns), lexical=()))
    if isinstance(answer, EngineError):
        return own
    is_worse = answer.text != own.text and (
        error_count(tagged, answer.text) > error_count(tagged, own.text)
    )
    return own if is_worse else answer


def rendering_of(source: Span, pieces: Sequence[Piece], tagged: TaggedSentence) -> Span | None:
    """The one stretch of the Chinese that translates `source` and nothing else, if there is one."""
    own = [
        index
        for index, piece in enumerate(pieces)
        if piece.source_span and overlaps(piece.source_span, source) and piece.text.strip(_STOPS)
    ]
    run = pieces[own[0] : own[-1] + 1] if own else ()
    spans = [piece.source_span for piece in run if piece.source_span]
    for unit in tagged.units:
        span = unit.start, unit.end
        is_said = any(overlaps(span, each) for each in spans)
        if is_said != within(span, source) and unit.key not in SILENT and unit.key not in _STOPS:
            return None
    if not run or any(piece.text.strip(_STOPS) and not piece.source_span for piece in run):
        return None
    text, start = "".join(p.text for p in run), sum(len(p.text) for p in pieces[: own[0]])
    return start + len(text) - len(text.lstrip(_STOPS)), start + len(text.rstrip(_STOPS))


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


def places_of(text: str, pieces: Sequence[Piece], source: Span) -> list[Span]:
    """Where `text` stands as the Chinese of `source`, or of English that the pieces do not name.

    It never takes characters from a slot that lies outside `source`.
    """
    chinese = "".join(piece.text for piece in pieces)
    makers = [piece for piece in pieces for _ in piece.text]

    def is_of_source(piece: Piece) -> bool:
        start, end = piece.source_span or source
        return start < source[1] and source[0] < end

    places, start = [], chinese.find(text) if text else -1
    while start >= 0:
        under = makers[start : start + len(text)]
        if any(map(is_of_source, under)) and all(is_of_source(p) for p in under if p.slot):
            places.append((start, start + len(text)))
        start = chinese.find(text, start + len(text))
    return places


def spliced(pieces: Sequence[Piece], place: Span, new: Sequence[Piece]) -> tuple[Piece, ...]:
    """With `new` instead of the characters at `place`."""
    chinese, last = "".join(piece.text for piece in pieces), new[-1].text[-1:] if new else ""
    is_doubled = chinese[place[1] : place[1] + 1] == last != chinese[place[1] - 1]
    if is_doubled and last in _NEVER_DOUBLED:  # The engine had written it for the next words.
        place = place[0], place[1] + 1
    before, after, end = [], [], 0
    for piece in pieces:
        start, end = end, end + len(piece.text)
        if start < place[0]:
            before.append(replace(piece, text=piece.text[: place[0] - start]))
        if end > place[1]:
            after.append(replace(piece, text=piece.text[max(place[1] - start, 0) :]))
    return (*before, *new, *after)
