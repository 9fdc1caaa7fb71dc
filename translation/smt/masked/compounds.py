"""Slots that are masked as one: a side and its noun, a drug and its dosing, a list of one class.

The decoder sees a single placeholder, so it cannot part them, and what it has learned about one
finding applies to a whole list.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from language.syntax.phrases import joins_a_list
from language.syntax.sentence import Syntax
from language.syntax.words import is_placeholder
from translation.pieces import Origin, Piece
from translation.smt.masked.corpus import MaskedPair
from translation.smt.masked.marks import MARK, unmarked
from translation.smt.masked.words import Word

_SIDES = {"left": "左側", "right": "右側", "bilateral": "雙側"}
_SEPARATORS = {",": "、", "and": "及", "or": "或", "nor": "或"}
_SIDED = ("@BODY", "@DIAGNOSIS", "@SURGERY")
_LISTED = (*_SIDED, "@DRUG", "@TEST")
_DOSING = ("@NUMBER_dose", "@ROUTE", "@FREQUENCY")
# What a translator may have put among a compound's slots.
_CHINESE_JOINTS = frozenset("、，及和與或以左右雙兩側")


def compound_spans(
    tokens: Sequence[str], origins: Sequence[int], syntax: Syntax, fixed: Collection[int] = ()
) -> list[range]:
    """`origins` are the tokens' places among the sentence's words. No compound takes in `fixed`."""
    free = ["" if at in fixed else token.removesuffix(MARK) for at, token in enumerate(tokens)]
    items = list(_items(free))
    between = [range(first.stop, second.start) for first, second in pairwise(items)]
    joints = [
        0 < len(gap) < 3
        and all(free[position] in _SEPARATORS for position in gap)
        and _head(tokens, items[number]) == _head(tokens, items[number + 1])
        for number, gap in enumerate(between)
    ]
    spans = items[:1]
    for item, gap, is_joint in zip(items[1:], between, joints, strict=True):
        # "He had fever and CT was done": only the parse can tell a list from two clauses.
        if is_joint and joins_a_list(_words(gap, origins), _words(item, origins), syntax.reading):
            spans[-1] = range(spans[-1].start, item.stop)
        else:
            spans.append(item)
    return [span for span in spans if len(span) > 1]


def _words(span: range, origins: Sequence[int]) -> range:
    return range(origins[span[0]], origins[span[-1]] + 1)


def _items(tokens: Sequence[str]) -> Iterator[range]:
    for position, token in enumerate(tokens):
        if token in _LISTED:
            has_side = token in _SIDED and position > 0 and tokens[position - 1] in _SIDES
            stop = position + 1
            while token == "@DRUG" and stop < len(tokens) and tokens[stop] in _DOSING:
                stop += 1
            yield range(position - has_side, stop)


def _head(tokens: Sequence[str], span: range) -> str:
    return next(tokens[position] for position in span if tokens[position] in _LISTED)


def with_compounds(
    words: Sequence[Word], syntax: Syntax, fixed: Collection[int]
) -> dict[range, Word]:
    """Each compound's words, and the one word that stands for them."""
    found = {}
    for span in compound_spans([word.token for word in words], range(len(words)), syntax, fixed):
        parts = words[span.start : span.stop]
        head = next(word for word in parts if word.token in _LISTED)
        found[span] = head._replace(
            start=parts[0].start, end=parts[-1].end, parts=tuple(_pieces(parts))
        )
    return found


def _pieces(parts: Sequence[Word]) -> Iterator[Piece]:
    for word, after in zip(parts, [*parts[1:], None], strict=True):
        if word.slot:
            yield from word.pieces
        elif not (unmarked(word.token) == "," and after and unmarked(after.token) in _SEPARATORS):
            chinese = (_SIDES | _SEPARATORS)[unmarked(word.token)]
            yield Piece(chinese, Origin.ENGINE, (word.start, word.end))


def merge_compounds(pair: MaskedPair, syntax: Syntax) -> MaskedPair:
    """For training: each compound that the Chinese also keeps together, as one on both sides."""
    for span in reversed(compound_spans(pair.source, [at[0] for at in pair.origins], syntax)):
        source, target, links, origins = pair
        places = sorted(j for i, j in links if i in span)
        if len(places) != sum(is_placeholder(source[i]) for i in span):
            continue
        start, stop = places[0], places[-1] + 1
        if source[span.start] in _SIDES:
            side = next((n for n in (1, 2) if _is_side(target[max(start - n, 0) : start])), 0)
            if not side:
                continue
            start -= side
        if not all(j in places or target[j] in _CHINESE_JOINTS for j in range(start, stop)):
            continue
        head = _head(source, span)
        kept = [
            (i - (len(span) - 1) * (i >= span.stop), j - (stop - start - 1) * (j >= stop))
            for i, j in links
            if i not in span
        ]
        whole = range(origins[span.start].start, origins[span[-1]].stop)
        pair = MaskedPair(
            [*source[: span.start], head, *source[span.stop :]],
            [*target[:start], head, *target[stop:]],
            [*kept, (span.start, start)],
            [*origins[: span.start], whole, *origins[span.stop :]],
        )
    return pair


def _is_side(tokens: Sequence[str]) -> bool:
    return "".join(tokens) in ("左", "右", "雙", "左側", "右側", "雙側", "兩側")
