"""Changes to summaries. `user` is None for a command."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby, islice
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils.translation import gettext as _

from core import audit
from core.errors import ConflictError, InputError
from core.files import File, refuse
from core.models import User
from core.roles import Permission
from language.starter import starter_pairs
from summaries.blocks import Block, Kind
from summaries.details import MAX_FIELD_CHARACTERS
from summaries.documents import Document, check, clean_field, prepare
from summaries.importing import import_documents
from summaries.layout import rewritten
from summaries.models import CorpusImport, Section, Sentence, Summary
from summaries.patients import patient_key
from summaries.readers import read_documents
from summaries.storing import Batch

MAX_SUMMARIES_PER_UPLOAD = 100
DETAILS = {"admitted_on", "discharged_on", "born_on", "sex", "department", "doctor", "allergies"}


def add_summary(
    *,
    text: str,
    user: User | None,
    patient_name: str = "",
    chart_number: str = "",
    external_id: str = "",
    admitted_on: date | None = None,
    discharged_on: date | None = None,
    purpose: str = Summary.Purpose.TRANSLATE,
) -> Summary:
    """Store a summary, or return the same patient's same text with `is_new` False."""
    document = Document(text, external_id, patient_name, chart_number, admitted_on, discharged_on)
    return _add([prepare(document)], user, purpose)[0]


def add_from_upload(
    *,
    file: File,
    user: User | None,
    patient_name: str = "",
    chart_number: str = "",
    external_id: str = "",
    purpose: str = Summary.Purpose.TRANSLATE,
) -> list[Summary]:
    """Store every summary of a file in any known format, or none of them.

    The patient's details, if given, are for a file with one summary that lacks them.
    """
    documents = list(islice(read_documents(file), MAX_SUMMARIES_PER_UPLOAD + 1))
    if len(documents) > MAX_SUMMARIES_PER_UPLOAD:
        cause = _("It holds more than %(limit)d summaries. Upload them in smaller parts.")
        raise refuse(file.name, cause % {"limit": MAX_SUMMARIES_PER_UPLOAD})
    if patient_name or chart_number or external_id:
        if len(documents) > 1:
            cause = _("It holds several summaries, so one patient's details cannot be added to it.")
            raise refuse(file.name, cause)
        (document,) = documents
        if chart_number.strip() and document.chart_number not in ("", chart_number.strip()):
            raise refuse(file.name, _("Its chart number is not the one that was entered."))
        document = replace(
            document,
            patient_name=patient_name or document.patient_name,
            chart_number=chart_number or document.chart_number,
            external_id=external_id or document.external_id,
        )
        documents = [prepare(document)]
    return _add(documents, user, purpose)


def _add(documents: Sequence[Document], user: User | None, purpose: str) -> list[Summary]:
    if user and not user.can(Permission.IMPORT_DATA):
        user.require(Permission.EDIT_SUMMARIES)
    batch = Batch(documents, purpose)
    with transaction.atomic():
        new = {summary.pk for summary in batch.save(created_by=user)}
        stored = Summary.objects.in_bulk(batch.fingerprints, field_name="fingerprint")
        summaries = [stored[fingerprint] for fingerprint in dict.fromkeys(batch.fingerprints)]
        for summary in summaries:
            summary.is_new = summary.pk in new
            is_promoted = purpose == Summary.Purpose.TRANSLATE != summary.purpose
            if is_promoted:
                summary.purpose = purpose
                summary.save(update_fields=["purpose"])
            if summary.is_new or is_promoted:
                audit.record(user, "summary.add", summary, purpose=str(purpose))
    return summaries


