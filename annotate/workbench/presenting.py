"""What the editor shows for each sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, pgettext
from django.utils.translation import gettext as _

from annotate.workbench.highlight import Run, highlight
from language.flags import Flag, Severity, Span
from language.slots import Slot, TaggedSentence
from language.standing import Standing
from terminology.classes import class_label
from translation.drafts import findings
from translation.drafts.models import Draft, Override, Revision, Segment
from translation.drafts.readings import as_written, reading_key, readings_of
from translation.learning.models import MemoryEntry
from translation.pieces import Origin

AMBIGUITIES = ("ambiguous_abbreviation", "ambiguous_date")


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
    number: int
    state: str
    source_html: SafeString
    target_html: SafeString
    terms: list[Term]
    notes: list[Note]


def present(draft: Draft, segments: Sequence[Segment]) -> list[Line]:
    tagged = findings.tag_segments(segments)
    return [
        _line(draft, segment, tags, index + 1)
        for index, (segment, tags) in enumerate(zip(segments, tagged, strict=True))
    ]


def origins_of(machine: Revision) -> list[tuple[str, str, str]]:
    """A machine draft as stretches of text, each with its origin and that origin's label."""
    stretches: list[list[str]] = []
    for piece in machine.pieces:
        if stretches and (piece["origin"] == stretches[-1][1] or not piece["text"].strip()):
            stretches[-1][0] += piece["text"]
        else:
            stretches.append([piece["text"], piece["origin"]])
    ids = {piece["entry_id"] for piece in machine.pieces if piece["origin"] == Origin.MEMORY}
    entry = MemoryEntry.objects.filter(pk__in=ids).first()
    about = (
        {Origin.MEMORY.value: [entry.written_by, Standing(entry.standing).label]} if entry else {}
    )
    return [
        (text, origin, " · ".join(filter(None, [_origin_label(origin), *about.get(origin, [])])))
        for text, origin in stretches
    ]


def _origin_label(origin: str) -> str:
    return {
        Origin.RULE: pgettext("origin of a piece", "Written by rule"),
        Origin.LIBRARY: pgettext("origin of a piece", "Instruction library"),
        Origin.CORRECTION: pgettext("origin of a piece", "Earlier correction"),
        Origin.MEMORY: pgettext("origin of a piece", "Memory"),
        Origin.PATTERN: pgettext("origin of a piece", "Approved pattern"),
        Origin.TERM: pgettext("origin of a piece", "Term"),
        Origin.ENGINE: pgettext("origin of a piece", "Engine"),
        Origin.UNKNOWN: pgettext("origin of a piece", "Not translated"),
    }[Origin(origin)]


def _line(draft: Draft, segment: Segment, tagged: TaggedSentence, number: int) -> Line:
    state = _state(draft, segment)
    slots = [as_written(slot, segment.target) for slot in tagged.slots]
    language = get_language()
    terms = [
        Term(index, slot, _about(slot.slot_class, slot.source, slot.standing, language))
        for index, slot in enumerate(slots)
    ]
    notes = [] if state in ("drafting", "withheld") else _notes(segment, terms)
    standing = [note.flag for note in notes if not note.override]
    runs = highlight(segment.source, segment.target, slots, standing, _drafted_places(segment))
    source_html, target_html = _html(runs.source, terms, True), _html(runs.target, terms, False)
    return Line(segment, number, state, source_html, target_html, terms, notes)


def _state(draft: Draft, segment: Segment) -> str:
    if segment.awaits_draft and draft.is_being_drafted and not segment.editor_id:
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


def _html(runs: list[Run], terms: list[Term], described: bool) -> SafeString:
    """Not a template: a long summary has thousands of runs."""
    parts = []
    for run in runs:
        data: dict[str, object] = {"severity": run.severity} if run.severity else {}
        if run.slot is not None:
            slot, about = terms[run.slot].slot, terms[run.slot].about
            data |= {"slot": run.slot, "class": slot.slot_class}
            if described:
                data |= {"english": slot.text, "chinese": slot.chinese, "about": about}
        attributes = "".join(f' data-{name}="{escape(value)}"' for name, value in data.items())
        parts.append(f"<mark{attributes}>{escape(run.text)}</mark>" if data else escape(run.text))
    return mark_safe("".join(parts))
