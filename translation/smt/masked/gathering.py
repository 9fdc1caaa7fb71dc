"""Bringing a forced pattern's words together again, after the sentence has been put in order."""

from collections.abc import Sequence

from language.syntax.kinds import AUXILIARY, VERBAL
from language.syntax.sentence import Syntax
from language.syntax.words import THERE_IS

# Without their verb these would be given some Chinese of their own.
_AROUND_VERBS = frozenset({THERE_IS, "was", "is", "be", "been", "has", "had"})
_ARTICLE = frozenset({"a"})


def with_silent_lead(block: range, syntax: Syntax, taken: set[int]) -> range:
    """The block, with the small words before it that its Chinese makes needless."""
    start, kind, words = block.start, syntax.kinds[block.start], syntax.words
    before = [word.token for word in words[max(start - 2, 0) : start]]
    if kind in (*VERBAL, "not") or (words[start].token == "no" and THERE_IS in before):
        silent = _AROUND_VERBS
    else:
        silent = frozenset() if kind == "number" else _ARTICLE  # "a 3 cm mass" is 一個3公分的…
    while start and start - 1 not in taken and words[start - 1].token in silent:
        start -= 1
    return range(start, block.stop)


def gathered(order: Sequence[int], block: range, kinds: Sequence[str]) -> list[int]:
    """The block stands where its verb does, so a time or cause that precedes the verb still does.

    "He [on Monday] was transferred" becomes "[on Monday] he was transferred".
    """
    places = [place for place, position in enumerate(order) if position in block]
    verbs = [place for place in places if kinds[order[place]] in VERBAL - AUXILIARY]
    anchor = (verbs or places or [sum(at < block.start for at in order)])[-1]
    before, after = (
        [at for at in side if at not in block] for side in (order[:anchor], order[anchor:])
    )
    return [*before, *block, *after]
