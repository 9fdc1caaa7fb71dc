"""Which phrase pairs may enter the table.

A noisy alignment yields pairs that add or lose a number, a negation or a side. They never enter,
so the decoder cannot choose them.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from language.cues import cue_values, cues_in
from language.syntax.words import PRONOUN, is_placeholder, is_pronoun
from language.text import Language
from translation.smt.masked.cue_screen import CueScreen, written
from translation.smt.masked.marks import ORDER_MARK, carries_meaning, unmarked
from translation.smt.phrase.escaping import Tokens
from translation.smt.phrase.tables import Alignment

_LATIN = re.compile(r"[A-Za-z0-9]")
# No cue reaches across these, and the stretches between them repeat far more than whole phrases.
_BREAKS = re.compile(r" ?(?:@[A-Z]+(?:_[a-z]+)?|[,.;:，、。；：]) ?")
# 困難 may render "cannot", but 緩解 or 停 would only hide that a "not" was lost.
_STILL_NEGATIVE = ("negation", "lacking", "forbidding")
_TOPICS = ("negation", "doubt", "side")
_VITAL, _WORD = "vital", "word"


class _Phrase(NamedTuple):
    shape: Tokens  # Each token as a placeholder, or by what must be true of it.
    cues: list[str]


class PhraseFilter:
    """It remembers every phrase that it is asked about, so one serves one training."""

    def __init__(self, negations: Callable[[Tokens], int] = lambda source: 0) -> None:
        """`negations` counts the words that hide one, as "unremarkable" does."""
        self._negations = negations
        self._values = {each: cache(partial(cue_values, language=each)) for each in Language}
        self._screens = {each: CueScreen(_TOPICS, each, self._values[each]) for each in Language}
        self._source = cache(partial(self._read, Language.ENGLISH))
        self._target = cache(partial(self._read, Language.CHINESE))
        self._shapes = {
            Language.ENGLISH: cache(_english_shape),
            Language.CHINESE: cache(_chinese_shape),
        }
        self._is_linked, self._loose = cache(_is_linked), cache(_loose)

    def is_safe(self, source: Tokens, target: Tokens, alignment: Alignment) -> bool:
        english, chinese = self._source(source), self._target(target)
        return (
            self._is_linked(english.shape, chinese.shape, alignment)
            and (_WORD not in chinese.shape or _copies_its_latin(source, target, chinese.shape))
            and (
                english.cues == chinese.cues or self._are_answered(source, target, english, chinese)
            )
            # "Do not lift" is never 未提.
            and not ("未" in target and any(token[1:].endswith(ORDER_MARK) for token in source))
        )

    def _are_answered(
        self, source: Tokens, target: Tokens, english: _Phrase, chinese: _Phrase
    ) -> bool:
        """Each negation, doubt and side on one side has words on the other that can render it."""
        stated, rendered = Counter(english.cues), Counter(chinese.cues)
        lost, added = stated - rendered, rendered - stated
        if lost and lost - self._loose(target, Language.CHINESE):
            return False
        if added and not stated["negation"]:
            added -= Counter(negation=self._negations(source))
        return not (added and added - self._loose(source, Language.ENGLISH))

    def _read(self, language: Language, tokens: Tokens) -> _Phrase:
        cues: list[str] = []
        if self._screens[language].may_have(tokens):
            stretches = _BREAKS.split(written(tokens, language))
            cues = [value for each in stretches for value in self._values[language](each)]
        return _Phrase(tuple(map(self._shapes[language], tokens)), cues)


def _english_shape(token: str) -> str:
    return token if is_placeholder(token) else _VITAL if carries_meaning(token) else ""


def _chinese_shape(token: str) -> str:
    # A lone capital may be part of a Chinese word, as in X光.
    is_latin = _LATIN.match(token) and not (len(token) == 1 and token.isalpha())
    return token if is_placeholder(token) else _WORD if is_latin else ""


def _is_linked(source: Tokens, target: Tokens, alignment: Alignment) -> bool:
    """Each full word is. Each placeholder has just one link, and that link is its identity."""
    wanted = [i for i, token in enumerate(source) if is_placeholder(token)]
    given = [j for j, token in enumerate(target) if is_placeholder(token)]
    links = [(i, j) for i, j in alignment if i in wanted or j in given]
    return (
        {i for i, token in enumerate(source) if token and not is_pronoun(token)}
        <= {*dict(alignment)}
        and sorted([j for _i, j in links]) == given
        and len(dict(links)) == len(links)
        and all(target[j] == (PRONOUN if is_pronoun(source[i]) else source[i]) for i, j in links)
    )


def _copies_its_latin(source: Tokens, target: Tokens, shape: Tokens) -> bool:
    """Digits come only from slots, and Latin words from the English."""
    latin = (token for token, kind in zip(target, shape, strict=True) if kind == _WORD)
    return all(word.isalpha() and word.lower() in map(unmarked, source) for word in latin)


def _loose(tokens: Tokens, language: Language) -> Counter[str]:
    cues = cues_in(written(tokens, language), language, frozenset(_TOPICS))
    found = Counter(str(cue.value) for topic in ("doubt", "side") for cue in cues.loose(topic))
    found["negation"] = sum(
        language is Language.ENGLISH or cue.value in _STILL_NEGATIVE
        for cue in cues.loose("negation")
    )
    return found
