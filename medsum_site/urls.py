from django.urls import include, path

urlpatterns = [
    path("", include("core.urls")),
    path("", include("core.access.urls")),
    path("summaries/", include("annotate.workbench.urls")),
    path("sheets/", include("annotate.sheets.urls")),
    path("queues/", include("annotate.queues.urls")),
    path("instructions/", include("patterns.instructions.urls")),
    path("terms/", include("terminology.urls")),
    path("corpus/", include("summaries.urls")),
    path("mining/", include("patterns.mining.urls")),
    path("engines/", include("translation.catalogue.engines.urls")),
    path("learning/", include("translation.learning.urls")),
    path("erasure/", include("annotate.erasure.urls")),
    path("api/", include("medsum_site.api.urls")),
]
