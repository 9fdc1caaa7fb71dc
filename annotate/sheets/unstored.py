"""The draft copy of a summary that is not stored, for the command line."""

from collections.abc import Iterator, Sequence

from annotate.sheets import selectors
from annotate.sheets.copy import Line, Patient, PatientCopy
from language.flags import Severity
from summaries.allergies import untold_allergies
from summaries.blocks import Block
from summaries.documents import Document
from translation.drafts.scope import ALLERGIES, Part, is_on_sheet, part_of
from translation.drafts.services.details import allergy_block
from translation.pipeline.confidence import HOPELESS, english_with_terms
from translation.pipeline.drafter import Drafter
from translation.pipeline.result import SentenceDraft
from translation.pipeline.summary import DraftedSection

TO_BE_CHECKED = "〔待確認〕"


def unstored_copy(
    document: Document, sections: Sequence[DraftedSection], drafter: Drafter
) -> PatientCopy:
    patient = Patient(
        document.patient_name,
        document.chart_number,
        document.external_id or "—",
        document.admitted_on,
        document.discharged_on,
    )
    lines = list(_lines(sections))
    on_sheet = (line for line in lines if line.on_sheet)
    told = (it.block for it in on_sheet if part_of(it.section_key, it.block) == Part.ALLERGIES)
    if untold := untold_allergies(document.allergies, told):
        block = allergy_block(untold)
        rows = [(block, drafter.draft_blocks([block])[0])]
        lines[:0] = _lines([DraftedSection(ALLERGIES, "", "", rows)])
    for position, line in enumerate(lines):
        line.position = position
    plain_words = selectors.plain_words(lines)
    return PatientCopy(selectors.hospital(), patient, lines, None, plain_words=plain_words)


def _lines(sections: Sequence[DraftedSection]) -> Iterator[Line]:
    keys = [section.key for section in sections]
    for number, section in enumerate(sections):
        for block, draft in section.rows:
            line = _line(block, draft)
            line.section_number, line.section_key = number, section.key
            line.chinese_title, line.on_sheet = (
                section.title,
                is_on_sheet(block, number, keys, section.heading),
            )
            yield line


def _line(block: Block, draft: SentenceDraft) -> Line:
    """Nobody has seen the flags, so a row with an error says so, and stays out of the grid."""
    errors = {flag.check for flag in draft.flags if flag.severity == Severity.ERROR}
    chinese = english_with_terms(draft.tagged) if HOPELESS in errors else draft.target
    return Line(
        source=block.text,
        target=chinese + TO_BE_CHECKED * bool(errors),
        kind=draft.kind,
        layout=block.layout(),
        starts_line=block.starts_line,
        medicines=[] if errors else [medicine.stored() for medicine in draft.medicines],
        withheld=False,
    )
