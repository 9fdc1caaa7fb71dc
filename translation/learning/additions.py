"""Cutting the remarks that a clinician added for one patient."""

import re
from collections.abc import Sequence

from language.flags import Span
from language.slots import TaggedSentence
from language.text import blank, within
from language.tokens import HAN, fold
from patterns.common_words import character_pairs, common_pairs
from patterns.privacy import identifies
from translation.checks.comparison import Comparison
from translation.learning.own_words import GRAMMAR, REGISTER

_FREE = GRAMMAR.union(*REGISTER)
_CLAUSE = re.compile(r"[（(][^（()）]*[)）]|[^，,；;。！!（(]+")
_LATIN = re.compile("[A-Za-z]{2,}")


class _Account:
    def __init__(self, tagged: TaggedSentence, chinese: str, draft: str) -> None:
        pair = Comparison(tagged, chinese)
        self.english, self.chinese, self.draft = tagged.text, chinese, draft
        self.tied: list[Span] = [anchor.target for anchor in pair.anchors if anchor.target]
        self.tied += [target.span for _, target in pair.numbers.same if target.firm]
        self.tied += [moment.span for moment in pair.chinese.moments]
        glosses = "".join(wording for _, wording in pair.glosses)
        self._known = _FREE | set(glosses + draft + tagged.text)
        self._known_words = set(_LATIN.findall(f"{tagged.text} {glosses} {draft}".lower()))

    def unexplained(self, span: Span | None = None) -> int:
        text = blank(self.chinese, self.tied)[slice(*span) if span else slice(None)]
        words = [word for word in _LATIN.findall(text.lower()) if word not in self._known_words]
        return 3 * len(words) + sum(c not in self._known for c in re.findall(f"[{HAN}]", text))


def without_remarks(
    tagged: TaggedSentence, chinese: str, draft: str = "", known: Sequence[str] = ()
) -> str:
    """Cut each clause that is tied to nothing in the English, if the rest is whole without it."""
    if chinese == draft:
        return chinese
    account = _Account(tagged, chinese, draft)
    clauses = [match.span() for match in _CLAUSE.finditer(chinese) if match[0].strip()]
    remarks = [span for span in clauses if _is_remark(span, account, known)]
    if not remarks or len(remarks) == len(clauses):
        return chinese
    trimmed = _cut(chinese, remarks)
    pair = Comparison(tagged, trimmed)
    unplaced = [term for term in pair.terms if not term.target]
    cut = [chinese[slice(*span)] for span in remarks]
    # With a word of the English unplaced, a clause may be its paraphrase.
    whole = not unplaced or all(remark[0] in "（(" for remark in cut)
    rendered = (set(wording) & set("".join(cut)) for t in unplaced for wording in t.wordings)
    return trimmed if whole and all(len(shared) < 2 for shared in rendered) else chinese


def _is_remark(span: Span, account: _Account, known: Sequence[str]) -> bool:
    text = account.chinese[slice(*span)]
    if any(within(tie, span) for tie in account.tied) or text.strip("（()）") in account.draft:
        return False
    has_its_own = text[0] in "（(" and "(" in fold(account.english)
    if has_its_own or character_pairs([text.strip("（()）")]) <= common_pairs():
        return False
    length = len(re.findall(f"[{HAN}]", text))
    return identifies(text, known) or account.unexplained(span) >= max(2, length / 3)


def _cut(chinese: str, spans: Sequence[Span]) -> str:
    text = blank(chinese, spans)
    text = re.sub(r"(?<=[。！!])\s*\0+[。！!]?", "", text)
    text = re.sub(r"^\0+[，,；;。！!]|[，,；;]\s*\0+(?=[，,；;。！!]|$)", "", text)
    return text.replace("\0", "").strip()
