"""Bringing a forced pattern's words together again, after the sentence has been put in order."""

from collections.abc import Sequence

from language.syntax.kinds import AUXILIARY, VERBAL, word_kinds
from language.syntax.words import THERE_IS
from translation.smt.masked.word_order import Placed

# Without their verb these would be given some Chinese of their own.
_AROUND_VERBS = frozenset({THERE_IS, "was", "is", "be", "been", "has", "had"})
_ARTICLE = frozenset({"a"})


def with_silent_lead(block: range, tokens: Sequence[str], taken: set[int]) -> range:
    """The block, with the small words before it that its Chinese makes needless."""
    start, kind = block.start, word_kinds(tokens)[block.start]
    if kind in (*VERBAL, "not") or (tokens[start] == "no" and THERE_IS in tokens[:start][-2:]):
        silent = _AROUND_VERBS
    else:
        silent = frozenset() if kind == "number" else _ARTICLE  # "a 3 cm mass" is 一個3公分的…
    while start and start - 1 not in taken and tokens[start - 1] in silent:
        start -= 1
    return range(start, block.stop)


def gathered(placed: Sequence[Placed], block: range, tokens: Sequence[str]) -> list[Placed]:
    """The block stands where its verb does, so a time or cause that precedes the verb still does.

    "He [on Monday] was transferred" becomes "[on Monday] he was transferred".
    """
    kinds = word_kinds(tokens)
    places = [place for place, word in enumerate(placed) if word.position in block]
    verbs = [place for place in places if kinds[placed[place].position] in VERBAL - AUXILIARY]
    anchor = (verbs or places)[-1]
    before, after = (
        [word for word in side if word.position not in block]
        for side in (placed[:anchor], placed[anchor:])
    )
    return [*before, *(Placed(position, tokens[position]) for position in block), *after]
