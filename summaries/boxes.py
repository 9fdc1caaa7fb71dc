"""Tick boxes, however a form draws them."""

import re
from typing import NamedTuple

from language.tokens import HAN

TICKED, EMPTY = "☑", "☐"
ANY_BOX = re.compile("[☑☐]")

_OPEN, _CLOSE = r"[\[［【]", r"[\]］】]"
_EMPTY = re.compile(rf"[☐❏❐❑❒▢◻⬜]|{_OPEN}[ _\u3000\xa0]{{1,3}}{_CLOSE}|(?<!\S)\[\](?= ?\w)")
# In a name, a square hides a character.
_SQUARE = re.compile(rf"(?<![{HAN}])□|□(?![{HAN}])|□(?=.*[□■])|(?<=[□■].)□|(?<=[□■]..)□")
_TICK = "[vVＶｖ✓✔√ˇ]"
_TICKED = re.compile(rf"[☑✅▣🗹]|{_OPEN} ?(?:{_TICK}|[*■]) ?{_CLOSE}|(?<![^\s|])[✓✔](?= ?\w)")
_CROSSED = re.compile(rf"[☒⊠]|{_OPEN} ?[xXＸ×✗✘] ?{_CLOSE}")
# With no other box near, [x] in the middle of a sentence is only text.
_CROSSED_FIRST = re.compile(rf"[☒⊠]|(?<![\w,'][ ])(?<!\w)(?:{_CROSSED.pattern})")
_ROUND_EMPTY = re.compile(r"(?<![^\s|:：])[(（][ \u3000]{1,3}[)）]")
_ROUND_TICKED = re.compile(rf"(?<![^\s|:：])[(（] ?(?:{_TICK}|[xX]) ?[)）]")
_RADIO = re.compile(r"(?<![^\s|:：])[●○◉](?= ?\w)")
_ANSWER = re.compile(r"(?i)(?:yes|no|none|nil|denied|unknown|n/a|y|n)\b|[是否有無]")


class Box(NamedTuple):
    ticked: bool
    item: str


def with_plain_boxes(text: str) -> str:
    """Every box as ☑ or ☐. Columns stay where they were.

    A mark's meaning depends on the others: ■ is a bullet unless some box is empty, and on a form
    that ticks with V, a cross says no.
    """

    def draw(pattern: re.Pattern[str], box: str, text: str) -> tuple[str, int]:
        return pattern.subn(lambda found: box.rjust(len(found[0])), text)

    text, squares = draw(_SQUARE, EMPTY, text) if "□" in text else (text, 0)
    text, empty = draw(_EMPTY, EMPTY, text)
    ticks_with_letter = re.search(rf"{_OPEN} ?{_TICK} ?{_CLOSE}", text)
    text, _count = draw(_TICKED, TICKED, text)
    crossed = (
        _CROSSED
        if squares or empty or ticks_with_letter or len(_CROSSED.findall(text)) > 1
        else _CROSSED_FIRST
    )
    text, _count = draw(crossed, EMPTY if ticks_with_letter else TICKED, text)
    text, round_empty = draw(_ROUND_EMPTY, EMPTY, text)
    if round_empty:
        text, _count = draw(_ROUND_TICKED, TICKED, text)
    if squares or empty:
        text = re.sub("[■◼█]", TICKED, text)
    return "\n".join(map(_radio_buttons, text.split("\n"))) if "○" in text else text


def _radio_buttons(line: str) -> str:
    if len(set(_RADIO.findall(line))) < 2:
        return line
    return _RADIO.sub(lambda found: EMPTY if found[0] == "○" else TICKED, line)


def split_boxes(text: str) -> tuple[str, list[Box]] | None:
    """A line's label and its boxes. None if it has none, or if they only finish a sentence."""
    first, *rest = re.split("([☑☐])", text)
    marks = [mark == TICKED for mark in rest[::2]]
    items = [item.strip(" \t|,;，；、/") for item in rest[1::2]]
    label = first.strip()
    if not marks:
        return None
    if label and not items[-1].strip("."):  # Each box follows its item.
        label, colon, item = re.split("([:：])", f":{label}")[-3:]
        label, items = label and label + colon, [item.strip(), *items[:-1]]
    elif label and label[-1] not in ":：?？":
        if not all(map(_ANSWER.match, items)):
            return None
        label += ":"
    if not all(items):
        return None
    if label and any(map(_ANSWER.fullmatch, items)):
        # "No" says nothing without its question.
        return "", [Box(mark, f"{label} {item}") for mark, item in zip(marks, items, strict=True)]
    return label, list(map(Box, marks, items))
