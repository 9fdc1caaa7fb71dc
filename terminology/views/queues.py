"""The staff's queues: proposals and reports, several translations, unknown words."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.errors import InputError
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.web import page_of
from language.slots import SlotClass
from terminology import selectors, services
from terminology.forms import term_classes
from terminology.models import ClassReport, Term, UnknownWord


def _done(
    request: SignedInRequest, queue: str, message: str, term: Term | None = None
) -> HttpResponse:
    """With htmx the item gives way to a line that says what happened."""
    if not request.htmx:
        return redirect(f"terminology:{queue}")
    return render(request, "terminology/_done.html", {"message": message, "term": term})


@requires(Permission.EDIT_TERMS)
def review(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, selectors.proposals(), 25)
    lexicon = selectors.current_tagger().lexicon
    context = {
        "page": page,
        "proposals": [(term, lexicon.lookup(term.english)[:1]) for term in page],
        "reports": [
            (report, lexicon.lookup(report.english)[:1])
            for report in selectors.open_reports()[:100]
        ],
    }
    return render(request, "terminology/review.html", context)


@requires(Permission.EDIT_TERMS)
@require_POST
def decide(request: SignedInRequest, pk: int) -> HttpResponse:
    term, action = get_object_or_404(Term, pk=pk), request.POST.get("action")
    if action == "approve":
        return _done(
            request, "review", _("Approved"), services.approve_term(term=term, user=request.user)
        )
    if action == "reject":
        return _done(
            request, "review", _("Rejected"), services.reject_term(term=term, user=request.user)
        )
    raise InputError(_("Choose what to do with it."))


@requires(Permission.EDIT_TERMS)
@require_POST
def close_report(request: SignedInRequest, pk: int) -> HttpResponse:
    services.close_report(report=get_object_or_404(ClassReport, pk=pk), user=request.user)
    return _done(request, "review", _("Report closed"))


@requires(Permission.EDIT_TERMS)
def several(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, list(selectors.keys_with_several_translations()), 20)
    context = {"page": page, "groups": selectors.rivals_of(page), "job": selectors.latest_count()}
    return render(request, "terminology/several.html", context)


@requires(Permission.EDIT_TERMS)
@require_POST
def choose(request: SignedInRequest) -> HttpResponse:
    chosen = request.POST.get("term", "")
    if not (chosen.isdecimal() and len(chosen) < 18):
        raise InputError(_("Choose a translation first."))
    term = get_object_or_404(Term, pk=chosen)
    if request.POST.get("action") == "keep":
        services.keep_all_meanings(term=term, user=request.user)
        return _done(request, "several", _("All kept, with this one first"), term)
    services.approve_term(term=term, user=request.user, alone=True)
    return _done(request, "several", _("Chosen"), term)


@requires(Permission.EDIT_TERMS)
def unknown(request: SignedInRequest) -> HttpResponse:
    context = {
        "page": page_of(request, selectors.unknown_words(), 30),
        "classes": term_classes(),
        "job": selectors.latest_count(),
    }
    return render(request, "terminology/unknown.html", context)


@requires(Permission.EDIT_TERMS)
@require_POST
def add_unknown(request: SignedInRequest) -> HttpResponse:
    word = get_object_or_404(UnknownWord, pk=request.POST.get("key", "").replace("\0", ""))
    if request.POST.get("action") == "ignore":
        services.ignore_unknown_word(word=word, user=request.user)
        return _done(
            request, "unknown", _("“%(word)s” will not be listed again") % {"word": word.written}
        )
    slot_class, chinese = request.POST.get("slot_class", ""), request.POST.get("chinese", "")
    if not chinese.strip() and slot_class != SlotClass.DRUG:
        raise InputError(_("Type its Chinese. Only a drug's name may go without."))
    term = services.save_term(
        english=word.written, slot_class=slot_class, chinese=chinese, user=request.user
    )
    return _done(request, "unknown", _("Added"), term)


@requires(Permission.EDIT_TERMS)
@require_POST
def recount(request: SignedInRequest) -> HttpResponse:
    services.start_count(user=request.user)
    return redirect("terminology:several" if "several" in request.POST else "terminology:unknown")
