"""The admin's view of the corpus."""

from pathlib import PurePosixPath

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from core import audit
from core.errors import InputError
from core.files import ENCODINGS, MAX_FILE_BYTES, MEGABYTE
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.web import download, page_of, uploaded
from summaries import importing, selectors
from summaries.models import CorpusImport, Original

_RESULTS_SHOWN = 50
_ORIGINAL_SUFFIXES = (".docx", ".pdf", ".rtf", ".html", ".htm", ".mht", ".xml", ".json")


@requires(Permission.IMPORT_DATA)
def corpus(request: SignedInRequest) -> HttpResponse:
    error = ""
    if request.method == "POST":
        try:
            importing.start_import(
                file=uploaded(request), user=request.user, skip_bad="skip_bad" in request.POST
            )
        except InputError as refusal:
            error = str(refusal)
        else:
            return redirect("summaries:corpus")
    overview = selectors.corpus_overview()
    language = "chinese" if get_language() == "zh-hant" else "english"
    context = {
        "error": error,
        "counts": overview.counts,
        "sections": [
            (getattr(kind, language) if kind else _("Other or no heading"), count)
            for kind, count in overview.sections
        ],
        "page": page_of(request, selectors.corpus_imports(), 10),
        "encodings": ENCODINGS,
        "max_megabytes": MAX_FILE_BYTES // MEGABYTE,
    }
    return render(request, "summaries/corpus.html", context, status=400 if error else 200)


@requires(Permission.IMPORT_DATA)
@require_POST
def cancel_import(request: SignedInRequest, pk: int) -> HttpResponse:
    importing.cancel_import(corpus_import=get_object_or_404(CorpusImport, pk=pk), user=request.user)
    return redirect("summaries:corpus")


@requires(Permission.IMPORT_DATA)
@require_POST
def remove_import(request: SignedInRequest, pk: int) -> HttpResponse:
    importing.start_removal(corpus_import=get_object_or_404(CorpusImport, pk=pk), user=request.user)
    return redirect("summaries:corpus")


@requires(Permission.IMPORT_DATA)
def browse(request: SignedInRequest) -> HttpResponse:
    """Searched by POST, since the words may be a patient's name."""
    query = request.POST.get("query", "")
    found = list(selectors.find_summaries(query)[: _RESULTS_SHOWN + 1])
    context = {"summaries": found[:_RESULTS_SHOWN], "has_more": len(found) > _RESULTS_SHOWN}
    audit.record(
        request.user, "corpus.search", summaries=[each.pk for each in found[:_RESULTS_SHOWN]]
    )
    template = "summaries/_results.html" if request.htmx else "summaries/browse.html"
    return render(request, template, {**context, "query": query})


@requires(Permission.VIEW_SUMMARIES)
@require_safe
def summary_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    summary = get_object_or_404(selectors.readable_summaries(request.user), pk=pk)
    audit.record(request.user, "summary.view", summary)
    context = {
        "summary": summary,
        "sections": summary.sections.prefetch_related("sentences"),
        "can_erase": request.user.can(Permission.ERASE_SUMMARIES),
    }
    return render(request, "summaries/summary.html", context)


@requires(Permission.VIEW_SUMMARIES)
@require_safe
def download_original(request: SignedInRequest, pk: int) -> HttpResponse:
    summary = get_object_or_404(selectors.readable_summaries(request.user), pk=pk)
    original = Original.objects.filter(summary=summary).first()
    audit.record(request.user, "summary.export", summary, format="original")
    # The uploaded name may be the patient's, and a browser keeps its list of downloads.
    name = f"summary-{summary.pk}"
    if original is None:
        return download(summary.text.encode(), f"{name}.txt", "text/plain; charset=utf-8")
    suffix = PurePosixPath(summary.source).suffix.lower()
    name += suffix if suffix in _ORIGINAL_SUFFIXES else ""
    return download(bytes(original.content), name, "application/octet-stream")
