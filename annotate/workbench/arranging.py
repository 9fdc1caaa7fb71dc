"""The order of the editor's rows: first what the family sheet prints, and then the rest."""

from collections.abc import Sequence
from typing import NamedTuple

from summaries.blocks import Kind
from translation.drafts.models import Segment
from translation.drafts.scope import Part, part_of

_ALLERGIES = ("Allergies", "過敏史")


class Group(NamedTuple):
    english_title: str
    chinese_title: str
    part: Part | None  # None if the sheet does not print it.
    segments: list[Segment]


def arrange(segments: Sequence[Segment]) -> list[Group]:
    has_sheet = any(each.is_order for each in segments)
    printed = {each.section_id for each in segments if each.on_sheet and each.kind != Kind.FIELD}
    groups: dict[tuple[int, Part | None], Group] = {}
    for segment in segments:
        section, block = segment.section, segment.block
        # An empty box stays beside the ticked ones, so that a misread tick can be seen.
        is_beside = block.ticked is False and section.pk in printed
        is_shown_first = has_sheet and (segment.on_sheet or is_beside)
        part = part_of(section.key, block) if is_shown_first else None
        titles = (section.english_title, section.chinese_title)
        group = Group(*(_ALLERGIES if part == Part.ALLERGIES else titles), part, [])
        key = (0 if part == Part.ALLERGIES else section.pk, part)
        groups.setdefault(key, group).segments.append(segment)
    order = [*Part, None]
    return sorted(groups.values(), key=lambda group: order.index(group.part))


def numbers(segments: Sequence[Segment]) -> dict[int, int]:
    """Each row's number on the page, by its id."""
    shown = (segment for group in arrange(segments) for segment in group.segments)
    return {segment.pk: number for number, segment in enumerate(shown, 1)}
