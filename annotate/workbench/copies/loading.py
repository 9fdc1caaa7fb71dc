"""The patient's copy of a translation: the frozen release if one is in force, else a draft."""

from django.conf import settings
from django.utils import timezone

from annotate.workbench.copies.layout import Patient, PatientCopy, Review
from translation.drafts import selectors
from translation.drafts.models import Draft


def patient_copy(draft: Draft, *, bilingual: bool = False) -> PatientCopy:
    release = selectors.current_release(draft)
    facts = release or draft.summary
    patient = Patient(
        facts.patient_name,
        facts.chart_number,
        draft.summary.external_id or str(draft.pk),
        facts.admitted_on,
        facts.discharged_on,
    )
    if release is None:
        lines = selectors.sentences_as_they_stand(draft)
        return PatientCopy(settings.MEDSUM_HOSPITAL, patient, list(lines), None, bilingual)
    review = Review(release.reviewer_name, timezone.localtime(release.released_at), release.number)
    hospital = release.hospital or settings.MEDSUM_HOSPITAL
    return PatientCopy(hospital, patient, list(release.sentences.all()), review, bilingual)
