"""What the editor shows for each sentence."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotate.workbench.highlight import Run, cut_into_cells, highlight
from annotate.workbench.origins import Carried, carried_wordings
from language.analysis import Analysis
from language.flags import Flag, Severity, Span
from language.slots import Slot
from language.standing import Standing
from summaries.blocks import CELL_SEPARATOR, Block, Kind
from terminology.classes import class_label
from translation.drafts import findings, selectors
from translation.drafts.models import Draft, Override, Segment
from translation.drafts.readings import as_written, reading_key, readings_of
from translation.pipeline.confidence import english_with_terms

AMBIGUITIES = ("ambiguous_abbreviation", "ambiguous_date")
FEW_COLUMNS = 5
_ROW_NUMBER = re.compile(r"no\.?|#|序號?|項次|編號", re.IGNORECASE)
_NAME_COLUMN = re.compile("drug|medic|name|item|test|藥[品名物]|名稱|項目", re.IGNORECASE)


class Term(NamedTuple):
    position: int
    slot: Slot
    about: str  # Its class, origin and standing.


class Choice(NamedTuple):
    chinese: str
    in_use: bool


class Note(NamedTuple):
    flag: Flag
    key: str
    override: Override | None
    term: Term | None  # The ambiguous slot that the flag is about.
    choices: list[Choice]

    @property
    def reading_key(self) -> str:
        return reading_key(self.term.slot) if self.term else ""


@dataclass(frozen=True)
class Line:
    segment: Segment
    block: Block
    number: int
    state: str
    is_covered: bool  # By the release to come.
    is_stop: bool  # For Enter.
    source_html: SafeString
    target_html: SafeString
    target_cells: SafeString  # A table row's Chinese, as it is shown until it is edited.
    gloss: str  # For a row without Chinese: the English with its terms.
    terms: list[Term]
    notes: list[Note]
    carried: list[Carried]

    @property
    def is_movable(self) -> bool:
        return selectors.is_movable(self.segment)

    @property
    def is_reworded(self) -> bool:
        """A medicine that the sheet prints as text, having no fields for its grid."""
        segment = self.segment
        is_order = segment.kind == Kind.MEDICINE and segment.on_sheet and not self.block.is_header
        return is_order and segment.editor_id is not None and not segment.medicines


def present(
    draft: Draft, segments: Sequence[Segment], numbers: Mapping[int, int] | None = None
) -> list[Line]:
    carried = carried_wordings(segments)
    return [
        _line(draft, each, analysis, (numbers or {}).get(each.pk, 0), carried.get(each.pk, []))
        for each, analysis in zip(segments, findings.tag_segments(segments), strict=True)
    ]


def _line(
    draft: Draft, segment: Segment, analysis: Analysis, number: int, carried: list[Carried]
) -> Line:
    state, block = _state(draft, segment), segment.block
    slots = [as_written(slot, segment.target) for slot in analysis.slots]
    if block.kind == Kind.FIELD or block.cells or segment.medicines:
        # The rules read these in their own way: "Sex: M" holds no metres.
        slots = [slot for slot in slots if slot.chinese in segment.target]
    language = get_language()
    terms = [
        Term(index, slot, _about(slot.slot_class, slot.source, slot.standing, language))
        for index, slot in enumerate(slots)
    ]
    is_shown = state not in ("drafting", "withheld")
    notes = _notes(segment, terms) if is_shown else []
    standing = [note.flag for note in notes if not note.override]
    runs = highlight(segment.source, segment.target, slots, standing, _drafted_places(segment))
    is_row = bool(block.cells) and block.kind != Kind.FIELD
    is_table = is_row and CELL_SEPARATOR.strip() in segment.target
    return Line(
        segment,
        block,
        number,
        state,
        draft.covers(segment),
        is_shown and draft.covers(segment) and segment.needs_a_look and not draft.is_released,
        _cells(runs.source, block, terms, True) if is_row else _html(runs.source, terms, True),
        _html(runs.target, terms, False),
        _cells(runs.target, block, terms, False) if is_table else mark_safe(""),
        english_with_terms(analysis) if is_shown and not segment.target.strip() else "",
        terms,
        notes,
        carried,
    )


def _state(draft: Draft, segment: Segment) -> str:
    if segment.awaits_draft and draft.is_being_drafted and not segment.is_touched:
        return "drafting"
    if segment.withheld:
        return "withheld"
    if segment.error_count:
        return "error"
    return "warning" if segment.warning_count else "clean"


def _notes(segment: Segment, terms: list[Term]) -> list[Note]:
    overrides = findings.overrides_in_force(segment)
    ambiguous = {(it.slot.start, it.slot.end): it for it in terms if it.slot.other_readings}
    notes = []
    for flag in sorted(segment.flags, key=lambda flag: flag.severity != Severity.ERROR):
        term = ambiguous.get(flag.source_span or (0, 0)) if flag.check in AMBIGUITIES else None
        readings = sorted({it.chinese for it in readings_of(term.slot)}) if term else []
        used = term.slot.chinese if term and term.slot.chinese in segment.target else None
        choices = [Choice(chinese, chinese == used) for chinese in readings]
        key = segment.finding_key(flag)
        notes.append(Note(flag, key, overrides.get(key), term, choices))
    return notes


@lru_cache(maxsize=512)
def _about(slot_class: str, source: str, standing: Standing | None, _language: str | None) -> str:
    origin = [source, standing.label] if standing else [_("Read by a rule")]
    return " · ".join(filter(None, [class_label(slot_class), *origin]))


def _drafted_places(segment: Segment) -> dict[Span, Span]:
    """Where the engine put each slot, which is known for as long as the draft is untouched."""
    machine = segment.machine
    if machine is None or machine.target != segment.target:
        return {}
    places, start = {}, 0
    for piece in machine.pieces:
        end = start + len(piece["text"])
        if piece["is_slot"]:
            places[tuple(piece["source_span"])] = (start, end)
        start = end
    return places


def _cells(runs: list[Run], block: Block, terms: list[Term], described: bool) -> SafeString:
    """The rows of a table line up, because their headings alone settle each column's width."""
    cells = cut_into_cells(runs, CELL_SEPARATOR)
    headings = block.columns or (block.cells if block.is_header else ())
    widths = ["narrow" if _ROW_NUMBER.fullmatch(heading) else "" for heading in headings]
    widths += [""] * (len(cells) + 1)
    named = [at for at, heading in enumerate(headings) if _NAME_COLUMN.search(heading)]
    if named or len(cells) <= FEW_COLUMNS:
        widths[named[0] if named else widths.index("")] = "wide"
    return format_html(
        '<span class="cells">{}</span>',
        format_html_join(
            "",
            '<span class="{}">{}</span>',
            zip(widths, (_html(cell, terms, described) for cell in cells), strict=False),
        ),
    )


def _html(runs: list[Run], terms: list[Term], described: bool) -> SafeString:
    """Not a template: a long summary has thousands of runs."""
    parts = []
    for run in runs:
        data: dict[str, object] = {"severity": run.severity} if run.severity else {}
        if run.is_doubtful:
            data["doubtful"] = ""
        if run.slot is not None:
            slot, about = terms[run.slot].slot, terms[run.slot].about
            data |= {"slot": run.slot, "class": slot.slot_class}
            if described:
                data |= {"english": slot.text, "chinese": slot.chinese, "about": about}
        attributes = "".join(f' data-{name}="{escape(value)}"' for name, value in data.items())
        parts.append(f"<mark{attributes}>{escape(run.text)}</mark>" if data else escape(run.text))
    return mark_safe("".join(parts))
