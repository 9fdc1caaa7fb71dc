"""Splits a sentence into clauses. A comma or "and" inside a list ends no clause."""

import re
from functools import lru_cache

from language.flags import Span
from translation.checks.senses import Language
from translation.checks.text import english

_ALWAYS = re.compile(
    # In "heart: no murmur, lungs: wheezing", each label opens a statement of its own.
    r";|\.(?= (?-i:[A-Z])|$)|,(?= ?[A-Z][\w /-]{0,30}:(?!\d))|"
    + english(
        r"but|however|yet(?= \w)|although|though|whereas|while|so|because(?! of)|until|unless"
        r"|(?<!s )(?<!re )(?:therefore|thus)|(?:and|,) (?=(?:then )?(?:he|she|we|they|it|there) )"
    ).pattern,
    re.IGNORECASE,
)
_BETWEEN_VERBS = re.compile(r",(?: and\b)?|\band\b", re.IGNORECASE)
_VERB = english(
    r"was|were|is|are|has|had|have|can(?:not)?|could|will|should|must|did|does|do|\w+n't|grew|felt"
    r"|took|became|denie[sd]|showed|revealed|disclosed|yielded|received|underwent|developed|died"
    r"|remained|improved|subsided|persisted|occurred|complained|tolerate[sd]|refused|agreed|avoid"
    r"|recurred|happened|appeared|began|started|continued"
)
_CHINESE = re.compile(
    r"[;。,但而卻惟]|(?<![不])[僅只]有|[、並且及和另](?:伴?有|出現|發現|可見|主訴)"
    r"|(?<![不無未沒有見])伴[有隨]"
)


def clause_at(text: str, span: Span, language: Language) -> Span:
    start = 0
    for first, last in _boundaries(text, language):
        if last <= span[0]:
            start = last
        elif first >= span[1]:
            return start, first
    return start, len(text)


@lru_cache(maxsize=8)
def _boundaries(text: str, language: Language) -> list[Span]:
    if language is Language.CHINESE:
        return [match.span() for match in _CHINESE.finditer(text)]
    hard = [match.span() for match in _ALWAYS.finditer(text)]
    joints = sorted([*hard, *(match.span() for match in _BETWEEN_VERBS.finditer(text))])
    found, start = [], 0
    for joint, following in zip(joints, [*joints[1:], (len(text), len(text))], strict=False):
        verbs = _VERB.search(text, start, joint[0]) and _VERB.search(text, joint[1], following[0])
        if joint in hard or verbs:
            found.append(joint)
            start = joint[1]
    return found
