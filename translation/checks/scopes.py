"""How far a negation or a doubt reaches: what it surely covers, and what it might."""

import re
from typing import NamedTuple

from language.flags import Span
from translation.checks.clauses import clause_at
from translation.checks.senses import Cue, Language
from translation.checks.text import english, stretch


class Scope(NamedTuple):
    cue: Cue
    sure: Span
    possible: Span


def _words(pattern: str, marks: str) -> re.Pattern[str]:
    return re.compile(f"{marks}|{english(pattern).pattern}", re.IGNORECASE)


_EN_OBJECT_END = _words(
    "except|because|due|after|before|when|if|with|since|during|despite|for|on|in|at|by|to|from"
    "|under|as|that|which|who|than|over|within|was|were|is|are|s/p|only|not?|without",
    "[(:]",
)
_EN_SUBJECT_START = _words("and|with|after|before|when|if|that|which|since", "[,(]")
_EN_LEAD_IN = re.compile(
    r"(?: for| of| to| out)?(?: \w+)??(?: (?:evidence|signs?|history) of)|(?: for| of| to| out| in"
    r"| on| at)?"
)
_EN_ITEM = r"[\w'-]+(?: [\w'-]+){0,3}"
_EN_LIST = re.compile(rf"\s*{_EN_ITEM}(?:, ?{_EN_ITEM})*?,? ?\b(?:n?or|and) ", re.IGNORECASE)
_EN_BARE_LIST = re.compile(r" \w+(?: \w+)?(?:, \w+(?: \w+)?){2,}")
_EN_PAUSE = re.compile(r",|\band\b")
_EN_AFTER_ITS_SUBJECT = re.compile(
    r"negative|neg|absent|none|nil|ruled out|excluded|free|denied|refused|avoided|suspected"
    r"|(?:un)?likely|favou?red|possible|.* (?:be|been) .*|not .*",
    re.IGNORECASE,
)
_EN_PASSIVE = re.compile(
    r"\b(?:was|were|is|are|be|been)(?: \w+ly| all| both| also| thus| still| less| most)? $",
    re.IGNORECASE,
)
_EN_REPORTED = re.compile(
    r" (?:been |be )?(?:noted|found|seen|observed|detected|identified|present|given|used|done"
    r"|performed|prescribed|reported|complained|needed|required)\b",
    re.IGNORECASE,
)
_EN_AT_END = re.compile(r" ?(?:[,;.)]|$|and\b|but\b)")
_EN_FORWARD_ONLY = re.compile(
    r"no|without|w/o|free of|denie[sd]|deny|neither|nor|r/o|suspect(?:ed)?|possible|probable",
    re.IGNORECASE,
)

_ZH_OBJECT_END = re.compile(
    r"[僅只():的之時後前因故並且則即就才於在以至不無未沒勿伴]|(?<=..)下|合?併(?!發)"
)
_ZH_MODIFIES = re.compile("[的之](?!證據|跡象|情形|情況|病史|現象|症狀|徵象)")
_ZH_ITEM_START = re.compile("[;。,、但]")
_ZH_LIST_GOES_ON = re.compile(
    r"(?:,(?!出現|主訴|發現|曾)[^,;。有但因故於並]{1,10}){0,8}?,(?!出現|主訴|發現"
    r"|曾)[^,;。有但因故於並]{0,10}[或等][^,;。]*"
)
_ZH_FORWARD_ONLY = re.compile("無|沒有|否認|疑似|懷疑|避免|勿|禁止")


def find_scope(text: str, cue: Cue, language: Language) -> Scope:
    if not cue.firm:
        return Scope(cue, cue.span, clause_at(text, cue.span, language))
    return _english(text, cue) if language is Language.ENGLISH else _chinese(text, cue)


def _english(text: str, cue: Cue) -> Scope:
    word = text[cue.start : cue.end]
    start, end = clause = clause_at(text, cue.span, Language.ENGLISH)
    subject = max(stretch(text, cue.span, _EN_SUBJECT_START)[0], start), cue.start
    passive = _EN_PASSIVE.search(text, max(cue.start - 30, 0), cue.start)
    at_end = _EN_AT_END.match(text, cue.end)
    if word.startswith("(") or word == "?":
        return Scope(cue, subject, subject)
    if _EN_AFTER_ITS_SUBJECT.fullmatch(word) and (passive or at_end or " be " in word):
        return Scope(cue, subject, (start, cue.end) if at_end else clause)
    if passive and _EN_REPORTED.match(text, cue.end):
        return Scope(cue, subject, clause)
    if _EN_FORWARD_ONLY.fullmatch(word) and not at_end and not passive:
        start = cue.start
    return Scope(cue, (cue.end, _object_end(text, cue, end)), (start, end))


def _object_end(text: str, cue: Cue, clause_end: int) -> int:
    """A negation covers a whole list: "no fever, chills or cough". A doubt covers one item."""
    lead_in = _EN_LEAD_IN.match(text, cue.end)
    begin = lead_in.end() if lead_in else cue.end
    end = min(stretch(text, (begin, begin), _EN_OBJECT_END)[1], clause_end)
    listed = _EN_LIST.match(text, begin, end) if cue.value == "negation" else None
    denies_nouns = _EN_FORWARD_ONLY.fullmatch(text, cue.start, cue.end)
    if listed and (not listed[0].endswith("and ") or (denies_nouns and ", and" not in listed[0])):
        begin = listed.end()
    elif text[cue.start : cue.end].lower().startswith("den") or (
        denies_nouns and cue.value == "negation" and _EN_BARE_LIST.fullmatch(text, begin, end)
    ):
        return end
    pause = _EN_PAUSE.search(text, begin, end)
    return pause.start() if pause else end


def _chinese(text: str, cue: Cue) -> Scope:
    word = text[cue.start : cue.end]
    start, end = clause_at(text, cue.span, Language.CHINESE)
    if word.startswith(("(", "陰性")) or text[cue.start - 1 : cue.end + 1] == f"({word})":
        return Scope(cue, (stretch(text, cue.span, _ZH_ITEM_START)[0], cue.start), (start, end))
    if cue.end == end and cue.value == "negation":  # 肺部則沒有
        return Scope(cue, (start, cue.start), (start, end))
    sure_end = min(stretch(text, (cue.end, cue.end), _ZH_OBJECT_END)[1], end)
    if _ZH_MODIFIES.match(text, sure_end):
        sure_end = cue.end  # In 未治療的高血壓 the negation is inside a modifier.
    if longer := _ZH_LIST_GOES_ON.match(text, end):
        end = longer.end()
    if cue.value == "doubt" and "排" in word and cue.start - start < 3 and end - cue.end < 2:
        # 疑似肺炎，有待排除: a clause with no subject speaks of the one before.
        start = clause_at(text, (max(start - 2, 0), cue.end), Language.CHINESE)[0]
    elif _ZH_FORWARD_ONLY.fullmatch(word) and re.search("有|出現", text[start : cue.start]):
        start = cue.start
    return Scope(cue, (cue.end, sure_end), (start, end))
