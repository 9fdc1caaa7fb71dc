"""The editor's page, and what it does to the summary as a whole."""

from itertools import groupby

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from annotate.workbench import presenting, worklist
from annotate.workbench.forms import PatientForm, VersionForm, cleaned
from annotate.workbench.views.answers import (
    Answer,
    chosen_owner,
    editor_action,
    fragment,
    load_draft,
)
from core.errors import ConflictError
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from translation.drafts import findings, selectors, services
from translation.drafts.models import Draft, Status
from translation.drafts.services.releasing import obstacle_to_release


@requires(Permission.VIEW_SUMMARIES)
@require_GET
def editor(request: SignedInRequest, pk: int) -> HttpResponse:
    draft = load_draft(pk)
    services.record_access(draft=draft, how="view", user=request.user)
    context = {"draft": draft, "can_edit": request.user.can(Permission.EDIT_SUMMARIES)}
    if draft.status == Status.DRAFTING:
        return render(request, "workbench/drafting.html", context)
    lines = presenting.present(draft, list(selectors.segments_of(draft)))
    sections = [(key, list(group)) for key, group in groupby(lines, lambda it: it.segment.section)]
    release = selectors.current_release(draft)
    return render(
        request, "workbench/editor.html", {**context, "sections": sections, "release": release}
    )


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
    form = PatientForm(
        initial={name: getattr(draft.summary, name) for name in PatientForm.base_fields}
    )
    return {"html": fragment(request, "dialogs/patient", draft=draft, form=form)}


@editor_action(Permission.EDIT_SUMMARIES)
def correct_patient(request: SignedInRequest, draft: Draft) -> None:
    services.correct_patient(draft=draft, user=request.user, **cleaned(PatientForm(request.POST)))


@editor_action(Permission.RELEASE_SUMMARIES)
def release_dialog(request: SignedInRequest, draft: Draft) -> Answer:
    services.refresh_flags(draft=draft, each_sentence=True)
    draft = load_draft(draft.pk)
    if draft.is_released:
        return {"error": _("This translation is already released.")}
    numbered = list(enumerate(selectors.segments_of(draft), 1))
    html = fragment(
        request,
        "dialogs/release",
        draft=draft,
        reviewer=request.user,
        obstacle=obstacle_to_release(draft),
        blocking=[(number, each) for number, each in numbered if each.error_count],
        warned=[(number, each) for number, each in numbered if each.warning_count],
        edited=sum(each.editor_id is not None for _number, each in numbered),
        withheld=sum(each.withheld for _number, each in numbered),
        overridden=sum(len(findings.overrides_in_force(each)) for _number, each in numbered),
        by_others=[
            (number, each) for number, each in numbered if each.editor not in (None, request.user)
        ],
    )
    return {"html": html}


@editor_action(Permission.RELEASE_SUMMARIES)
def release(request: SignedInRequest, draft: Draft) -> Answer:
    seen = cleaned(VersionForm({"since": request.POST.get("version")}))["since"]
    try:
        services.release(draft=draft, version=seen, user=request.user)
    except ConflictError as error:
        return {"error": str(error)}  # With the update that shows what changed.
    return {"message": _("Released. The patient's copy is ready."), "focus": "primary-action"}


@editor_action(Permission.RELEASE_SUMMARIES)
def withdraw_dialog(request: SignedInRequest, draft: Draft) -> Answer:
    return {"html": fragment(request, "dialogs/withdraw", draft=draft)}


@editor_action(Permission.RELEASE_SUMMARIES)
def withdraw(request: SignedInRequest, draft: Draft) -> None:
    services.withdraw_release(draft=draft, reason=request.POST.get("reason", ""), user=request.user)


@editor_action(Permission.VIEW_SUMMARIES)
def record_dialog(request: SignedInRequest, draft: Draft) -> Answer:
    releases = draft.releases.select_related("withdrawn_by").reverse()
    return {"html": fragment(request, "dialogs/record", draft=draft, releases=releases)}
