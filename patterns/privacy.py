"""Whether a pattern or a sentence may name somebody."""

import re
from collections.abc import Sequence

from language.tokens import HAN
from patterns.common_words import character_pairs, common_pairs
from summaries.identifiers import Kind, find_identifiers

_TITLE_AND_NAME = re.compile(r"\b(?:dr|mr|mrs|prof)\b(?: ?\.)? [a-z]|\bms\. [a-z]")
_ORDINARY_TITLES = re.compile(r"\b(?:doctor|professor|miss|name)\b")
_CHINESE = re.compile(f"[{HAN}]{{2,}}")


def may_identify(key: str, chinese: str = "") -> bool:
    # A key has lost the capitals and the tight hyphens by which names are known.
    as_name = _ORDINARY_TITLES.sub("", key).replace(" - ", "-").replace(" ,", ",").title()
    return bool(_TITLE_AND_NAME.search(key) or identifies(as_name) or identifies(chinese))


def identifies(text: str, known: Sequence[str] = ()) -> bool:
    """By anything but a date. `known` holds the patient's name and chart number."""
    return any(
        found.kind is not Kind.DATE and not _is_ordinary(text[found.start : found.end], known)
        for found in find_identifiers(text, known)
    )


def _is_ordinary(found: str, known: Sequence[str]) -> bool:
    """曾接受, 高劑量 and 陳舊性 start like a name, and 高齡科 stands before a title."""
    if not _CHINESE.fullmatch(found) or any(found in value for value in known):
        return False
    return found.endswith("科") or not character_pairs([found]).isdisjoint(common_pairs())
