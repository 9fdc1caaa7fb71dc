"""A summary's copies: from the frozen release if there is one, or else marked as a draft."""

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotate.sheets import selectors
from annotate.sheets.carer import Carer
from annotate.sheets.copy import Patient, PatientCopy, Review
from annotate.sheets.family import FamilySheet, has_sheet
from annotate.sheets.full import full_translation
from annotate.sheets.models import IssuedSheet
from annotate.sheets.paper import Paper
from core.errors import ConflictError
from patterns.instructions.selectors import current_library
from terminology.selectors import current_tagger
from translation.drafts.models import Draft, Release
from translation.drafts.selectors import current_release, sentences_as_they_stand


def patient_copy(
    draft: Draft, *, bilingual: bool = False, release: Release | None = None
) -> PatientCopy:
    """Of the release in force, unless an earlier one is given."""
    release = release or current_release(draft)
    facts = release or draft.summary
    patient = Patient(
        facts.patient_name,
        facts.chart_number,
        draft.summary.external_id or str(draft.pk),
        facts.admitted_on,
        facts.discharged_on,
    )
    hospital = selectors.hospital()
    if release is None:
        lines = sentences_as_they_stand(draft)
        plain_words = selectors.plain_words(lines)
        return PatientCopy(hospital, patient, lines, None, bilingual, draft.is_full, plain_words)
    issued = IssuedSheet.objects.filter(release=release).first() or IssuedSheet()
    # The phone number is today's, since an old one helps nobody.
    hospital = hospital._replace(name=issued.hospital or release.hospital or hospital.name)
    lines, review = list(release.sentences.all()), _review(release)
    return PatientCopy(
        hospital, patient, lines, review, bilingual, release.is_full, issued.plain_words
    )


def papers_of(copy: PatientCopy, *, full: bool = False, carer: str = "") -> list[Paper]:
    """The family sheet, with the full translation behind it if asked; or a carer's sheet."""
    if carer:
        if carer not in selectors.approved_languages():
            raise ConflictError(_("The hospital has not approved this language for carers."))
        if not has_sheet(copy):
            raise ConflictError(_("This summary has no medicines or instructions for a carer."))
        voice = Carer(carer, current_library(), current_tagger(), copy.calendar)
        return [FamilySheet(copy, voice).paper()]
    if (full or copy.bilingual) and not copy.is_full:
        raise ConflictError(_("Only the family sheet is reviewed, not the full translation."))
    if copy.bilingual or not has_sheet(copy):
        return [full_translation(copy)]
    return [FamilySheet(copy).paper(), *([full_translation(copy)] if full else [])]


def preview_html(draft: Draft) -> SafeString:
    """The default copy as it would be released, to go inside a page with `sheets/paper.css`."""
    copy = patient_copy(draft)
    context = {"papers": papers_of(copy), "is_preview": True, "has_plain_words": copy.plain_words}
    return render_to_string("sheets/_papers.html", context)


def file_name(draft: Draft, copy: PatientCopy, suffix: str, variant: str = "") -> str:
    """It names no patient: browsers keep the names of downloads."""
    version = f"v{copy.review.number}" if copy.review else "DRAFT"
    parts = [f"summary-{draft.pk}", version, "bilingual" if copy.bilingual else variant]
    return f"{'-'.join(filter(None, parts))}.{suffix}"


def _review(release: Release) -> Review:
    is_withdrawn = release.withdrawn_at is not None
    newer = (
        release.draft.releases.filter(number__gt=release.number).last() if is_withdrawn else None
    )
    released_at = timezone.localtime(release.released_at)
    replaced_by = newer.number if newer else None
    return Review(release.reviewer_name, released_at, release.number, is_withdrawn, replaced_by)
