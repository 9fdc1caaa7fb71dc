from django.urls import path
from django.utils.translation import gettext_lazy as _

from core import navigation
from summaries import views

app_name = "summaries"
urlpatterns = [
    path("", views.corpus, name="corpus"),
    path("imports/<int:pk>/cancel/", views.cancel_import, name="cancel_import"),
    path("imports/<int:pk>/remove/", views.remove_import, name="remove_import"),
    path("browse/", views.browse, name="browse"),
    path("<int:pk>/", views.summary_detail, name="summary"),
    path("<int:pk>/original/", views.download_original, name="original"),
]

navigation.add(navigation.Group.KNOWLEDGE, 40, "summaries:corpus", _("Corpus"))
