"""Drafting a whole summary without storing it."""

from dataclasses import replace
from typing import NamedTuple

from summaries.blocks import Block
from summaries.documents import Document
from summaries.splitting import SplitSection, sections_of
from translation.orders import check_medicines
from translation.pipeline.drafter import Drafter
from translation.pipeline.other_names import check_names
from translation.pipeline.result import SentenceDraft


class DraftedSection(NamedTuple):
    key: str
    title: str  # In Chinese.
    heading: str  # As written.
    rows: list[tuple[Block, SentenceDraft]]


def draft_summary(document: Document, drafter: Drafter) -> list[DraftedSection]:
    """With the flags that need the whole of it: an allergy, a drug twice, another name."""
    sections = [_section(section, document, drafter) for section in sections_of(document)]
    places = [(section.rows, at) for section in sections for at in range(len(section.rows))]
    orders = [rows[at][1].medicines for rows, at in places]
    of_orders = check_medicines(orders, document.allergies, drafter.formulary)
    for index, (rows, at) in enumerate(places):
        block, draft = rows[at]
        of_names = check_names(block.text, document.patient_name, document.chart_number)
        flags = (*draft.flags, *of_orders.get(index, ()), *of_names)
        rows[at] = block, replace(draft, flags=flags)
    return sections


def _section(section: SplitSection, document: Document, drafter: Drafter) -> DraftedSection:
    title = section.chinese_title or drafter.draft([section.english_title])[0].target
    drafts = drafter.draft_blocks(section.blocks, section.key, document.text)
    rows = list(zip(section.blocks, drafts, strict=True))
    return DraftedSection(section.key, title, section.heading, rows)
