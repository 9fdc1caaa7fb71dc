"""Meanings that both languages mark with a closed set of words, and how to find them."""

import re
from collections.abc import Hashable, Sequence
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from language.flags import Span
from translation.checks.text import blank, english

NOTHING = "(?!)"


class Language(StrEnum):
    ENGLISH = "en"
    CHINESE = "zh"


class Cue(NamedTuple):
    """Words that state something. A firm cue needs a counterpart; a loose one can be one."""

    start: int
    end: int
    value: Hashable
    firm: bool = True

    @property
    def span(self) -> Span:
        return self.start, self.end


class Sense(NamedTuple):
    """Patterns for one meaning: words that always state it, and words that may."""

    value: str
    english: str
    chinese: str
    english_loose: str = NOTHING
    chinese_loose: str = NOTHING


class Topic:
    """Senses that exclude one another. Where two match at one place, the first listed wins."""

    def __init__(
        self, *senses: Sense, english_idioms: str = NOTHING, chinese_idioms: str = NOTHING
    ) -> None:
        self.senses = senses
        self._idioms = {Language.ENGLISH: english_idioms, Language.CHINESE: chinese_idioms}

    def firm(self, text: str, language: Language) -> list[Cue]:
        return [
            Cue(*match.span(), self.senses[int(match.lastgroup[1:])].value)
            for match in self._firm[language].finditer(text)
            if match.lastgroup
        ]

    def idioms(self, text: str, language: Language) -> list[Span]:
        return [m.span() for m in self._firm[language].finditer(text) if not m.lastgroup]

    def loose(self, text: str, language: Language) -> list[Cue]:
        """Loose cues among the words that no firm cue or idiom has taken."""
        rest = blank(text, (match.span() for match in self._firm[language].finditer(text)))
        return [
            Cue(*match.span(), sense.value, firm=False)
            for sense, pattern in zip(self.senses, self._loose[language], strict=True)
            for match in pattern.finditer(rest)
        ]

    @cached_property
    def _firm(self) -> dict[Language, re.Pattern[str]]:
        def either(language: Language, patterns: Sequence[str]) -> str:
            named = (f"(?P<s{number}>{pattern})" for number, pattern in enumerate(patterns))
            return "|".join([self._idioms[language], *named])

        return {
            Language.ENGLISH: english(either(Language.ENGLISH, [s.english for s in self.senses])),
            Language.CHINESE: re.compile(
                either(Language.CHINESE, [s.chinese for s in self.senses])
            ),
        }

    @cached_property
    def _loose(self) -> dict[Language, list[re.Pattern[str]]]:
        return {
            Language.ENGLISH: [english(sense.english_loose) for sense in self.senses],
            Language.CHINESE: [re.compile(sense.chinese_loose) for sense in self.senses],
        }
