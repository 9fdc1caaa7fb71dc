"""A whole summary: what is reviewed, what is released, and medicines as fields."""

from dataclasses import replace

import pytest
from django.urls import reverse
from django.utils import timezone

from annotate.workbench.medicine_forms import order_forms
from core.errors import ConflictError, InputError
from tests.integration.workbench.ward import (
    WHOLE,
    confirm,
    release,
    row_with,
    running_jobs,
)
from translation.drafts import findings, selectors, services
from translation.learning.models import Wording
from translation.orders import Medicine


@pytest.fixture
def client(client_for, clinician):
    return client_for(clinician)


def post(client, name, subject, **fields):
    return client.post(reverse(f"workbench:{name}", args=[subject.pk]), {"since": 0, **fields})


def write(row, text, user):
    services.save_text(segment=row, text=text, base=row.version, user=user)


def errors(draft, words):
    return [flag.message for flag in findings.open_errors(row_with(draft, words)).values()]


def as_sent(row, **changes):
    """The medicine's form as a browser would send it, with these fields changed."""
    fields = {"base": row.version}
    for order in order_forms(selectors.latest_medicines(row), row.pk, None):
        for form in [order.medicine, *order.doses, order.further]:
            for field in form:
                is_first = form in (order.medicine, order.doses[0])
                value = changes.get(field.name, field.value()) if is_first else field.value()
                if value not in (None, False):
                    fields[field.html_name] = value
    return fields


def test_the_editor_opens_on_what_the_family_acts_on(client, whole):
    page = client.get(reverse("workbench:editor", args=[whole.pk])).context
    parts = [group.part for group, _lines in page["printed"]]
    assert parts == ["allergies", "medicines", "instructions", "diagnoses"]
    lines = [line for _group, lines in [*page["printed"], *page["rest"]] for line in lines]
    assert len(lines) == whole.sentence_count
    assert [line.segment.source.split()[0] for line in lines if line.is_stop] == [
        "Allergy:",
        "Cephalexin",
        "Famotidine",
        "Keep",
        "Soft",
        "Acute",
    ]


def test_a_sheet_is_released_past_an_error_that_no_copy_can_then_show(client, whole, clinician):
    write(row_with(whole, "chest pain"), "有胸痛。", clinician)
    assert "released only with the full" in post(client, "release_dialog", whole).json()["html"]
    assert not release(whole, clinician).is_full
    for name, query in [("copy", ""), ("copy", "?full"), ("copy", "?bilingual"), ("text", "?full")]:
        shown = client.get(reverse(f"workbench:{name}", args=[whole.pk]) + query, follow=False)
        assert "胸痛" not in shown.text
        assert "發燒3天" not in shown.text
    assert {pair.section for pair in selectors.released_pairs()}.isdisjoint(
        {"course", "chief_complaint", "laboratory"}
    )

    services.set_full(draft=whole, is_full=True, user=clinician)
    with pytest.raises(ConflictError, match="1 error is open"):
        release(whole, clinician)
    write(row_with(whole, "chest pain"), "無胸痛。", clinician)
    assert release(whole, clinician).sentences.get(target="無胸痛。").withheld is False


def test_a_summary_without_orders_is_reviewed_in_full(submit, clinician):
    draft = submit("Chief Complaint:\nFever for 3 days.", full=False)
    assert draft.is_full
    with pytest.raises(InputError, match="no family sheet"):
        services.set_full(draft=draft, is_full=False, user=clinician)


def test_a_sentence_put_on_the_sheet_is_reviewed_and_released_with_it(whole, clinician):
    write(row_with(whole, "chest pain"), "有胸痛。", clinician)
    services.set_on_sheet(segment=row_with(whole, "chest pain"), on_sheet=True, user=clinician)
    with pytest.raises(ConflictError, match="1 error is open"):
        release(whole, clinician)
    with pytest.raises(InputError):
        services.set_on_sheet(segment=row_with(whole, "Famotidine"), on_sheet=False, user=clinician)


def test_only_a_change_to_what_is_released_makes_the_reviewer_look_again(whole, clinician):
    seen = whole.version
    write(row_with(whole, "Fever"), "已發燒3天。", clinician)
    confirm(row_with(whole, "Famotidine"), clinician)
    assert services.release(draft=whole, version=seen, user=clinician).number == 1
    write(row_with(whole, "wound"), "傷口請保持乾燥。", clinician)
    with pytest.raises(ConflictError, match="changed since"):
        services.release(draft=whole, version=seen, user=clinician)


