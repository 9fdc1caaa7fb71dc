"""Drafts that cannot be trusted, and a model's drafts that come after the built-in ones."""

from dataclasses import replace

import pytest
from django.urls import reverse

from annotate.workbench.suggestions import suggestions_for
from core import jobs
from core.errors import ConflictError, InputError
from core.models import Job
from language.flags import Flag, Severity
from terminology.starter import starter_tagger
from tests.integration.workbench.ward import (
    FEVER,
    OPERATION,
    PAIN,
    SUMMARY,
    ScriptedEngine,
    confirm,
    edit,
    override_all,
    release,
    segment,
    targets,
)
from translation.drafts import services
from translation.drafts.services.drafting import MODEL_JOB
from translation.pieces import Refused
from translation.pipeline.confidence import DOUBTFUL, HOPELESS
from translation.pipeline.drafter import Drafter


@pytest.fixture
def model(engine, monkeypatch):
    engine.name, slow = "builtin", ScriptedEngine()
    slow.answers |= {
        "Fever for 3 days.": "已發燒3天。",
        "He received appendectomy on 2024/3/5.": "他於2024年3月5日接受闌尾切除術。",
        "There was no chest pain.": "並無胸痛。",
    }
    monkeypatch.setattr("translation.drafts.jobs.chosen_name", lambda: "llm")
    monkeypatch.setattr(
        "translation.drafts.jobs.current_drafter",
        lambda name=None: Drafter(starter_tagger(), engine if name else slow),
    )
    return slow


@pytest.fixture
def first_draft(model, clinician):
    draft = services.submit_text(text=SUMMARY, user=clinician, full=True).draft
    jobs.run(draft.job_id)
    draft.refresh_from_db()
    return draft


def run_the_model():
    while job := Job.objects.filter(kind=MODEL_JOB, status=Job.Status.QUEUED).first():
        jobs.run(job.pk)


def test_a_models_draft_replaces_only_what_nobody_edited_or_confirmed(
    first_draft, model, clinician
):
    draft = first_draft
    assert (draft.status, targets(draft)[FEVER]) == ("ready", "發燒3天。")
    edit(draft, FEVER, "發燒共3天。", clinician)
    model.before_answering = lambda asked: (
        "There was no chest pain." in asked and confirm(segment(draft, PAIN), clinician)
    )
    run_the_model()
    assert targets(draft)[:3] == ["發燒共3天。", "他於2024年3月5日接受闌尾切除術。", "沒有胸痛。"]
    assert "並無胸痛。" in [each.chinese for each in suggestions_for(segment(draft, PAIN))]
    assert not draft.segments.filter(awaits_model=True).exists()


def test_nobody_waits_for_the_model_and_it_changes_no_release(first_draft, model, clinician):
    model.before_answering = lambda _asked: release(first_draft, clinician)
    run_the_model()
    assert (first_draft.status, targets(first_draft)[FEVER]) == ("released", "發燒3天。")


def test_a_models_draft_is_never_released_unseen(first_draft, clinician):
    run_the_model()
    with pytest.raises(ConflictError, match="changed since"):
        services.release(draft=first_draft, version=first_draft.version, user=clinician)


def test_a_model_that_breaks_leaves_the_built_in_drafts(first_draft, model):
    model.before_answering = lambda _asked: 1 / 0
    with pytest.raises(ZeroDivisionError):
        run_the_model()
    assert targets(first_draft)[OPERATION] == "他在2024年3月5日接受闌尾切除術。"
    assert not first_draft.segments.filter(awaits_model=True).exists()


def test_a_refused_answer_stays_as_a_suggestion_with_its_fault(first_draft, model, monkeypatch):
    refused = (Refused("發燒8天。", Flag("number", Severity.ERROR, "8 is not in the English.")),)
    answers = model.translate
    monkeypatch.setattr(
        model, "translate", lambda asked: [replace(it, refused=refused) for it in answers(asked)]
    )
    run_the_model()
    offered = {each.chinese: each.fault for each in suggestions_for(segment(first_draft, FEVER))}
    assert offered["發燒8天。"] == "8 is not in the English."


@pytest.fixture
def judged_as(monkeypatch, engine):
    def judge(flag):
        engine.flags = (flag,)
        monkeypatch.setattr("translation.pipeline.drafter.judged", lambda answer, *_rest: answer)

    return judge


def test_a_hopeless_draft_is_not_offered_and_must_be_written_or_withheld(
    submit, judged_as, clinician, client_for
):
    judged_as(Flag(HOPELESS, Severity.ERROR, "No good."))
    draft = submit("Fever for 3 days.")
    page = client_for(clinician).get(reverse("workbench:editor", args=[draft.pk])).text
    assert ("Fever（發燒）" in page, "發燒3天" in page) == (True, False)
    with pytest.raises(InputError, match="Write it"):
        override_all(draft, FEVER, clinician)
    with pytest.raises(ConflictError, match="1 error is open"):
        release(draft, clinician)
    assert [flag.check for flag in segment(draft, FEVER).flags] == [HOPELESS]
    edit(draft, FEVER, "已發燒3天。", clinician)
    assert release(draft, clinician).number == 1


def test_a_doubtful_stretch_is_underlined_until_it_is_edited(
    submit, judged_as, clinician, client_for
):
    judged_as(Flag(DOUBTFUL, Severity.WARNING, "Unsure.", {}, None, (4, 5)))
    draft = submit("Fever for 3 days.")
    address = reverse("workbench:editor", args=[draft.pk])
    assert '<mark data-doubtful="">。</mark>' in client_for(clinician).get(address).text
    edit(draft, FEVER, "已發燒3天。", clinician)
    assert "data-doubtful" not in client_for(clinician).get(address).text
