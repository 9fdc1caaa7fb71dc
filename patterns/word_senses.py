"""What single English words become in Chinese, as far as deriving patterns needs to know."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from language.syntax.kinds import is_full_word

# Grammar that Chinese leaves out.
SILENT = frozenset({"a", "an", "the", "was", "were", "is", "are", "been", "be"})
_INTERCHANGEABLE = ({"a", "an", "the"}, {"was", "were"}, {"is", "are"}, {"has", "have"})
_CLOSED_KINDS = {
    "side": {"left", "right", "bilateral"},
    "owner": {"his", "her", "their", "your", "our"},
    "conjunction": {"and", "or", "but"},
    "past": {"given", "done", "found", "seen", "held", "withheld", "sent", "kept", "taken"}
    | {"begun", "underwent", "took", "went", "came", "fell", "rose", "grew", "felt", "brought"},
}
_SMALL = SILENT | _CLOSED_KINDS["owner"] | {"have", "does", "him", "us", "me"}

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
    "under": (),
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


class WordSenses:
    def __init__(self, entries: Iterable[tuple[str, str]]) -> None:
        """`entries` are English words or phrases with their Chinese, likeliest meaning first."""
        self._readings: defaultdict[str, list[str]] = defaultdict(list)
        for english, chinese in entries:
            readings = self._readings[english.lower()]
            if chinese and chinese not in readings:
                readings.append(chinese)

    def readings(self, words: Sequence[str]) -> tuple[str, ...]:
        phrase = " ".join(words)
        if phrase in PREPOSITIONS:
            return PREPOSITIONS[phrase]
        return (*_OTHER_GRAMMAR.get(phrase, ()), *self._readings.get(phrase, ()))

    def sole_reading(self, words: Sequence[str]) -> str | None:
        """The Chinese to write for these words, unless it would be a guess among several."""
        readings = self._readings.get(" ".join(words), [])
        return readings[0] if len(readings) == 1 else None


def is_grammar(word: str) -> bool:
    return word in SILENT or word in PREPOSITIONS or not any(c.isalpha() for c in word)


def has_content(word: str) -> bool:
    """A noun, verb or adjective. "Who had" and "in her" have no translation by themselves."""
    return is_full_word(word) and word.islower() and word not in _SMALL


def kind_of(word: str) -> str:
    """Roughly its part of speech. Only words of one kind take the same place in Chinese."""
    for kind, words in _CLOSED_KINDS.items():
        if word in words:
            return kind
    for ending, kind in (("ed", "past"), ("ing", "gerund"), ("ly", "adverb")):
        if word.endswith(ending):
            return kind
    return "other" if word.isalpha() else word


def are_interchangeable(word: str, other: str) -> bool:
    return any(word in group and other in group for group in _INTERCHANGEABLE)


def agree_in_negation(keys: Sequence[str], chinese: str) -> bool:
    return NEGATIONS.isdisjoint(keys) == (_CHINESE_NEGATION.search(chinese) is None)
