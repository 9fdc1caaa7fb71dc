from datetime import timedelta

import pytest
from django.utils import timezone

from core import jobs
from core.errors import ConflictError, InputError
from core.files import File
from core.models import Job
from language.flags import Flag, Severity
from summaries.models import Summary
from tests.integration.workbench.ward import (
    FEVER,
    OPERATION,
    PAIN,
    SUMMARY,
    edit,
    release,
    running_jobs,
    segment,
    targets,
)
from translation.drafts import selectors, services
from translation.drafts.demo import open_demo_summaries
from translation.drafts.models import Draft, Revision, Submission
from translation.engines.base import EngineError


def test_a_summary_is_drafted_and_each_draft_names_its_engine(draft, clinician):
    assert (draft.status, draft.owner, draft.sentence_count) == ("ready", clinician, 5)
    assert (draft.error_count, draft.warning_count) == (0, 1)
    first = segment(draft, FEVER)
    assert (first.target, first.machine.engine, first.machine.model) == (
        "發燒3天。",
        "scripted",
        "script 1",
    )
    assert draft.job.params == {"draft": draft.pk}


def test_sentences_equal_once_masked_keep_their_own_values(drafting_model, clinician):
    text = "Aspirin 100 mg was given on 2024/3/5. Warfarin 2 mg was given on 2023/7/9."
    with running_jobs():
        draft = services.submit_text(text=text, user=clinician).draft
    values = ["Aspirin", "100 mg", "2024年3月5日", "Warfarin", "2 mg", "2023年7月9日"]
    assert [[it for it in values if it in text] for text in targets(draft)] == [
        values[:3],
        values[3:],
    ]


def test_the_demo_opens_summaries_in_each_state_and_is_safe_to_repeat(engine, clinician):
    open_demo_summaries(clinician=clinician)
    revisions = Revision.objects.count()
    open_demo_summaries(clinician=clinician)
    assert set(Draft.objects.values_list("status", flat=True)) == {"ready", "editing", "released"}
    assert Revision.objects.count() == revisions


def test_the_same_text_is_one_summary_for_one_patient_and_two_for_two(submit):
    assert submit() == submit() != submit(patient_name="李四", chart_number="B9")
    assert Job.objects.count() == 2


def test_an_idempotency_key_holds_after_the_patient_is_corrected(submit, clinician):
    first = submit(idempotency_key="k", assign=False)
    assert first.owner is None
    services.correct_patient(draft=first, patient_name="王曉明", chart_number="A1", user=clinician)
    assert submit(idempotency_key="k") == first
    with pytest.raises(ConflictError, match="another summary"):
        submit("Cough for a week.", idempotency_key="k")
    assert Summary.objects.count() == 1


def test_refused_input_stores_nothing_and_does_not_use_up_its_key(engine, clinician):
    with pytest.raises(InputError):
        services.submit_file(
            file=File("a.txt", b"\x00\x01\x02"), user=clinician, idempotency_key="k"
        )
    assert not (Summary.objects.exists() or Submission.objects.exists() or Job.objects.exists())


def test_a_killed_job_goes_on_where_it_died_and_drafts_each_sentence_once(engine, clinician):
    asked = []

    def die_once(sentences):
        asked.extend(sentences)
        if len(asked) == 4:
            raise jobs.JobStopped

    engine.before_answering = die_once
    draft = services.submit_text(text=SUMMARY, user=clinician).draft
    jobs.run(draft.job_id)
    assert targets(draft) == ["發燒3天。", "", "", "", ""]
    Job.objects.update(seen_at=timezone.now() - timedelta(hours=1))
    jobs.requeue_stalled()
    draft.refresh_from_db()
    assert (draft.status, draft.job.status) == ("ready", "done")
    assert asked.count("Fever for 3 days.") == 1
    assert Revision.objects.count() == 5


def test_a_failed_draft_can_be_tried_again_or_written_by_hand(engine, submit, clinician):
    def fail(sentences):
        raise EngineError("The engine is down.")

    engine.before_answering = fail
    retried, by_hand = submit(), submit(chart_number="B9")
    assert retried.has_failed
    engine.before_answering = lambda sentences: None
    with running_jobs():
        services.draft_again(draft=retried, user=clinician)
    assert targets(retried)[FEVER] == "發燒3天。"

    services.skip_drafting(draft=by_hand, user=clinician)
    with pytest.raises(ConflictError, match="5 errors are open"):
        release(by_hand, clinician)


def test_drafting_again_never_overwrites_an_edit_even_one_made_meanwhile(draft, engine, clinician):
    edit(draft, FEVER, "已發燒3天。", clinician)
    engine.answers |= {
        "Fever for 3 days.": "發熱3天。",
        "There was no chest pain.": "無胸痛。",
        "He received appendectomy on 2024/3/5.": "他於2024年3月5日接受闌尾切除術。",
    }
    engine.before_answering = lambda sentences: (
        "There was no chest pain." in sentences and edit(draft, PAIN, "並無胸痛。", clinician)
    )
    with running_jobs():
        services.draft_again(draft=draft, user=clinician)
    now = targets(draft)
    assert (now[FEVER], now[PAIN]) == ("已發燒3天。", "並無胸痛。")
    assert now[OPERATION] == "他於2024年3月5日接受闌尾切除術。"
    assert [flag.check for flag in segment(draft, OPERATION).flags] == ["drafted_again"]
    assert selectors.machine_drafts(segment(draft, FEVER))[0].target == "發熱3天。"
    assert segment(draft, FEVER).machine.target == "發燒3天。"


def test_a_released_translation_is_not_drafted_again(draft, clinician):
    release(draft, clinician)
    with pytest.raises(ConflictError, match="released"):
        services.draft_again(draft=draft, user=clinician)


def test_an_unusual_heading_is_drafted_and_becomes_its_sections_title(submit, engine):
    engine.answers["Rehabilitation Goals"] = "復健目標"
    draft = submit(
        "Chief Complaint:\nFever for 3 days.\n\nRehabilitation Goals:\nThere was no chest pain."
    )
    lines = selectors.sentences_as_they_stand(draft)
    assert [(it.chinese_title, it.target) for it in lines] == [
        ("主訴", "發燒3天。"),
        ("復健目標", "沒有胸痛。"),
    ]


def test_an_engines_own_error_blocks_release_until_its_draft_is_corrected(
    submit, engine, clinician
):
    engine.flags = (Flag("slot_lost", Severity.ERROR, "A value was lost."),)
    draft = submit("Fever for 3 days.")
    with pytest.raises(ConflictError, match="1 error is open"):
        release(draft, clinician)
    edit(draft, FEVER, "已發燒3天。", clinician)
    assert release(draft, clinician).number == 1
