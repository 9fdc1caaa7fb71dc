"""What changed between two versions of a sentence."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from language.tokens import HAN

# A number or a Latin word changes as a whole: 25 → 2.5 must not show as one added dot.
_UNIT = re.compile(r"\d+(?:[.,]\d+)*|[A-Za-z]+|.", re.DOTALL)
_ONE_CHARACTER = re.compile(f"[{HAN}]")


class Change(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


def changes(before: str, after: str) -> list[Change]:
    old, new = _UNIT.findall(before), _UNIT.findall(after)
    found = []
    old_at = new_at = 0
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    for old_start, new_start, size in matcher.get_matching_blocks():
        same = "".join(old[old_start : old_start + size])
        removed, added = "".join(old[old_at:old_start]), "".join(new[new_at:new_start])
        is_last = (old_start + size, new_start + size) == (len(old), len(new))
        # One character shared by chance would chop both wordings up: 逐漸改善 → 日漸好轉.
        if _ONE_CHARACTER.fullmatch(same) and (removed or added) and not is_last:
            continue
        found += [Change("removed", removed), Change("added", added), Change("same", same)]
        old_at, new_at = old_start + size, new_start + size
    return [change for change in found if change.text]


def with_words_marked(text: str, words: Iterable[str]) -> list[Change]:
    """The text in stretches, each of `words` in it as an addition."""
    wanted = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    parts = re.split(f"((?:{wanted})+)", text, flags=re.IGNORECASE) if wanted else [text]
    return [Change("added" if at % 2 else "same", part) for at, part in enumerate(parts) if part]
