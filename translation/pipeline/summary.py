"""Drafting a whole summary without storing it."""

from typing import NamedTuple

from summaries.blocks import Block
from summaries.documents import Document
from summaries.splitting import SplitSection, sections_of
from translation.pipeline.drafter import Drafter
from translation.pipeline.result import SentenceDraft


class DraftedSection(NamedTuple):
    key: str
    title: str  # In Chinese.
    rows: list[tuple[Block, SentenceDraft]]


def draft_summary(document: Document, drafter: Drafter) -> list[DraftedSection]:
    return [_section(section, document, drafter) for section in sections_of(document)]


def _section(section: SplitSection, document: Document, drafter: Drafter) -> DraftedSection:
    title = section.chinese_title or drafter.draft([section.english_title])[0].target
    drafts = drafter.draft_blocks(section.blocks, section.key, document.text)
    return DraftedSection(section.key, title, list(zip(section.blocks, drafts, strict=True)))