def test_only_the_version_that_was_shown_is_marked_as_read(whole, clinician):
    row = row_with(whole, "Famotidine")
    services.confirm(segment=row, base=row.version + 1, user=clinician)
    assert row_with(whole, "Famotidine").needs_a_look
    confirm(row, clinician)
    assert not row_with(whole, "Famotidine").needs_a_look


def test_a_field_is_corrected_and_the_chinese_written_from_it(client, whole):
    row = row_with(whole, "Famotidine")
    post(client, "medicines", row, **as_sent(row))
    assert row_with(whole, "Famotidine").version == row.version

    post(client, "medicines", row, **as_sent(row, meal="after", amount="2"))
    row = row_with(whole, "Famotidine")
    assert "每次2顆" in row.target
    assert "飯後" in row.target
    assert Medicine.from_stored(row.medicines[0]).public()["amount"] == "2"
    assert row.error_count  # The English still says one tablet.


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"amount": "1,5"}, "Write a number"),
        ({"amount": ""}, "Give the amount"),
        ({"at": ["morning"]}, "do not agree"),
        ({"name": ""}, "required"),
        ({"days": "0"}, "greater than"),
    ],
)
def test_fields_that_make_no_order_are_refused(client, whole, changes, message):
    row = row_with(whole, "Famotidine")
    assert message in post(client, "medicines", row, **as_sent(row, **changes)).text
    assert row_with(whole, "Famotidine").version == row.version


def test_a_medicine_reworded_by_hand_has_no_fields_to_go_stale(whole, clinician):
    drafted = row_with(whole, "Famotidine")
    write(drafted, f"{drafted.target}請配溫水。", clinician)
    assert row_with(whole, "Famotidine").medicines == []
    write(row_with(whole, "Famotidine"), drafted.target, clinician)
    assert row_with(whole, "Famotidine").medicines == drafted.medicines != []


def test_a_corrected_allergy_is_printed_and_flags_its_drug_however_it_is_worded(whole, clinician):
    row = row_with(whole, "Famotidine")
    write(row, f"{row.target}請配溫水。", clinician)
    with running_jobs():
        services.correct_patient(draft=whole, allergies=["Famotidine (rash)"], user=clinician)
    assert any("allerg" in message for message in errors(whole, "Famotidine 20"))
    stated = row_with(whole, "Allergies")
    assert (stated.on_sheet, "Famotidine" in stated.target) == (True, True)
    assert not selectors.segments_of(whole).filter(target__contains="Penicillin").exists()


def test_mending_the_allergy_row_changes_what_is_checked(whole, clinician):
    row = row_with(whole, "Allergy")
    with running_jobs():
        services.rewrite_english(
            segment=row, text="Allergy: Famotidine", base=row.version, user=clinician
        )
    assert any("allerg" in message for message in errors(whole, "Famotidine 20"))


def test_an_allergy_told_only_in_the_history_or_added_later_is_on_the_sheet(submit, clinician):
    told = submit("Brief History:\nShe is allergic to aspirin.\nInstructions:\nKeep the wound dry.")
    added = submit("Instructions:\nKeep the wound dry.")
    with running_jobs():
        services.correct_patient(draft=added, allergies=["aspirin"], user=clinician)
    for draft in (told, added):
        rows = list(selectors.segments_of(draft))
        assert [row.source for row in rows if row.states_allergies] == ["Allergies: aspirin"]
        assert len({row.position for row in rows}) == len(rows)


@pytest.mark.parametrize(
    ("listed", "told"),
    [("Penicillin G (rash)", "penicillin V"), ("no allergy to aspirin", "aspirin")],
)
def test_an_allergy_is_not_told_by_a_like_name_or_a_denial(submit, listed, told):
    draft = submit(f"Allergy: {listed}\nCourse:\nShe is allergic to {told}.\nDiet:\nAvoid salt.")
    stated = [row.source for row in selectors.segments_of(draft) if row.states_allergies]
    assert stated == [f"Allergies: {told}", f"Allergy: {listed}"]


def test_the_same_drug_twice_is_flagged(submit):
    draft = submit(WHOLE.replace("Cephalexin 500mg/cap", "Famotidine 40mg/cap "))
    assert row_with(draft, "Famotidine 20").summary_flags


def test_another_patients_name_is_shown_though_its_row_is_folded_away(client, submit):
    text = WHOLE.replace("There was no chest pain.", "Mr. Huang had no chest pain.")
    draft = submit(text, full=False)
    banner = post(client, "sync", draft).json()["update"]["parts"]["editor-banner"]
    assert "Huang" in banner


