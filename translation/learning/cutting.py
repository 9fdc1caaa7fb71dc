"""Cutting a draft, and its difference from the release, into stretches of known English."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from language.analysis import Analysis
from language.flags import Span
from language.slots import TaggedSentence
from language.synonyms import usage, usage_key
from language.text import overlaps
from translation.pieces import Origin, Piece

PUNCTUATION = "，。；、：,.;: "

_Step = tuple[str, int, int, int, int]  # One of difflib's opcodes.


def word_glosses(tagged: TaggedSentence) -> list[tuple[Span, str]]:
    """For single words and terms: the dictionaries' Chinese, and what the starter text writes."""
    keys = {(unit.start, unit.end): unit.key for unit in tagged.units}
    listed = [gloss for gloss in Analysis.of(tagged).glosses if gloss[0] in keys]
    used = [(span, each) for span, key in keys.items() for each in usage().get(usage_key(key), ())]
    return listed + used


def aligned(tagged: TaggedSentence, pieces: Sequence[Piece]) -> list[Piece]:
    """What the memory or a neural model drafted names no English, so it stands for all of it."""
    whole = 0, len(tagged.text)
    return [
        replace(piece, source_span=whole)
        if not piece.source_span and piece.text.strip(PUNCTUATION)
        else piece
        for piece in pieces
    ]


def by_dictionary(glosses: Iterable[tuple[Span, str]], drafted: Sequence[Piece]) -> list[Piece]:
    """The draft cut at the words that the dictionaries place, which are finer than its phrases."""
    placed: dict[Span, Span] = {}
    draft = "".join(piece.text for piece in drafted)
    carried = [
        (piece.source_span, piece.text)
        for piece in drafted
        if piece.origin is Origin.CORRECTION and piece.source_span
    ]
    longest_first = sorted([*carried, *glosses], key=lambda g: (-len(g[1]), g[0][0] - g[0][1]))
    for source, wording in longest_first:
        start = draft.find(wording)
        target = start, start + len(wording)
        is_free = not any(overlaps(target, t) or overlaps(source, s) for t, s in placed.items())
        if len(wording) > 1 and draft.count(wording) == 1 and is_free:
            placed[target] = source
    pieces, done = [], 0
    for (start, end), source in sorted(placed.items()):
        pieces += [
            Piece(draft[done:start], Origin.ENGINE),
            Piece(draft[start:end], Origin.TERM, source),
        ]
        done = end
    return [piece for piece in (*pieces, Piece(draft[done:], Origin.ENGINE)) if piece.text]


def steps_between(draft: str, released: str) -> list[_Step]:
    """A stretch that keeps its length changes in place, so 逐漸改善 → 漸次轉好 is two words."""
    steps: list[_Step] = []
    for step in SequenceMatcher(None, draft, released, autojunk=False).get_opcodes():
        steps.append(step)
        if len(steps) > 2 and steps[-2][0] == "equal" and steps[-2][2] - steps[-2][1] == 1:
            start, end, new_start, new_end = steps[-3][1], step[2], steps[-3][3], step[4]
            if end - start == new_end - new_start:  # That one character is alike only by chance.
                steps[-3:] = [("replace", start, end, new_start, new_end)]
    return [each for step in steps for each in _in_place(step)]


def _in_place(step: _Step) -> list[_Step]:
    name, start, end, new_start, new_end = step
    if name != "replace" or end - start != new_end - new_start:
        return [step]
    shift = new_start - start
    return [(name, at, at + 1, at + shift, at + shift + 1) for at in range(start, end)]
