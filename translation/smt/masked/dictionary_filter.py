"""Which phrase pairs the dictionary speaks against.

Chinese is aligned a character at a time, so a slip can cut the 無 off 無併發症, or give a word part
of its neighbour's translation. Both read well, and neither shows in the English.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from language.cues import cues_in
from language.syntax.kinds import kind_alone
from language.text import Language
from translation.smt.masked.cue_screen import CueScreen
from translation.smt.masked.marks import carries_meaning, unmarked
from translation.smt.phrase.escaping import Tokens
from translation.smt.phrase.tables import Entry

_NEGATING = re.compile("[不無未非沒勿]")
_NEGATIVE = re.compile("[不無未非沒勿否難失缺欠免禁拒戒陰]")
# What Chinese adds for its grammar's sake: light verbs, prepositions and measure words.
_SUPPORT = re.compile(
    "使用|接受|出現|進行|施行|給予|予以|服用|發生|發現|獲得|罹患|治療|檢查|控制|顯示|表示|結果|合併|"
    "伴隨|由於|作為|本院|期間|情形|狀況|帶著|被?當作|注射|置放|放置|"
    "[的了已於在有為是以因並且而之等中後前時下上內被將曾仍也都皆再就才對與及或由從至到起併經向用來"
    "一個位名次處顆條約共達請可其此]"
)
# "The sodium was 128" must not be 128分.
_MEASURE = re.compile("[分顆次條天歲度期級型週年月日克升斤錠第]")
_TOPICS = frozenset({"negation", "direction"})
_NUMBER = "@NUMBER_plain"
_PLACEHOLDER = re.compile(r"@[A-Za-z_]+")
_CHINESE_WORD = re.compile(r"[\u3400-\u9fff]{2}")
_SMALL_KINDS = frozenset({"be", "have", "conjunction", "preposition"})


class _English(NamedTuple):
    readings: list[list[str]]  # Of each word that must be accounted for, longest first.
    negative: list[list[str]]  # Of each word that has a negation in one of them.
    may_negate: bool
    directions: frozenset[Hashable]  # Up or down, if its words can mean either.
    is_bare: bool  # It has only small words and placeholders.


class DictionaryFilter:
    def __init__(self, dictionary: Iterable[Entry]) -> None:
        self._entries = set(dictionary)
        self._readings: dict[Tokens, list[str]] = defaultdict(list)
        for source, target in sorted(self._entries, key=lambda it: (-len(it.target), it)):
            self._readings[tuple(source)].append("".join(target))
        self._english = cache(self._read)
        self._changes = CueScreen(["direction"], Language.CHINESE, _directions_stated)

    def lists(self, source: Tokens, target: Tokens) -> bool:
        return (source, target) in self._entries

    def negations(self, source: Tokens) -> int:
        """How many of the words have a negation in a reading."""
        return sum(any(map(_NEGATING.search, each)) for each in self._english(source).negative)

    def allows(self, source: Tokens, target: Tokens) -> bool:
        english, chinese = self._english(source), _PLACEHOLDER.sub(" ", "".join(target))
        return not (
            (not english.may_negate and _NEGATING.search(chinese))
            or (english.negative and _cuts_a_negation(english.negative, chinese))
            or (self._changes.may_have(target) and _directions_stated(chinese) - english.directions)
            or (english.is_bare and _NUMBER in source and _MEASURE.search(chinese))
            or _has_stray_word(english.readings, chinese)
            or (len(source) == 1 and self._is_half(source, chinese))
        )

    def _read(self, source: Tokens) -> _English:
        if len(source) == 1:
            return _describe(self._readings.get(source, []), unmarked(source[0]))
        stretches = [source[a:b] for a in range(len(source)) for b in range(a + 2, len(source) + 1)]
        phrases = [_describe(self._readings[each]) for each in stretches if each in self._readings]
        words = [self._english((word,)) for word in source]
        return _English(
            # A phrase of the dictionary need not be the sum of its words.
            [[]] if phrases else [each for word in words for each in word.readings],
            [each for word in words for each in word.negative],
            any(part.may_negate for part in words + phrases),
            frozenset().union(*[part.directions for part in words + phrases]),
            not phrases and all(word.is_bare for word in words),
        )

    def _is_half(self, source: Tokens, chinese: str) -> bool:
        """ "food" is 食物, never 食."""
        readings = self._readings.get(source, ())
        is_part = chinese not in readings and any(
            chinese in each
            and 1 in (len(chinese), len(each) - len(chinese))
            and not _SUPPORT.fullmatch(each.replace(chinese, ""))
            for each in readings
        )
        return is_part and carries_meaning(source[0])


def _describe(readings: list[str], word: str = "") -> _English:
    meanings = " ".join(readings)
    negative = [readings] if _NEGATING.search(meanings) else []
    cues = cues_in(word, Language.ENGLISH, _TOPICS)
    negations, changes = (
        [*cues.firm(topic), *cues.loose(topic)] for topic in ("negation", "direction")
    )
    directions = _directions_stated(meanings) | {cue.value for cue in changes}
    is_small = not word[:1].isalpha() or kind_alone(unmarked(word)) in _SMALL_KINDS
    return _English(
        [] if is_small else [readings],
        negative,
        bool(negative or negations),
        directions,
        is_small or word == "a",
    )


@lru_cache(maxsize=1 << 16)
def _directions_stated(chinese: str) -> frozenset[Hashable]:
    return frozenset(
        cue.value for cue in cues_in(chinese, Language.CHINESE, _TOPICS).firm("direction")
    )


def _cuts_a_negation(words: list[list[str]], chinese: str) -> bool:
    """The Chinese has the rest of a negative reading, and too few negations to go round."""
    needed = 0
    for readings in words:
        if not any(reading in chinese and not _NEGATING.search(reading) for reading in readings):
            negated = "".join(reading for reading in readings if _NEGATING.search(reading))
            needed += not set(_NEGATING.sub("", negated)).isdisjoint(chinese)
    return needed > len(_NEGATIVE.findall(chinese))


def _has_stray_word(words: list[list[str]], chinese: str) -> bool:
    """Each English word has its dictionary reading, and yet a Chinese word is left over."""
    for readings in words:
        found = next((reading for reading in readings if reading in chinese), None)
        if found is None:
            return False
        chinese = chinese.replace(found, " ", 1)
    return _CHINESE_WORD.search(_SUPPORT.sub(" ", chinese)) is not None
