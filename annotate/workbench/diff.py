"""What changed between two versions of a sentence."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

# A number or a Latin word changes as a whole: 25 → 2.5 must not show as one added dot.
_UNIT = re.compile(r"\d+(?:[.,]\d+)*|[A-Za-z]+|.", re.DOTALL)


class Change(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


def changes(before: str, after: str) -> list[Change]:
    old, new = _UNIT.findall(before), _UNIT.findall(after)
    found = []
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        removed, added = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        if operation == "equal":
            found.append(Change("same", added))
        else:
            found += [Change("removed", removed), Change("added", added)]
    return [change for change in found if change.text]


def with_words_marked(text: str, words: Iterable[str]) -> list[Change]:
    """The text in stretches, each of `words` in it as an addition."""
    wanted = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    parts = re.split(f"((?:{wanted})+)", text, flags=re.IGNORECASE) if wanted else [text]
    return [Change("added" if at % 2 else "same", part) for at, part in enumerate(parts) if part]
