"""The pages of the diagnoses' plain words."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from annotate.sheets import services
from annotate.sheets.explaining import term_chinese
from annotate.sheets.forms import ExplanationForm
from annotate.sheets.models import Explanation
from core.errors import InputError
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from patterns.instructions import pages
from terminology.selectors import current_tagger


@requires(Permission.VIEW_TERMS)
def explanations(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        return pages.decide(request, Explanation)
    context, tagger = pages.listing(request, Explanation, "english", "text"), current_tagger()
    for row in context["page"]:
        row.chinese = term_chinese(row.english, tagger)
    return render(request, "sheets/explanations.html", context)


@requires(Permission.APPROVE_WORDINGS)
def edit(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    row = get_object_or_404(Explanation, pk=pk) if pk else None
    initial = {name: getattr(row, name, "") for name in ExplanationForm.base_fields}
    form = ExplanationForm(request.POST or None, initial=initial)
    form.fields["english"].disabled = row is not None
    if form.is_valid():
        try:
            saved = services.save_explanation(**form.cleaned_data, row=row, user=request.user)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("Saved."))
            return redirect(f"{reverse('sheets:explanations')}?{urlencode({'q': saved.english})}")
    status = 422 if form.errors else 200
    return render(request, "sheets/explanation.html", {"form": form}, status=status)
