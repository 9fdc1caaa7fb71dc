"""The admin's page for what heads every sheet, and for approving a carer's language."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotate.sheets import selectors, services
from annotate.sheets.carer import LANGUAGES, phrases
from annotate.sheets.copy import Letterhead
from annotate.sheets.forms import HospitalForm
from annotate.sheets.models import CarerLanguage
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from language.standing import Standing
from patterns.instructions.models import Instruction


@requires(Permission.MANAGE_HOSPITAL)
def hospital(request: SignedInRequest) -> HttpResponse:
    form = HospitalForm(request.POST or None, initial=selectors.hospital()._asdict())
    if form.is_valid():
        services.set_hospital(details=Letterhead(**form.cleaned_data), user=request.user)
        messages.success(request, _("Saved."))
        return redirect("sheets:hospital")
    approvals = {row.code: row for row in CarerLanguage.objects.select_related("approved_by")}
    in_force = selectors.approved_languages()
    languages = [
        {"code": code, "name": name, "approval": approvals.get(code), "prints": code in in_force}
        for code, name in LANGUAGES.items()
    ]
    context = {"form": form, "languages": languages}
    return render(request, "sheets/hospital.html", context, status=422 if form.errors else 200)


@requires(Permission.MANAGE_HOSPITAL)
def language(request: SignedInRequest, code: str) -> HttpResponse:
    if code not in LANGUAGES:
        raise Http404
    if request.method == "POST":
        is_approved = "approve" in request.POST
        decide = services.approve_language if is_approved else services.withdraw_language
        decide(code=code, user=request.user)
        return redirect("sheets:hospital")
    pairs = [(row["zh"], row[code]) for row in phrases().values()]
    for row in Instruction.objects.exclude(standing=Standing.REJECTED):
        wording = row.wording
        if text := wording.forms[0] if code == "en" else wording.for_carers.get(code):
            pairs.append((wording.chinese, text))
    prints = code in selectors.approved_languages()
    context = {"code": code, "name": LANGUAGES[code], "pairs": pairs, "prints": prints}
    return render(request, "sheets/language.html", context)
