"""A summary's text as sections of blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise, takewhile
from typing import Protocol

from summaries.blocks import Block, Kind
from summaries.boxes import with_plain_boxes
from summaries.characters import narrow, width
from summaries.fields import read_fields
from summaries.headings import Heading, find_heading, kind_of_title
from summaries.layout import Setting, blocks_of
from summaries.lead_ins import LEAD_IN
from summaries.lines import LONGEST_ORDER, depth
from summaries.markers import shape_of, split_marker
from summaries.medicines import is_order
from summaries.occasions import occasion_in
from summaries.pages import Line, content_lines
from summaries.sections import BY_KEY, Role, action_of_title, role_of_title
from summaries.sentences import IMPERATIVES
from summaries.subheadings import SHARED_TIMING, is_a_proviso, is_only_an_action, read_subheading

_ORDERS = (Role.MEDICINES, Role.INSTRUCTIONS)
_AFTER_THE_STAY = ("course", "discharge_condition", "disposition")
_ANYWHERE = re.compile(r"(?i)^\W*(?:discharge|allerg|出院|過敏)")
# Alone on its line, with no colon or gap, each of these can still only be a heading.
_PART_OF_ORDERS = re.compile(
    r"(?=[A-Z])(?i:(?:(?:patient|health|special|other|return|opd|clinic|next) )?"
    r"(?:instructions?|education|precautions|recommendations?|advice|appointments?|medications?)|"
    r"diet|activity|plan|follow.?up)|衛教(?:指導|內容)?|注意事項|護理指導|飲食|活動"
)
_SUBHEADING = re.compile(r"\W*([^\W\d][^\d:：.]{1,60}?)\W*")


@dataclass
class SplitSection:
    """A section. An unknown one has no `key`, and titles only as its heading has them.

    Text above the first heading is a section without heading or titles.
    """

    key: str = ""
    heading: str = ""
    english_title: str = ""
    chinese_title: str = ""
    setting: Setting = field(default_factory=lambda: Setting(Role.FIELDS))
    lines: list[Line] = field(default_factory=list, repr=False)

    @cached_property
    def blocks(self) -> list[Block]:
        return list(blocks_of(self.lines, self.setting))

    @property
    def sentences(self) -> list[Block]:
        """The blocks that are running text."""
        return [block for block in self.blocks if not block.cells and block.kind is not Kind.FIELD]


class HasText(Protocol):
    @property
    def text(self) -> str: ...


def sections_of(document: HasText) -> list[SplitSection]:
    return split_summary(document.text)


def split_summary(text: str) -> list[SplitSection]:
    """Every word ends up in a heading or a block, but for page numbers and repeated headers."""
    sections = list(_sections(content_lines(with_plain_boxes(text))))
    _settle_plain_medication(sections)
    _settle_subheadings(sections)
    return [
        each for each in sections if each.heading or any(not line.is_blank for line in each.lines)
    ]


def _sections(lines: list[Line]) -> Iterator[SplitSection]:
    section = SplitSection()
    previous: Heading | None = None
    after_gap, awaits_text, is_late = True, False, False
    for at, line in enumerate(lines):
        role = section.setting.role
        is_underlined = at + 1 < len(lines) and lines[at + 1].is_rule and len(line.text) < 60
        found = None
        if not line.is_blank and not _is_fields(line, role):
            stands_out = after_gap or line.after_break
            found = find_heading(line.text, after_gap=stands_out, previous=previous)
            found = _among_orders(line, found, section, is_late, is_underlined)
        # What directly follows a bare heading is its text, however much it looks like a title.
        if found and (found.kind or found.has_mark or not awaits_text):
            yield section
            section = _section(found, line, role, is_late)
            is_late = is_late or section.key in _AFTER_THE_STAY or _is_for_home(section)
            previous = found if found.length else previous
            awaits_text = not found.inline
        else:
            section.lines.append(line)
            awaits_text = awaits_text and line.is_blank
        after_gap = line.is_blank
    yield section


def _is_for_home(section: SplitSection) -> bool:
    return section.setting.role in _ORDERS and section.key != "medication"


def _is_fields(line: Line, role: Role) -> bool:
    blocks = read_fields(line.text, in_letterhead=role is Role.FIELDS)
    return any(block.field and (block.cells[1] or block.field != "allergies") for block in blocks)


def _among_orders(
    line: Line, found: Heading | None, section: SplitSection, is_late: bool, is_underlined: bool
) -> Heading | None:
    """Below the medicines and instructions, a label is often part of an order, and the reverse."""
    role, text = section.setting.role, narrow(line.text)
    if found and found.kind:
        # "Stopped medications: aspirin" says nothing of the lines below it.
        is_aside = found.inline and (found.kind.action or found.kind.key == "medication")
        return None if is_aside and role in _ORDERS else found
    if role is Role.MEDICINES and _is_of_the_order_above(line, section):
        return None
    if section.setting.action and _leaves_list(line, section):
        return _unwritten_instructions()
    label, colon, rest = text.partition(":")
    words = _SUBHEADING.fullmatch(label) if len(label) < 100 else None
    if words is None or not (is_late or role in _ORDERS or _ANYWHERE.search(label)):
        return found
    title = words[1]
    is_alone = not rest.strip() and not re.search(r"[☑☐|\t]|\S  +\S", label)
    if is_alone and role is Role.MEDICINES and SHARED_TIMING.fullmatch(text):
        return None
    if is_alone and role in _ORDERS and _PART_OF_ORDERS.fullmatch(label.strip()) and not found:
        return Heading(kind_of_title(title), title, len(line.text), False, "", bool(colon))
    is_marked = bool(colon) or title.isupper() or is_underlined or text.lstrip()[0] in "[【<"
    new_role = role_of_title(title, is_late=True)
    if is_alone and is_marked and role is Role.MEDICINES and is_only_an_action(title):
        kind = next(each for each in BY_KEY.values() if each.action == action_of_title(title))
        return Heading(kind, title, len(line.text), False, "", True)
    if is_alone and colon and LEAD_IN.search(title) and new_role is not Role.MEDICINES:
        return None if role is Role.INSTRUCTIONS else _unwritten_instructions()
    if new_role is Role.INSTRUCTIONS and rest.strip() and len(title.split()) <= 3:
        # "Diet: soft" is one instruction: "soft" alone would tell the family nothing.
        if role is Role.MEDICINES and re.fullmatch(
            r"(?i)(?:special )?instructions?|注意事項", title
        ):
            return found
        if role is Role.INSTRUCTIONS:
            return None
        return _unwritten_instructions() if found or role is Role.MEDICINES else None
    is_new_part = new_role not in (Role.RECORD, role) and len(title.split()) <= 5
    if not found and is_alone and is_marked and is_new_part:
        return Heading(None, title, len(line.text), False, "", True)
    return found


def _is_of_the_order_above(line: Line, section: SplitSection) -> bool:
    run = takewhile(lambda each: not each.is_blank, reversed(section.lines[-LONGEST_ORDER:]))
    outer = next((each.text for each in run if depth(each) < depth(line)), "")
    is_under = is_order(split_marker(outer)[1], is_expected=False)
    return is_under or is_a_proviso(split_marker(line.text)[1])


def _leaves_list(line: Line, section: SplitSection) -> bool:
    """Whether the line is the next item of the list that the section's heading is an item of."""
    own, marker = split_marker(section.heading)[0], split_marker(line.text)[0]
    numbers = [re.sub(r"\D", "", each) for each in (own, marker)]
    if not own or shape_of(own) != shape_of(marker) or not all(numbers):
        return False
    inner = [split_marker(each.text)[0] for each in section.lines]
    return int(numbers[1]) == int(numbers[0]) + 1 and shape_of(own) not in map(shape_of, inner)


