"""The steps to a release: what stands in its way, the one question, and the sheet itself."""

from django.utils.translation import gettext as _

from annotate.sheets.loading import preview_html
from annotate.workbench import arranging, diff
from annotate.workbench.forms import VersionForm, cleaned
from annotate.workbench.views.answers import (
    Answer,
    asks_before_withdrawing,
    chosen_ids,
    editor_action,
    fragment,
    load_draft,
)
from core.errors import ConflictError
from core.permissions import SignedInRequest
from core.roles import Permission
from summaries.blocks import Kind
from translation.drafts import findings, selectors, sensitive, services
from translation.drafts.models import Draft, Segment
from translation.drafts.services.releasing import obstacle_to_release
from translation.learning.services import sharing


@editor_action(Permission.RELEASE_SUMMARIES)
def release_dialog(request: SignedInRequest, draft: Draft) -> Answer:
    services.refresh_flags(draft=draft, each_sentence=True)
    return _next_step(request, load_draft(draft.pk))


def _next_step(request: SignedInRequest, draft: Draft) -> Answer:
    """The draft is read before its rows, so the version released is never later than that shown."""
    if draft.is_released:
        return {"error": _("This translation is already released.")}
    segments = list(selectors.segments_of(draft))
    numbers = arranging.numbers(segments)
    segments.sort(key=lambda segment: numbers[segment.pk])
    given = [each for each in segments if draft.covers(each) and not each.withheld]

    def numbered(chosen: list[Segment]) -> list[tuple[int, Segment]]:
        return [(numbers[each.pk], each) for each in chosen]

    if obstacle := obstacle_to_release(draft):
        blocking = numbered([each for each in given if each.error_count])
        html = fragment(
            request, "dialogs/not_ready", draft=draft, obstacle=obstacle, blocking=blocking
        )
    elif mentions := sensitive.undecided(given):
        html = fragment(request, "dialogs/sensitive", draft=draft, mentions=mentions)
    else:
        left = [each for each in segments if not (draft.covers(each) or each.withheld)]
        given_ids = {each.pk for each in given}
        html = fragment(
            request,
            "dialogs/release",
            draft=draft,
            reviewer=request.user,
            preview=preview_html(draft),
            unread=numbered([each for each in given if each.needs_a_look]),
            by_others=numbered([each for each in given if each.editor not in (None, request.user)]),
            left_orders=numbered([each for each in left if _reads_as_advice(each)]),
            left_edits=numbered([each for each in left if each.editor_id]),
            private=[
                (each, diff.with_words_marked(each.chinese, each.wordings))
                for each in sharing.private_corrections(draft)
                if each.segment_id in given_ids
            ],
            edited=sum(each.editor_id is not None for each in given),
            withheld=sum(each.withheld and draft.covers(each) for each in segments),
            overridden=sum(bool(findings.overrides_in_force(each)) for each in given),
        )
    return {"html": html}


def _reads_as_advice(segment: Segment) -> bool:
    return segment.kind == Kind.INSTRUCTION and selectors.is_movable(segment)


@editor_action(Permission.RELEASE_SUMMARIES)
def decide_on_sensitive(request: SignedInRequest, draft: Draft) -> Answer:
    return _decide(request, draft) or _next_step(request, load_draft(draft.pk))


@asks_before_withdrawing
def _decide(request: SignedInRequest, draft: Draft) -> None:
    services.decide_on_sensitive(
        draft=draft,
        asked=chosen_ids(request, "asked"),
        withhold=[] if "keep" in request.POST else chosen_ids(request, "withhold"),
        reason=_("The family may not have been told."),
        user=request.user,
    )


@editor_action(Permission.RELEASE_SUMMARIES)
def release(request: SignedInRequest, draft: Draft) -> Answer:
    seen = cleaned(VersionForm({"since": request.POST.get("version")}))["since"]
    try:
        frozen = services.release(draft=draft, version=seen, user=request.user)
    except ConflictError as error:
        return {"error": str(error)}  # With the update that shows what changed.
    if shared := chosen_ids(request, "share"):
        sharing.share_corrections(release=frozen, segment_ids=shared, user=request.user)
    return {"message": _("Released. The patient's copy is ready."), "focus": "primary-action"}


@editor_action(Permission.RELEASE_SUMMARIES)
def withdraw_dialog(request: SignedInRequest, draft: Draft) -> Answer:
    return {"html": fragment(request, "dialogs/withdraw", draft=draft)}


@editor_action(Permission.RELEASE_SUMMARIES)
def withdraw(request: SignedInRequest, draft: Draft) -> None:
    services.withdraw_release(draft=draft, reason=request.POST.get("reason", ""), user=request.user)
