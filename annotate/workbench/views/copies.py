"""The patient's copy: the print page and the downloads."""

from collections.abc import Iterator
from typing import NamedTuple

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from annotate.sheets.copy import PatientCopy
from annotate.sheets.family import has_sheet
from annotate.sheets.loading import file_name, papers_of, patient_copy
from annotate.sheets.paper import Paper
from annotate.sheets.selectors import approved_languages
from annotate.sheets.writers import pdf
from annotate.sheets.writers.text import as_text
from annotate.workbench.views.answers import load_draft
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.web import download
from translation.drafts import selectors, services
from translation.drafts.models import Draft


class Shown(NamedTuple):
    draft: Draft
    copy: PatientCopy
    papers: list[Paper]
    variant: str  # "full", "bilingual", a carer's language, or "" for the default copy.

    def download(self, content: bytes, suffix: str, content_type: str) -> HttpResponse:
        name = file_name(self.draft, self.copy, suffix, self.variant)
        return download(content, name, content_type)


@requires(Permission.VIEW_SUMMARIES)
@require_GET
def print_page(request: SignedInRequest, pk: int) -> HttpResponse:
    shown = _audited(request, pk, "page")
    context = shown._asdict() | {
        "carer": request.GET.get("carer", ""),
        "query": _query(shown.copy, shown.variant),
        "versions": [(label, _query(shown.copy, each)) for each, label in _variants(shown.copy)],
    }
    return render(request, "workbench/copy.html", context)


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
    shown = _audited(request, pk, "txt")
    # With a byte order mark, or older Windows programs read it as Big5.
    content = as_text(shown.copy).replace("\n", "\r\n").encode("utf-8-sig")
    return shown.download(content, "txt", "text/plain; charset=utf-8")


@requires(Permission.VIEW_SUMMARIES)
@require_GET
def download_docx(request: SignedInRequest, pk: int) -> HttpResponse:
    from annotate.sheets.writers import word  # python-docx is slow to import.

    shown = _audited(request, pk, "docx")
    return shown.download(word.as_docx(shown.papers), "docx", word.CONTENT_TYPE)


@requires(Permission.VIEW_SUMMARIES)
@require_GET
def download_pdf(request: SignedInRequest, pk: int) -> HttpResponse:
    shown = _audited(request, pk, "pdf")
    return shown.download(pdf.as_pdf(shown.papers), "pdf", pdf.CONTENT_TYPE)


def _audited(request: SignedInRequest, pk: int, form: str) -> Shown:
    draft, asked = load_draft(pk), request.GET
    number, carer = asked.get("release", ""), asked.get("carer", "")
    if number and not (number.isdecimal() and len(number) < 9):
        raise Http404
    release = get_object_or_404(draft.releases, number=number) if number else None
    variant = carer or next((name for name in ("bilingual", "full") if name in asked), "")
    copy = patient_copy(draft, bilingual=variant == "bilingual", release=release)
    papers = papers_of(copy, full=variant == "full", carer=carer)
    services.record_access(
        draft=draft,
        how="view" if form == "page" else "export",
        user=request.user,
        copy=form,
        bilingual=copy.bilingual,
        release=copy.review.number if copy.review else 0,
        **({"carer": carer} if carer else {}),
    )
    return Shown(draft, copy, papers, variant)


def _variants(copy: PatientCopy) -> Iterator[tuple[str, str]]:
    is_sheet = has_sheet(copy)
    yield "", _("Family sheet") if is_sheet else _("Chinese")
    if is_sheet and copy.is_full:
        yield "full", _("With the full translation")
    if copy.is_full:
        yield "bilingual", _("Chinese and English")
    for code, name in approved_languages().items() if is_sheet else ():
        yield code, _("Carer: %(language)s") % {"language": name}


def _query(copy: PatientCopy, variant: str) -> str:
    parts = [variant if variant in ("", "full", "bilingual") else f"carer={variant}"]
    if copy.review and copy.review.is_withdrawn:
        parts.append(f"release={copy.review.number}")
    return f"?{query}" if (query := "&".join(filter(None, parts))) else ""
