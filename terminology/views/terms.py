"""Searching, editing, counting and exporting terms."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.errors import UserError
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.web import download, page_of
from language.slots import SlotClass
from language.standing import standing_choices
from terminology import selectors, services
from terminology.classes import class_choices, class_label
from terminology.exporting import FORMATS, export_terms
from terminology.forms import SearchForm, TermForm
from terminology.models import Term


@requires(Permission.VIEW_TERMS)
def term_list(request: SignedInRequest) -> HttpResponse:
    criteria = SearchForm(request.GET).criteria()
    context = {"page": page_of(request, selectors.search_terms(**criteria)), **criteria}
    if request.htmx:
        return render(request, "terminology/_results.html", context)
    context |= {
        "classes": class_choices(),
        "standings": standing_choices(),
        "sources": selectors.sources(),
    }
    return render(request, "terminology/list.html", context)


@requires(Permission.VIEW_TERMS)
def export(request: SignedInRequest) -> HttpResponse:
    file_format = request.GET.get("format", "")
    if file_format not in FORMATS:
        raise Http404
    terms = selectors.search_terms(**SearchForm(request.GET).criteria())
    return download(export_terms(terms, file_format), f"terms.{file_format}", FORMATS[file_format])


def _to_search(english: str) -> HttpResponse:
    return redirect(f"{reverse('terminology:list')}?{urlencode({'q': english})}")


def _submit(request: SignedInRequest, fields: dict[str, Any], term: Term | None) -> Term:
    if request.user.can(Permission.EDIT_TERMS):
        saved = services.save_term(**fields, term=term, user=request.user)
        messages.success(request, _("Saved and approved. The next draft will use it."))
        return saved
    proposal = {name: fields[name] for name in ("english", "slot_class", "chinese", "note")}
    proposed = services.propose_term(**proposal, user=request.user)
    messages.success(request, _("Proposed. Drafts will use it once it is approved."))
    return proposed


@requires(Permission.PROPOSE)
def edit(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    """Staff save a term; everybody else proposes one."""
    term = get_object_or_404(Term, pk=pk) if pk else None
    initial: dict[str, Any] = request.GET.dict()
    if term:
        initial = {name: getattr(term, name, None) for name in TermForm.base_fields}
        initial["seen_revision"] = term.revision
        initial["slot_class"] = request.GET.get("slot_class") or term.slot_class
    form = TermForm(request.POST if request.method == "POST" else None, initial=initial)
    if not request.user.can(Permission.EDIT_TERMS):
        del form.fields["ambiguous"]
    if form.is_valid():
        try:
            return _to_search(_submit(request, form.cleaned_data, term).english)
        except UserError as error:
            form.add_error(None, str(error))
    others = Term.objects.filter(key=term.key).exclude(pk=term.pk).order_by("pk") if term else ()
    context = {"form": form, "term": term, "others": others}
    return render(request, "terminology/edit.html", context, status=422 if form.errors else 200)


@requires(Permission.EDIT_TERMS)
@require_POST
def reject(request: SignedInRequest, pk: int) -> HttpResponse:
    term = services.reject_term(term=get_object_or_404(Term, pk=pk), user=request.user)
    messages.success(request, _("Rejected. Drafts no longer use it."))
    return _to_search(term.english)


@requires(Permission.VIEW_TERMS)
def counts(request: SignedInRequest) -> HttpResponse:
    by_source = selectors.counts_by_source()
    classes = [each.value for each in SlotClass if any(each in row for row in by_source.values())]
    rows = [
        (source, [(name, row.get(name, 0)) for name in classes], sum(row.values()))
        for source, row in sorted(by_source.items(), key=lambda item: -sum(item[1].values()))
    ]
    totals = [sum(row.get(name, 0) for row in by_source.values()) for name in classes]
    context = {
        "labels": [class_label(name) for name in classes],
        "rows": rows,
        "totals": [*totals, sum(totals)],
        "stats": selectors.overview(),
    }
    return render(request, "terminology/counts.html", context)
