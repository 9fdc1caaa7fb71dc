"""Fixtures for the workbench: the real pipeline and checks, around an engine with set answers."""

import pytest
from django.test import TestCase

from core.roles import Role
from terminology.starter import starter_tagger
from translation.drafts import findings, selectors, services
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

WHOLE = """Name: 王小明     Chart No: A123
Admission Date: 2024/03/04     Discharge Date: 2024/03/09
Allergy: Penicillin (rash)
Discharge Diagnosis:
1. Acute appendicitis
Chief Complaint:
Fever for 3 days.
Laboratory:
Item     03/04     03/08     Unit
WBC      15200 H   8100      /uL
CRP      9.1 H               mg/dL
Course and Treatment:
There was no chest pain.
Discharge Medication:
Drug                   Dose     Freq    Route   Days
Cephalexin 500mg/cap   1 cap    QID     PO      5
Famotidine 20mg/tab    1 tab    BID     PO      7
Discharge Instructions:
Keep the wound dry.
[V] Soft diet     [ ] Bed rest
"""


class ScriptedEngine(Engine):
    name = "scripted"
    model = "script 1"

    def __init__(self):
        self.answers = {
            "Fever for 3 days.": "發燒3天。",
            "He received appendectomy on 2024/3/5.": "他在2024年3月5日接受闌尾切除術。",
            "There was no chest pain.": "沒有胸痛。",
            "Acute appendicitis": "急性闌尾炎",
            "Keep the wound dry.": "請保持傷口乾燥。",
            "PE was suspected.": "疑似肺栓塞。",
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
    monkeypatch.setattr("translation.drafts.jobs.current_drafter", lambda name=None: drafter)
    monkeypatch.setattr("translation.drafts.findings.current_tagger", starter_tagger)
    monkeypatch.setattr("translation.learning.jobs.start_study", lambda user: None)
    settings.MEDSUM_HOSPITAL = "測試醫院"
    return scripted


def running_jobs():
    return TestCase.captureOnCommitCallbacks(execute=True)


@pytest.fixture
def submit(engine, clinician):
    def submit_text(text=SUMMARY, patient_name="王小明", chart_number="A123", full=True, **more):
        with running_jobs():
            submitted = services.submit_text(
                text=text,
                user=clinician,
                patient_name=patient_name,
                chart_number=chart_number,
                full=full,
                **more,
            )
        return Draft.objects.get(pk=submitted.draft.pk)

    return submit_text


@pytest.fixture
def draft(submit):
    return submit()


@pytest.fixture
def whole(submit):
    """A whole summary, to be released as a family sheet."""
    return submit(WHOLE, patient_name="", chart_number="", full=False)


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
    keys = findings.open_errors(current)
    services.override_errors(segment=current, finding_keys=keys, reason=reason, user=user)


def row_with(draft, words):
    return selectors.segments_of(draft).get(source__contains=words)


def confirm(row, user):
    services.confirm(segment=row, base=row.version, user=user)
