"""Uploading a list, seeing what it would do, importing it and undoing that."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.errors import InputError
from core.files import MAX_FILE_BYTES, MEGABYTE, File, read_stream
from core.left_out import LeftOut
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.web import page_of
from terminology import selectors, services
from terminology.classes import MEDICAL_CLASSES, class_label
from terminology.forms import UploadForm
from terminology.models import TermImport
from terminology.readers.semantic_types import semantic_types


def _uploads(request: SignedInRequest) -> list[File]:
    files: list[File] = []
    for upload in request.FILES.getlist("files"):
        room = MAX_FILE_BYTES - sum(len(file.content) for file in files)
        files.append(read_stream(upload, upload.name or "", room))  # type: ignore[arg-type]
    if not files:
        raise InputError(_("Choose a file first."))
    return files


@requires(Permission.IMPORT_DATA)
def import_list(request: SignedInRequest) -> HttpResponse:
    form = UploadForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            batch = services.upload_terms(
                files=_uploads(request), user=request.user, **form.cleaned_data
            )
            return redirect("terminology:import", batch.pk)
        except InputError as error:
            form.add_error(None, str(error))
    batches = (
        TermImport.objects.select_related("created_by", "job")
        .defer("replaced", "held")
        .order_by("-pk")
    )
    context = {
        "form": form,
        "page": page_of(request, batches, 20),
        "limit": MAX_FILE_BYTES // MEGABYTE,
    }
    return render(request, "terminology/imports.html", context, status=422 if form.errors else 200)


@requires(Permission.IMPORT_DATA)
def import_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(TermImport.objects.defer("replaced", "held"), pk=pk)
    report = batch.report or {"counts": {}, "samples": {}}
    outcomes = {
        "new": (_("New"), ""),
        "changed": (
            _("Changed"),
            _("These replace this list's earlier wording, or become approved."),
        ),
        "conflicting": (
            _("Conflicting"),
            _("These are known with another translation or class, and take its place in drafts.")
            if batch.approved
            else _("These are known with another translation or class, which drafts keep using."),
        ),
        "rejected": (_("Rejected rows"), _("These are left out.")),
        "held_back": (_("Held back"), _("These are stored, but not used until they are approved.")),
        "unchanged": (_("Already there"), ""),
    }
    sections = [
        {
            "name": name,
            "title": title,
            "hint": hint,
            "count": report["counts"].get(name, 0),
            "rows": report["samples"].get(name, []),
        }
        for name, (title, hint) in outcomes.items()
    ]
    left_out = [LeftOut(*each) for each in report.get("left_out", [])]
    context = {"batch": batch, "sections": sections, "left_out": list(map(str, left_out))}
    return render(request, "terminology/import.html", context)


@requires(Permission.IMPORT_DATA)
@require_POST
def import_action(request: SignedInRequest, pk: int) -> HttpResponse:
    batch, action = get_object_or_404(TermImport, pk=pk), request.POST.get("action")
    if action == "confirm":
        services.confirm_import(batch=batch, user=request.user)
    elif action == "undo":
        count = services.undo_import(batch=batch, user=request.user)
        messages.success(
            request, _("Undone. Terms taken back: %(count)s.") % {"count": f"{count:,}"}
        )
    elif action == "discard":
        services.discard_import(batch=batch, user=request.user)
        return redirect("terminology:imports")
    else:
        raise InputError(_("Choose what to do with it."))
    return redirect("terminology:import", pk)


@requires(Permission.IMPORT_DATA)
def semantic_type_mapping(request: SignedInRequest) -> HttpResponse:
    types = semantic_types()
    if request.method == "POST":
        chosen = {each.tui: request.POST[each.tui] for each in types if each.tui in request.POST}
        services.map_semantic_types(mapping=chosen, user=request.user)
        messages.success(request, _("Saved. It applies to the next UMLS import."))
        return redirect("terminology:semantic_types")
    mapping = selectors.semantic_mapping()
    rows = sorted(
        ((each, mapping[each.tui] or "") for each in types),
        key=lambda row: (not row[1], row[1], row[0].name),
    )
    classes = [(each.value, class_label(each)) for each in MEDICAL_CLASSES]
    return render(request, "terminology/semantic_types.html", {"rows": rows, "classes": classes})
