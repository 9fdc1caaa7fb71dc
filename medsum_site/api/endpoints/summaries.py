"""Sending a summary in, following it, and fetching its released translation."""

from typing import Any

from django.contrib.auth import get_user_model
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.sheets.loading import patient_copy
from annotate.sheets.writers.text import as_text
from core.errors import ConflictError, InputError
from core.files import ENCODINGS, File
from core.roles import Permission
from medsum_site.api.base import Endpoint, PageQuery, Text, operation, page_of
from medsum_site.api.parsers import JsonParser, document_parser
from summaries.blocks import Kind
from translation.drafts import services
from translation.drafts.models import Draft, ReleasedSentence
from translation.drafts.models.draft import Status
from translation.drafts.scope import Part, part_of
from translation.orders import Medicine

DOCUMENT_TYPES = {
    "text/plain": "summary.txt",
    "application/xml": "summary.xml",
    "text/xml": "summary.xml",
    "application/fhir+xml": "summary.xml",
    "application/fhir+json": "summary.json",
    "application/pdf": "summary.pdf",
    "application/rtf": "summary.rtf",
    "text/rtf": "summary.rtf",
    "text/html": "summary.html",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "summary.docx",
}


class NewSummarySerializer(serializers.Serializer):
    text = Text(help_text="The English summary, with its headings.")
    external_id = Text(required=False, help_text="Your own id for it.")
    patient_name = Text(required=False)
    chart_number = Text(required=False)
    admitted_on = serializers.DateField(required=False)
    discharged_on = serializers.DateField(required=False)


class SubmitQuery(serializers.Serializer):
    full = serializers.BooleanField(
        default=False, help_text="Have the full translation reviewed, and not only the sheet."
    )
    encoding = serializers.ChoiceField(
        list(ENCODINGS), required=False, help_text="Of a text or HTML body, if it is misread."
    )


class SummarySerializer(serializers.Serializer):
    """It holds nothing that was written about the patient."""

    id = serializers.IntegerField()
    external_id = serializers.CharField(source="summary.external_id")
    status = serializers.ChoiceField(Status.values)
    drafting_failed = serializers.BooleanField(source="has_failed")
    owner = serializers.CharField(source="owner.username", allow_null=True)
    full = serializers.BooleanField(source="is_full", help_text="False for the family sheet alone.")
    sentence_count = serializers.IntegerField()
    error_count = serializers.IntegerField()
    warning_count = serializers.IntegerField()
    workbench_url = serializers.SerializerMethodField(help_text="Where a clinician reviews it.")
    created_at = serializers.DateTimeField()
    changed_at = serializers.DateTimeField()

    def get_workbench_url(self, draft: Draft) -> str:
        path = reverse("workbench:editor", args=[draft.pk])
        return str(self.context["request"].build_absolute_uri(path))


class SubmittedSerializer(SummarySerializer):
    left_out = serializers.ListField(
        source="summary.left_out_notes",
        child=serializers.CharField(),
        help_text="What the file held that was not read. The reviewer is told too.",
    )


class SummaryQuery(PageQuery):
    status = serializers.ChoiceField(Status.values, required=False)


class OwnerSerializer(serializers.Serializer):
    owner = Text(allow_null=True, help_text="A clinician's username, or null for nobody.")


class CopyQuery(serializers.Serializer):
    copy = serializers.ChoiceField(["chinese", "bilingual"], default="chinese")


class ParagraphSerializer(serializers.Serializer):
    chinese = serializers.CharField()
    english = serializers.CharField(help_text="Empty unless the copy is bilingual.")


class SectionSerializer(serializers.Serializer):
    title = serializers.CharField()
    paragraphs = ParagraphSerializer(many=True)


class RowSerializer(serializers.Serializer):
    section = serializers.CharField(source="section_key")
    kind = serializers.ChoiceField(list(Kind))
    source = serializers.CharField()  # type: ignore[assignment]
    target = serializers.CharField()
    marker = serializers.CharField(source="block.marker", help_text="A list's number or bullet.")
    ticked = serializers.BooleanField(source="block.ticked", allow_null=True)
    on_sheet = serializers.BooleanField(help_text="Whether the family sheet prints it.")
    edited = serializers.SerializerMethodField()
    confidence = serializers.SerializerMethodField(help_text="The machine draft's, from 0 to 1.")
    medicine = serializers.SerializerMethodField(help_text="The first of `medicines`, or null.")
    medicines = serializers.SerializerMethodField(help_text="Empty if it was reworded by hand.")

    def get_edited(self, row: ReleasedSentence) -> bool:
        return row.editor_id is not None

    def get_confidence(self, row: ReleasedSentence) -> float | None:
        return row.machine.confidence if row.machine else None

    def get_medicine(self, row: ReleasedSentence) -> dict[str, Any] | None:
        return next(iter(self.get_medicines(row)), None)

    def get_medicines(self, row: ReleasedSentence) -> list[dict[str, Any]]:
        return [Medicine.from_stored(each).public() for each in row.medicines]


