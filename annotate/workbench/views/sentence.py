"""What the editor does to one sentence, and the panels that open under it."""

from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotate.workbench import diff, presenting
from annotate.workbench.forms import ProposalForm, SaveForm, cleaned
from annotate.workbench.medicine_forms import OrderForm, order_forms
from annotate.workbench.origins import origins_of
from annotate.workbench.proposals import propose_from
from annotate.workbench.suggestions import suggestions_for
from annotate.workbench.timeline import timeline_of
from annotate.workbench.views.answers import (
    Answer,
    asks_before_withdrawing,
    base_version,
    chosen_ids,
    editor_action,
    fragment,
    may_withdraw,
)
from core import audit
from core.errors import ConflictError, InputError
from core.permissions import SignedInRequest
from core.roles import Permission
from language.slots import SlotClass
from patterns.services import propose_pattern
from terminology.classes import class_choices
from terminology.services import propose_term
from translation.drafts import findings, selectors, services
from translation.drafts.models import Cause, Segment
from translation.learning.offers import offers_for
from translation.orders import Medicine

BY_RULE = (SlotClass.DATE, SlotClass.NUMBER)


@editor_action(Permission.EDIT_SUMMARIES)
def save(request: SignedInRequest, segment: Segment) -> Answer:
    fields = cleaned(SaveForm(request.POST))
    if "text" not in request.POST:
        raise InputError(_("The request has no text."))
    saved = services.save_text(
        segment=segment,
        text=request.POST["text"],
        base=fields["base"],
        user=request.user,
        save_id=fields["save_id"],
        editing_ms=fields["editing_ms"] or 0,
        cause=Cause(fields["via"] or Cause.EDIT),
        reading=(fields["reading_key"], fields["reading"]) if fields["reading_key"] else None,
        may_withdraw=segment.draft.is_released and may_withdraw(request, segment.draft),
    )
    if not saved.conflict:
        return {"version": saved.version}
    theirs = saved.segment
    html = fragment(
        request,
        "_conflict",
        segment=theirs,
        release=selectors.current_release(theirs.draft),
        revision=theirs.revisions.filter(number=theirs.version).first(),
        changes=diff.changes(request.POST["text"], theirs.target),
    )
    gone = theirs.joined_to_id is not None
    return {
        "conflict": {"html": html, "text": theirs.target, "version": theirs.version, "gone": gone}
    }


@editor_action(Permission.EDIT_SUMMARIES)
def confirm(request: SignedInRequest, segment: Segment) -> None:
    services.confirm(segment=segment, base=base_version(request), user=request.user)


@editor_action(Permission.EDIT_SUMMARIES)
def offers(request: SignedInRequest, segment: Segment) -> Answer:
    """The other sentences under review that have the phrase which was just corrected."""
    found = [
        (offer, diff.changes(offer.segment.target, offer.chinese))
        for offer in offers_for(segment)
        if segment.draft.covers(offer.segment) and not offer.segment.medicines
    ]
    return {"html": fragment(request, "_offers", segment=segment, offers=found)} if found else {}


@editor_action(Permission.EDIT_SUMMARIES)
@asks_before_withdrawing
def take_offers(request: SignedInRequest, segment: Segment) -> Answer:
    """Only as they were shown: a sentence that has changed since is left alone."""
    taken = 0
    for other in selectors.segments_of(segment.draft).filter(pk__in=chosen_ids(request, "take")):
        text = request.POST.get(f"text-{other.pk}")
        if text and request.POST.get(f"base-{other.pk}") == str(other.version):
            services.save_text(
                segment=other, text=text, base=other.version, user=request.user, cause=Cause.CARRIED
            )
            taken += 1
    done = ngettext("%(count)d sentence corrected.", "%(count)d sentences corrected.", taken)
    return {"message": done % {"count": taken}}


@editor_action(Permission.EDIT_SUMMARIES)
def medicine_panel(request: SignedInRequest, segment: Segment) -> Answer:
    orders = _orders(segment, None)
    return {"html": fragment(request, "panels/medicine", segment=segment, orders=orders)}


@editor_action(Permission.EDIT_SUMMARIES)
@asks_before_withdrawing
def save_medicines(request: SignedInRequest, segment: Segment) -> None:
    if base_version(request) != segment.version:
        raise ConflictError(_("This sentence has just been changed. Look at it again."))
    medicines = [order.result() for order in _orders(segment, request.POST)]
    services.save_medicines(
        segment=segment, medicines=medicines, base=segment.version, user=request.user
    )
    services.refresh_flags(draft=segment.draft, each_sentence=False)


