"""How far a negation, a doubt, an exception or a "no longer" reaches.

As in ConText, a cue has a direction, and reaches that way until its clause or a listed word ends
it. Since the words between may be read two ways, a scope has a sure part and a possible one.
"""

import re
from typing import NamedTuple

from language.cues import Cue, Cues
from language.flags import Span
from language.text import Language

TOPICS = ("negation", "doubt", "exception", "no_longer")

_ITEM = r"[\w'-]+(?: [\w'-]+){0,3}"
_LIST = re.compile(rf"\s*{_ITEM}(?:, ?{_ITEM}){{0,30}}?,? ?\b(?:n?or|and) ", re.IGNORECASE).match
_BARE_LIST = re.compile(r" \w+(?: \w+)?(?:, \w+(?: \w+)?){2,}").fullmatch
_COMMA_LIST = re.compile(r"(?:,[^,;。]{1,10}){0,8}?,[^,;。]{0,10}?(?=[或等])").match
_CLAUSE_REST = re.compile("[^,;。]*").match


class Scope(NamedTuple):
    cue: Cue
    sure: Span
    possible: Span

    @property
    def kind(self) -> str:
        """One of `TOPICS`, for a firm cue."""
        return str(self.cue.value)


def find_scope(text: str, cues: Cues, cue: Cue, clause: Span, language: Language) -> Scope:
    if not cue.firm:
        return Scope(cue, cue.span, clause)
    start, end = clause
    is_english = language is Language.ENGLISH
    subject = cues.stretch("subject_start", cue.span, clause)[0], cue.start
    if (
        cue.direction == "backward"
        or text[cue.start - 1 : cue.end + 1 : cue.end - cue.start + 1] == "()"
    ):
        return Scope(cue, subject, subject if is_english else clause)
    passive = cues.ending("passive", cue.start)
    is_last = cue.end >= end or text[cue.end] == ")" or bool(cues.starting("joint", cue.end))
    if not is_english and is_last and cue.value == "negation":  # 肺部則沒有
        return Scope(cue, (start, cue.start), clause)
    if (
        is_english
        and cue.direction == "either"
        and (passive or is_last or " be " in text[slice(*cue.span)])
    ):
        named = text.startswith(" for ", cue.end) and cue.value == "negation"
        if not named or not cues.inside("result", cue.end, end):
            return Scope(cue, subject, (start, cue.end) if is_last else clause)
    if passive and cues.starting("reported", cue.end):
        return Scope(cue, subject, clause)
    if is_english:
        is_forward = cue.direction == "forward" or text[slice(*cue.span)].lower() in _EITHER_LEADS
        if is_forward and not is_last and not passive:
            start = cue.start
        return Scope(cue, (cue.end, _english_end(text, cues, cue, end, is_forward)), (start, end))
    if cue.direction == "forward" and any(
        text[slice(*word.span)] in ("有", "出現")
        for word in cues.inside("affirmed", start, cue.start)
    ):
        start = cue.start
    sure_end = cues.stretch("scope_end", (cue.end, cue.end), clause)[1]
    if (modifier := cues.after("modifier_end", sure_end)) and modifier.start == sure_end:
        sure_end = cue.end
    return Scope(cue, (cue.end, sure_end), (start, _chinese_list_end(text, cues, end)))


_EITHER_LEADS = ("denied", "suspected", "possible")


def _english_end(text: str, cues: Cues, cue: Cue, clause_end: int, of_nouns: bool) -> int:
    """A negation covers a whole list: "no fever, chills or cough". A doubt covers one item."""
    lead_in = cues.starting("lead_in", cue.end)
    begin = min(lead_in.end, clause_end) if lead_in else cue.end
    end = cues.stretch("scope_end", (begin, begin), (begin, max(begin, clause_end)))[1]
    covers_lists = cue.value != "doubt"
    listed = _LIST(text, begin, end) if covers_lists else None
    if listed and (not listed[0].endswith("and ") or (of_nouns and ", and" not in listed[0])):
        begin = listed.end()
    elif text[cue.start : cue.start + 3].lower() == "den" or (
        of_nouns and covers_lists and _BARE_LIST(text, begin, end)
    ):
        return end
    return cues.stretch("joint", (begin, begin), (begin, end))[1]


def _chinese_list_end(text: str, cues: Cues, end: int) -> int:
    """A list may be written with commas, which otherwise end a clause: 無發燒，咳嗽或腹瀉."""
    listed = _COMMA_LIST(text, end)
    if not listed or cues.inside("affirmed", *listed.span()):
        return end
    rest = _CLAUSE_REST(text, listed.end())
    return rest.end() if rest else end
