from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from core import audit, jobs
from core.errors import UserError
from core.files import MEGABYTE
from core.models import Job
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.text import clean_text
from core.web import page_of, uploaded
from translation.catalogue.engines import getting, registry, selectors, services
from translation.catalogue.engines.models import Comparison, OpenModel
from translation.engines.neural.offers import DEFAULT, OFFERS

_LARGEST_TEST_SET = 5 * MEGABYTE


@requires(Permission.MANAGE_ENGINES)
@require_safe
def engine_list(request: SignedInRequest) -> HttpResponse:
    return render(request, "engines/engines.html", {"engines": selectors.engine_statuses()})


@requires(Permission.MANAGE_ENGINES)
@require_POST
def choose(request: SignedInRequest) -> HttpResponse:
    name = request.POST.get("engine", "")
    services.choose_engine(name=name, user=request.user)
    message = _("New drafts now come from: %(engine)s.")
    messages.success(request, message % {"engine": selectors.TITLES[name]})
    return redirect("engines:list")


@requires(Permission.MANAGE_ENGINES)
@require_POST
def check_health(request: SignedInRequest) -> HttpResponse:
    services.check_health(name=request.POST.get("engine", ""), user=request.user)
    return redirect("engines:list")


@requires(Permission.MANAGE_ENGINES)
@require_http_methods(["GET", "HEAD", "POST"])
def model_list(request: SignedInRequest) -> HttpResponse:
    error, job = "", Job.objects.filter(kind=getting.GET_MODEL_JOB).order_by("pk").last()
    if request.method == "POST":
        try:
            if "cancel" not in request.POST:
                wanted = clean_text(request.POST.get("model", "")).strip()
                getting.start_getting(wanted=wanted, user=request.user)
            elif job:
                jobs.cancel(job)
        except UserError as refusal:
            error = str(refusal)
        else:
            return redirect("engines:models")
    is_neural = registry.chosen_name() == registry.NEURAL and not settings.MEDSUM_NEURAL_MODEL
    context = {
        "offers": OFFERS.values(),
        "default": DEFAULT,
        "models": OpenModel.objects.order_by("-tried_at"),
        "in_use": registry.neural_model() if is_neural else None,
        "job": job,
        "error": error,
    }
    return render(request, "engines/models.html", context, status=400 if error else 200)


@requires(Permission.MANAGE_ENGINES)
@require_POST
def decide_on_model(request: SignedInRequest, pk: int) -> HttpResponse:
    model = get_object_or_404(OpenModel, pk=pk)
    if "remove" in request.POST:
        getting.remove(model=model, user=request.user)
    else:
        services.choose_engine(name=registry.NEURAL, model=model, user=request.user)
    return redirect("engines:models")


@requires(Permission.MANAGE_ENGINES)
@require_http_methods(["GET", "HEAD", "POST"])
def comparison_list(request: SignedInRequest) -> HttpResponse:
    error = ""
    chosen = request.POST.getlist("engines")
    if request.method == "POST":
        try:
            file = uploaded(request, limit=_LARGEST_TEST_SET)
            started = services.start_comparison(file=file, engines=chosen, user=request.user)
        except UserError as refusal:
            error = str(refusal)
        else:
            return redirect("engines:comparison", started.pk)
    context = {
        "engines": selectors.engine_statuses(),
        "chosen": chosen,
        "error": error,
        "most_sentences": services.MOST_SENTENCES,
        "page": page_of(request, selectors.comparisons(), 20),
    }
    return render(request, "engines/comparisons.html", context, status=400 if error else 200)


@requires(Permission.MANAGE_ENGINES)
@require_safe
def comparison_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    comparison = get_object_or_404(Comparison, pk=pk)
    audit.record(request.user, "engine.view_comparison", comparison)
    only_differing = "differing" in request.GET
    titles = [selectors.TITLES[name] for name in comparison.engines]
    context = {
        "comparison": comparison,
        "titles": titles,
        "scores": list(zip(titles, comparison.scores, strict=False)),
        "only_differing": only_differing,
        "page": page_of(request, selectors.compared_sentences(comparison, only_differing), 25),
    }
    return render(request, "engines/comparison.html", context)


@requires(Permission.MANAGE_ENGINES)
@require_POST
def delete_comparison(request: SignedInRequest, pk: int) -> HttpResponse:
    services.delete_comparison(comparison=get_object_or_404(Comparison, pk=pk), user=request.user)
    messages.success(request, _("The comparison was deleted."))
    return redirect("engines:comparisons")
