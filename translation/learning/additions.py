"""Finds what a clinician wrote for one patient alone: a name, a number, a remark.

Chinese is accounted for by the English, through the dictionaries, or by the machine's draft.
Rewording replaces characters; an addition brings new ones that nothing accounts for.
"""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from language.flags import Span
from language.slots import TaggedSentence
from summaries.identifiers import Kind, find_identifiers
from translation.checks.comparison import Comparison
from translation.checks.text import HAN, blank, within

# Grammar and the verbs of every chart, which Chinese supplies without any English.
_FREE = frozenset(
    "的之了過著是為有無在於以及和與或並且而但也都皆均已曾將會可能應需要須請被把由因故所此該其"
    "這那他她我們本個位名次一不未沒時後前中上下內來去到至從自對給予使用進行接受施出現發顯示呈"
    "結果情形況狀病人患者經再仍則即就又另共約合併伴隨"
    # The register of a summary: 辦理出院, 順利返家休養, 目前持續.
    "辦理順利返家休養平安穩定目持續逐漸明安排建議服藥治療檢查症獲得處置"
)
_CHARACTERS_PER_WORD = 3  # What an English word that was not found may have become.
_PER_REPLACED_CHARACTER = 2
_SLACK_WITH_DRAFT, _SLACK_WITHOUT = 2, 4
_CLAUSE = re.compile(r"[（(][^（()）]*[)）]|[^，,；;。！!（(]+")
_TITLED_NAME = re.compile(f"[{HAN}](?:先生|小姐|女士)|[阿小老][{HAN}]")
_LATIN = re.compile("[A-Za-z]{2,}")


class Concern(StrEnum):
    IDENTIFIER = "identifier"
    ADDITION = "addition"


class Screened(NamedTuple):
    """`chinese` is without any remark that stood apart. With a `concern`, it must not be reused."""

    chinese: str
    concern: Concern | None = None


def screen(
    tagged: TaggedSentence, chinese: str, draft: str = "", known: Sequence[str] = ()
) -> Screened:
    """`known` holds the patient's name and chart number."""
    if chinese != draft:
        chinese = _without_remarks(tagged, chinese, draft, known)
    if _identifies(tagged.text, known) or _identifies(chinese, known):
        return Screened(chinese, Concern.IDENTIFIER)
    if chinese != draft and _Account(tagged, chinese, draft).has_addition():
        return Screened(chinese, Concern.ADDITION)
    return Screened(chinese)


def _identifies(text: str, known: Sequence[str]) -> bool:
    # 高齡科醫師 holds a surname before a title, but is a specialty.
    return any(
        found.kind is not Kind.DATE and not text[found.start : found.end].endswith("科")
        for found in find_identifiers(text, known)
    )


class _Account:
    def __init__(self, tagged: TaggedSentence, chinese: str, draft: str) -> None:
        pair = Comparison(tagged, chinese)
        self.chinese, self.draft = chinese, draft
        self.tied: list[Span] = [anchor.target for anchor in pair.anchors if anchor.target]
        self.tied += [target.span for _, target in pair.numbers.same if target.firm]
        self.tied += [moment.span for moment in pair.chinese.moments]
        glosses = "".join(wording for _, wording in pair.glosses)
        self._known = _FREE | set(glosses + draft + tagged.text)
        self._known_words = set(_LATIN.findall(f"{tagged.text} {glosses} {draft}".lower()))
        self._unplaced = len(pair.terms) - len(pair.anchors)

    def unexplained(self, span: Span | None = None) -> int:
        text = blank(self.chinese, self.tied)[slice(*span) if span else slice(None)]
        words = [word for word in _LATIN.findall(text.lower()) if word not in self._known_words]
        return 3 * len(words) + sum(c not in self._known for c in re.findall(f"[{HAN}]", text))

    def allowance(self) -> int:
        if not self.draft:
            return _SLACK_WITHOUT + _CHARACTERS_PER_WORD * self._unplaced
        gone = {c for c in re.findall(f"[{HAN}]", self.draft) if c not in self.chinese} - _FREE
        translated = [word for word in _LATIN.findall(self.draft) if word not in self.chinese]
        replaced = _PER_REPLACED_CHARACTER * len(gone) + _CHARACTERS_PER_WORD * len(translated)
        return _SLACK_WITH_DRAFT + replaced

    def has_addition(self) -> bool:
        # Two characters are within the slack, and enough for a name: 阿土, 小美.
        named = any(
            self.unexplained(match.span()) > 1 for match in _TITLED_NAME.finditer(self.chinese)
        )
        return named or self.unexplained() > self.allowance()


def _without_remarks(tagged: TaggedSentence, chinese: str, draft: str, known: Sequence[str]) -> str:
    """Cut each clause that is tied to nothing in the English, if the rest is whole without it."""
    account = _Account(tagged, chinese, draft)
    clauses = [match.span() for match in _CLAUSE.finditer(chinese) if match[0].strip()]
    remarks = [span for span in clauses if _is_remark(span, account, known)]
    if not remarks or len(remarks) == len(clauses):
        return chinese
    trimmed = _cut(chinese, remarks)
    pair = Comparison(tagged, trimmed)
    unplaced = [term for term in pair.terms if not term.target]
    cut = [chinese[slice(*span)] for span in remarks]
    if draft:
        whole = not unplaced or _mostly_kept(draft, trimmed)
    else:  # With no draft to measure by, only brackets show that a clause is an aside.
        asides = all(remark[0] in "（(" for remark in cut)
        whole = asides or len(unplaced) <= _Account(tagged, trimmed, "").unexplained() / 2 + 1
    rendered = (set(wording) & set("".join(cut)) for t in unplaced for wording in t.wordings)
    return trimmed if whole and all(len(shared) < 2 for shared in rendered) else chinese


def _is_remark(span: Span, account: _Account, known: Sequence[str]) -> bool:
    text = account.chinese[slice(*span)]
    if any(within(tie, span) for tie in account.tied) or text.strip("（()）") in account.draft:
        return False
    length = len(re.findall(f"[{HAN}]", text))
    return _identifies(text, known) or account.unexplained(span) >= max(2, length / 3)


def _mostly_kept(draft: str, trimmed: str) -> bool:
    return len(re.findall(r"\w", trimmed)) >= 0.85 * len(re.findall(r"\w", draft))


def _cut(chinese: str, spans: Sequence[Span]) -> str:
    text = blank(chinese, spans)
    text = re.sub(r"(?<=[。！!])\s*\0+[。！!]?", "", text)
    text = re.sub(r"^\0+[，,；;。！!]|[，,；;]\s*\0+(?=[，,；;。！!]|$)", "", text)
    return text.replace("\0", "").strip()
