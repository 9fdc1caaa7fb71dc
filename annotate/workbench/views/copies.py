"""The patient's copy: the print page and the two downloads."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_POST

from annotate.workbench.copies.layout import PatientCopy
from annotate.workbench.copies.loading import patient_copy
from annotate.workbench.copies.text import as_text
from annotate.workbench.views.answers import load_draft
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.web import download
from translation.drafts import selectors, services
from translation.drafts.models import Draft

DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


@requires(Permission.VIEW_SUMMARIES)
@require_GET
def print_page(request: SignedInRequest, pk: int) -> HttpResponse:
    draft = load_draft(pk)
    copy = _audited_copy(request, draft, "page")
    return render(request, "workbench/copy.html", {"draft": draft, "copy": copy})


@requires(Permission.VIEW_SUMMARIES)
@require_POST
def printing(request: SignedInRequest, pk: int) -> HttpResponse:
    """Record a print, and tell a page left open whether its release still stands."""
    draft = load_draft(pk)
    release = selectors.current_release(draft)
    number = release.number if release else 0
    is_current = request.POST.get("release", "") == str(number)
    if is_current or "already_printing" in request.POST:
        services.record_access(
            draft=draft, how="print", user=request.user, release=number, outdated=not is_current
        )
    return JsonResponse({"is_current": is_current})


@requires(Permission.VIEW_SUMMARIES)
@require_GET
def download_text(request: SignedInRequest, pk: int) -> HttpResponse:
    draft = load_draft(pk)
    copy = _audited_copy(request, draft, "txt")
    # With a byte order mark, or older Windows programs read it as Big5.
    content = as_text(copy).replace("\n", "\r\n").encode("utf-8-sig")
    return download(content, _file_name(draft, copy, "txt"), "text/plain; charset=utf-8")


@requires(Permission.VIEW_SUMMARIES)
@require_GET
def download_docx(request: SignedInRequest, pk: int) -> HttpResponse:
    from annotate.workbench.copies.word import as_docx  # python-docx is slow to import.

    draft = load_draft(pk)
    copy = _audited_copy(request, draft, "docx")
    return download(as_docx(copy), _file_name(draft, copy, "docx"), DOCX)


def _audited_copy(request: SignedInRequest, draft: Draft, form: str) -> PatientCopy:
    copy = patient_copy(draft, bilingual="bilingual" in request.GET)
    services.record_access(
        draft=draft,
        how="view" if form == "page" else "export",
        user=request.user,
        copy=form,
        bilingual=copy.bilingual,
        release=copy.review.number if copy.review else 0,
    )
    return copy


def _file_name(draft: Draft, copy: PatientCopy, suffix: str) -> str:
    """It names no patient: browsers keep the names of downloads."""
    version = f"v{copy.review.number}" if copy.review else "DRAFT"
    return f"summary-{draft.pk}-{version}{'-bilingual' if copy.bilingual else ''}.{suffix}"
