"""What is wrong with a free translation, which a neural model or an LLM may make up as it likes."""

import re
from collections.abc import Sequence

from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.slots import TaggedSentence
from language.standing import Standing
from language.taiwan_wording import to_taiwan
from translation.checks.answers import check_answer
from translation.engines.glossary import Gloss, attribute
from translation.smt.masked.restoring import FULL_WIDTH

_GAP = re.compile(r"(?<=[\u3001-\u9fff\uff01-\uff1f]) +| +(?=[\u3001-\u9fff\uff01-\uff1f])")
_HALF_WIDTH = re.compile(r"(?<=[\u3400-\u9fff])([,.;:?!])(?![.\d]) *")
_UNPRINTABLE = re.compile(
    r"[\x00-\x09\x0b-\x1f\u200b-\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)

CUT_SHORT = gettext_noop("The translation is cut short.")
_MISSING = gettext_noop("“%(english)s” must appear as “%(chinese)s”.")


def fault(template: str, **values: str) -> Flag:
    return Flag("engine_answer", Severity.ERROR, template, values)


def tidy(answer: str, glosses: Sequence[Gloss] = ()) -> str:
    """In Taiwan's characters, wording and spacing. Settled Chinese is never converted."""
    text = _GAP.sub("", _UNPRINTABLE.sub("", answer).strip())
    text = _HALF_WIDTH.sub(lambda found: FULL_WIDTH[found[1]], text)
    settled = sorted((g.chinese for g in glosses if g.required), key=len, reverse=True)
    if not settled:
        return to_taiwan(text)
    parts = re.split(f"({'|'.join(map(re.escape, settled))})", text)
    return "".join(part if part in settled else to_taiwan(part) for part in parts)


def verify(chinese: str, tagged: TaggedSentence, glosses: Sequence[Gloss]) -> list[Flag]:
    """Errors are reasons to refuse the answer, and warnings are to be shown beside it."""
    lacking = filter(_is_settled, attribute(chinese, glosses, tagged)[1])
    faults = [fault(_MISSING, english=gloss.english, chinese=gloss.chinese) for gloss in lacking]
    return [*faults, *check_answer(tagged, chinese)]


def _is_settled(gloss: Gloss) -> bool:
    """The hospital has approved this wording, or the doctor wrote it."""
    return gloss.required and (not gloss.slot or gloss.slot.standing is Standing.APPROVED)