def test_a_corrected_name_is_corrected_in_its_row_too(whole, clinician):
    with running_jobs():
        services.correct_patient(draft=whole, patient_name="王曉明", user=clinician)
    assert "王曉明" in row_with(whole, "Name").target
    assert not selectors.segments_of(whole).filter(target__contains="王小明").exists()


def test_the_family_is_asked_about_once_and_its_medicines_stay(client, submit, engine):
    engine.answers["Major depressive disorder"] = "重度憂鬱症"
    text = WHOLE.replace("Acute appendicitis", "Major depressive disorder")
    text = text.replace("Famotidine 20mg", "Clozapine 25mg ").replace("chest pain", "leukemia")
    draft = submit(text, full=False)
    diagnosis, medicine = row_with(draft, "depressive"), row_with(draft, "Clozapine")
    question = post(client, "release_dialog", draft).json()["html"]
    assert f'name="withhold" value="{diagnosis.pk}" checked' in question
    assert f'name="withhold" value="{medicine.pk}">' in question

    asked = [diagnosis.pk, medicine.pk]
    sheet = post(client, "sensitive", draft, asked=asked, withhold=[diagnosis.pk]).json()["html"]
    assert ("Clozapine" in sheet, "憂鬱" in sheet) == (True, False)
    assert "Release this family sheet?" in post(client, "release_dialog", draft).json()["html"]


@pytest.mark.parametrize("name", ["withhold", "english", "medicines", "patient", "set_full"])
def test_no_page_withdraws_a_release_without_asking(client, whole, colleague, name):
    release(whole, colleague)
    row = row_with(whole, "Famotidine")
    fields = as_sent(row, meal="after") | {"reason": "x", "text": "Famotidine 20 mg QD"}
    fields |= {"patient_name": "李四", "full": "1"}
    subject = whole if name in ("patient", "set_full") else row
    asked = post(client, name, subject, **fields).json()
    assert (asked["update"]["status"], 'name="withdraws"' in asked["html"]) == ("released", True)
    done = post(client, name, subject, withdraws=1, **fields).json()
    assert done["update"]["status"] == "withdrawn"


def test_a_replaced_release_is_marked_and_can_be_opened(client, whole, clinician):
    release(whole, clinician)
    row = row_with(whole, "Famotidine")
    (medicine,) = selectors.latest_medicines(row)
    changed = [replace(medicine, purpose="保護胃")]
    services.save_medicines(segment=row, medicines=changed, base=row.version, user=clinician)
    release(whole, clinician)
    record = post(client, "record_dialog", whole).json()["html"]
    first = reverse("workbench:copy", args=[whole.pk]) + "?release=1"
    assert ("Replaced by version 2" in record, first in record) == (True, True)
    copy = client.get(first).text
    assert ("取代" in copy, "保護胃" in copy) == (True, False)


def test_a_stale_details_form_changes_only_what_was_typed_in_it(client, whole, clinician):
    services.correct_patient(draft=whole, allergies=["Aspirin"], user=clinician)
    shown = {"patient_name": "王小明", "allergies": "Penicillin (rash)"}
    fields = {f"initial-{name}": value for name, value in shown.items()} | shown
    post(client, "patient", whole, **fields | {"patient_name": "王曉明"})
    whole.summary.refresh_from_db()
    assert (whole.summary.patient_name, whole.summary.allergies) == ("王曉明", ["Aspirin"])


def test_a_carried_correction_shows_where_it_came_from(client, whole):
    wording, _other = (
        Wording.objects.create(key=zh, after=zh, count=3, patients=2, corrected_at=timezone.now())
        for zh in ("發燒", "咳嗽")
    )
    machine = row_with(whole, "Fever").machine
    machine.pieces[0] |= {"text": "發燒", "origin": "correction", "entry_id": wording.pk}
    machine.save()
    page = client.get(reverse("workbench:editor", args=[whole.pk])).text
    assert "“發燒” is how it was corrected for 2 patients." in page
    link = f"{reverse('learning:wordings')}?only={wording.pk}"
    assert link in page
    assert list(client.get(link).context["page"]) == [wording]

    Wording.objects.update(withdrawn_at=timezone.now(), withdrawn_by=whole.owner)
    page = client.get(reverse("workbench:editor", args=[whole.pk])).text
    assert ("has since withdrawn it" in page, "is how it was corrected" in page) == (True, False)
