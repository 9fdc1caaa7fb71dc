"""Where each stretch of a machine draft came from."""

from collections.abc import Iterable
from typing import NamedTuple

from django.utils.translation import pgettext

from language.standing import Standing
from translation.drafts.models import Revision, Segment
from translation.learning.models import MemoryEntry, Wording
from translation.pieces import Origin


class Carried(NamedTuple):
    """A wording in a draft that comes from corrections made for other patients."""

    chinese: str
    wording: Wording


def carried_wordings(segments: Iterable[Segment]) -> dict[int, list[Carried]]:
    """By segment id, for as long as the wording is in its Chinese."""
    used = [
        (segment.pk, piece["text"], piece["entry_id"])
        for segment in segments
        for piece in (segment.machine.pieces if segment.machine else [])
        if piece["origin"] == Origin.CORRECTION and piece["text"] in segment.target
    ]
    wordings = Wording.objects.in_bulk([entry_id for _pk, _text, entry_id in used])
    found: dict[int, list[Carried]] = {}
    for pk, text, entry_id in dict.fromkeys(used):
        if entry_id in wordings:
            found.setdefault(pk, []).append(Carried(text, wordings[entry_id]))
    return found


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
