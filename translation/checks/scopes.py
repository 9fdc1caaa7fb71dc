"""How far a negation or a doubt reaches: what it surely covers, and what it might."""

import re
from typing import NamedTuple

from core.flags import Span
from translation.checks.senses import Cue, Language
from translation.checks.text import english, stretch


class Scope(NamedTuple):
    cue: Cue
    sure: Span
    possible: Span


def _words(pattern: str, marks: str) -> re.Pattern[str]:
    return re.compile(f"{marks}|{english(pattern).pattern}", re.IGNORECASE)


_STOP = r";|\.(?= (?-i:[A-Z])|$)"
_TURN = "but|however|yet(?= \\w)|although|though|whereas|so|(?<!s )(?<!re )(?:therefore|thus)"
_SUBJECT = r"(?:and|,) (?:then )?(?:he|she|we|they|it|the patient|there)"
_EN_CLAUSE = _words(f"{_TURN}|{_SUBJECT}", _STOP)
_EN_SURE_END = _words(
    f"{_TURN}|{_SUBJECT}|except|because|due|after|before|until|when|while|if|unless|with|since|during"
    "|despite|for|on|in|at|by|to|from|under|as|that|which|who|than|over|within|was|were|is|are|s/p",
    _STOP + r"|[(:]",
)
_EN_PHRASE = _words(
    f"{_TURN}|and|with|because|after|before|when|while|if|that|which|since", _STOP + r"|[,(]"
)
_EN_LOOSE = _words(_TURN, _STOP + r"|, (?=and )")
_EN_LIST_END = re.compile(r"\b(?:or|nor)\b", re.IGNORECASE)
_EN_BACKWARD = re.compile(
    r"negative|neg|absent|none|nil|ruled out|excluded|free|\(.*|denied|refused|avoided|suspected"
    r"|(?:un)?likely|favou?red|possible|.* (?:be|been) .*",
    re.IGNORECASE,
)
_EN_PASSIVE = re.compile(
    r"\b(?:was|were|is|are|be|been)(?: \w+ly| all| both| also| thus| still)? $", re.IGNORECASE
)
_EN_REPORTED = re.compile(
    r" (?:been |be )?(?:noted|found|seen|observed|detected|identified|present|given|used|done"
    r"|performed|prescribed|reported|complained|needed|required)\b",
    re.IGNORECASE,
)
_EN_FORWARD_ONLY = re.compile(r"no|without|w/o|free of|denies|deny|neither|nor|r/o", re.IGNORECASE)

_ZH_CLAUSE = re.compile(r"[;。,但而卻惟]|(?<![不])[僅只]有|[、並且及]有")
_ZH_SURE_END = re.compile(
    r"[;。,但而卻惟僅只():的之時後前因故並且則即就才於在以至]|[、及]有|[不無未沒勿]|伴|合?併(?!發)"
)
_ZH_LIST_GOES_ON = re.compile(
    r"(?:,[^,;。有但因故於並]{1,10})*?,[^,;。有但因故於並]{0,10}[或及等][^,;。]*"
)
_ZH_FORWARD_ONLY = re.compile("無|沒有|否認|疑似|懷疑|避免|勿|禁止")


def find_scope(text: str, cue: Cue, language: Language) -> Scope:
    if not cue.firm:
        boundary = _EN_LOOSE if language is Language.ENGLISH else _ZH_CLAUSE
        return Scope(cue, cue.span, stretch(text, cue.span, boundary))
    return _english(text, cue) if language is Language.ENGLISH else _chinese(text, cue)


def _english(text: str, cue: Cue) -> Scope:
    word = text[cue.start : cue.end]
    clause = stretch(text, cue.span, _EN_CLAUSE)
    subject = stretch(text, cue.span, _EN_PHRASE)[0], cue.start
    passive = _EN_PASSIVE.search(text, 0, cue.start)
    at_end = re.match(r" ?(?:[,;.)]|$|and\b|but\b)", text[cue.end :])
    if word.startswith("("):
        return Scope(cue, subject, subject)
    if _EN_BACKWARD.fullmatch(word) and (passive or at_end):
        return Scope(cue, subject, clause)
    if passive and _EN_REPORTED.match(text, cue.end):
        return Scope(cue, subject, clause)
    start = re.compile(r"(?: for| of| to| out)?(?: (?:evidence|signs?|history) of)?").match(
        text, cue.end
    )
    begin = start.end() if start else cue.end
    end = stretch(text, (begin, begin), _EN_SURE_END)[1]
    listed = list(_EN_LIST_END.finditer(text, begin, end))
    last_item = listed[-1].end() if listed and cue.value == "negation" else begin
    if pause := re.compile(r",|\band\b").search(text, last_item, end):
        end = pause.start()
    forward_only = _EN_FORWARD_ONLY.fullmatch(word) and not at_end and not passive
    return Scope(cue, (cue.end, end), (cue.start if forward_only else clause[0], clause[1]))


def _chinese(text: str, cue: Cue) -> Scope:
    word = text[cue.start : cue.end]
    start, end = stretch(text, cue.span, _ZH_CLAUSE)
    if word.startswith(("(", "陰性")) or text[cue.start - 1 : cue.end + 1] == f"({word})":
        item = stretch(text, cue.span, re.compile("[;。,、但]"))[0], cue.start
        return Scope(cue, item, (start, end))
    sure_end = min(stretch(text, (cue.end, cue.end), _ZH_SURE_END)[1], end)
    if text[sure_end : sure_end + 1] in ("的", "之"):
        sure_end = cue.end  # In 未治療的高血壓 the negation is inside a modifier.
    if longer := _ZH_LIST_GOES_ON.match(text, end):
        end = longer.end()
    if cue.end >= end or (re.fullmatch("[為是]?", text[start : cue.start]) and end - cue.end < 5):
        start = stretch(text, (max(start - 1, 0), cue.end), _ZH_CLAUSE)[0]  # 疑似X，有待排除
    elif _ZH_FORWARD_ONLY.fullmatch(word) and re.search("有|出現", text[start : cue.start]):
        start = cue.start
    return Scope(cue, (cue.end, sure_end), (start, end))
