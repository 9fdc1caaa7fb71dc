"""What is wrong with a free translation, which a neural model or an LLM may make up as it likes."""

import re
from collections.abc import Iterator, Sequence

from language.flags import Flag, Severity
from language.i18n import gettext as _
from language.i18n import gettext_noop
from language.lexicon import Lexicon
from language.slots import TaggedSentence
from language.taiwan_wording import to_taiwan
from translation.checks import check_translation
from translation.engines.base import EngineError
from translation.engines.glossary import Gloss, attribute
from translation.engines.grounding import lost_terms, unsupported_chinese
from translation.smt.masked.restoring import FULL_WIDTH

# Warnings for a clinician's own text, but reason enough to refuse a model's.
_REFUSED_WARNINGS = frozenset({"omission", "simplified"})
_HAN = re.compile(r"[\u3400-\u9fff]")
_GAP = re.compile(r"(?<=[\u3001-\u9fff\uff01-\uff1f]) +| +(?=[\u3001-\u9fff\uff01-\uff1f])")
_HALF_WIDTH = re.compile(r"(?<=[\u3400-\u9fff])([,.;:?!])(?![.\d]) *")
_UNPRINTABLE = re.compile(
    r"[\x00-\x09\x0b-\x1f\u200b-\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_LATIN_WORD = re.compile(r"[A-Za-z]{4,}")
_SENTENCE_END = re.compile(r"[。！？]")
_OPEN_END = re.compile(r"(?:[，、,：（(…]|\.\.\.)$")
_REMARK = re.compile(r"翻譯|譯文|註：|抱歉")
_ENGLISH_REMARK = re.compile(r"translat|interpret|sorry|apolog|\b(?:note|p\.?s)\b", re.IGNORECASE)

CUT_SHORT = gettext_noop("The translation is cut short.")
_MISSING = gettext_noop("“%(english)s” must appear as “%(chinese)s”.")
_ADDED = gettext_noop("The translation says more than the English does.")
_INVENTED = gettext_noop("Nothing in the English says “%(chinese)s”.")
_NOT_CHINESE = gettext_noop("Most of the English was not translated.")


def fault(template: str, **values: str) -> Flag:
    return Flag("engine_answer", Severity.ERROR, template, values)


def refusal(faults: Sequence[Flag]) -> EngineError:
    return EngineError(_("Its answer was refused. %(fault)s") % {"fault": faults[0].message})


def tidy(answer: str, glosses: Sequence[Gloss] = ()) -> str:
    """In Taiwan's characters, wording and spacing. Settled Chinese is never converted."""
    text = _GAP.sub("", _UNPRINTABLE.sub("", answer).strip())
    text = _HALF_WIDTH.sub(lambda found: FULL_WIDTH[found[1]], text)
    settled = sorted((g.chinese for g in glosses if g.required), key=len, reverse=True)
    if not settled:
        return to_taiwan(text)
    parts = re.split(f"({'|'.join(map(re.escape, settled))})", text)
    return "".join(part if part in settled else to_taiwan(part) for part in parts)


def find_faults(
    chinese: str, tagged: TaggedSentence, glosses: Sequence[Gloss], lexicon: Lexicon
) -> list[Flag]:
    """Empty if the translation may be shown."""
    missing = attribute(chinese, glosses, tagged)[1]
    lost = [*(gloss for gloss in missing if gloss.required), *lost_terms(chinese, missing)]
    faults = [fault(_MISSING, english=gloss.english, chinese=gloss.chinese) for gloss in lost]
    faults += map(fault, _shape_faults(chinese, tagged, glosses))
    faults += [
        flag
        for flag in check_translation(tagged, chinese)
        if flag not in tagged.flags
        and (flag.severity == Severity.ERROR or flag.check in _REFUSED_WARNINGS)
    ]
    invented = unsupported_chinese(chinese, tagged, glosses, lexicon)
    return list(dict.fromkeys([*faults, *(fault(_INVENTED, chinese=text) for text in invented)]))


def _shape_faults(chinese: str, tagged: TaggedSentence, glosses: Sequence[Gloss]) -> Iterator[str]:
    english = tagged.text.strip()
    settled = "".join(gloss.chinese + " " for gloss in glosses)
    free_words = [
        unit.key
        for unit in tagged.units
        if unit.key.isalpha()
        and not any(start <= unit.start < end for start, end in (g.span for g in glosses))
    ]
    # In characters: the glosses as they are, and about one and a half for each other word.
    expected = len(_HAN.findall(settled)) + 1.5 * len(free_words)
    length = len(_HAN.findall(chinese))
    known = set(_LATIN_WORD.findall(settled.lower()))
    latin = [word for word in _LATIN_WORD.findall(chinese.lower()) if word not in known]
    copied = [word for word in latin if word in english.lower()]

    if (expected >= 2 and not length) or len(copied) > max(2, len(tagged.units) / 3):
        yield _NOT_CHINESE
    elif length < 0.55 * expected - 2 or (
        _OPEN_END.search(chinese) and english[-1:] not in ",:：("
    ):
        yield CUT_SHORT
    # A clause of a long sentence may become a sentence.
    clauses = 1 + len(re.findall(r"[,;]|[.?!] |\b(?:and|but|which|so)\b", english))
    is_remark = _REMARK.search(chinese) and not _ENGLISH_REMARK.search(english)
    if (
        length > 1.5 * expected + 6
        or len(latin) > len(copied)
        or len(_SENTENCE_END.findall(chinese)) > clauses
        or "\n" in chinese
        or is_remark
    ):
        yield _ADDED
