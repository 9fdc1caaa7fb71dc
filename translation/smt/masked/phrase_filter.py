"""Which phrase pairs may enter the table.

A noisy alignment yields pairs that add or lose a number, a negation or a side. They never enter,
so the decoder cannot choose them.
"""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from language.syntax.kinds import carries_meaning
from language.syntax.words import PRONOUN, is_placeholder, is_pronoun
from translation.checks.cues import DOUBT, NEGATION, SIDE, cue_values
from translation.checks.senses import Language
from translation.smt.phrase.escaping import Tokens
from translation.smt.phrase.tables import Alignment

_LATIN = re.compile(r"[A-Za-z0-9]")
# No cue reaches across these, and the stretches between them repeat far more than whole phrases.
_BREAKS = re.compile(r" ?(?:@[A-Z]+(?:_[a-z]+)?|[,.;:，、。；：]) ?")
# 困難 may render "cannot", but 緩解 or 停 would only hide that a "not" was lost.
_STILL_NEGATIVE = ("negation", "lacking", "forbidding")
_CACHED = 1 << 16


class _Source(NamedTuple):
    slots: list[int]
    must_link: set[int]
    cues: list[str]


class _Target(NamedTuple):
    slots: list[int]
    latin: list[str]
    cues: list[str]


def is_safe(source: Tokens, target: Tokens, alignment: Alignment) -> bool:
    english, chinese = _read_source(source), _read_target(target)
    return (
        english.must_link.issubset([i for i, _j in alignment])
        and (not (english.slots or chinese.slots) or _keeps_slots(source, target, alignment))
        # Digits come only from slots, and Latin words from the English.
        and all(word.isalpha() and word.lower() in source for word in chinese.latin)
        and (english.cues == chinese.cues or _cues_are_answered(source, target))
    )


@lru_cache(maxsize=_CACHED)
def _read_source(source: Tokens) -> _Source:
    slots = [i for i, token in enumerate(source) if is_placeholder(token)]
    vital = {i for i in slots if not is_pronoun(source[i])}
    vital.update(i for i, token in enumerate(source) if carries_meaning(token))
    return _Source(slots, vital, _firm(" ".join(source), Language.ENGLISH))


@lru_cache(maxsize=_CACHED)
def _read_target(target: Tokens) -> _Target:
    slots = [j for j, token in enumerate(target) if is_placeholder(token)]
    # A lone capital may be part of a Chinese word, as in X光.
    latin = [t for t in target if _LATIN.match(t) and not (len(t) == 1 and t.isalpha())]
    return _Target(slots, latin, _firm("".join(target), Language.CHINESE))


def _keeps_slots(source: Tokens, target: Tokens, alignment: Alignment) -> bool:
    """Each placeholder is linked to just one on the other side. That link is its identity."""
    wanted, given = _read_source(source).slots, _read_target(target).slots
    links = [(i, j) for i, j in alignment if i in wanted or j in given]
    return (
        sorted([j for _i, j in links]) == given
        and len(dict(links)) == len(links)
        and all(target[j] == (PRONOUN if is_pronoun(source[i]) else source[i]) for i, j in links)
    )


def _cues_are_answered(source: Tokens, target: Tokens) -> bool:
    """Each negation, doubt and side on one side has words on the other that can render it."""
    english, chinese = Counter(_read_source(source).cues), Counter(_read_target(target).cues)
    lost, added = english - chinese, chinese - english
    return not (lost and lost - _loose("".join(target), Language.CHINESE)) and not (
        added and added - _loose(" ".join(source), Language.ENGLISH)
    )


def _firm(text: str, language: Language) -> list[str]:
    return [value for stretch in _BREAKS.split(text) for value in _firm_in(stretch, language)]


@lru_cache(maxsize=_CACHED)
def _firm_in(stretch: str, language: Language) -> list[str]:
    return [str(value) for value in cue_values(stretch, language)]


def _loose(text: str, language: Language) -> Counter[str]:
    found = Counter(
        str(cue.value) for topic in (DOUBT, SIDE) for cue in topic.loose(text, language)
    )
    found["negation"] = sum(
        language == Language.ENGLISH or cue.value in _STILL_NEGATIVE
        for cue in NEGATION.loose(text, language)
    )
    return found