def _unwritten_instructions() -> Heading:
    return Heading(BY_KEY["discharge_instructions"], "", 0, True, "", True)


def _section(heading: Heading, line: Line, role_above: Role, is_late: bool) -> SplitSection:
    kind = heading.kind
    if kind:
        setting = Setting(kind.role, kind.action, kind.is_list, is_known=True)
    else:
        role = role_of_title(heading.title, is_late=is_late or role_above in _ORDERS)
        if role is Role.RECORD and role_above is Role.FIELDS and not heading.has_mark:
            role = Role.FIELDS
        setting = Setting(role, is_list=role in (Role.MEDICINES, Role.PAST_MEDICINES))
        action, words = read_subheading(heading.title)
        if role is Role.MEDICINES:
            setting = replace(setting, action=action or "", words=words)
        elif role is Role.INSTRUCTIONS and action_of_title(heading.title):
            setting = replace(setting, words=words)
    if setting.role in _ORDERS:
        setting = replace(setting, occasion=occasion_in(heading.title))
    written, rest = line.text[: heading.length], line.text[heading.length :]
    if written and rest.strip().startswith(("(", "（")) and not heading.inline:
        rest = rest.rstrip(" :：】]")
    first = Line(rest, width(written))
    return SplitSection(
        kind.key if kind else "", written.strip(), *heading.titles, setting, [first]
    )


def _settle_plain_medication(sections: list[SplitSection]) -> None:
    """A list headed just "Medications" is what the patient came in on, if the stay follows it."""
    keys = [section.key for section in sections]
    for at, section in enumerate(sections):
        is_in_orders = at > 0 and _is_for_home(sections[at - 1])
        comes_early = "course" in keys[at:] or "discharge_medication" in keys[at:]
        if section.key == "medication" and comes_early and not is_in_orders:
            section.setting = replace(section.setting, role=Role.PAST_MEDICINES)


def _settle_subheadings(sections: list[SplitSection]) -> None:
    """An unknown heading below the orders, such as "Heart:", may only group more of them."""
    for above, section in pairwise(sections):
        if (
            section.key
            or section.setting.role is not Role.RECORD
            or above.setting.role not in _ORDERS
        ):
            continue
        first = split_marker(next((each.text for each in section.lines if not each.is_blank), ""))[
            1
        ]
        word = re.split(r"\W", first.lstrip("☑☐ ").casefold())[0]
        occasion = occasion_in(section.heading)
        if above.setting.role is Role.MEDICINES and is_order(first, is_expected=False):
            action, words = read_subheading(section.heading)
            action = above.setting.action if action is None else action
            section.setting = Setting(
                Role.MEDICINES, action, is_list=True, words=words, occasion=occasion
            )
        elif (
            word in IMPERATIVES or word == "if" or (occasion and is_order(first, is_expected=False))
        ):
            section.setting = Setting(Role.INSTRUCTIONS, occasion=occasion)
