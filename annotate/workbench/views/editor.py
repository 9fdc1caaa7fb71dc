"""The editor's page, and what it does to the summary as a whole."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from annotate.workbench import arranging, presenting, worklist
from annotate.workbench.forms import DetailsForm
from annotate.workbench.views.answers import (
    Answer,
    asks_before_withdrawing,
    chosen_owner,
    editor_action,
    fragment,
    load_draft,
    page_parts,
)
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from translation.drafts import selectors, services
from translation.drafts.models import Draft, Status
from translation.drafts.scope import Part


@requires(Permission.VIEW_SUMMARIES)
@require_GET
def editor(request: SignedInRequest, pk: int) -> HttpResponse:
    draft = load_draft(pk)
    services.record_access(draft=draft, how="view", user=request.user)
    context = {"draft": draft, "can_edit": request.user.can(Permission.EDIT_SUMMARIES)}
    if draft.status == Status.DRAFTING:
        return render(request, "workbench/drafting.html", context)
    segments = list(selectors.segments_of(draft))
    lines = presenting.present(draft, segments, arranging.numbers(segments))
    by_id = {line.segment.pk: line for line in lines}
    groups = [
        (group, [by_id[segment.pk] for segment in group.segments])
        for group in arranging.arrange(segments)
    ]
    rest = [(group, members) for group, members in groups if not group.part]
    context |= {
        "printed": [(group, members) for group, members in groups if group.part],
        "has_allergies": any(group.part == Part.ALLERGIES for group, _members in groups),
        "rest": rest,
        "rest_count": sum(len(members) for _group, members in rest),
        "may_discard": not draft.releases.exists(),
    }
    return render(request, "workbench/editor.html", context | page_parts(draft))


@requires(Permission.EDIT_SUMMARIES)
@require_POST
def recover(request: SignedInRequest, pk: int) -> HttpResponse:
    """The two ways on from a first draft that failed or does not come."""
    service = services.skip_drafting if "skip" in request.POST else services.draft_again
    service(draft=load_draft(pk), user=request.user)
    return redirect("workbench:editor", pk)


@editor_action(Permission.VIEW_SUMMARIES)
def sync(request: SignedInRequest, draft: Draft) -> None:
    if not draft.is_being_drafted:
        services.refresh_flags(draft=draft, each_sentence=False)


@editor_action(Permission.EDIT_SUMMARIES)
def draft_again(request: SignedInRequest, draft: Draft) -> Answer:
    services.draft_again(draft=draft, user=request.user)
    return {"message": _("Drafting again. Your corrections stay as they are.")}


@editor_action(Permission.EDIT_SUMMARIES)
def stop_drafting(request: SignedInRequest, draft: Draft) -> None:
    services.skip_drafting(draft=draft, user=request.user)


@editor_action(Permission.VIEW_SUMMARIES)
def hand_over_dialog(request: SignedInRequest, draft: Draft) -> Answer:
    return {
        "html": fragment(request, "dialogs/hand_over", draft=draft, people=worklist.clinicians())
    }


@editor_action(Permission.VIEW_SUMMARIES)
def hand_over(request: SignedInRequest, draft: Draft) -> Answer:
    services.hand_over(draft=draft, owner=chosen_owner(request), user=request.user)
    return {"message": _("Handed over.")}


@editor_action(Permission.EDIT_SUMMARIES)
def patient_dialog(request: SignedInRequest, draft: Draft) -> Answer:
    form = DetailsForm.showing(draft.summary)
    return {"html": fragment(request, "dialogs/patient", draft=draft, form=form)}


@editor_action(Permission.EDIT_SUMMARIES)
@asks_before_withdrawing
def correct_patient(request: SignedInRequest, draft: Draft) -> None:
    services.correct_patient(draft=draft, user=request.user, **DetailsForm(request.POST).changes())


@editor_action(Permission.EDIT_SUMMARIES)
@asks_before_withdrawing
def set_full(request: SignedInRequest, draft: Draft) -> None:
    services.set_full(draft=draft, is_full=request.POST.get("full") == "1", user=request.user)


@editor_action(Permission.VIEW_SUMMARIES)
def record_dialog(request: SignedInRequest, draft: Draft) -> Answer:
    releases = list(draft.releases.select_related("withdrawn_by").reverse())
    return {"html": fragment(request, "dialogs/record", draft=draft, releases=releases)}