def _orders(segment: Segment, data: QueryDict | None) -> list[OrderForm]:
    return order_forms(selectors.latest_medicines(segment) or [Medicine("")], segment.pk, data)


@editor_action(Permission.EDIT_SUMMARIES)
@asks_before_withdrawing
def move(request: SignedInRequest, segment: Segment) -> None:
    on_sheet = request.POST.get("on_sheet") == "1"
    services.set_on_sheet(segment=segment, on_sheet=on_sheet, user=request.user)


@editor_action(Permission.EDIT_SUMMARIES)
def suggestions_panel(request: SignedInRequest, segment: Segment) -> Answer:
    (line,) = presenting.present(segment.draft, [segment])
    suggestions = suggestions_for(segment)
    if others := sorted({each.summary_id for each in suggestions if each.summary_id}):
        audit.record(request.user, "memory.view", summaries=others)
    return {"html": fragment(request, "panels/suggestions", line=line, suggestions=suggestions)}


@editor_action(Permission.VIEW_SUMMARIES)
def changes_panel(request: SignedInRequest, segment: Segment) -> Answer:
    machine = segment.machine
    html = fragment(
        request,
        "panels/changes",
        segment=segment,
        changes=diff.changes(machine.target, segment.target) if machine else [],
        pieces=origins_of(machine) if machine else [],
        timeline=timeline_of(segment),
    )
    return {"html": html}


@editor_action(Permission.EDIT_SUMMARIES)
def english_panel(request: SignedInRequest, segment: Segment) -> Answer:
    following = selectors.next_in_section(segment)
    return {"html": fragment(request, "panels/english", segment=segment, following=following)}


@editor_action(Permission.EDIT_SUMMARIES)
@asks_before_withdrawing
def rewrite_english(request: SignedInRequest, segment: Segment) -> None:
    text = request.POST.get("text", "")
    services.rewrite_english(
        segment=segment, text=text, base=base_version(request), user=request.user
    )


@editor_action(Permission.EDIT_SUMMARIES)
@asks_before_withdrawing
def join(request: SignedInRequest, segment: Segment) -> None:
    services.join_with_next(segment=segment, base=base_version(request), user=request.user)


@editor_action(Permission.RELEASE_SUMMARIES)
def override_panel(request: SignedInRequest, segment: Segment) -> Answer:
    errors = findings.open_errors(segment)
    if not errors:
        raise ConflictError(_("This sentence has just been changed. Look at it again."))
    return {"html": fragment(request, "panels/override", segment=segment, errors=errors)}


@editor_action(Permission.RELEASE_SUMMARIES)
@asks_before_withdrawing
def override(request: SignedInRequest, segment: Segment) -> None:
    keys = request.POST.getlist("flag")
    services.override_errors(
        segment=segment, finding_keys=keys, reason=_reason(request), user=request.user
    )


def _reason(request: SignedInRequest) -> str:
    return request.POST.get("picked") or request.POST.get("reason", "")


@editor_action(Permission.RELEASE_SUMMARIES)
def withhold_panel(request: SignedInRequest, segment: Segment) -> Answer:
    decision = segment.withholdings.select_related("user").last()
    return {"html": fragment(request, "panels/withhold", segment=segment, decision=decision)}


@editor_action(Permission.RELEASE_SUMMARIES)
@asks_before_withdrawing
def withhold(request: SignedInRequest, segment: Segment) -> None:
    services.set_withheld(
        segment=segment,
        withheld="include" not in request.POST,
        reason=_reason(request),
        whole_section=request.POST.get("scope") == "section",
        user=request.user,
    )


@editor_action(Permission.EDIT_SUMMARIES)
def propose_panel(request: SignedInRequest, segment: Segment) -> Answer:
    (tagged,) = findings.tag_segments([segment])
    english, chinese = request.POST.get("english", ""), request.POST.get("chinese", "")
    proposal = propose_from(tagged, english, chinese or ("" if english else segment.target))
    classes = [(value, label) for value, label in class_choices() if value not in BY_RULE]
    html = fragment(request, "panels/propose", segment=segment, proposal=proposal, classes=classes)
    return {"html": html}


@editor_action(Permission.EDIT_SUMMARIES)
def propose(request: SignedInRequest, segment: Segment) -> Answer:
    fields = cleaned(ProposalForm(request.POST))
    if fields["kind"] == "pattern":
        propose_pattern(
            english=fields["pattern_english"], chinese=fields["pattern_chinese"], user=request.user
        )
    else:
        propose_term(
            english=fields["english"],
            chinese=fields["chinese"],
            slot_class=SlotClass(fields["slot_class"]),
            user=request.user,
        )
    return {"message": _("Proposed. Thank you: it is now waiting for review.")}
