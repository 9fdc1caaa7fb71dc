"""Finding the Chinese of some English in a draft, and putting other Chinese in its place."""

from collections.abc import Sequence
from dataclasses import replace

from language.flags import Span
from language.slots import TaggedSentence
from language.text import overlaps, within
from patterns.word_senses import SILENT
from translation.pieces import Origin, Piece, Translation

_NEVER_DOUBLED = frozenset("次個位的了有他她")
_ARTICLES = frozenset({"a", "an", "the"})
_STOPS = "，。；、 ,.;"


def pieces_of(source: Span, draft: Translation) -> list[Piece]:
    return [p for p in draft.pieces if p.source_span and overlaps(p.source_span, source)]


def rendering_of(source: Span, pieces: Sequence[Piece], tagged: TaggedSentence) -> Span | None:
    """The one stretch of the Chinese that translates `source` and nothing else, if there is one."""
    own = [
        index
        for index, piece in enumerate(pieces)
        if piece.source_span and overlaps(piece.source_span, source) and piece.text.strip(_STOPS)
    ]
    run = pieces[own[0] : own[-1] + 1] if own else ()
    spans = [piece.source_span for piece in run if piece.source_span]
    has_copula = any("是" in piece.text for piece in run)
    for unit in tagged.units:
        span = unit.start, unit.end
        is_said, is_inside = any(overlaps(span, each) for each in spans), within(span, source)
        silent = _ARTICLES if has_copula and not is_inside else SILENT
        if is_said != is_inside and unit.key not in silent and unit.key not in _STOPS:
            return None
    if not run or any(piece.text.strip(_STOPS) and not piece.source_span for piece in run):
        return None
    text, start = "".join(p.text for p in run), sum(len(p.text) for p in pieces[: own[0]])
    return start + len(text) - len(text.lstrip(_STOPS)), start + len(text.rstrip(_STOPS))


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


def without_echoes(pieces: Sequence[Piece]) -> tuple[Piece, ...]:
    """What stands beside a pattern may say again what its edge says: 是一位|一位60歲女性."""
    kept = list(pieces)
    for at in range(1, len(kept)):
        first, second = kept[at - 1], kept[at]
        if Origin.PATTERN not in (first.origin, second.origin) or first.origin is second.origin:
            continue
        starts = (second.text[:size] for size in range(len(second.text), 0, -1))
        echo = next(filter(first.text.endswith, starts), "")
        if echo.isascii() or (len(echo) < 2 and echo not in _NEVER_DOUBLED):
            continue
        if second.slot or (second.origin is Origin.PATTERN and not first.slot):
            kept[at - 1] = replace(first, text=first.text.removesuffix(echo))
        else:
            kept[at] = replace(second, text=second.text.removeprefix(echo))
    return tuple(piece for piece in kept if piece.text)
