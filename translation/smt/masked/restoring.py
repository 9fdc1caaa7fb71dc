"""From the decoder's tokens back to finished Chinese, each slot in its own place."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat

from language.syntax.words import is_placeholder
from translation.pieces import Origin, Piece
from translation.smt.masked.marks import unmarked
from translation.smt.masked.words import Word, is_chinese
from translation.smt.phrase.search import Hypothesis, Segment

FULL_WIDTH = dict(zip(",.;:()?!", "，。；：（）？！", strict=True))
_SIDES = ("左側", "右側", "雙側")
_PAUSES = "，、；：。"
_LATIN_END = re.compile(r"[\w%+#°)\]]$|^\d+\.$")
_LATIN_START = re.compile(r"[\w<>≥≤=&\[]|[+-]\d")


def restore(
    hypothesis: Hypothesis,
    words: Sequence[Word],
    given: Mapping[int, Sequence[Piece]],
    text: str,
    doubts: Sequence[float] = (),
) -> tuple[Piece, ...]:
    """`words` are in the decoder's order; `given` has the pieces of the span forced at each."""
    pieces: list[Piece] = []
    for segment, doubt in zip(hypothesis.segments, doubts or repeat(0.0), strict=False):
        covered = words[segment.start : segment.end]
        if segment.forced:
            pieces += given[segment.start]
        elif segment.unknown:
            pieces += covered[0].pieces or [as_written(covered[0], text)]
        else:
            pieces += _phrase_pieces(segment, covered, text, doubt)
    return typeset(pieces, text)


def as_written(word: Word, text: str) -> Piece:
    """A word that the model has no entry for."""
    written = text[word.start : word.end]
    is_english = any(map(str.isalpha, written)) and not is_chinese(written)
    origin = Origin.UNKNOWN if is_english else Origin.ENGINE
    return Piece(FULL_WIDTH.get(written, written), origin, (word.start, word.end))


def _phrase_pieces(
    segment: Segment, covered: Sequence[Word], text: str, doubt: float
) -> Iterator[Piece]:
    origin = Origin.PATTERN if segment.pattern else Origin.ENGINE
    plain = [word for word in covered if not word.slot] or covered
    span = min(word.start for word in plain), max(word.end for word in plain)
    source_of = {target: covered[source] for source, target in segment.alignment}
    copied = {unmarked(word.token): text[word.start : word.end] for word in covered}
    run = ""
    for position, token in enumerate(segment.target):
        if is_placeholder(token):
            if run:
                yield Piece(run, origin, span, doubt=doubt)
            run = ""
            yield from source_of[position].pieces
        else:
            run += " " if _needs_space(run, token) else ""
            run += copied.get(token.lower(), token) if len(token) > 1 else token
    if run:
        yield Piece(run, origin, span, doubt=doubt)


def _needs_space(before: str, after: str) -> bool:
    if is_chinese(before[-1:]) or is_chinese(after[:1]):
        return False
    return bool(_LATIN_END.search(before) and _LATIN_START.match(after))


def typeset(pieces: Iterable[Piece], source: str) -> tuple[Piece, ...]:
    """Space Latin from Latin, drop stray pauses, and end the sentence as the English does."""
    done: list[Piece] = []
    for piece in pieces:
        if piece.origin == Origin.ENGINE and (not done or done[-1].text[-1] in _PAUSES + "（"):
            piece = replace(piece, text=piece.text.lstrip("，、"))
        if piece.origin == Origin.ENGINE and done and done[-1].text.endswith(_SIDES):
            piece = replace(piece, text=piece.text.removeprefix("側"))  # "left" + "side"
        if not piece.text:
            continue
        if done and piece.text[0] in "。；：）" and done[-1].origin == Origin.ENGINE:
            last = done.pop()
            if trimmed := last.text.rstrip("，、"):
                done.append(replace(last, text=trimmed))
        if done and _is_spaced(done[-1], piece, source):
            done.append(Piece(" ", Origin.ENGINE))
        done.append(piece)
    if done and source.rstrip().endswith((".", "。")) and not done[-1].text.endswith(("。", ".")):
        done.append(Piece("。", Origin.ENGINE))
    return tuple(done)


def spaced(pieces: Iterable[Piece], source: str) -> tuple[Piece, ...]:
    """With a space where Latin meets Latin, or vitamin B12 and 1顆 would make B121顆."""
    done: list[Piece] = []
    for piece in pieces:
        if done and _is_spaced(done[-1], piece, source):
            done.append(Piece(" ", Origin.ENGINE))
        done.append(piece)
    return tuple(done)


def _is_spaced(before: Piece, after: Piece, source: str) -> bool:
    if before.source_span and after.source_span:
        (start, gap), (resume, end) = before.source_span, after.source_span
        both_copied = source[start:gap] == before.text and source[resume:end] == after.text
        if both_copied and gap == resume:
            return False
    return _needs_space(before.text, after.text)
