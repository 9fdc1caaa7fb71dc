"""The admin's inspection of what was submitted, typos, and translating twice."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotate.queues import filling, inspection, reports, selectors
from annotate.queues.forms import ids, text
from annotate.queues.models import Decision, Verdict
from core.errors import ConflictError, InputError, UserError
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.web import page_of
from patterns import notation, services
from patterns.models import BilingualPattern, Origin
from patterns.vetting import current_check

PAGE_LENGTH = 25

admin = requires(Permission.APPROVE_PATTERNS)


@admin
def submitted(request: SignedInRequest, is_class: bool) -> HttpResponse:
    if request.method == "POST":
        count = inspection.approve(decision_ids=ids(request.POST, "decision"), user=request.user)
        messages.success(request, _("Patterns approved: %(n)d.") % {"n": count})
        return redirect(request.path)
    page = page_of(request, selectors.submitted_items(is_class=is_class), PAGE_LENGTH)
    faults_in = current_check()
    submissions = [selectors.submission(item, faults_in) for item in page]
    context = {
        "page": page,
        "submissions": submissions,
        "has_plain": any(submission.is_plain for submission in submissions),
    }
    return render(request, "queues/inspection.html", context)


@admin
def mend_form(request: SignedInRequest, pk: int) -> HttpResponse:
    decision = get_object_or_404(Decision.objects.select_related("item"), pk=pk)
    return render(request, "queues/_mend.html", {"decision": decision})


@admin
@require_POST
def judge(request: SignedInRequest, pk: int, verdict: Verdict) -> HttpResponse:
    item = get_object_or_404(Decision.objects.select_related("item"), pk=pk).item
    if verdict == Verdict.WRONG:
        inspection.mark_wrong(decision_id=pk, user=request.user)
    elif verdict == Verdict.MENDED:
        inspection.mend(decision_id=pk, chinese=text(request.POST, "chinese"), user=request.user)
    elif not inspection.approve(decision_ids=[pk], user=request.user):
        raise ConflictError(_("This translation was inspected or taken back a moment ago."))
    if remaining := selectors.submitted_items(is_class=item.is_class).filter(pk=item.pk).first():
        context = {"submission": selectors.submission(remaining)}
        return render(request, "queues/_submission.html", context)
    pattern = BilingualPattern.objects.filter(key=item.key).first()
    is_wrong = verdict == Verdict.WRONG
    return render(
        request, "queues/_judged.html", {"item": item, "pattern": pattern, "is_wrong": is_wrong}
    )


@admin
def set_aside(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        if inspection.queue_again(item_ids=ids(request.POST, "item"), user=request.user):
            messages.success(request, _("The pattern is at the front of its queue again."))
        return redirect(request.path)
    return render(
        request, "queues/set_aside.html", {"page": page_of(request, selectors.set_aside())}
    )


@admin
def variants(request: SignedInRequest) -> HttpResponse:
    problem = ""
    if request.method == "POST":
        try:
            key = " ".join(notation.parse_english(text(request.POST, "correct")))
            if not (correct := BilingualPattern.objects.filter(key=key).first()):
                raise InputError(_("The correct form has no translation yet."))
            services.tie_variant(
                english=text(request.POST, "english"), correct=correct, user=request.user
            )
        except UserError as error:
            problem = str(error)
        else:
            messages.success(request, _("Both forms now share one translation."))
            return redirect(request.path)
    tied = BilingualPattern.objects.filter(origin=Origin.VARIANT, parent__isnull=False)
    context = {
        "likely": selectors.likely_variants(),
        "page": page_of(request, tied.select_related("parent").order_by("-changed_at", "pk")),
        "problem": problem,
    }
    return render(request, "queues/variants.html", context, status=400 if problem else 200)


@admin
def twice(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        [percent] = ids(request.POST, "percent")[:1] or [-1]
        filling.set_percent_twice(percent=percent, user=request.user)
        messages.success(request, _("The share is saved."))
        return redirect(request.path)
    context = {"percent": filling.percent_twice(), "report": reports.agreement()}
    return render(request, "queues/twice.html", context)
