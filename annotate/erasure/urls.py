from django.urls import path
from django.utils.translation import gettext_lazy as _

from annotate.erasure import views
from core import navigation

app_name = "erasure"
urlpatterns = [
    path("", views.start, name="start"),
    path("discard/<int:pk>/", views.discard, name="discard"),
    path("summaries/<int:pk>/", views.summary, name="summary"),
    path("erase/", views.erase, name="erase"),
    path("clear-again/", views.clear_again, name="clear_again"),
]

navigation.add(navigation.Group.ADMINISTRATION, 75, "erasure:start", _("Erasure"))
