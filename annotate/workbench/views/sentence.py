"""What the editor does to one sentence, and the panels that open under it."""

from django.utils.translation import gettext as _

from annotate.workbench import diff, presenting
from annotate.workbench.forms import ProposalForm, SaveForm, cleaned
from annotate.workbench.proposals import propose_from
from annotate.workbench.suggestions import suggestions_for
from annotate.workbench.timeline import timeline_of
from annotate.workbench.views.answers import Answer, base_version, editor_action, fragment
from core.errors import ConflictError, InputError
from core.permissions import SignedInRequest
from core.roles import Permission
from language.slots import SlotClass
from patterns.services import propose_pattern
from terminology.classes import class_choices
from terminology.services import propose_term
from translation.drafts import findings, selectors, services
from translation.drafts.models import Cause, Segment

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
    )
    if not saved.conflict:
        return {"version": saved.version}
    theirs = saved.segment
    html = fragment(
        request,
        "_conflict",
        segment=theirs,
        revision=theirs.revisions.filter(number=theirs.version).first(),
        changes=diff.changes(request.POST["text"], theirs.target),
    )
    gone = theirs.joined_to_id is not None
    return {
        "conflict": {"html": html, "text": theirs.target, "version": theirs.version, "gone": gone}
    }


@editor_action(Permission.EDIT_SUMMARIES)
def suggestions_panel(request: SignedInRequest, segment: Segment) -> Answer:
    (line,) = presenting.present(segment.draft, [segment])
    suggestions = suggestions_for(segment)
    return {"html": fragment(request, "panels/suggestions", line=line, suggestions=suggestions)}


@editor_action(Permission.VIEW_SUMMARIES)
def changes_panel(request: SignedInRequest, segment: Segment) -> Answer:
    machine = segment.machine
    html = fragment(
        request,
        "panels/changes",
        segment=segment,
        changes=diff.changes(machine.target, segment.target) if machine else [],
        pieces=presenting.origins_of(machine) if machine else [],
        timeline=timeline_of(segment),
    )
    return {"html": html}


@editor_action(Permission.EDIT_SUMMARIES)
def english_panel(request: SignedInRequest, segment: Segment) -> Answer:
    following = selectors.next_in_section(segment)
    return {"html": fragment(request, "panels/english", segment=segment, following=following)}


@editor_action(Permission.EDIT_SUMMARIES)
def rewrite_english(request: SignedInRequest, segment: Segment) -> None:
    text = request.POST.get("text", "")
    services.rewrite_english(
        segment=segment, text=text, base=base_version(request), user=request.user
    )


@editor_action(Permission.EDIT_SUMMARIES)
def join(request: SignedInRequest, segment: Segment) -> None:
    services.join_with_next(segment=segment, base=base_version(request), user=request.user)


@editor_action(Permission.RELEASE_SUMMARIES)
def override_panel(request: SignedInRequest, segment: Segment) -> Answer:
    key = request.POST.get("flag", "")
    flag = next((each for each in segment.flags if segment.finding_key(each) == key), None)
    if flag is None:
        raise ConflictError(_("This sentence has just been changed. Look at it again."))
    earlier = segment.overrides.filter(flag__check=flag.check).last()
    html = fragment(
        request, "panels/override", segment=segment, flag=flag, key=key, earlier=earlier
    )
    return {"html": html}


@editor_action(Permission.RELEASE_SUMMARIES)
def override(request: SignedInRequest, segment: Segment) -> None:
    key, reason = request.POST.get("flag", ""), request.POST.get("reason", "")
    services.override_error(segment=segment, finding_key=key, reason=reason, user=request.user)


@editor_action(Permission.RELEASE_SUMMARIES)
def withhold_panel(request: SignedInRequest, segment: Segment) -> Answer:
    decision = segment.withholdings.select_related("user").last()
    return {"html": fragment(request, "panels/withhold", segment=segment, decision=decision)}


@editor_action(Permission.RELEASE_SUMMARIES)
def withhold(request: SignedInRequest, segment: Segment) -> None:
    services.set_withheld(
        segment=segment,
        withheld="include" not in request.POST,
        reason=request.POST.get("reason", ""),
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
