import io
from types import SimpleNamespace

import pytest
from django.contrib import messages
from django.contrib.messages.storage.session import SessionStorage
from django.core.management import CommandError, call_command
from django.db import connection
from django.urls import reverse

from annotate.queues.models import Decision, QueueItem
from core import jobs
from core.files import File
from core.models import AuditEvent, Job, StoredFile
from medsum_site.backup import set_aside
from patterns.mining.models import Chunk, MinedPattern, Run
from patterns.mining.selectors import coverage_after
from patterns.mining.services import mine_and_wait, start_run
from patterns.models import Proposal
from patterns.services import propose_pattern
from summaries import importing
from summaries.models import Summary
from summaries.services import add_summary
from terminology.models import Term, UnknownWord
from terminology.services import propose_term
from tests import queue_support, summary_files
from tests.integration.erasure.searching import places_holding
from tests.sample_site import MARKER, fill_site, finish_jobs
from translation.catalogue.building import train_version
from translation.catalogue.drafter import current_drafter
from translation.catalogue.versions import live_version, make_live, model_folder
from translation.drafts import selectors, services
from translation.drafts.models import Draft
from translation.learning.models import MemoryEntry
from translation.pieces import Pair

NAME, CHINESE_NAME, CHART, OWN_WORD = "Ottoline Vexbridge", "禤翾翀", "88011772", "zorbing"
TRACES = ["ottoline", "vexbridge", CHINESE_NAME, CHART, OWN_WORD]


def erase(*arguments):
    call_command("erase", *arguments, stdout=(out := io.StringIO()), stderr=io.StringIO())
    return out.getvalue()


@pytest.fixture
def people(transactional_db, settings):
    settings.MEDSUM_JOBS_INLINE = False
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jobs, "_post", lambda job: None)
        if connection.vendor == "sqlite":
            # As most builds of SQLite have it: a deleted row's bytes stay.
            connection.cursor().execute("PRAGMA secure_delete = OFF")
        yield fill_site()


def released_summary(clinician):
    text = f"Brief History:\nShe had fever after {OWN_WORD}. {NAME} had cough."
    draft, _ = services.submit_text(
        text=text, user=clinician, patient_name=NAME, chart_number=CHART, idempotency_key=CHART
    )
    finish_jobs()
    chinese = [f"她在{OWN_WORD}後有發燒。", f"{CHINESE_NAME}有咳嗽。"]
    for segment, text in zip(selectors.segments_of(draft), chinese, strict=True):
        services.save_text(segment=segment, text=text, base=segment.version, user=clinician)
    services.refresh_flags(draft=draft, each_sentence=True)
    draft.refresh_from_db()
    services.release(draft=draft, version=draft.version, user=clinician)
    finish_jobs()
    return draft


def learn_as_the_last_release_did(draft):
    """It trained on a patient's sentences as they were, own words and all."""
    entries = MemoryEntry.objects.filter(sentence__release__draft=draft)
    entries.update(learned_after=live_version().archive_id, hold="")
    pairs = [Pair(*pair) for pair in entries.values_list("english", "chinese")]
    version = train_version(pairs=pairs * 3, origin="learn", user=None, details={"entries": 2})
    make_live(version=version, user=None)
    model_folder(version)


def test_no_file_holds_an_erased_patient(people, settings, client_for):
    clinician, admin, home = people["clinician"], people["admin"], settings.MEDSUM_HOME
    others = set(Summary.objects.values_list("pk", flat=True))
    draft = released_summary(clinician)
    letterhead = f"姓名: {CHINESE_NAME}\nChart No: 00{CHART}"
    earlier_stay = f"{letterhead}\n\nBrief History:\nVexbridge went {OWN_WORD} again."
    importing.start_import(file=File(f"{NAME}.txt", earlier_stay.encode()), user=admin)
    mine_and_wait(user=admin, min_count=1, parser="none")
    finish_jobs()
    propose_term(english=OWN_WORD, slot_class="WORD", chinese="滾球", user=clinician)
    propose_pattern(english=f"after {OWN_WORD}", chinese="滾球後", user=clinician)
    queue_support.answer(people["visiting_staff"], f"after {OWN_WORD}", "在滾球後")
    Job.objects.create(
        status="failed", params={"file": StoredFile.store(NAME, earlier_stay.encode()).pk}
    )
    learn_as_the_last_release_did(draft)
    browser = client_for(clinician)
    unread = SessionStorage(SimpleNamespace(session=(session := browser.session)))
    unread.add(messages.INFO, f"Saved for {CHINESE_NAME}.")
    unread.update(None)
    session.save()
    copy = set_aside.save_copy()
    run = start_run(user=admin, min_count=1, parser="none")
    jobs.run(run.chunks.get().job_id)
    assert places_holding(TRACES, home) >= {
        copy.name,
        "core.auditevent",
        "core.storedfile",
        "drafts.submission",
        "learning.memoryentry",
        "mining.chunk",
        "mining.coveragesample",
        "queues.queueitem",
        "summaries.corpusimport",
    }

    with pytest.raises(CommandError, match="--yes"):
        erase("--chart-number", CHART)
    report = erase("--chart-number", CHART, "--yes", "--reason", "request")

    assert places_holding(TRACES, home) == set()
    assert "Saved for" not in browser.get(reverse("workbench:worklist")).text
    assert "_auth_user_id" in browser.session
    assert f"had been released: {draft.pk}." in report
    assert set(Summary.objects.values_list("pk", flat=True)) == others
    assert MARKER.encode() in b"".join(str(row).encode() for row in Summary.objects.values())
    assert Decision.objects.get().chinese == "曾有DIAGNOSIS"
    assert "噁心" in current_drafter().draft(["She had nausea."])[0].target
    assert "summary.release" in copy.with_suffix(".audit.jsonl").read_text()
    assert (Chunk.objects.count(), Run.objects.get(pk=run.pk).status) == (0, "failed")
    erasures = AuditEvent.objects.filter(action="summary.erase")
    assert [event.details["reason"] for event in erasures] == ["request", "request"]


