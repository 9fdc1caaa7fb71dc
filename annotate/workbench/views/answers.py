"""How the editor's script is answered: each answer carries every change that its page lacks."""

from collections.abc import Callable
from functools import wraps
from itertools import pairwise
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotate.workbench import presenting, worklist
from annotate.workbench.forms import VersionForm, cleaned
from core.errors import InputError
from core.models import User
from core.permissions import SignedInRequest, refusal, requires
from core.roles import Permission
from translation.drafts import selectors, services
from translation.drafts.models import Draft, Segment
from translation.drafts.services import changes
from translation.pipeline.other_names import OTHER_NAME

MOST_NAMES = 3

Answer = dict[str, Any]
Action = Callable[..., Answer | None]


def load_draft(pk: int) -> Draft:
    drafts = Draft.objects.select_related("summary", "owner", "job").defer("summary__text")
    return get_object_or_404(drafts, pk=pk)


def editor_action(permission: Permission) -> Callable[[Action], Callable[..., HttpResponse]]:
    """Make a view of a function that takes the request and the URL's draft or segment.

    An answer that shows more than the sentence being saved is audited as a view.
    """

    def decorate(action: Action) -> Callable[..., HttpResponse]:
        @requires(permission)
        @require_POST
        @wraps(action)
        def view(request: SignedInRequest, pk: int = 0, segment_id: int = 0) -> HttpResponse:
            if request.headers.get("X-Page-User", str(request.user.pk)) != str(request.user.pk):
                return refusal(request, _("Someone else has signed in on this browser."), 401)
            since = cleaned(VersionForm(request.POST))["since"]
            if segment_id:
                segment = get_object_or_404(
                    Segment.objects.select_related("machine", "section"), pk=segment_id
                )
                answer, pk = action(request, segment), segment.draft_id
            else:
                answer = action(request, load_draft(pk))
            draft, answer = load_draft(pk), answer or {}
            update = _update(request, draft, since)
            if "html" in answer or any(line["id"] != segment_id for line in update["lines"]):
                part = action.__name__
                services.record_access(draft=draft, how="view", user=request.user, part=part)
            return JsonResponse({**answer, "update": update})

        return view

    return decorate


def asks_before_withdrawing(action: Action) -> Action:
    """For a change: if it would withdraw a release that its sender has not given up, ask first."""

    @wraps(action)
    @transaction.atomic
    def guarded(request: SignedInRequest, subject: Draft | Segment) -> Answer | None:
        draft = changes.lock(subject.pk if isinstance(subject, Draft) else subject.draft_id)
        if may_withdraw(request, draft):
            return action(request, subject)
        fields = [(name, value) for name, values in request.POST.lists() for value in values]
        release = selectors.current_release(draft)
        html = fragment(
            request, "dialogs/ask_first", release=release, address=request.path, fields=fields
        )
        return {"html": html}

    return guarded


def may_withdraw(request: SignedInRequest, draft: Draft) -> bool:
    release = selectors.current_release(draft) if draft.is_released else None
    return release is None or request.POST.get("withdraws") == str(release.number)


def chosen_ids(request: SignedInRequest, name: str) -> list[int]:
    return [int(text) for text in request.POST.getlist(name) if text.isdecimal() and len(text) < 18]


def page_parts(draft: Draft) -> dict[str, Any]:
    """What the editor's bar and banner are drawn from."""
    segments = draft.segments.filter(joined_to=None)
    flagged = segments.filter(warning_count__gt=0).exclude(summary_flags=[])
    return {
        "draft": draft,
        "release": selectors.current_release(draft) if draft.is_released else None,
        "is_improving": segments.filter(awaits_model=True).exists(),
        # Wherever it stands: text from another chart puts every row in doubt.
        "other_names": [
            (segment.pk, flag)
            for segment in flagged
            for flag in segment.flags
            if flag.check == OTHER_NAME
        ][:MOST_NAMES],
    }


def fragment(request: SignedInRequest, name: str, **context: Any) -> str:
    can_edit = request.user.can(Permission.EDIT_SUMMARIES)
    return render_to_string(f"workbench/{name}.html", {"can_edit": can_edit, **context})


def base_version(request: SignedInRequest) -> int:
    return cleaned(VersionForm(request.POST))["base"] or 0


def chosen_owner(request: SignedInRequest) -> User | None:
    chosen = request.POST.get("owner", "")
    people: dict[str, User | None] = {str(person.pk): person for person in worklist.clinicians()}
    people[worklist.NOBODY] = None
    if chosen not in people:
        raise InputError(_("Choose a clinician."))
    return people[chosen]


def _update(request: SignedInRequest, draft: Draft, since: int) -> Answer:
    """The draft is read before its segments, so a change made meanwhile is sent again later."""
    changed = Q(changed_in__gt=since)
    if draft.has_failed:
        changed |= Q(awaits_draft=True)  # The page still shows these as being drafted.
    segments = list(selectors.segments_of(draft).filter(changed))
    order = list(draft.segments.values_list("pk", "section", "joined_to", "changed_in"))
    present = [(pk, section) for pk, section, joined_to, _version in order if not joined_to]
    after = {pk: before[0] for before, (pk, section) in pairwise(present) if before[1] == section}
    parts = page_parts(draft)
    return {
        "version": draft.version,
        "status": draft.status,
        "release": parts["release"].number if parts["release"] else "",
        "full": draft.is_full,
        "lines": [
            {
                "id": line.segment.pk,
                "after": after.get(line.segment.pk),
                "html": fragment(request, "_lines", lines=[line]),
            }
            for line in presenting.present(draft, segments)
        ],
        "removed": [
            pk for pk, _section, joined_to, version in order if joined_to and version > since
        ],
        "parts": {
            f"editor-{part}": fragment(request, f"_editor_{part}", **parts)
            for part in ("title", "progress", "banner")
        },
    }
