"""A very small hospital with something in most tables, made through the real services."""

from annotate.sheets.services import load_starter_explanations
from core import jobs
from core.files import File
from core.models import Job, User
from core.roles import Role
from patterns.instructions.services import load_starter_instructions
from patterns.mining.services import mine_and_wait
from patterns.services import propose_pattern
from summaries import importing
from terminology.services import save_term
from tests import queue_support, summary_files
from translation.catalogue.building import train_version
from translation.catalogue.versions import make_live
from translation.drafts import selectors, services
from translation.pieces import Pair

# It stands for what must stay private: it is the patient's name, and a word of her summary.
MARKER = "Quillfeather"
SUMMARY = f"Chief Complaint:\nHe had fever.\n\nBrief History:\n{MARKER} had cough."
CORRECTION = f"{MARKER}有咳嗽。"
SYMPTOMS = {"fever": "發燒", "cough": "咳嗽", "nausea": "噁心"}


def fill_site():
    """Returns a person for each role. None of them has a password."""
    people = {role: User.objects.create_user(role, roles=[role]) for role in Role.values}
    admin, clinician = people[Role.ADMIN], people[Role.CLINICIAN]
    for english, chinese in SYMPTOMS.items():
        save_term(english=english, slot_class="DIAGNOSIS", chinese=chinese, user=admin)
    load_starter_instructions()
    load_starter_explanations()
    pairs = [
        Pair(f"{subject} had {english}.", f"{pronoun}有{chinese}。")
        for subject, pronoun in [("He", "他"), ("She", "她")]
        for english, chinese in SYMPTOMS.items()
    ]
    make_live(version=train_version(pairs=pairs, origin="train", user=admin), user=admin)

    draft, _ = services.submit_text(
        text=SUMMARY, user=clinician, patient_name=MARKER, chart_number="1234567"
    )
    corpus = {
        f"{english}.txt": f"She had {english}. She was sent to our ward for {english}."
        for english in SYMPTOMS
    }
    archive = summary_files.archive({**corpus, "cda.xml": summary_files.cda()})
    importing.start_import(file=File("ward.zip", archive), user=admin)
    finish_jobs()

    segment = selectors.segments_of(draft).last()
    services.save_text(segment=segment, text=CORRECTION, base=segment.version, user=clinician)
    services.refresh_flags(draft=draft, each_sentence=True)
    draft.refresh_from_db()
    services.release(draft=draft, version=draft.version, user=clinician)

    mine_and_wait(user=admin, min_count=2, parser="none")
    propose_pattern(english="had DIAGNOSIS", chinese="有DIAGNOSIS", user=clinician)
    finish_jobs()
    queue_support.answer(people[Role.RESIDENT], "had DIAGNOSIS", "曾有DIAGNOSIS")
    finish_jobs()
    return people


def finish_jobs():
    while job := Job.objects.filter(status=Job.Status.QUEUED).order_by("pk").first():
        jobs.finish_here(job)
