"""What one patient's release may and may not do to the next patient's draft."""

import re
from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from terminology.models import Term
from terminology.services import reject_term, save_term
from tests.integration.learning.clinic import draft_of, edit, release, release_draft, running_jobs
from translation.catalogue.models import ModelVersion
from translation.catalogue.versions import add_version, live_version, make_live
from translation.drafts import selectors as draft_selectors
from translation.drafts import services as drafts
from translation.learning import selectors
from translation.learning.models import Correction, MemoryEntry, OwnWord, Wording
from translation.learning.offers import offers_for
from translation.learning.services import forgetting, improving, remembering, sharing
from translation.pieces import Origin

pytestmark = pytest.mark.usefixtures("drafting_model")

DENIED = "The patient denied chest pain."
OXYGEN = "Oxygen was given by mask."


def correct(user, english, old, new, patient):
    drafted = draft_of(english).target
    assert old in drafted
    return release(user, {english: drafted.replace(old, new)}, patient)


def test_a_name_reaches_nobody_however_often_its_patient_comes(clinician):
    release(clinician, {DENIED: "志明否認胸痛。"}, "Wang Hsiao-Ming")
    release(clinician, {"The patient denied fever.": "志明否認發燒。"}, "wang, hsiao ming")
    other = draft_of("The patient denied dyspnea.")
    assert "志" not in draft_of(DENIED).target + other.target
    assert not selectors.current_memory().similar(other.tagged)
    assert improving.learned_pairs() == ([], [], [])
    assert not Wording.objects.exists()


def test_a_new_wording_stays_private_until_its_author_shares_it(clinician):
    draft = edit(clinician, {DENIED: "病人自述沒有胸痛。", "He had fever.": "王小明有發燒。"})
    wording, name = sharing.private_corrections(draft)
    assert (wording.wordings, wording.may_share, name.may_share) == (("述",), True, False)
    frozen = release_draft(clinician, draft)
    assert "自述" not in draft_of(DENIED).target
    with running_jobs():
        ids = [wording.segment_id, name.segment_id]
        sharing.share_corrections(release=frozen, segment_ids=ids, user=clinician)
    assert draft_of(DENIED).target == "病人自述沒有胸痛。"
    assert "王" not in draft_of("He had fever.").target


def test_a_wording_of_two_patients_carries_over_until_a_newer_one_or_its_withdrawal(
    clinician, client_for
):
    third = "She denied headache and vomiting at night."
    correct(clinician, DENIED, "否認", "自述沒有", "王小明")
    assert "自述" not in draft_of(third).target
    correct(clinician, "He denied fever or cough.", "否認", "自述沒有", "李大華")
    [piece] = [p for p in draft_of(third).translation.pieces if p.origin is Origin.CORRECTION]
    assert (piece.text, Wording.objects.get(pk=piece.entry_id).patients) == ("自述沒有", 2)
    assert not MemoryEntry.objects.exclude(hold="").exists()

    correct(clinician, "He denied nausea.", "自述沒有", "主訴並無", "張美玲")
    correct(clinician, "She denied dizziness and fever.", "自述沒有", "主訴並無", "林志豪")
    assert all("主訴並無" in draft_of(each).target for each in (third, DENIED))

    client, wording = client_for(clinician), Wording.objects.get(after="主訴並無")
    assert "主訴並無" in client.get(reverse("learning:wordings")).content.decode()
    client.post(reverse("learning:withdraw_wording", args=[wording.pk]))
    assert "主訴" not in draft_of(third).target + draft_of("He denied nausea.").target
    client.post(reverse("learning:restore_wording", args=[wording.pk]))
    assert "主訴並無" in draft_of(third).target


def test_a_sense_that_both_patients_company_explains_stays_in_that_company(clinician, client_for):
    correct(clinician, "He forgot to wear a mask.", "面罩", "口罩", "王小明")
    correct(clinician, "She was wearing a mask at home.", "面罩", "口罩", "李大華")
    assert "口罩" in draft_of("The family must wear a mask in the ward.").target
    elsewhere = draft_of(OXYGEN)
    assert "面罩" in elsewhere.target
    assert elsewhere.translation.alternatives[0] == elsewhere.target.replace("面罩", "口罩")
    assert "Only beside: wear" in client_for(clinician).get(reverse("learning:wordings")).text

    Wording.objects.update(beside=[])
    import_module("translation.learning.migrations.0004_wording_beside").study_again(apps, None)
    remembering.follow_releases()
    assert draft_of(OXYGEN).target == elsewhere.target


def test_a_recalled_sentence_takes_the_wording_of_a_term_that_fills_it(clinician):
    correct(clinician, "He had fever.", "發燒", "發熱", "王小明")
    correct(clinician, "No fever was noted.", "發燒", "發熱", "李大華")
    release(
        clinician, {"She came back with fever and cough.": "她因發熱及咳嗽再次返院。"}, "張美玲"
    )
    MemoryEntry.objects.update(hold="")
    recalled = draft_of("She came back with nausea and fever.")
    assert (recalled.engine, recalled.target) == ("memory", "她因噁心及發熱再次返院。")


def test_a_verbs_wording_reaches_its_other_forms(clinician):
    correct(clinician, DENIED, "否認", "自述沒有", "王小明")
    correct(clinician, "He denied fever or cough.", "否認", "自述沒有", "李大華")
    assert "自述沒有" in draft_of("She denies headache and vomiting at night.").target