@transaction.atomic
def set_patient(
    *, summary: Summary, patient_name: str, chart_number: str, user: User | None, **details: Any
) -> Summary:
    """Correct whose summary it is. Those of `DETAILS` that are not given stay as they are."""
    if user:
        user.require(Permission.EDIT_SUMMARIES)
    if unknown := details.keys() - DETAILS:
        raise TypeError(f"Not a patient's details: {sorted(unknown)}")
    for name in details.keys() & {"department", "doctor"}:
        details[name] = clean_field(details[name])[:MAX_FIELD_CHARACTERS]
    if "allergies" in details:
        details["allergies"] = list(filter(None, map(clean_field, details["allergies"])))
    document = Document(
        summary.text,
        summary.external_id,
        clean_field(patient_name),
        clean_field(chart_number),
        details.get("admitted_on", summary.admitted_on),
    )
    check(document)
    fingerprint = document.fingerprint(by_id=summary.purpose == Summary.Purpose.TRANSLATE)
    changes = {
        **details,
        "patient_name": document.patient_name,
        "chart_number": document.chart_number,
        "fingerprint": fingerprint,
        "patient_key": patient_key(document.chart_number, document.patient_name, fingerprint),
    }
    try:
        Summary.objects.filter(pk=summary.pk).update(**changes)
    except IntegrityError:
        raise ConflictError(_("This patient already has a summary with the same text.")) from None
    summary.refresh_from_db(fields=list(changes))
    audit.record(user, "summary.set_patient", summary)
    return summary


@transaction.atomic
def replace_sentences(
    *, sentences: Sequence[Sentence], texts: Sequence[str], user: User | None
) -> list[Sentence]:
    """Put `texts` in the place of adjacent sentences: mend one, split one or join several."""
    if user:
        user.require(Permission.EDIT_SUMMARIES)
    texts = list(filter(None, map(clean_field, texts)))
    check(Document(" ".join(texts)), needs_words=False)
    if not texts or not sentences:
        raise InputError(_("A sentence cannot be left empty."))
    section = Section.objects.select_for_update().get(pk=sentences[0].section_id)
    old = list(Sentence.objects.filter(pk__in=[sentence.pk for sentence in sentences]))
    if len(old) != len(sentences):
        raise ConflictError(_("Somebody else has changed these sentences. Reload the page."))
    first, last = old[0], old[-1]
    is_one_run = last.position - first.position == len(old) - 1
    if not is_one_run or any(sentence.section_id != section.pk for sentence in old):
        raise InputError(_("Only neighbouring sentences of one section can be joined."))

    if len({sentence.block.ticked for sentence in old}) > 1:
        raise InputError(_("A tick box stays with its own item, so these cannot be joined."))

    growth = len(texts) - len(old)
    block = first.block if len(old) == 1 else _joined([sentence.block for sentence in old])
    old_ids = [sentence.pk for sentence in old]
    section.sentences.filter(pk__in=old_ids).delete()
    section.sentences.filter(position__gt=last.position).update(position=F("position") + growth)
    new = Sentence.objects.bulk_create(
        Sentence.of(rewritten(block, text, is_first=not index), section.pk, first.position + index)
        for index, text in enumerate(texts)
    )
    summary = section.summary
    Summary.objects.filter(pk=summary.pk).update(sentence_count=F("sentence_count") + growth)
    audit.record(
        user, "summary.edit_source", summary, old=old_ids, new=[sentence.pk for sentence in new]
    )
    return new


def _joined(blocks: Sequence[Block]) -> Block:
    """An order that is joined to its lead-in or its tail is still an order."""
    kinds = {block.kind for block in blocks}
    kind = next((each for each in (Kind.MEDICINE, Kind.INSTRUCTION) if each in kinds), None)
    action = next((block.action for block in blocks if block.action), "")
    return replace(blocks[0], kind=kind, action=action, field="") if kind else blocks[0]


def load_starter_summaries() -> int:
    """Add the fictional summaries to the corpus, and say how many were new."""
    corpus_import, _created = CorpusImport.objects.get_or_create(name="starter pack")
    before = corpus_import.added
    import_documents(corpus_import, lambda _skip: starter_documents())
    return corpus_import.added - before


def starter_documents() -> Iterator[Document]:
    for doc, pairs in groupby(starter_pairs(), lambda pair: pair.doc):
        if doc.startswith("phrases-"):  # Sentences on a theme, and no one patient's summary.
            continue
        sections = [
            "\n".join([f"{title}:", *(pair.en for pair in members)])
            for title, members in groupby(pairs, lambda pair: pair.section)
        ]
        yield Document("\n\n".join(sections), external_id=doc, source="starter pack")
