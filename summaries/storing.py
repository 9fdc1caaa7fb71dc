"""Turning checked documents into rows, many at a time."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import IntegrityError, transaction

from summaries.documents import Document
from summaries.models import Original, Section, Sentence, Summary
from summaries.patients import patient_key
from summaries.splitting import SplitSection, sections_of


class Batch:
    """Documents split and ready to save. Splitting comes first to keep the transaction short."""

    def __init__(self, documents: Sequence[Document], purpose: str) -> None:
        self.purpose = purpose
        by_id = purpose == Summary.Purpose.TRANSLATE
        self.fingerprints = [document.fingerprint(by_id=by_id) for document in documents]
        self._unsaved: dict[str, tuple[Document, list[SplitSection]]] = {}
        stored = _stored(self.fingerprints)
        for fingerprint, document in zip(self.fingerprints, documents, strict=True):
            if fingerprint not in stored and fingerprint not in self._unsaved:
                self._unsaved[fingerprint] = (document, sections_of(document))

    def save(self, **fields: Any) -> list[Summary]:
        """Store the documents that are not stored yet, and return their summaries."""
        while True:
            try:
                with transaction.atomic():
                    return self._insert(fields)
            except IntegrityError:
                stored_meanwhile = _stored(self._unsaved)
                if not stored_meanwhile:
                    raise
                for fingerprint in stored_meanwhile:
                    del self._unsaved[fingerprint]

    def _insert(self, fields: dict[str, Any]) -> list[Summary]:
        summaries, originals, sections, sentences = [], [], [], []
        for fingerprint, (document, parts) in self._unsaved.items():
            summary = Summary(
                fingerprint=fingerprint,
                purpose=self.purpose,
                text=document.text,
                external_id=document.external_id,
                patient_name=document.patient_name,
                chart_number=document.chart_number,
                admitted_on=document.admitted_on,
                discharged_on=document.discharged_on,
                patient_key=patient_key(document.chart_number, document.patient_name, fingerprint),
                sex=document.sex,
                born_on=document.born_on,
                department=document.department,
                doctor=document.doctor,
                allergies=list(document.allergies),
                left_out=[list(each) for each in document.left_out],
                source=document.source[-255:],
                word_count=len(document.text.split()),
                sentence_count=sum(len(part.blocks) for part in parts),
                **fields,
            )
            summaries.append(summary)
            if document.original:
                originals.append(Original(summary=summary, content=document.original))
            for position, part in enumerate(parts):
                section = Section(
                    summary=summary,
                    position=position,
                    key=part.key,
                    heading=part.heading,
                    english_title=part.english_title,
                    chinese_title=part.chinese_title,
                )
                sections.append(section)
                sentences.append((section, part.blocks))
        Summary.objects.bulk_create(summaries)
        Original.objects.bulk_create(originals)
        Section.objects.bulk_create(sections)
        Sentence.objects.bulk_create(
            Sentence.of(block, section.pk, at)
            for section, blocks in sentences
            for at, block in enumerate(blocks)
        )
        return summaries


def _stored(fingerprints: Iterable[str]) -> set[str]:
    matching = Summary.objects.filter(fingerprint__in=list(fingerprints))
    return set(matching.values_list("fingerprint", flat=True))
