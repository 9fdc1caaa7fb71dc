"""Cut a sentence and its Chinese into runs to highlight.

Pages get runs of text and never offsets: Python counts code points and JavaScript counts UTF-16
units, so an offset would drift after a character such as 𠀋.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from language.flags import Flag, Severity, Span
from language.slots import Slot
from translation.pipeline.confidence import DOUBTFUL

# One character for one, so that offsets hold: full-width forms and capitals.
_FOLD = {code: ord(chr(code - 0xFEE0).lower()) for code in range(0xFF01, 0xFF5F)} | {
    code: code + 32 for code in range(ord("A"), ord("Z") + 1)
}


class Run(NamedTuple):
    text: str
    slot: int | None = None  # An index into the sentence's slots, the same on both sides.
    severity: Severity | None = None
    is_doubtful: bool = False  # The stretch that its engine was least sure of.


class Highlights(NamedTuple):
    source: list[Run]
    target: list[Run]


def highlight(
    source: str,
    target: str,
    slots: Sequence[Slot],
    flags: Sequence[Flag] = (),
    drafted: Mapping[Span, Span] | None = None,
) -> Highlights:
    source_spans = {index: (slot.start, slot.end) for index, slot in enumerate(slots)}
    target_spans = find_partners(slots, target, drafted or {})
    # A flag on a slot of the English is about that slot's Chinese too.
    partner = {source_spans[index]: span for index, span in target_spans.items()}
    in_source = [(flag.source_span, flag) for flag in flags]
    in_target = [
        (flag.target_span or (flag.source_span and partner.get(flag.source_span)), flag)
        for flag in flags
    ]
    return Highlights(
        _runs(source, source_spans, in_source), _runs(target, target_spans, in_target)
    )


def cut_into_cells(runs: Sequence[Run], separator: str) -> list[list[Run]]:
    """The runs of a table's row, cell by cell. Empty cells are kept."""
    cells: list[list[Run]] = [[]]
    for run in runs:
        first, *others = run.text.split(separator.strip())
        cells[-1].append(run._replace(text=first))
        cells += [[run._replace(text=text)] for text in others]
    return cells


def find_partners(
    slots: Sequence[Slot], target: str, drafted: Mapping[Span, Span]
) -> dict[int, Span]:
    """Where each slot's Chinese stands. `drafted` says where the engine put those it placed."""
    found = {
        index: span
        for index, slot in enumerate(slots)
        if (span := drafted.get((slot.start, slot.end)))
    }
    folded = target.translate(_FOLD)
    # Longest first, so that 高血壓 does not take the middle of 肺高血壓.
    for index, slot in sorted(enumerate(slots), key=lambda pair: -len(pair[1].chinese)):
        if index in found or not slot.chinese.strip():
            continue
        for span in _occurrences(slot.chinese.translate(_FOLD), folded):
            if not any(span[0] < end and start < span[1] for start, end in found.values()):
                found[index] = span
                break
    return found


def _occurrences(wanted: str, text: str) -> Iterable[Span]:
    """Spacing may differ, but 5 mg is not found in 25 mg or 0.5 mg."""
    characters = "".join(wanted.split())
    pattern = r"\s*".join(map(re.escape, characters))
    if characters[0].isdigit():
        pattern = rf"(?<!\d)(?<!\d\.){pattern}"
    elif characters[0].isascii():
        pattern = rf"(?<![a-z]){pattern}"
    if characters[-1].isdigit():
        pattern += r"(?!\.?\d)"
    elif characters[-1].isascii():
        pattern += r"(?![a-z])"
    return (match.span() for match in re.finditer(pattern, text))


def _runs(
    text: str, slots: Mapping[int, Span], flagged: Iterable[tuple[Span | None, Flag]]
) -> list[Run]:
    findings = [(span, flag) for span, flag in flagged if span]
    spans = [*slots.values(), *(span for span, _ in findings)]
    cuts = sorted({0, len(text), *(min(edge, len(text)) for span in spans for edge in span)})
    runs = []
    for start, end in pairwise(cuts):
        slot = next((index for index, span in slots.items() if span[0] <= start < span[1]), None)
        over = [flag for span, flag in findings if span[0] <= start < span[1]]
        severities = {flag.severity for flag in over if flag.check != DOUBTFUL}
        worst = Severity.ERROR if Severity.ERROR in severities else next(iter(severities), None)
        runs.append(Run(text[start:end], slot, worst, any(f.check == DOUBTFUL for f in over)))
    return runs
