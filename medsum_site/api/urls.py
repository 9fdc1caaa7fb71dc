from django.urls import include, path
from django.utils.translation import gettext_lazy

from core import navigation
from core.permissions import public
from medsum_site.api import views
from medsum_site.api.base import Nowhere
from medsum_site.api.endpoints import patterns, queues, releases, reports, runs, summaries, terms

app_name = "api"

_ENDPOINTS = {
    "summaries/": summaries.Summaries,
    "summaries/<int:id>/": summaries.OneSummary,
    "summaries/<int:id>/owner/": summaries.Owner,
    "summaries/<int:id>/translation/": summaries.Translation,
    "summaries/<int:id>/pdf/": releases.Pdf,
    "summaries/<int:id>/fhir/": releases.Fhir,
    "terms/": terms.Terms,
    "terms/<int:id>/approve/": terms.ApproveTerm,
    "terms/<int:id>/reject/": terms.RejectTerm,
    "patterns/": patterns.Patterns,
    "patterns/<int:id>/approve/": patterns.ApprovePattern,
    "patterns/<int:id>/withdraw/": patterns.WithdrawPattern,
    "queues/leases/": queues.Leases,
    "queues/items/<int:id>/answer/": queues.Answer,
    "queues/submitted/": queues.Decisions,
    "queues/submitted/<int:id>/verdict/": queues.Inspect,
    "runs/": runs.Runs,
    "runs/<int:id>/": runs.OneRun,
    "runs/<int:id>/cancel/": runs.CancelRun,
    "runs/<int:id>/patterns/": runs.MinedPatterns,
    "reports/quality/": reports.Quality,
    "reports/patterns/<slug:name>/": reports.PatternReport,
    "<path:rest>": Nowhere,
}

urlpatterns = [
    path(
        "v1/",
        include([path(to, view.as_view(), name=view.__name__) for to, view in _ENDPOINTS.items()]),
    ),
    path("schema/", public(views.Schema.as_view()), name="schema"),
    path("docs/", views.reference, name="reference"),
    path("tokens/", views.token_list, name="tokens"),
    path("tokens/<int:pk>/revoke/", views.revoke, name="revoke"),
]

navigation.add(navigation.Group.ADMINISTRATION, 75, "api:tokens", gettext_lazy("API"))