class TranslationSerializer(serializers.Serializer):
    """The patient's copy. Withheld sentences are not in it."""

    release = serializers.IntegerField(source="frozen.number")
    full = serializers.BooleanField(
        source="frozen.is_full", help_text="False if it has only what the family sheet prints."
    )
    reviewer = serializers.CharField(source="frozen.reviewer_name")
    released_at = serializers.DateTimeField(source="frozen.released_at")
    patient_name = serializers.CharField(source="frozen.patient_name")
    chart_number = serializers.CharField(source="frozen.chart_number")
    allergies = serializers.ListField(child=serializers.CharField())
    sections = SectionSerializer(source="copy.sections", many=True)
    notes = ParagraphSerializer(source="copy.notes", many=True)
    rows = RowSerializer(many=True)
    text = serializers.CharField(help_text="The whole copy, ready to print.")


def _drafts() -> QuerySet[Draft]:
    return Draft.objects.select_related("summary", "owner", "job").defer("summary__text")


class Summaries(Endpoint):
    parser_classes = [JsonParser, *(document_parser(*each) for each in DOCUMENT_TYPES.items())]

    @operation(
        "list_summaries",
        Permission.VIEW_SUMMARIES,
        query=SummaryQuery,
        answers={200: page_of(SummarySerializer)},
    )
    def get(self, request: Request) -> Response:
        """The summaries sent for translation, newest first."""
        drafts = _drafts().order_by("-pk")
        if status := self.query(SummaryQuery).get("status"):
            drafts = drafts.filter(status=status)
        return self.page(drafts, SummarySerializer)

    @operation(
        "submit_summary",
        Permission.EDIT_SUMMARIES,
        body={
            "application/json": NewSummarySerializer,
            **dict.fromkeys(DOCUMENT_TYPES, OpenApiTypes.BINARY),
        },
        parameters=[
            OpenApiParameter(
                "Idempotency-Key",
                location="header",
                description="Sending the same summary under the same key again adds nothing.",
            )
        ],
        query=SubmitQuery,
        answers={200: SubmittedSerializer, 201: SubmittedSerializer},
    )
    def post(self, request: Request) -> Response:
        """Send one summary to be drafted: as JSON, text, PDF, docx, RTF, HTML, CDA or FHIR.

        The answer is 201 for a new summary and 200 for one that was sent before.
        """
        key = request.headers.get("Idempotency-Key", "")
        asked = self.query(SubmitQuery)
        sender = {"user": request.user, "idempotency_key": key, "assign": False}
        sender["full"] = asked["full"]
        if request.stream is None and request.content_type in DOCUMENT_TYPES:
            raise InputError(_("It is empty."))
        if isinstance(request.data, File):
            file = request.data._replace(encoding=asked.get("encoding", ""))
            with transaction.atomic():
                submitted, *more = services.submit_file(file=file, **sender)
                if more:
                    raise InputError(_("Send one summary in each request."))
        else:
            submitted = services.submit_text(**self.body(NewSummarySerializer), **sender)
        draft = _drafts().get(pk=submitted.draft.pk)
        return self.show(SubmittedSerializer, draft, 201 if submitted.is_new else 200)


class OneSummary(Endpoint):
    @operation("get_summary", Permission.VIEW_SUMMARIES, answers={200: SummarySerializer})
    def get(self, request: Request, id: int) -> Response:
        """Its status. Poll this until it is `released`; a later change makes it `withdrawn`."""
        return self.show(SummarySerializer, get_object_or_404(_drafts(), pk=id))


class Owner(Endpoint):
    @operation(
        "hand_over_summary",
        Permission.VIEW_SUMMARIES,
        body=OwnerSerializer,
        answers={200: SummarySerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        """Put it on a clinician's worklist."""
        username = self.body(OwnerSerializer)["owner"]
        draft = get_object_or_404(_drafts(), pk=id)
        owner = get_user_model().objects.filter(username__iexact=username or "").first()
        if owner is None and username is not None:
            raise InputError(_("Choose a clinician."))
        services.hand_over(draft=draft, owner=owner, user=request.user)
        return self.show(SummarySerializer, _drafts().get(pk=id))


class Translation(Endpoint):
    @operation(
        "get_translation",
        Permission.VIEW_SUMMARIES,
        query=CopyQuery,
        answers={200: TranslationSerializer},
    )
    def get(self, request: Request, id: int) -> Response:
        """The released translation. While no release is in force the answer is 409."""
        bilingual = self.query(CopyQuery)["copy"] == "bilingual"
        draft = get_object_or_404(_drafts(), pk=id)
        copy = patient_copy(draft, bilingual=bilingual)
        if copy.review is None:
            raise ConflictError(_("No clinician has released this translation."))
        services.record_access(
            draft=draft,
            how="export",
            user=request.user,
            copy="api",
            bilingual=bilingual,
            release=copy.review.number,
        )
        frozen = draft.releases.get(number=copy.review.number)
        rows = list(frozen.sentences.filter(withheld=False).select_related("machine"))
        told = any(part_of(row.section_key, row.block) == Part.ALLERGIES for row in rows)
        shown = {"frozen": frozen, "copy": copy, "rows": rows, "text": as_text(copy)}
        return self.show(
            TranslationSerializer, shown | {"allergies": frozen.allergies if told else []}
        )
