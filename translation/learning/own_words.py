"""The words of a released sentence that nothing accounts for, and so may be one patient's own.

Chinese is accounted for by the English, its dictionary readings, the draft or an approved
wording. English is accounted for by the dictionaries. No rule here says what a name looks like.
"""

import re
from collections.abc import Iterable
from itertools import groupby

from language.analysis import Analysis
from language.flags import Span
from language.lexicon import Lexicon
from language.slots import TaggedSentence
from language.tokens import HAN, fold
from patterns.common_words import character_pairs, common_english, common_pairs
from summaries.identifiers import SURNAMES

# What Chinese supplies without any English: grammar, numerals and measure words,
GRAMMAR = frozenset(
    "的之了過著是為有無在於以及和與或並且而但也都皆均已曾將會可能應需要須請被把由因故所此該其"
    "這那他她我您們本個位名次不未沒時後前中上下內來去到至從自對給予經再仍則即就又另共約併呈約"
    "一二三四五六七八九十百千兩半第每年月日天週歲顆粒錠側處"
)
# and the register of any summary.
REGISTER = re.findall(
    r"\w+",
    "病人 患者 病患 個案 我們 使用 進行 接受 施行 出現 發現 顯示 呈現 結果 情形 情況 狀況 合併 "
    "伴隨 辦理 順利 返家 休養 平安 穩定 目前 持續 逐漸 安排 建議 服用 治療 檢查 症狀 獲得 處置 "
    "表示 予以 給予 因此 由於 以及 之後 隨後 期間 需要 必須 可能 已經 沒有",
)
_PERSON = frozenset({"patient", "pt", "he", "she", "him", "his", "her"})
_PERSON_IN_CHINESE = re.compile("病人|患者|病患|個案|[他她您]")
_ASCII_WORD = re.compile(r"[A-Za-z]{2,}|\d{3,}")
_CHINESE = re.compile(f"[{HAN}]+")
_LONGEST_NAME = 4


def own_chinese(
    tagged: TaggedSentence, chinese: str, draft: str = "", approved: Iterable[str] = ()
) -> list[str]:
    text = fold(chinese)
    sources = _sources(tagged, [draft, *approved])
    known = set(_ASCII_WORD.findall(" ".join(sources).lower()))
    words = [word for word in _ASCII_WORD.findall(text) if word.lower() not in known]
    stretches = [chinese[start:end] for start, end in _unaccounted(text, sources)]
    return list(dict.fromkeys(stretches + words))


def own_english(tagged: TaggedSentence) -> list[str]:
    """Words that no dictionary knows, and Chinese that was written into the English."""
    words = (tagged.text[unit.start : unit.end] for unit in tagged.units if not unit.slot)
    lexicon = Analysis.of(tagged).lexicon
    return list(dict.fromkeys(word.lower() for word in words if _is_rare(word, lexicon)))


def _is_rare(word: str, lexicon: Lexicon) -> bool:
    stem = word.lower().removesuffix("'s")
    if not stem.isalpha() or (len(stem) == 1 and stem.isascii()):
        return False
    return stem not in common_english() and not lexicon.wordings(word)


def likely_names(tagged: TaggedSentence, chinese: str) -> list[str]:
    """For an imported pair, which has no draft to tell a translator's wording from a name.

    A name is unaccounted for, is no ordinary Chinese, and either starts like a name or stands
    where the English has the patient.
    """
    text = fold(chinese)
    stands_in = bool(
        _PERSON.intersection(re.findall("[a-z]+", tagged.text.lower()))
        and not _PERSON_IN_CHINESE.search(text)
    )
    names = [run for run in _CHINESE.findall(tagged.text) if _is_strange(run, 0, len(run))]
    for start, end in _unaccounted(text, _sources(tagged, ())):
        opens_clause = not text[max(start - 1, 0) : start].isalpha()
        for at in range(start, end - 1):
            if not _is_strange(text, at, at + 2):
                continue
            is_alone = _is_strange(text, max(at - 1, 0), at + 3)
            has_surname = text[at] in SURNAMES + "阿" and _is_strange(text, max(at - 1, 0), at + 2)
            if has_surname or (stands_in and at == start and (opens_clause or is_alone)):
                names.append(chinese[at : min(end, at + _LONGEST_NAME)])
                break
    return names


def _is_strange(text: str, start: int, end: int) -> bool:
    pairs = character_pairs(_CHINESE.findall(text[start:end]))
    return bool(pairs) and pairs.isdisjoint(common_pairs())


def _sources(tagged: TaggedSentence, others: Iterable[str]) -> list[str]:
    glosses = [wording for _, wording in Analysis.of(tagged).glosses]
    values = [slot.chinese for slot in tagged.slots]
    return [fold(text) for text in (tagged.text, *glosses, *values, *others)]


def _unaccounted(text: str, sources: list[str]) -> list[Span]:
    """Characters count in pairs: 建 from 建議 and 明 from 明顯 do not account for 建明."""
    pairs = character_pairs([*sources, *REGISTER])
    singles = GRAMMAR.union(*sources)
    letters = [character.isalpha() and not character.isascii() for character in text]
    loose = [
        letters[at]
        and not any(
            first >= 0 and all(letters[first : first + 2]) and text[first : first + 2] in pairs
            for first in (at - 1, at)
        )
        for at in range(len(text))
    ]
    found = []
    for is_loose, group in groupby(range(len(text)), loose.__getitem__):
        run = list(group)
        start, end = run[0], run[-1] + 1
        stretch = text[start:end]
        if not is_loose or (
            singles.issuperset(stretch) and character_pairs([stretch]) <= common_pairs()
        ):
            continue
        if not GRAMMAR.issuperset(stretch):
            start += next(at for at, each in enumerate(stretch) if each not in GRAMMAR)
            end -= next(at for at, each in enumerate(stretch[::-1]) if each not in GRAMMAR)
            if end - start == 1 and text[start] in singles:
                continue
        found.append((start, end))
    return found
