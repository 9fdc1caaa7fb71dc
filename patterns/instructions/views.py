"""The instruction library's pages."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from core.errors import InputError
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.tables import CONTENT_TYPES
from core.web import download, uploaded
from patterns.instructions import pages, services
from patterns.instructions.forms import InstructionForm
from patterns.instructions.models import Instruction
from patterns.instructions.wording import FILLERS


@requires(Permission.VIEW_PATTERNS)
def library(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        return pages.decide(request, Instruction)
    context = pages.listing(request, Instruction, "english", "chinese", "topic")
    return render(request, "instructions/library.html", context)


@requires(Permission.APPROVE_WORDINGS)
def edit(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    row = get_object_or_404(Instruction, pk=pk) if pk else None
    initial = {name: getattr(row, name, "") for name in InstructionForm.base_fields}
    initial["english"] = "\n".join(row.wording.forms) if row else ""
    form = InstructionForm(request.POST or None, initial=initial)
    if form.is_valid():
        fields = form.cleaned_data
        try:
            saved = services.save_instruction(
                fields=fields, row=row, version=fields["version"], user=request.user
            )
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("Saved and approved. The next draft will use it."))
            return redirect(f"{reverse('instructions:library')}?{urlencode({'q': saved.chinese})}")
    context = {"form": form, "row": row, "slots": [f"{{{name}}}" for name in FILLERS]}
    return render(request, "instructions/edit.html", context, status=422 if form.errors else 200)


@requires(Permission.APPROVE_WORDINGS)
def import_table(request: SignedInRequest) -> HttpResponse:
    error = ""
    if request.method == "POST":
        try:
            result = services.import_instructions(
                file=uploaded(request, limit=services.MAX_BYTES),
                approved="approved" in request.POST,
                user=request.user,
            )
        except InputError as refusal:
            error = str(refusal)
        else:
            messages.success(request, str(result))
            return redirect("instructions:library")
    context = {"error": error, "max_rows": services.MAX_ROWS}
    return render(request, "instructions/import.html", context, status=422 if error else 200)


@requires(Permission.VIEW_PATTERNS)
@require_GET
def export(request: SignedInRequest) -> HttpResponse:
    content = services.export_instructions("xlsx")
    return download(content, "instructions.xlsx", CONTENT_TYPES["xlsx"])
