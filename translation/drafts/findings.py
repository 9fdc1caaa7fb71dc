"""Running the checks on segments, and keeping each one's flags and counts."""

from collections.abc import Sequence

from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.slots import TaggedSentence
from summaries.models import Summary
from terminology.selectors import current_tagger
from translation.checks import check_summary, check_translation
from translation.drafts.models import Override, Segment
from translation.drafts.readings import with_flagged_words, with_readings

FLAG_FIELDS = ["own_flags", "summary_flags", "error_count", "warning_count"]

SOURCE_CHANGED = Flag(
    "english_changed",
    Severity.WARNING,
    gettext_noop("The English was changed after this Chinese was corrected. Compare them again."),
)


def tag_segments(segments: Sequence[Segment]) -> list[TaggedSentence]:
    """With today's terms, and the readings that were chosen."""
    if not segments:
        return []
    tagger = current_tagger()
    context = Summary.objects.values_list("text", flat=True).get(draft=segments[0].draft_id)
    return [
        with_readings(
            with_flagged_words(tagger.tag(segment.source, context), tagger.lexicon),
            segment.readings,
            segment.target,
        )
        for segment in segments
    ]


def overrides_in_force(segment: Segment) -> dict[str, Override]:
    """By finding key."""
    keys = {segment.finding_key(flag) for flag in segment.flags if flag.severity == Severity.ERROR}
    if not keys:
        return {}
    return {each.finding_key: each for each in segment.overrides.all() if each.finding_key in keys}


def assess(segment: Segment, tagged: TaggedSentence | None = None) -> None:
    """Set the flags that the segment earns by itself. The caller saves it."""
    flags = check_translation(tagged or tag_segments([segment])[0], segment.target)
    machine = segment.machine
    if machine and (machine.source, machine.target) == (segment.source, segment.target):
        # What the engine said of its own draft holds for as long as the draft stands.
        flags += [Flag.from_stored(row) for row in machine.engine_flags]
    if segment.source_changed:
        flags.append(SOURCE_CHANGED)
    distinct = {segment.finding_key(flag): flag for flag in flags}
    segment.own_flags = [flag.stored() for flag in distinct.values()]
    count_flags(segment)


def count_flags(segment: Segment) -> None:
    """A withheld sentence reaches no patient, so its flags hold nothing up."""
    flags = [] if segment.withheld else segment.flags
    errors = {segment.finding_key(flag) for flag in flags if flag.severity == Severity.ERROR}
    segment.error_count = len(errors - overrides_in_force(segment).keys())
    segment.warning_count = sum(flag.severity == Severity.WARNING for flag in flags)


def reassess(segments: Sequence[Segment], *, each_sentence: bool) -> list[Segment]:
    """Compare a summary's sentences with one another, and perhaps check each one again too.

    Returns the segments whose flags changed, unsaved.
    """
    before = [(segment.flags, segment.error_count) for segment in segments]
    tagged = tag_segments(segments)
    across = check_summary(
        [(tags, each.target) for tags, each in zip(tagged, segments, strict=True)]
    )
    for segment, tags, flags in zip(segments, tagged, across, strict=True):
        segment.summary_flags = [flag.stored() for flag in flags]
        if each_sentence:
            assess(segment, tags)
        else:
            count_flags(segment)
    return [
        segment
        for segment, old in zip(segments, before, strict=True)
        if (segment.flags, segment.error_count) != old
    ]
