"""The worklist, and adding summaries to it."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from annotate.workbench import worklist
from annotate.workbench.forms import PasteForm, WorklistForm
from annotate.workbench.views.answers import chosen_ids, chosen_owner
from core import audit
from core.errors import InputError, UserError
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.web import uploaded
from translation.drafts import services
from translation.drafts.models import Draft, Status

REMEMBERED = "worklist_filters"
MAX_UPLOAD_BYTES = 20 * 1024 * 1024


@requires(Permission.VIEW_SUMMARIES)
def show_worklist(request: SignedInRequest) -> HttpResponse:
    """Filters and searches are posted: a patient's name must not get into an address."""
    status = request.GET.get("status", "")
    if status and status not in Status.values:
        raise Http404
    people = worklist.clinicians()
    posted = request.method == "POST"
    data = request.POST if posted else request.session.get(REMEMBERED, {})
    form = WorklistForm(data, user=request.user, people=people)
    form.is_valid()  # A filter that no longer applies is left out.
    query, owner, age = (form.cleaned_data.get(name) for name in ("query", "owner", "age"))
    if posted:
        request.session[REMEMBERED] = {"owner": owner or "", "age": age or ""}

    mine = worklist.filtered(owner=owner or "", older_than_days=age or 0)
    drafts = worklist.search(query) if query else worklist.in_status(mine, status)
    page = worklist.page_of(drafts, form.cleaned_data.get("page") or 1)
    if query:
        found = [it.summary_id for it in page.drafts]
        audit.record(request.user, "worklist.search", summaries=found)
    counts = worklist.open_counts(mine)
    tabs = [("", _("All open"), sum(counts.values()))] + [
        (each.value, each.label, counts.get(each))
        for each in (
            Status.READY,
            Status.EDITING,
            Status.WITHDRAWN,
            Status.DRAFTING,
            Status.RELEASED,
        )
    ]
    context = {
        "form": form,
        "page": page,
        "drafting": [it.pk for it in page.drafts if it.is_being_drafted and not query],
        "people": people,
        "query": query,
        "status": status,
        "tabs": tabs,
        "is_filtered": bool(status or owner or age),
    }
    template = "workbench/_worklist.html" if request.htmx else "workbench/worklist.html"
    return render(request, template, context)


@requires(Permission.VIEW_SUMMARIES)
@require_POST
def hand_over_several(request: SignedInRequest) -> HttpResponse:
    drafts = list(Draft.objects.filter(pk__in=chosen_ids(request, "draft")))
    if not drafts:
        raise InputError(_("Tick the summaries to hand over first."))
    owner = chosen_owner(request)
    for draft in drafts:
        services.hand_over(draft=draft, owner=owner, user=request.user)
    done = ngettext(
        "%(count)d summary handed over.", "%(count)d summaries handed over.", len(drafts)
    )
    messages.success(request, done % {"count": len(drafts)})
    return redirect("workbench:worklist")


@requires(Permission.EDIT_SUMMARIES)
def new_summary(request: SignedInRequest) -> HttpResponse:
    form = PasteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            drafts = _submit(request, form)
        except UserError as error:
            form.add_error(None, str(error))
        else:
            if request.htmx:
                return HttpResponseClientRedirect(_next_page(request, drafts))
            return redirect(_next_page(request, drafts))
    template = "workbench/_new.html" if request.htmx else "workbench/new.html"
    return render(request, template, {"form": form}, status=422 if form.errors else 200)


def _submit(request: SignedInRequest, form: PasteForm) -> list[services.Submitted]:
    fields = form.cleaned_data
    given = {name: fields[name] for name in ("patient_name", "chart_number", "full")}
    if "file" not in request.FILES:
        return [services.submit_text(text=fields["text"], user=request.user, **given)]
    if fields["text"].strip():
        raise InputError(_("Paste a summary or choose a file, not both."))
    file = uploaded(request, limit=MAX_UPLOAD_BYTES)
    return services.submit_file(file=file, user=request.user, **given)


def _next_page(request: SignedInRequest, submitted: list[services.Submitted]) -> str:
    if len(submitted) == 1:
        if not submitted[0].is_new:
            messages.info(request, _("This summary was already here, so nothing was added."))
        return reverse("workbench:editor", args=[submitted[0].draft.pk])
    added = sum(each.is_new for each in submitted)
    counts = {"added": added, "known": len(submitted) - added}
    messages.success(request, _("Summaries added: %(added)d. Already here: %(known)d.") % counts)
    for draft, _is_new in submitted:
        for note in draft.summary.left_out_notes:
            name = _("Summary %(number)s") % {"number": draft.pk}
            messages.warning(request, f"{name}: {note}")
    return reverse("workbench:worklist")
