import pytest
from django.core.exceptions import PermissionDenied

from annotate.sheets.loading import patient_copy
from core.errors import ConflictError, InputError
from core.models import AuditEvent
from language.entries import Entry
from language.lexicon import Lexicon
from language.slots import SlotClass
from language.tagger import Tagger
from tests.integration.workbench.ward import (
    FEVER,
    PAIN,
    edit,
    override_all,
    release,
    segment,
)
from translation.drafts import selectors, services


def test_an_error_blocks_release_until_it_is_mended(draft, clinician):
    edit(draft, PAIN, "有胸痛。", clinician)
    with pytest.raises(ConflictError, match="1 error is open"):
        release(draft, clinician)
    edit(draft, PAIN, "無胸痛。", clinician)
    frozen = release(draft, clinician)
    assert (draft.status, frozen.released_by, frozen.number) == ("released", clinician, 1)
    assert release(draft, clinician) == frozen


def test_an_override_needs_a_reason_and_lapses_when_the_text_changes(draft, clinician):
    edit(draft, PAIN, "有胸痛。", clinician)
    with pytest.raises(InputError, match="reason"):
        override_all(draft, PAIN, clinician, reason="  ")
    override_all(draft, PAIN, clinician)
    assert segment(draft, PAIN).error_count == 0
    edit(draft, PAIN, "有劇烈胸痛。", clinician)
    assert segment(draft, PAIN).error_count == 1
    override_all(draft, PAIN, clinician, reason="The English is wrong")
    released = release(draft, clinician).sentences.get(target="有劇烈胸痛。")
    assert released.override_reasons == ["The English is wrong"]


def test_nobody_releases_a_version_that_they_did_not_see(draft, clinician, colleague, admin):
    seen = draft.version
    edit(draft, FEVER, "已發燒3天。", colleague)
    with pytest.raises(ConflictError, match="changed since"):
        services.release(draft=draft, version=seen, user=clinician)
    with pytest.raises(PermissionDenied):
        release(draft, admin)


def test_release_checks_again_with_todays_terms(submit, engine, clinician, monkeypatch):
    engine.answers["Zorvatan was given."] = "已給藥。"
    draft = submit("Zorvatan was given.")
    assert draft.error_count == 0
    tagger = Tagger(Lexicon([Entry("Zorvatan", SlotClass.DRUG, "")]))
    monkeypatch.setattr("translation.drafts.findings.current_tagger", lambda: tagger)
    with pytest.raises(ConflictError, match="error is open"):
        release(draft, clinician)
    assert segment(draft, 0).error_count == 1


def test_a_sentence_still_being_drafted_blocks_release(draft, clinician):
    services.draft_again(draft=draft, user=clinician)
    with pytest.raises(ConflictError, match="still being drafted"):
        release(draft, clinician)


CHANGES = {
    "edit": lambda draft, user: edit(draft, FEVER, "已發燒3天。", user),
    "mend": lambda draft, user: services.rewrite_english(
        segment=segment(draft, FEVER), text="Fever.", base=1, user=user
    ),
    "withhold": lambda draft, user: services.set_withheld(
        segment=segment(draft, FEVER), withheld=True, reason="x", user=user
    ),
    "patient": lambda draft, user: services.correct_patient(
        draft=draft, patient_name="李四", chart_number="B9", user=user
    ),
    "withdraw": lambda draft, user: services.withdraw_release(draft=draft, reason="x", user=user),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_later_change_withdraws_the_release_and_leaves_it_frozen(draft, colleague, change):
    frozen = release(draft, colleague)
    CHANGES[change](draft, colleague)
    draft.refresh_from_db()
    frozen.refresh_from_db()
    assert (draft.status, frozen.withdrawn_by, frozen.patient_name) == (
        "withdrawn",
        colleague,
        "王小明",
    )
    first = frozen.sentences.first()
    assert (first.source, first.target, first.withheld) == ("Fever for 3 days.", "發燒3天。", False)
    assert patient_copy(draft).draft_mark
    assert list(selectors.released_pairs()) == []
    assert AuditEvent.objects.filter(action="summary.withdraw").count() == 1


def test_what_changes_nothing_for_the_patient_leaves_the_release_standing(draft, colleague):
    release(draft, colleague)
    edit(draft, FEVER, "發燒3天。", colleague)
    services.hand_over(draft=draft, owner=colleague, user=colleague)
    services.save_text(segment=segment(draft, FEVER), text="衝突", base=99, user=colleague)
    draft.refresh_from_db()
    assert (draft.status, draft.owner) == ("released", colleague)


def test_a_withheld_section_is_on_the_record_and_holds_nothing_up(draft, clinician):
    edit(draft, PAIN, "有胸痛。", clinician)
    pain = segment(draft, PAIN)
    services.set_withheld(
        segment=pain, withheld=True, whole_section=True, reason="Asked", user=clinician
    )
    release(draft, clinician)
    assert [section.title for section in patient_copy(draft).sections] == ["出院用藥", "主訴"]
    assert list(pain.withholdings.values_list("user", "reason")) == [(clinician.pk, "Asked")]
    assert [pair.section for pair in selectors.released_pairs()] == [
        "chief_complaint",
        "discharge_medication",
    ]

    services.set_withheld(segment=pain, withheld=False, user=clinician)
    with pytest.raises(ConflictError, match="error is open"):
        release(draft, clinician)


def test_learning_gets_each_pair_with_its_draft_flags_author_and_time(
    submit, engine, clinician, colleague
):
    engine.answers["Fever for 3 days."] = "發燒5天。"
    draft = submit()
    edit(draft, FEVER, "發燒", colleague, editing_ms=1000)
    edit(draft, FEVER, "發燒3天。", colleague, editing_ms=500)
    release(draft, clinician)
    pair, untouched, *_ = selectors.released_pairs()
    assert (pair.zh, pair.draft) == ("發燒3天。", "發燒5天。")
    assert (pair.engine, pair.model, pair.editing_ms) == ("scripted", "script 1", 1500)
    assert (pair.editor_id, pair.reviewer_id, untouched.editor_id) == (
        colleague.pk,
        clinician.pk,
        None,
    )
    assert ([flag.severity for flag in pair.draft_flags], pair.flags) == (["error"], [])


def test_a_released_summary_can_be_deleted_and_its_audit_trail_stays(draft, clinician):
    release(draft, clinician)
    draft.summary.delete()
    assert list(selectors.released_pairs()) == []
    assert AuditEvent.objects.filter(action="summary.release").exists()
