"""What single English words become in Chinese, as far as deriving patterns needs to know."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

# Grammar that Chinese leaves out. Words of one group can stand for each other.
_SILENT_GROUPS = (
    frozenset({"a", "an", "the"}),
    frozenset({"was", "were"}),
    frozenset({"is", "are"}),
    frozenset({"has", "have"}),
)
SILENT = frozenset().union(*_SILENT_GROUPS, {"been", "be"})

# A preposition's sense depends on its object, so none of these is ever swapped for another.
PREPOSITIONS = {
    "about": ("約", "大約"),
    "after": ("之後", "以後", "後"),
    "as": ("為",),
    "at": ("於", "在"),
    "before": ("之前", "以前", "前"),
    "by": ("由", "經"),
    "during": ("期間",),
    "for": ("因", "以"),
    "from": ("自", "從", "由"),
    "in": ("於", "在"),
    "of": ("的",),
    "on": ("於", "在"),
    "over": ("於", "在"),
    "since": ("自", "從"),
    "to": ("至", "到"),
    "under": ("在",),
    "until": ("直到", "至"),
    "via": ("經由", "經"),
    "with": ("伴有", "合併", "併有", "伴隨", "併"),
}
_OTHER_GRAMMAR = {
    "and": ("以及", "及", "和", "與", "並", "且"),
    "or": ("或",),
    "left": ("左側", "左"),
    "right": ("右側", "右"),
    ",": ("，", "、"),
    ":": ("：",),
    ";": ("；",),
    ".": ("。",),
    "(": ("（",),
    ")": ("）",),
}
NEGATIONS = frozenset(
    {"no", "not", "n't", "without", "never", "nor", "neither", "none", "cannot", "unable"}
    | {"deny", "denied", "denies", "negative", "free", "absent", "absence"}
)
_CHINESE_NEGATION = re.compile("[無未沒否]|不(?!適|良|全)|陰性")


class Glossary:
    def __init__(self, entries: Iterable[tuple[str, str]]) -> None:
        """`entries` are English words or phrases with their Chinese, likeliest meaning first."""
        self._readings: defaultdict[str, list[str]] = defaultdict(list)
        for english, chinese in entries:
            readings = self._readings[english.lower()]
            if chinese and chinese not in readings:
                readings.append(chinese)

    def readings(self, words: Sequence[str]) -> tuple[str, ...]:
        phrase = " ".join(words)
        grammar = PREPOSITIONS.get(phrase) or _OTHER_GRAMMAR.get(phrase, ())
        return tuple(dict.fromkeys([*grammar, *self._readings.get(phrase, ())]))

    def sole_reading(self, words: Sequence[str]) -> str | None:
        """The Chinese to write for these words, unless it would be a guess among several."""
        readings = self._readings.get(" ".join(words), [])
        return readings[0] if len(readings) == 1 else None


def is_grammar(word: str) -> bool:
    return word in SILENT or word in PREPOSITIONS or not any(c.isalpha() for c in word)


def are_interchangeable(word: str, other: str) -> bool:
    return any(word in group and other in group for group in _SILENT_GROUPS)


def agree_in_negation(keys: Sequence[str], chinese: str) -> bool:
    return NEGATIONS.isdisjoint(keys) == (_CHINESE_NEGATION.search(chinese) is None)
