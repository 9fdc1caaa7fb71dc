"""Importing a corpus: everything is checked first, so a bad row leaves nothing stored."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Greatest
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from core import audit, jobs
from core.errors import ConflictError, InputError
from core.files import File
from core.left_out import LeftOut
from core.models import Job, StoredFile, User
from core.roles import Permission
from language.i18n import gettext_noop
from summaries.documents import Document
from summaries.erasure.services import remove_from_corpus
from summaries.models import CorpusImport, Summary
from summaries.readers import OnFault, stop
from summaries.storing import Batch

# Small enough that a clinician's save never waits long for SQLite's one writer.
_BATCH_SUMMARIES = 200
_BATCH_BYTES = 300_000
_REASONS_KEPT = 100


def import_documents(
    corpus_import: CorpusImport,
    read: Callable[[OnFault], Iterable[Document]],
    *,
    skip_bad: bool = False,
    progress: Callable[[int, int, str], None] = lambda done, total, step: None,
    atomic: Callable[[], AbstractContextManager[None]] = transaction.atomic,
) -> None:
    """Read twice: to check, then to store. If it is cut short, running it again finishes it."""
    corpus_import.skipped, corpus_import.skip_reasons = 0, []

    def note_fault(fault: InputError) -> None:
        corpus_import.skipped += 1
        if corpus_import.skipped <= _REASONS_KEPT:
            corpus_import.skip_reasons.append(str(fault))

    total = 0
    left_out: Counter[LeftOut] = Counter()
    for document in read(note_fault if skip_bad else stop):
        total += 1
        left_out.update({each.unquoted() for each in document.left_out})
        progress(0, 0, gettext_noop("Checking the summaries…"))
    if not total:
        raise InputError(
            "\n".join([_("No summary could be read."), *corpus_import.skip_reasons[:5]])
        )

    corpus_import.left_out = [[*each, count] for each, count in left_out.most_common(_REASONS_KEPT)]
    done = 0
    for documents in _batches(read(lambda fault: None)):
        batch = Batch(documents, Summary.Purpose.CORPUS)
        with atomic():
            if not done:
                corpus_import.save()
                audit.record(corpus_import.created_by, "corpus.import", corpus_import, read=total)
            new = batch.save(created_by=corpus_import.created_by, corpus_import=corpus_import)
            held = Summary.objects.filter(fingerprint__in=batch.fingerprints)
            corpus_import.also_held.add(
                *held.exclude(corpus_import=corpus_import).values_list("pk", flat=True)
            )
            done += len(documents)
            corpus_import.added += len(new)
            corpus_import.already_stored = max(0, done - corpus_import.added)
            corpus_import.save(update_fields=["added", "already_stored"])
        progress(done, total, gettext_noop("Storing the summaries…"))


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + len(document.original) // 20
        if len(batch) == _BATCH_SUMMARIES or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@transaction.atomic
def start_import(*, file: File, user: User, skip_bad: bool = False) -> CorpusImport:
    user.require(Permission.IMPORT_DATA)
    corpus_import = CorpusImport.objects.create(name=file.name[-255:], created_by=user)
    params = {
        "import": corpus_import.pk,
        "file": StoredFile.store(file.name, file.content).pk,
        "skip_bad": skip_bad,
        "encoding": file.encoding,
        "language": translation.get_language(),
    }
    corpus_import.job = jobs.enqueue("summaries.import", params, user=user)
    corpus_import.save(update_fields=["job"])
    audit.record(user, "corpus.upload", corpus_import, size=len(file.content))
    return corpus_import


@transaction.atomic
def cancel_import(*, corpus_import: CorpusImport, user: User) -> None:
    """Stop an import. What it has stored stays until the import is removed."""
    user.require(Permission.IMPORT_DATA)
    job = corpus_import.job
    if job and jobs.cancel(job):
        discard_upload(job)
        audit.record(user, "corpus.cancel", corpus_import)


@transaction.atomic
def start_removal(*, corpus_import: CorpusImport, user: User) -> None:
    """Take an import's summaries out of the corpus, but for those in use or in another import."""
    user.require(Permission.IMPORT_DATA)
    corpus_import = CorpusImport.objects.select_for_update().get(pk=corpus_import.pk)
    if corpus_import.job and corpus_import.job.is_active:
        raise ConflictError(_("Wait until this import has finished, or cancel it."))
    corpus_import.job = jobs.enqueue("summaries.remove", {"import": corpus_import.pk}, user=user)
    corpus_import.save(update_fields=["job"])


def remove_summaries(corpus_import: CorpusImport, context: jobs.JobContext) -> None:
    with context.step():
        corpus_import.also_held.clear()
        others = CorpusImport.objects.filter(also_held__corpus_import=corpus_import)
        for other in others.distinct().order_by("pk"):
            shared = Summary.objects.filter(corpus_import=corpus_import, also_in=other)
            count = shared.update(corpus_import=other, source=other.name)
            other.also_held.through.objects.filter(
                corpusimport=other, summary__corpus_import=other
            ).delete()
            CorpusImport.objects.filter(pk=other.pk).update(
                added=F("added") + count, already_stored=Greatest(F("already_stored") - count, 0)
            )
        # Those that a clinician has taken up stay, without the file's name.
        corpus_import.summaries.exclude(purpose=Summary.Purpose.CORPUS).update(source="")
    removable = corpus_import.summaries.filter(purpose=Summary.Purpose.CORPUS)
    ids = list(removable.values_list("pk", flat=True))
    remove_from_corpus(corpus_import=corpus_import, summary_ids=ids, context=context)
    with context.finishing():
        corpus_import.removed_at = timezone.now()
        corpus_import.save(update_fields=["removed_at"])


def discard_upload(job: Job) -> None:
    StoredFile.objects.filter(pk=job.params.get("file")).only("pk").delete()
