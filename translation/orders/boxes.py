"""Tick boxes. Each stays with its item, and an empty one says so in words."""

import re
from collections.abc import Iterator
from dataclasses import replace

from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.text import plain
from summaries.boxes import ANY_BOX, EMPTY, TICKED, Box, split_boxes, with_plain_boxes
from translation.orders.labels import Labels
from translation.pieces import Origin, Piece

BOX = "tick_box"
UNTICKED = "未勾選"
_UNTICKED = gettext_noop("This box is not ticked, but the Chinese no longer says so.")
_MOVED = gettext_noop("The boxes are %(english)s in the English, but %(chinese)s in the Chinese.")
_LINKS = re.compile(r"(?i)(?:(?: |^)(?:of|in|at|on|the|a|an|for|to|is|was))*[ :：]*$")
_SIGN = re.compile(r"\( ?([+-]) ?\)")
_SIDE = re.compile(r"(?i)(left|right|both|bilateral|upper|lower)\b ?(.*)").fullmatch


def has_boxes(text: str) -> bool:
    return bool(ANY_BOX.search(with_plain_boxes(text)))


def as_unticked(pieces: list[Piece]) -> list[Piece]:
    item = [replace(pieces[0], text=re.sub("^請於?(?!勿)", "", pieces[0].text)), *pieces[1:]]
    item[-1] = replace(item[-1], text=item[-1].text.rstrip("。"))
    return [Piece(f"（{UNTICKED}：", Origin.RULE), *item, Piece("）", Origin.RULE)]


def write_boxes(text: str, labels: Labels) -> list[Piece]:
    """For a line whose boxes share the words before or after them."""
    lead, boxes = _read(text)
    pieces = [*_item(lead, labels), Piece("：", Origin.RULE)] if lead else []
    for index, box in enumerate(boxes):
        pieces.append(Piece("；" * bool(index) + (TICKED if box.ticked else EMPTY), Origin.RULE))
        pieces += _item(box.item, labels)
        pieces += [Piece(f"（{UNTICKED}）", Origin.RULE)] * (not box.ticked)
    return pieces


def write_signs(text: str, labels: Labels) -> list[Piece]:
    """For a line that is all known items, each with (+) or (-) after it. Otherwise nothing."""
    *pairs, rest = _SIGN.split(plain(text))
    if len(pairs) < 4 or rest.strip(" ."):
        return []
    items = [labels.term(item.strip(" ,;")) for item in pairs[::2]]
    if not all(items):
        return []
    signed = [f"{item}（{sign}）" for item, sign in zip(items, pairs[1::2], strict=True)]
    return [Piece("、".join(signed) + "。" * ("." in rest), Origin.RULE)]


def check_unticked(chinese: str) -> Iterator[Flag]:
    if chinese.strip() and UNTICKED not in chinese and EMPTY not in with_plain_boxes(chinese):
        yield Flag(BOX, Severity.ERROR, _UNTICKED)


def check_boxes(english: str, chinese: str) -> Iterator[Flag]:
    """The Chinese has the same boxes in the same order, or else only the ticked items."""
    marks = ["".join(ANY_BOX.findall(with_plain_boxes(text))) for text in (english, chinese)]
    if marks[1] not in (marks[0], marks[0].replace(EMPTY, ""), ""):
        yield Flag(BOX, Severity.ERROR, _MOVED, {"english": marks[0], "chinese": marks[1]})


def ticked_text(english: str) -> str:
    """The line without its unticked items."""
    lead, boxes = _read(english)
    return " ".join([lead, ", ".join(box.item for box in boxes if box.ticked)]).strip()


def _read(text: str) -> tuple[str, list[Box]]:
    text = with_plain_boxes(text).rstrip(". ")
    lead, *rest = re.split("([☑☐])", text)
    items = [item.strip(" ,;/") for item in rest[1::2]]
    if not items[-1] and (split := split_boxes(text)):  # Each box follows its item.
        return split[0].rstrip(":："), split[1]
    sides = [_SIDE(item) for item in items]
    if all(sides) and sides[-1] and not any(side and side[2] for side in sides[:-1]):
        items = [f"{side[1]} {sides[-1][2]}".strip() for side in sides if side]
    boxes = [Box(mark == TICKED, item) for mark, item in zip(rest[::2], items, strict=True)]
    return _LINKS.sub("", lead.strip(), count=1), boxes


def _item(text: str, labels: Labels) -> list[Piece]:
    label, colon, rest = text.partition(":")
    if colon and rest:
        return [*_item(label, labels), Piece("：", Origin.RULE), *_item(rest.strip(), labels)]
    return labels.pieces(text) if text else []
