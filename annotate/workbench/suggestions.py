"""Other wordings that a clinician may take for a sentence."""

from typing import NamedTuple

from annotate.workbench import diff
from language.flags import Flag, Severity
from translation.drafts import findings, selectors
from translation.drafts.models import Cause, Segment
from translation.learning.selectors import current_memory

MOST_ALTERNATIVES = 4


class Suggestion(NamedTuple):
    cause: Cause
    chinese: str
    changes: list[diff.Change]  # From the text as it stands.
    error_count: int  # What the checks would say of it here.
    english_changes: list[diff.Change]  # How a similar sentence's English differs from this one.
    fault: str = ""  # Why a model's answer was refused.
    summary_id: int | None = None  # Where a similar sentence comes from.


def suggestions_for(segment: Segment) -> list[Suggestion]:
    (analysis,) = findings.tag_segments([segment])

    def suggest(cause: Cause, chinese: str, english: str = "", fault: str = "") -> Suggestion:
        flags = findings.check_wording(segment.block, analysis, chinese)
        errors = sum(flag.severity == Severity.ERROR for flag in flags)
        english_changes = diff.changes(segment.source, english) if english else []
        changes = diff.changes(segment.target, chinese)
        return Suggestion(cause, chinese, changes, errors, english_changes, fault)

    # Newest first: a model's draft may have come too late, or replaced a better one.
    drafts = selectors.machine_drafts(segment)
    texts = dict.fromkeys(
        [*(it.target for it in drafts), *(drafts[0].alternatives if drafts else [])]
    )
    alternatives = [suggest(Cause.ALTERNATIVE, text) for text in texts if text != segment.target]
    alternatives.sort(key=lambda suggestion: suggestion.error_count)
    refused = {
        it["text"]: Flag.from_stored(it["fault"]).message
        for draft in drafts[:1]
        for it in draft.refused
    }
    others = [
        *(suggest(Cause.ALTERNATIVE, text, fault=fault) for text, fault in refused.items()),
        *(
            suggest(Cause.SIMILAR, zh, en)._replace(summary_id=summary_id)
            for (en, zh), summary_id in current_memory().similar_with_sources(analysis)
        ),
    ]
    return [
        *alternatives[:MOST_ALTERNATIVES],
        *(it for it in others if it.chinese != segment.target),
    ]
