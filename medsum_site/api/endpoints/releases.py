"""A release as a file, for the hospital's record."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from annotate.sheets.carer import LANGUAGES
from annotate.sheets.loading import file_name, papers_of, patient_copy
from annotate.sheets.writers import fhir, pdf
from core.errors import ConflictError
from core.models import User
from core.roles import Permission
from core.web import download
from medsum_site.api.base import Endpoint, operation
from translation.drafts import selectors, services
from translation.drafts.models import Draft, Release


class PdfQuery(serializers.Serializer):
    copy = serializers.ChoiceField(
        ["sheet", "full", "bilingual", *LANGUAGES],
        default="sheet",
        help_text="`full` adds the full translation to the sheet. A code is a carer's language.",
    )


class ErrorsAsJson(BaseContentNegotiation):
    """A caller that accepts only the file's type must still get the file, or be told why not."""

    def select_renderer(
        self, request: Request, renderers: list[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        return renderers[0], renderers[0].media_type


class ReleaseFile(Endpoint):
    content_negotiation_class = ErrorsAsJson

    def release(self, pk: int) -> Release:
        release = selectors.current_release(get_object_or_404(Draft, pk=pk))
        if release is None:
            raise ConflictError(_("No clinician has released this translation."))
        return release

    def record(self, release: Release, form: str, user: User) -> None:
        services.record_access(
            draft=release.draft, how="export", user=user, copy=form, release=release.number
        )


class Pdf(ReleaseFile):
    @operation(
        "get_pdf",
        Permission.VIEW_SUMMARIES,
        query=PdfQuery,
        answers={(200, pdf.CONTENT_TYPE): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, id: int) -> HttpResponse:
        """The released copy as a PDF. While no release is in force the answer is 409."""
        variant, release = self.query(PdfQuery)["copy"], self.release(id)
        copy = patient_copy(release.draft, bilingual=variant == "bilingual", release=release)
        carer = variant if variant in LANGUAGES else ""
        papers = papers_of(copy, full=variant == "full", carer=carer)
        self.record(release, "api-pdf", request.user)
        name = file_name(release.draft, copy, "pdf", variant.removeprefix("sheet"))
        return download(pdf.as_pdf(papers), name, pdf.CONTENT_TYPE)


class Fhir(ReleaseFile):
    @operation(
        "get_fhir",
        Permission.VIEW_SUMMARIES,
        answers={(200, fhir.CONTENT_TYPE): OpenApiTypes.OBJECT},
    )
    def get(self, request: Request, id: int) -> HttpResponse:
        """The release as a FHIR R4 document bundle. While none is in force the answer is 409."""
        release = self.release(id)
        bundle = fhir.DocumentBundle(release, patient_copy(release.draft, release=release))
        self.record(release, "api-fhir", request.user)
        options = {"ensure_ascii": False}
        return JsonResponse(
            bundle.as_json(), content_type=fhir.CONTENT_TYPE, json_dumps_params=options
        )
