"""Choosing among an abbreviation's readings, and saying that there was a choice."""

import re
from functools import cache

from language import DATA
from language.cues import Cues
from language.entries import Entry, is_abbreviation
from language.flags import Flag, Severity, Span
from language.i18n import gettext_noop
from language.rules.base import Passage
from language.slots import SlotClass
from language.text import Language, plain

AMBIGUOUS = gettext_noop("“%(text)s” was read as %(reading)s. It can also mean %(others)s.")
MAX_CONTEXT = 5000

# The words next to a term say most about its class, then its sentence's topic, then the summary's.
_NEIGHBOUR, _SENTENCE, _CONTEXT = 5, 3, 1
_USUAL = 1.5  # The first reading's lead, which one word elsewhere in the summary cannot undo.

# A wrong route or frequency costs too much, and a plain word has no slot by which to choose again.
_ALWAYS_ASKED = (SlotClass.ROUTE, SlotClass.FREQUENCY, SlotClass.WORD)

_NEIGHBOURS = frozenset({"class_before", "class_after", "organ"})
_NEARBY = 40
# A figure after an abbreviation shows its class too.
_FIGURE_AFTER = {
    SlotClass.TEST: (
        r" ?(?:(?:was |of )?[<>≥≤]? ?\d+(?![\d/]| (?:years?|months?|days?|weeks?))|\([+-])"
    ),
    SlotClass.BODY: r":? (?:\d+(?:-\d+)? ?% |total |critical )?(?:stenosis|occlusion|lesion)",
    SlotClass.DRUG: r" \d+(?:\.\d+)? ?(?:mg|mcg|ml|cc)\b(?!/d?l)",
}
_FIGURES = {name: re.compile(cue, re.I).match for name, cue in _FIGURE_AFTER.items()}


@cache
def _topic_cues() -> dict[str, str]:
    lines = (DATA / "abbreviation-cues.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return dict(line.split("\t") for line in lines)


@cache
def _topic(reading: str) -> re.Pattern[str] | None:
    cues = _topic_cues().get(reading)
    return re.compile(rf"(?<![A-Za-z])(?:{cues})", re.I) if cues else None


def is_ambiguous(readings: tuple[Entry, ...]) -> bool:
    """Not so a list's several wordings of one meaning, nor an ordinary word's several senses."""
    first = readings[0]
    return len(readings) > 1 and (
        (first.ambiguous and first.slot_class != SlotClass.WORD)
        or is_abbreviation(first.english)
        or "/" in first.english
    )


def likeliest_first(
    readings: tuple[Entry, ...], passage: Passage, start: int, end: int
) -> tuple[tuple[Entry, ...], bool]:
    """The readings in order, and whether their own sentence clearly chose the first."""
    before, written = plain(passage.before(start, _NEARBY)), passage.text[start:end].lower()
    after = plain(passage.text[end : end + _NEARBY]).removeprefix(" ")
    leading, following = (Cues(text, Language.ENGLISH, _NEIGHBOURS) for text in (before, after))
    edge = len(before.removesuffix(" "))
    led = {cue.value for cue in leading.all("class_before") if cue.end == edge}
    followed = {cue.value for cue in following.all("class_after") if not cue.start}
    followed |= {name for name, figure in _FIGURES.items() if figure(passage.text, end)}

    def support(entry: Entry) -> tuple[int, int]:
        """From the sentence, and from the rest of the summary."""
        score = _NEIGHBOUR * ((entry.slot_class in led) + (entry.slot_class in followed))
        elsewhere = 0
        if entry.chinese == "癌" and leading.ending("organ", len(before)):
            score += 2 * _NEIGHBOUR
        if topic := _topic(entry.chinese or entry.english):
            near, far = (
                min(len({word.lower() for word in topic.findall(text)} - {written}), 2)
                for text in (passage.around(start), passage.context[:MAX_CONTEXT])
            )
            score, elsewhere = score + _SENTENCE * near, _CONTEXT * far
        return score, elsewhere

    scores = {entry: support(entry) for entry in readings}
    first, *others = sorted(
        readings, key=lambda each: -sum(scores[each]) - _USUAL * (each is readings[0])
    )
    return (first, *others), all(
        scores[first][0] - scores[other][0] >= _SENTENCE for other in others
    )


def is_settled(readings: tuple[Entry, ...], by_context: bool) -> bool:
    """Whether nobody need be asked which meaning it has."""
    return by_context and readings[0].slot_class not in _ALWAYS_ASKED


def flag(readings: tuple[Entry, ...], written: str, span: Span) -> Flag:
    first, *others = (entry.chinese or written for entry in readings)
    params = {"text": written, "reading": first, "others": "、".join(others)}
    return Flag("ambiguous_abbreviation", Severity.WARNING, AMBIGUOUS, params, span)
