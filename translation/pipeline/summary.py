"""Drafting a whole summary without storing it."""

from dataclasses import replace
from typing import NamedTuple

from summaries.blocks import Block
from summaries.documents import Document
from summaries.splitting import SplitSection, sections_of
from translation.orders import check_medicines
from translation.pipeline.drafter import Drafter
from translation.pipeline.result import SentenceDraft


class DraftedSection(NamedTuple):
    key: str
    title: str  # In Chinese.
    rows: list[tuple[Block, SentenceDraft]]


def draft_summary(document: Document, drafter: Drafter) -> list[DraftedSection]:
    """With the flags that need the whole of it: an allergy, or the same drug twice."""
    sections = [_section(section, document, drafter) for section in sections_of(document)]
    places = [(section.rows, at) for section in sections for at in range(len(section.rows))]
    orders = [rows[at][1].medicines for rows, at in places]
    for index, flags in check_medicines(orders, document.allergies, drafter.formulary).items():
        rows, at = places[index]
        block, draft = rows[at]
        rows[at] = block, replace(draft, flags=(*draft.flags, *flags))
    return sections


def _section(section: SplitSection, document: Document, drafter: Drafter) -> DraftedSection:
    title = section.chinese_title or drafter.draft([section.english_title])[0].target
    drafts = drafter.draft_blocks(section.blocks, section.key, document.text)
    return DraftedSection(section.key, title, list(zip(section.blocks, drafts, strict=True)))