def test_removing_an_import_leaves_nothing_of_it_but_doctors_answers(people, settings):
    admin = people["admin"]
    stays = {
        f"{number}.txt": f"Chart No: 700{number}\n\nBrief History:\nMrs. Vexbridge went {OWN_WORD} "
        f"with a xylorimba. She went home to rest well for {number} days."
        for number in range(1, 7)
    }
    file = File(f"{NAME}.zip", summary_files.archive(stays))
    corpus_import = importing.start_import(file=file, user=admin)
    finish_jobs()
    mine_and_wait(user=admin, min_count=2, parser="none")
    finish_jobs()
    assert UnknownWord.objects.filter(key=OWN_WORD).exists()
    answered = QueueItem.objects.create(key="a xylorimba", order=2, is_class=False, position=1)
    queue_support.answer(people["visiting_staff"], answered.key, outcome="ignored")

    importing.start_removal(corpus_import=corpus_import, user=admin)
    finish_jobs()

    assert places_holding([*TRACES, "rest well"], settings.MEDSUM_HOME) == set()
    assert Decision.objects.filter(item=answered).exists()
    assert MinedPattern.objects.filter(key="had DIAGNOSIS").exists()
    assert coverage_after([["had DIAGNOSIS"]])[0] > 0


def test_a_clinician_discards_only_what_was_never_released(people, client_for):
    clinician, released = people["clinician"], Draft.objects.get()
    browser = client_for(clinician)
    pasted, _ = services.submit_text(text=f"He went {OWN_WORD}.", user=clinician)
    propose_term(english=OWN_WORD, slot_class="WORD", chinese="滾球", user=clinician)
    services.withdraw_release(draft=released, reason="Mending.", user=clinician)

    def discard(draft, **form):
        return browser.post(reverse("erasure:discard", args=[draft.pk]), form).status_code

    assert (discard(released, reason="other"), discard(pasted)) == (409, 200)
    assert discard(pasted, reason="wrong_patient") == 302
    assert list(Draft.objects.all()) == [released]
    assert Job.objects.get(pk=pasted.job_id).status == "cancelled"
    assert not Term.objects.filter(english=OWN_WORD).exists()
    log = client_for(people["admin"]).get(reverse("audit_log"), {"summary": pasted.pk})
    newest, *_, oldest = log.context["rows"]
    assert (newest.action, oldest.action) == ("Discarded a summary", "Stored a summary")
    assert oldest.summary.is_erased


def test_a_namesake_stays_and_is_pointed_out(db):
    add_summary(text="Fever.", patient_name=NAME, chart_number="A-100", user=None)
    namesake = add_summary(text="Fever.", patient_name=NAME, chart_number="A-200", user=None)
    propose_pattern(english="had DIAGNOSIS", chinese="有DIAGNOSIS")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jobs, "finish_here", lambda job: job)
        assert f"were left: C{namesake.pk}." in erase("--chart-number", "ａ100", "--yes")
    assert (list(Summary.objects.all()), Proposal.objects.count()) == ([namesake], 1)
    for arguments in [["--chart-number", "A-100"], ["--chart-number", ""], ["--summary", "x"]]:
        with pytest.raises(CommandError, match="No summary"):
            erase(*arguments, "--yes")
