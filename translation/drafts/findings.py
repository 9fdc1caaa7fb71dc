"""Running the checks on segments, and keeping each one's flags and counts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from core.caching import Latest
from language.analysis import Analysis
from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.tagger import Tagger
from summaries.blocks import Block, Kind
from summaries.models import Summary
from terminology.formulary import Lookup, current_formulary
from terminology.selectors import current_tagger
from translation.checks import check_summary
from translation.drafts.models import Draft, Override, Segment
from translation.drafts.readings import with_flagged_words, with_readings
from translation.orders import Medicine, Rules, check_medicines
from translation.pipeline.confidence import HOPELESS
from translation.pipeline.other_names import check_names

FLAG_FIELDS = ["own_flags", "summary_flags", "error_count", "warning_count", "confirmed_by"]
REMEMBERED_SENTENCES = 600

SOURCE_CHANGED = Flag(
    "english_changed",
    Severity.WARNING,
    gettext_noop("The English was changed after this Chinese was corrected. Compare them again."),
)


class _Reader:
    """One set of terms and its latest analyses, each of which remembers its own checks."""

    def __init__(self, tagger: Tagger, formulary: Lookup) -> None:
        self._tagger, self.formulary = tagger, formulary
        self.check = Rules(tagger, formulary=formulary).check
        self.analyse = lru_cache(REMEMBERED_SENTENCES)(self._analyse)

    def _analyse(self, source: str, context: str) -> Analysis:
        return with_flagged_words(self._tagger.tag(source, context))


_readers: Latest[_Reader] = Latest()


def _reader() -> _Reader:
    terms = current_tagger(), current_formulary()
    return _readers.get(terms, lambda: _Reader(*terms))


def tag_segments(segments: Sequence[Segment]) -> list[Analysis]:
    """With today's terms, and the readings that were chosen."""
    if not segments:
        return []
    reader = _reader()
    context = Summary.objects.values_list("text", flat=True).get(draft=segments[0].draft_id)
    return [
        with_readings(reader.analyse(each.source, context), each.readings, each.target)
        for each in segments
    ]


def check_wording(block: Block, analysis: Analysis, chinese: str) -> list[Flag]:
    return _reader().check(block, analysis, chinese)


def overrides_in_force(segment: Segment) -> dict[str, Override]:
    """By finding key."""
    keys = {segment.finding_key(flag) for flag in segment.flags if flag.severity == Severity.ERROR}
    if not keys:
        return {}
    return {each.finding_key: each for each in segment.overrides.all() if each.finding_key in keys}


def open_errors(segment: Segment) -> dict[str, Flag]:
    """By finding key."""
    overridden = overrides_in_force(segment)
    errors = {segment.finding_key(f): f for f in segment.flags if f.severity == Severity.ERROR}
    return {key: flag for key, flag in errors.items() if key not in overridden}


def assess(segment: Segment) -> None:
    """Set the flags that the segment earns by itself. The caller saves it."""
    _assess(segment, tag_segments([segment])[0], _reader())


def _assess(segment: Segment, analysis: Analysis, reader: _Reader) -> None:
    medicines = tuple(map(Medicine.from_stored, segment.medicines))
    flags = reader.check(segment.block, analysis, segment.target, medicines)
    machine = segment.machine
    if machine and machine.source == segment.source:
        said = [Flag.from_stored(row) for row in machine.engine_flags]
        if machine.target == segment.target:
            flags = [*flags, *said]  # What the engine said holds for as long as its draft stands.
        elif not segment.target.strip():
            flags = without_chinese(said) or flags
    if segment.source_changed:
        flags = [*flags, SOURCE_CHANGED]
    set_flags(segment, flags)


def without_chinese(flags: Iterable[Flag]) -> list[Flag]:
    """The flag of a draft too poor to be offered, if it is among these."""
    return [replace(flag, target_span=None) for flag in flags if flag.check == HOPELESS]


def set_flags(segment: Segment, flags: Iterable[Flag]) -> None:
    distinct = {segment.finding_key(flag): flag for flag in flags}
    segment.own_flags = [flag.stored() for flag in distinct.values()]
    count_flags(segment)


def count_flags(segment: Segment) -> None:
    """A withheld sentence reaches no patient, so its flags hold nothing up."""
    warnings = sum(flag.severity == Severity.WARNING for flag in segment.flags)
    segment.error_count = 0 if segment.withheld else len(open_errors(segment))
    segment.warning_count = 0 if segment.withheld else warnings


def reassess(draft: Draft, segments: Sequence[Segment], *, each_sentence: bool) -> list[Segment]:
    """Compare a summary's sentences with one another, and perhaps check each one again too.

    Only those under review are analysed. Returns the segments whose flags changed, unsaved.
    """
    before = [(segment.flags, segment.error_count) for segment in segments]
    covered = [each for each in segments if draft.covers(each)]
    analyses, reader = tag_segments(covered), _reader()
    patient = draft.summary.patient_name, draft.summary.chart_number
    across = {each.pk: check_names(each.source, *patient) for each in segments}
    pairs = [(analysis, each.target) for analysis, each in zip(analyses, covered, strict=True)]
    for segment, flags in zip(covered, check_summary(pairs), strict=True):
        across[segment.pk] += flags
    orders = [each for each in segments if each.on_sheet and not each.withheld]
    medicines = [_prescribed(each) for each in orders]
    found = check_medicines(medicines, draft.summary.allergies, reader.formulary)
    for index, flags in found.items():
        across[orders[index].pk] += flags

    for segment in segments:
        segment.summary_flags = [flag.stored() for flag in across[segment.pk]]
        count_flags(segment)
    if each_sentence:
        for segment, analysis in zip(covered, analyses, strict=True):
            _assess(segment, analysis, reader)
    changed = []
    for segment, (flags, errors) in zip(segments, before, strict=True):
        if not set(map(segment.finding_key, segment.flags)) <= set(map(segment.finding_key, flags)):
            segment.confirmed_by = None  # Nobody has read the new flag.
        if (segment.flags, segment.error_count) != (flags, errors):
            changed.append(segment)
    return changed


def _prescribed(segment: Segment) -> list[Medicine]:
    """Rewording an order by hand must not hide that the patient is allergic to it."""
    stored = segment.medicines
    if not stored and segment.kind == Kind.MEDICINE and segment.machine:
        stored = segment.machine.medicines
    return [Medicine.from_stored(row) for row in stored]
