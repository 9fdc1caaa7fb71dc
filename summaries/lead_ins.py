"""A line such as "Do not:" and the instructions under it, as one. Apart, each says the opposite."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from summaries.boxes import ANY_BOX
from summaries.markers import shape_of, split_marker
from summaries.medicines import is_order
from summaries.sentences import IMPERATIVES

# A line that ends in a colon and has one of these means nothing without the items below it.
LEAD_IN = re.compile(
    r"(?i)\b(?:if|when(?! to)|unless|in case|not|never|no|don'?ts?|avoid|following|these|such as|"
    r"signs|(?:for|of|from|with|to|should|must|may|experience|develop|notice|have)\W*$)"
)
BANNING_WORDS = (
    "not|never|don'?ts?|avoid|refrain|abstain|stay away|off.limits|prohibited|forbidden|unsafe|"
    "contraindicated|discouraged"
)
_BANS = re.compile(rf"(?i)\b(?:{BANNING_WORDS}|no|stop|hold|discontinue)\b|請勿|避免|禁止|不可")
_LONGEST_TOPIC = 4  # Words
_SPAN = r"(?: (?:for|until|till|during|while|after|before|in the)\b[^,;.]*)?"
# With no colon, and still plainly unfinished.
_IS_OPEN = re.compile(
    r"(?i)[^.:：。]*?(?:\b(?:not(?: to)?(?: do| allowed| permitted| recommended| advised)?|"
    r"don'?ts?|avoid|never|prohibited|forbidden|restrictions|contraindicated|refrain from)"
    rf"(?: activities| foods)?{_SPAN}|"
    r"\b(?:if|when|for|of|to|with|from|should|may|can|experiences?|develops?|notices?|have|has|"
    r"occurs?|signs|symptoms)|請勿|避免|禁止|不可|(?:下列|以下)[^。]*)\)?|"
    r"no|(?:if|when) [^,.:]*|[^.:]*\b(?:these|following|below(?! (?:the|\d)))\b[^.:]*"
).fullmatch
_POINTS_DOWN = re.compile(
    r"(?i)\b(?:of these|the following)(?: \w+)?\.?$|"
    r"^(?:do not|don't|avoid|(?:warning|danger) signs|the following [^.:]*\.?)$"
)
# An item that says such a thing is no part of the ban or the warning above it.
_STANDS_ALONE = re.compile(
    r"(?:Please|Do not|Don't|Never|Avoid|If|When|Follow.?up|Return|OPD|You|He|She|The patient)\b|"
    r"[^\W\d][\w -]{0,24}: "
).match


class Item(NamedTuple):
    text: str  # With its marker.
    depth: int = 0
    after_gap: bool = False
    unplaced: str = ""

    @property
    def words(self) -> str:
        return split_marker(self.text)[1]

    @property
    def shape(self) -> str:
        return shape_of(split_marker(self.text)[0])

    @property
    def is_order(self) -> bool:
        return is_order(self.words, is_expected=False)


def points_down(text: str) -> bool:
    """Whether the line opens a list, even one with no markers."""
    return _POINTS_DOWN.search(split_marker(text)[1]) is not None


def with_lead_ins(items: Sequence[Item]) -> Iterator[Item]:
    at = 0
    while at < len(items):
        lead, at = items[at], at + 1
        is_unfinished = at < len(items) and _is_a_clause_over(lead, items[at])
        if is_unfinished or (at < len(items) and _lacks_its_colon(lead, items[at])):
            lead = lead._replace(text=f"{lead.text.removesuffix('.')}:")
        words = lead.words
        is_lead = words[-1] in ":：" and (
            is_unfinished or LEAD_IN.search(words) or _BANS.search(words)
        )
        under, doubtful = _under(lead, items[at:]) if is_lead else ([], [])
        at += len(under) + len(doubtful)
        if not under:
            yield lead
        for are_orders, group in groupby(under, lambda item: item.is_order):
            run = list(group)
            yield from (lead, *run) if are_orders else [_joined(lead, run)]
            lead = lead._replace(text=words)
        for item in doubtful:
            is_alike = item.text.endswith(".") == under[0].text.endswith(".") and not item.is_order
            yield (_joined(lead, [item]) if is_alike else item)._replace(unplaced=words)


def _joined(lead: Item, run: Sequence[Item]) -> Item:
    text = lead.text
    for each in run:
        words = re.sub(r",? or$", "", each.words.rstrip(".,;"))
        is_a_detail = each.depth > run[0].depth + 1
        text += f" ({words})" if is_a_detail else f"{';' * (each is not run[0])} {words}"
    return Item(f"{text}.")


def _is_a_clause_over(lead: Item, first: Item) -> bool:
    """No order and too long for a topic, so it may change what the items nested under it mean."""
    is_nested = first.depth > lead.depth + 1 or (
        lead.shape and first.shape not in ("", lead.shape) and re.match(r"\W*[1a]\W", first.text)
    )
    is_open = not re.search("[:：。]|\\.$", lead.words) and not ANY_BOX.search(
        lead.text + first.text
    )
    is_long = len(lead.words.split()) > _LONGEST_TOPIC
    return bool(is_nested) and is_open and is_long and not (_is_imperative(lead) or lead.is_order)


def _lacks_its_colon(lead: Item, first: Item) -> bool:
    words = lead.words
    if words[-1] in ":：。" or ANY_BOX.search(lead.text + first.text):
        return False
    is_set_in = first.depth > lead.depth + 1
    opens_list = is_set_in or first.shape not in ("", lead.shape)
    if words[-1] == ".":
        return opens_list and points_down(words)
    if opens_list and _IS_OPEN(words):
        return True
    is_a_topic = (
        len(words.split()) <= _LONGEST_TOPIC and not _is_imperative(lead) and ":" not in words
    )
    return points_down(words) or (is_a_topic and is_set_in and not lead.is_order)


def _is_imperative(item: Item) -> bool:
    return re.split(r"\W", item.words.casefold())[0] in IMPERATIVES


def _under(lead: Item, items: Sequence[Item]) -> tuple[list[Item], list[Item]]:
    """The items that a lead-in governs, and those after them that it may govern too."""
    if not items:
        return [], []
    first = items[0]
    is_set_in = first.depth > lead.depth
    is_level = not is_set_in and first.shape in ("", lead.shape)
    is_ban = bool(_BANS.search(lead.words))
    under: list[Item] = []
    doubtful: list[Item] = []
    for item in items:
        words = item.words
        if words[-1] in ":：" or ANY_BOX.search(words):
            break
        if item.depth > first.depth + 1 and not doubtful:  # A detail of the item above.
            under.append(item)
            continue
        if item.shape != first.shape or (is_set_in and item.depth <= lead.depth):
            break
        if not under or not is_level:
            under.append(item)
            continue
        is_new = words[0].isupper() and (first.words[0].islower() or _STANDS_ALONE(words))
        if is_new or item.is_order != first.is_order or points_down(words):
            break
        ends_signs = _is_imperative(item) and not (is_ban or item.is_order or _is_imperative(first))
        if ends_signs or (item.after_gap and not first.after_gap):
            break
        # Nothing shows where such a list ends, and the next instruction begins.
        is_unsure = words[0].isupper() and (item.shape or (words[-1] == "." and not item.is_order))
        (doubtful if doubtful or is_unsure else under).append(item)
    return under, doubtful
