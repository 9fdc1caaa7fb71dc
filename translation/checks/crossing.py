"""Finds two words that have changed phrases, where nothing marks them as of one kind.

"The red port is for blood and the white port for food" repeats no dose or side, so it is one fact.
But each phrase's words stay together in a right translation, in whatever order.
"""

from collections import Counter, defaultdict
from itertools import combinations

from language.facts import Kind, Mention, phrases_of
from language.sentence import Sentence
from language.text import overlaps
from translation.checks.comparison import Comparison

_IDLE = (Kind.NEGATION, Kind.DOUBT, Kind.TIMES, Kind.PERIOD, "sequence", "tense")


def find_crossing(pair: Comparison) -> tuple[Mention, Mention, Mention] | None:
    """A word that stayed, its English partner, and the Chinese partner that it has instead."""
    ours = _single_mentions(pair.english)
    if len({phrase for _, phrase in ours.values()}) < 2:
        return None
    theirs = _single_mentions(pair.chinese)
    guessed = {anchor.source for anchor in pair.anchors if not anchor.exact}
    # By English phrase, then by Chinese phrase.
    went: dict[int, dict[int, list[tuple[Mention, Mention]]]] = defaultdict(dict)
    for key, (mention, phrase) in ours.items():
        if key in theirs and mention.span not in guessed:
            went[phrase].setdefault(theirs[key][1], []).append((mention, theirs[key][0]))
    for first, second in combinations(went.values(), 2):
        for left, right in combinations(first.keys() & second.keys(), 2):
            for home, away in ((left, right), (right, left)):
                for old, _ in first[away]:
                    for other, new in second[home]:
                        owner = first[home][0][0]
                        if old.kind == other.kind and _is_parallel(first[home], second[away]):
                            return (owner, old, new) if not overlaps(owner.span, old.span) else None
    return None


def _is_parallel(
    first: list[tuple[Mention, Mention]], second: list[tuple[Mention, Mention]]
) -> bool:
    return not {m.kind for m, _ in first}.isdisjoint(m.kind for m, _ in second)


def _single_mentions(sentence: Sentence) -> dict[tuple[object, ...], tuple[Mention, int]]:
    """What is mentioned just once, with the number of its phrase."""
    mentions = sentence.mentions
    counts = Counter(mention[2:] for mention in mentions)
    numbers = phrases_of(sentence.plain, mentions, sentence.cues) if mentions else []
    return {
        mention[2:]: (mention, number)
        for mention, number in zip(mentions, numbers, strict=True)
        if counts[mention[2:]] == 1 and mention.kind not in _IDLE
    }
