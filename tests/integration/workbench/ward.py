"""Fixtures for the workbench: the real pipeline and checks, around an engine with set answers."""

import pytest
from django.test import TestCase

from core.roles import Role
from terminology.starter import starter_tagger
from translation.drafts import selectors, services
from translation.drafts.models import Draft
from translation.engines.base import Engine, Health
from translation.pieces import Origin, Piece, Translation
from translation.pipeline.drafter import Drafter

SUMMARY = """Chief Complaint:
Fever for 3 days.
Course and Treatment:
He received appendectomy on 2024/3/5. There was no chest pain. PE was suspected.
Discharge Medication:
Aspirin 100 mg QD
"""
FEVER, OPERATION, PAIN, PE, ASPIRIN = range(5)


class ScriptedEngine(Engine):
    name = "scripted"
    model = "script 1"

    def __init__(self):
        self.answers = {
            "Fever for 3 days.": "發燒3天。",
            "He received appendectomy on 2024/3/5.": "他在2024年3月5日接受闌尾切除術。",
            "There was no chest pain.": "沒有胸痛。",
            "PE was suspected.": "疑似肺栓塞。",
            "Aspirin 100 mg QD": "Aspirin 100 mg每日一次",
        }
        self.alternatives = {"Fever for 3 days.": ("發燒5天。", "已發燒3天。")}
        self.flags = ()
        self.before_answering = lambda sentences: None

    def translate(self, requests):
        sentences = [request.tagged.text for request in requests]
        self.before_answering(sentences)
        return [
            Translation(
                (Piece(self.answers.get(sentence, sentence), Origin.ENGINE),),
                self.alternatives.get(sentence, ()),
                self.flags,
            )
            for sentence in sentences
        ]

    def health(self):
        return Health(True, "")


@pytest.fixture
def engine(monkeypatch, settings):
    scripted = ScriptedEngine()
    drafter = Drafter(starter_tagger(), scripted)
    monkeypatch.setattr("translation.drafts.jobs.current_drafter", lambda: drafter)
    monkeypatch.setattr("translation.drafts.findings.current_tagger", starter_tagger)
    monkeypatch.setattr("translation.learning.jobs.start_study", lambda user: None)
    settings.MEDSUM_HOSPITAL = "測試醫院"
    return scripted


def running_jobs():
    return TestCase.captureOnCommitCallbacks(execute=True)


@pytest.fixture
def submit(engine, clinician):
    def submit_text(text=SUMMARY, patient_name="王小明", chart_number="A123", **more):
        with running_jobs():
            submitted = services.submit_text(
                text=text,
                user=clinician,
                patient_name=patient_name,
                chart_number=chart_number,
                **more,
            )
        return Draft.objects.get(pk=submitted.draft.pk)

    return submit_text


@pytest.fixture
def draft(submit):
    return submit()


@pytest.fixture
def colleague(make_user):
    return make_user("colleague", Role.CLINICIAN)


def segment(draft, index):
    return list(selectors.segments_of(draft))[index]


def targets(draft):
    return [each.target for each in selectors.segments_of(draft)]


def edit(draft, index, text, user, **more):
    current = segment(draft, index)
    return services.save_text(segment=current, text=text, base=current.version, user=user, **more)


def release(draft, user):
    draft.refresh_from_db()
    frozen = services.release(draft=draft, version=draft.version, user=user)
    draft.refresh_from_db()
    return frozen


def override_all(draft, index, user, reason="Checked against the chart"):
    current = segment(draft, index)
    for flag in current.flags:
        if flag.severity == "error":
            key = current.finding_key(flag)
            services.override_error(segment=current, finding_key=key, reason=reason, user=user)
