"""Splits a sentence into clauses, each with its mood. A comma or "and" inside a list ends none."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from language.cues import Cue, Cues
from language.flags import Span


class Mood(StrEnum):
    STATEMENT = "statement"
    ORDER = "order"
    CONDITION = "condition"


class Clause(NamedTuple):
    """A condition includes its "if". What only joins two clauses is in neither."""

    start: int
    end: int
    mood: Mood

    @property
    def span(self) -> Span:
        return self.start, self.end


def find_clauses(text: str, cues: Cues) -> list[Clause]:
    """Never empty."""
    clauses = [
        Clause(start, end, _mood(text, cues, start, end))
        for start, end in (_trimmed(text, span) for span in _spans(text, cues))
        if start < end
    ]
    return clauses or [Clause(0, len(text), Mood.STATEMENT)]


def _spans(text: str, cues: Cues) -> Iterator[Span]:
    hard = {cue.span for cue in cues.firm("clause_end")}
    hard |= {(cue.start, cue.start) for cue in _conditions(text, cues)}
    joints = sorted(hard | {cue.span for cue in cues.firm("joint")})
    start = 0
    for index, (first, last) in enumerate(joints):
        if first < start:
            continue
        following = (at for at, _ in joints[index + 1 : index + 4] if at >= last)
        end = next(following, len(text))
        if (first, last) in hard or _parts_two_verbs(text, cues, (start, first), (last, end)):
            yield start, first
            start = last
    yield start, len(text)


def _conditions(text: str, cues: Cues) -> list[Cue]:
    """ "When" states a condition in an order, and a time in a history."""
    loose = cues.loose("condition") if "order" in cues or "imperative" in cues else []
    opens = [0, *(joint.end for joint in cues.firm("joint"))] if loose else []
    is_order = loose and ("order" in cues or any(_opens_order(text, cues, at) for at in opens))
    is_once = (cue for cue in loose if text[cue.start : cue.end].lower() != "once" or not cue.start)
    return [*cues.firm("condition"), *(is_once if is_order else ())]


def _parts_two_verbs(text: str, cues: Cues, before: Span, after: Span) -> bool:
    if _opens_order(text, cues, after[0]):
        return bool(text[slice(*before)].strip())
    opens = _opens_order(text, cues, before[0]) or _opens_condition(text, cues, before[0])
    has_verb = (first := cues.after("verb", before[0])) and first.end <= before[1]
    if opens and _opens_condition(text, cues, before[0]):
        return text[before[1]] == "," and bool(cues.inside("order", *after))
    return bool((has_verb or opens) and cues.inside("verb", *after))


def _opens_condition(text: str, cues: Cues, start: int) -> bool:
    words = text[start : start + 6].lower().lstrip()
    return bool(cues.starting("condition", start)) or words.startswith(("when ", "whene", "once "))


def _opens_order(text: str, cues: Cues, start: int) -> bool:
    while start < len(text) and not text[start].isalpha():
        if text[start].isdigit() and not text[start + 1 : start + 3].lstrip(
            "0123456789"
        ).startswith((".", ")")):
            return False  # Only a list's number may come first.
        start += 1
    while not cues.starting("imperative", start) and (word := cues.starting("before_order", start)):
        start = word.end
    return bool(cues.starting("imperative", start) or cues.starting("order", start))


def _mood(text: str, cues: Cues, start: int, end: int) -> Mood:
    if cues.starting("condition", start):
        return Mood.CONDITION
    if _opens_condition(text, cues, start) and any(
        cue.start == start for cue in _conditions(text, cues)
    ):
        return Mood.CONDITION
    label = text.find(": ", start, min(start + 30, end))  # "Wound: keep it dry."
    opens = _opens_order(text, cues, start) or (label > 0 and _opens_order(text, cues, label))
    return Mood.ORDER if opens or cues.inside("order", start, end) else Mood.STATEMENT


def _trimmed(text: str, span: Span) -> Span:
    words = text[slice(*span)]
    start = span[0] + len(words) - len(words.lstrip(" ,"))
    return start, max(start, span[0] + len(words.rstrip(" ,")))
