from django.urls import path
from django.utils.translation import gettext_lazy as _

from core import navigation
from patterns.mining import views

app_name = "mining"
urlpatterns = [
    path("", views.runs, name="runs"),
    path("new/", views.start, name="start"),
    path("<int:pk>/", views.run_page, name="run"),
    path("<int:pk>/progress/", views.progress, name="progress"),
    path("<int:pk>/cancel/", views.cancel, name="cancel"),
    path("<int:pk>/order/", views.choose_order, name="choose_order"),
    path("<int:pk>/patterns/", views.patterns, name="patterns"),
    path("patterns/<int:pk>/", views.pattern_page, name="pattern"),
]

navigation.add(navigation.Group.KNOWLEDGE, 50, "mining:runs", _("Mining"))