def test_a_word_that_changed_only_with_its_partner_needs_that_partner(clinician):
    for patient, part in (("王小明", "wound"), ("李大華", "skin")):
        english = f"The {part} was clean and dry."
        chinese = re.sub("(乾淨|清潔).*乾燥", "清潔乾爽", draft_of(english).target)
        release(clinician, {english: chinese}, patient)
    assert "清潔乾爽" in draft_of("After two days the dressing is clean and dry.").target
    assert "乾爽" not in draft_of("Her mouth was dry.").target


def test_adding_to_a_wording_does_not_make_it_lapse(clinician):
    correct(clinician, DENIED, "否認", "自述沒有", "王小明")
    correct(clinician, "He denied fever or cough.", "否認", "自述沒有", "李大華")
    correct(clinician, "He denied nausea.", "自述沒有", "自述沒有任何", "張美玲")
    correct(clinician, "She denied dizziness.", "自述沒有", "清楚自述沒有", "林志豪")
    assert "自述沒有" in draft_of("She denied headache and vomiting at night.").target


def test_a_correction_is_offered_to_the_summarys_other_sentences(clinician):
    same, unlike = "She denied headache and vomiting.", "He had fever."
    corrected = draft_of(DENIED).target.replace("否認", "自述沒有")
    draft = edit(clinician, {DENIED: corrected, same: None, unlike: None})
    [offer] = offers_for(draft_selectors.segments_of(draft).first())
    assert (offer.segment.source, offer.english, offer.after) == (same, "denied", "自述沒有")
    assert offer.chinese == re.sub("否認有?", "自述沒有", offer.segment.target)


def test_the_offer_reaches_a_sentence_that_the_engine_worded_otherwise(clinician):
    corrected = draft_of(DENIED).target.replace("否認", "自述沒有")
    draft = edit(clinician, {DENIED: corrected, "She denied headache.": None})
    first, other = draft_selectors.segments_of(draft)
    machine = other.machine
    machine.pieces = [p | {"text": p["text"].replace("否認", "不承認")} for p in machine.pieces]
    machine.target = machine.target.replace("否認", "不承認")
    machine.save()
    draft_selectors.segments_of(draft).filter(pk=other.pk).update(target=machine.target)
    [offer] = offers_for(first)
    assert (offer.before[:3], offer.chinese) == ("不承認", "她自述沒有頭痛。")


def test_a_sentence_is_not_recalled_with_a_term_that_has_changed(clinician, admin):
    english = "He had pneumonia."
    term = save_term(english="pneumonia", slot_class="DIAGNOSIS", chinese="肺部發炎", user=admin)
    release(clinician, {english: "病人有肺部發炎。"})
    reject_term(term=Term.objects.get(pk=term.pk), user=admin)
    assert draft_of(english).target == "病人有肺炎。"


@pytest.mark.parametrize("how", ["withdrawn", "erased"])
def test_a_sentence_that_goes_takes_its_wording_and_its_models_along(
    clinician, drafting_model, small_model, how, monkeypatch
):
    monkeypatch.setattr(improving, "retrain", lambda **_: None)
    first = correct(clinician, DENIED, "否認", "自述沒有", "王小明")
    correct(clinician, "He denied fever.", "否認", "自述沒有", "李大華")
    MemoryEntry.objects.update(learned_after=drafting_model.archive_id)
    details = {"entries": 2, "newest_entry": 2}
    make_live(
        version=add_version(folder=small_model, origin="learn", details=details, user=None),
        user=None,
    )
    with running_jobs():
        if how == "erased":
            forgetting.forget_sentences(summary_ids=[first.summary_id])
            first.summary.delete()
        else:
            drafts.withdraw_release(draft=first, reason="Wrong patient", user=clinician)
    assert list(ModelVersion.objects.all()) == [live_version()] == [drafting_model]
    assert [entry.hold for entry in MemoryEntry.objects.all()] == ["private"]
    assert set(Correction.objects.values_list("entry__english", flat=True)) == {"He denied fever."}
    assert "自述" not in draft_of("She denied cough.").target


def test_screening_again_finds_a_name_that_the_memory_had_passed_on(
    clinician, drafting_model, small_model, monkeypatch
):
    monkeypatch.setattr(improving, "retrain", lambda **_: None)
    release(clinician, {DENIED: "志明否認胸痛。"}, "Wang Hsiao-Ming")
    OwnWord.objects.all().delete()
    MemoryEntry.objects.update(hold="")
    release(clinician, {DENIED: None, "He had fever.": None}, "李大華")
    assert draft_of(DENIED).target == "志明否認胸痛。"

    OwnWord.objects.all().delete()
    details = {"entries": 3, "newest_entry": MemoryEntry.objects.latest("pk").pk}
    make_live(
        version=add_version(folder=small_model, origin="learn", details=details, user=None),
        user=None,
    )
    import_module("translation.learning.migrations.0003_screen_again").screen_again(apps, None)
    remembering.follow_releases()
    assert list(ModelVersion.objects.all()) == [live_version()] == [drafting_model]
    holds = MemoryEntry.objects.order_by("pk").values_list("hold", flat=True)
    assert list(holds) == ["private", "private", ""]
